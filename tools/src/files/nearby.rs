//! Finds the tree that a scenario is named after.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use treeherd_compiler::Compilation;

use super::Kind;

/// The names of one folder's trees by their stems in lower case, in the order of preference.
pub struct Trees(HashMap<String, Vec<(Kind, OsString)>>);

impl Trees {
    /// Those among the `names` of a folder's files.
    pub fn among(names: impl IntoIterator<Item = OsString>) -> Self {
        let mut trees = HashMap::<_, Vec<_>>::new();
        for name in names {
            let file = Path::new(&name);
            if let Some((kind, stem)) = Kind::of(file).zip(file.file_stem())
                && kind.is_tree()
            {
                trees.entry(caseless(stem)).or_default().push((kind, name));
            }
        }
        trees.values_mut().for_each(|alike| alike.sort());
        Self(trees)
    }

    /// The tree that `scenario` is named after, and any file of that name that serves it.
    /// `only_declares` tells what [the function of that name](only_declares) says of a file.
    pub fn named_like(
        &self,
        scenario: &Path,
        only_declares: impl FnOnce(&OsStr) -> bool,
    ) -> Vec<&OsStr> {
        let found = stems(scenario).find_map(|stem| {
            let mut alike = Vec::from_iter(self.0.get(&caseless(stem))?);
            let is_exact =
                |(_, name): &&(Kind, OsString)| Path::new(name).file_stem() == Some(stem);
            if alike.iter().any(is_exact) {
                alike.retain(is_exact);
            }
            Some(alike)
        });
        let Some([(_, first), others @ ..]) = found.as_deref() else { return Vec::new() };
        match others.iter().find(|(kind, _)| kind.is_xml()) {
            Some((_, xml)) if only_declares(first) => vec![xml, first],
            _ => vec![first],
        }
    }
}

/// Whether the source has no tree, and no mistake besides. Such a file serves another.
pub fn only_declares(compilation: &Compilation) -> bool {
    matches!(compilation.diagnostics(), [only] if only.code == "no-tree")
}

/// What to do about a scenario that has no tree.
pub fn no_tree_help(scenario: &Path) -> String {
    let stem = stems(scenario).last().unwrap_or_default().display();
    format!(
        "put `{stem}.bt`, `{stem}.json` or `{stem}.xml` beside it, or begin it with a line such as \
         `file \"../guard.bt\"`"
    )
}

/// `guard.combat`, then `guard`, for `guard.combat.scenario`.
fn stems(scenario: &Path) -> impl Iterator<Item = &OsStr> {
    std::iter::successors(scenario.file_stem(), |&stem| {
        Path::new(stem).file_stem().filter(|&shorter| shorter != stem)
    })
}

/// Files that come from Windows or macOS may differ in case, which means nothing there.
fn caseless(stem: &OsStr) -> String {
    stem.to_string_lossy().to_lowercase()
}
