//! What is asked in the middle of typing. It is answered from the text as it is now and the program
//! as it was last compiled, so that it never waits for the compiler.

use std::collections::BTreeSet;
use std::ops::Range;

use treeherd_compiler::analysis::{
    Analysis, Completion, CompletionKind, Completions, Part, SignatureHelp,
};
use treeherd_compiler::skim;

use super::Workspace;
use super::files::{Entry, Files, as_path, is_scenario, kind, split, under};
use crate::files::Kind;

impl<F: Files> Workspace<F> {
    /// What fits at `offset`, the best first.
    pub fn completions(&mut self, path: &str, offset: usize) -> Vec<Completion> {
        let found = match is_scenario(path) {
            true => self.with_scenario(path, |it| it.completions(offset)),
            false => self.with_latest(path, |it, text| it.completions(path, text, offset)),
        };
        match found {
            Some(Completions::Items(items)) => items,
            Some(Completions::ImportPath(range)) => {
                self.paths(path, range, offset).unwrap_or_default()
            }
            None => Vec::new(),
        }
    }

    /// The parameters of the call that `offset` is in.
    pub fn signature(&mut self, path: &str, offset: usize) -> Option<SignatureHelp> {
        match is_scenario(path) {
            true => self.with_scenario(path, |it| it.signature(offset))?,
            false => self.with_latest(path, |it, text| it.signature(path, text, offset))?,
        }
    }

    fn with_latest<T>(&mut self, path: &str, ask: impl FnOnce(&Analysis, &str) -> T) -> Option<T> {
        let build = self.latest_judge(path)?;
        Some(ask(build.analysis()?, &self.overlay().decoded(path)?))
    }

    /// What can follow the last separator before `offset` in the path that is being `written`.
    fn paths(
        &mut self,
        path: &str,
        written: Range<usize>,
        offset: usize,
    ) -> Option<Vec<Completion>> {
        let text = self.text(path)?;
        let typed = text.get(written.start..offset)?;
        let typed = &typed[..typed.rfind(['/', '\\']).map_or(0, |at| at + 1)];
        let any_file = skim::beside(path, &format!("{typed}_"), &mut self.overlay());
        let folder = split(&any_file).0;

        let mut entries = BTreeSet::from_iter(self.files.list(as_path(folder)));
        let open = under(&self.buffers, folder).map(|(path, _)| split(path));
        entries.extend(open.filter(|it| it.0 == folder).map(|it| Entry::File(it.1.to_owned())));
        let can_be_named = |name: &str| match kind(name) {
            Some(Kind::Compiled) => is_scenario(path),
            kind => kind.is_some_and(Kind::is_tree) && (folder, name) != split(path),
        };
        let labels = entries.into_iter().filter(Entry::is_of_interest).filter_map(|it| match it {
            Entry::File(name) => can_be_named(&name).then_some(name),
            Entry::Folder(name) => Some(name + "/"),
        });
        let completion = |label: String| Completion {
            kind: CompletionKind::File,
            detail: String::new(),
            documentation: String::new(),
            range: written.start + typed.len()..written.end,
            insertion: vec![Part::Text(label.clone())],
            label,
        };
        Some(labels.map(completion).collect())
    }
}
