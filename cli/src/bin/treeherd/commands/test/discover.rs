//! Finds scenarios, and each one's tree.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use treeherd_compiler::Compiler;
use walkdir::{DirEntry, WalkDir};

use crate::failure::Failure;
use crate::files::{folder_of, has_extension};
use crate::scenarios::ScenarioFile;
use crate::trees::Build;

/// The extensions of a tree's file. Source comes first, since a compiled file may be stale.
const TREE_EXTENSIONS: [&str; 5] = ["bt", "json", "xml", "btproj", "btc"];

/// The scenarios that `paths` stand for, each once. Every path must have at least one.
pub fn scenarios(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut all = Vec::new();
    for path in paths {
        let found = fs::metadata(path).map_err(|error| Failure::file("read", path, &error))?;
        let before = all.len();
        if found.is_dir() {
            all.extend(scenarios_under(path, usize::MAX)?);
        } else if TREE_EXTENSIONS.iter().any(|extension| has_extension(path, extension)) {
            let beside = scenarios_under(folder_of(path), 1)?.into_iter();
            all.extend(beside.filter(|scenario| plays_on(scenario, path)));
        } else {
            all.push(path.clone());
        }
        if all.len() == before {
            let help = "a scenario is named after its tree: `guard.scenario` or \
                        `guard.combat.scenario` for `guard.bt`";
            let message = format!("found no scenario for `{}`", path.display());
            return Err(Failure::new(message).help(help.to_owned()));
        }
    }
    let mut seen = HashSet::new();
    all.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
    Ok(all)
}

/// In order of name. Hidden files and folders are passed over, and so are links to folders.
fn scenarios_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, Failure> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut found = Vec::new();
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(Failure::new)?;
        let path = entry.path();
        if has_extension(path, "scenario") && !path.is_dir() {
            found.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    Ok(found)
}

/// Whether the scenario belongs to `tree`. One too broken to say goes by its name, so that it
/// fails rather than being passed over.
fn plays_on(scenario: &Path, tree: &Path) -> bool {
    let settings = ScenarioFile::read(scenario).ok().and_then(|file| file.settings().ok());
    let files = named_or_nearby(scenario, &settings.unwrap_or_default().files);
    files.iter().any(|file| same_file::is_same_file(file, tree).unwrap_or(false))
}

/// The files of the tree that `scenario` is played on.
pub fn tree_files(scenario: &ScenarioFile<'_>) -> Result<Vec<PathBuf>, Failure> {
    let settings = scenario.settings().map_err(|mistakes| scenario.show(&mistakes))?;
    let files = named_or_nearby(scenario.path, &settings.files);
    if files.is_empty() {
        let stem = stems(scenario.path).last().unwrap_or_default().display();
        let help = format!(
            "put `{stem}.bt`, `{stem}.json` or `{stem}.xml` beside it, or begin it with a line \
             such as `file \"../guard.bt\"`"
        );
        let message = format!("found no tree for `{}`", scenario.path.display());
        return Err(Failure::new(message).help(help));
    }
    Ok(files)
}

/// The files that a scenario has `named`; failing that, those beside it that it is named after.
fn named_or_nearby(scenario: &Path, named: &[String]) -> Vec<PathBuf> {
    if !named.is_empty() {
        return named.iter().map(|name| scenario.with_file_name(name)).collect();
    }
    let siblings = fs::read_dir(folder_of(scenario)).into_iter().flatten().flatten();
    let mut siblings: Vec<_> =
        siblings.map(|entry| scenario.with_file_name(entry.file_name())).collect();
    siblings.sort();
    let find = |stem, extension| {
        siblings.iter().find(|file| {
            file.file_stem() == Some(stem) && has_extension(file, extension) && !file.is_dir()
        })
    };
    let mut found = stems(scenario).map(|stem| {
        Vec::from_iter(TREE_EXTENSIONS.into_iter().filter_map(|it| find(stem, it)).cloned())
    });
    let mut files = found.find(|files| !files.is_empty()).unwrap_or_default();
    let is_xml = |file: &PathBuf| has_extension(file, "xml") || has_extension(file, "btproj");
    match files.iter().position(is_xml) {
        Some(xml @ 1..) if only_declares(&files[0]) => vec![files.remove(xml), files.remove(0)],
        _ => files.into_iter().take(1).collect(),
    }
}

/// Whether `file` has no root, and so serves another.
fn only_declares(file: &Path) -> bool {
    let Ok(Build::Source(alone)) = Build::new(&[file.to_owned()], Compiler::new()) else {
        return false;
    };
    alone.diagnostics().iter().any(|diagnostic| diagnostic.code == "no-tree")
}

/// `guard.combat`, then `guard`, for `guard.combat.scenario`.
fn stems(scenario: &Path) -> impl Iterator<Item = &std::ffi::OsStr> {
    std::iter::successors(scenario.file_stem(), |&stem| {
        Path::new(stem).file_stem().filter(|&shorter| shorter != stem)
    })
}
