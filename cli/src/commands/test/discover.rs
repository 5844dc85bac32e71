//! Finds scenarios, and each one's tree.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use treeherd_tools::files::no_tree_help;

use super::nearby::Nearby;
use crate::failure::Failure;
use crate::files::{Kind, folder_of, is_stream, under};
use crate::inputs::scenarios::{ScenarioFile, beside};

/// The scenarios that `paths` stand for, each once. Every path must have at least one.
pub fn scenarios(paths: &[PathBuf], nearby: &mut Nearby) -> Result<Vec<PathBuf>, Failure> {
    let mut all = Vec::new();
    for path in paths {
        if is_stream(path) {
            all.push(path.clone());
            continue;
        }
        let found = fs::metadata(path).map_err(|error| Failure::file("read", path, &error))?;
        let before = all.len();
        if found.is_dir() {
            all.extend(scenarios_under(path, usize::MAX)?);
        } else if Kind::of(path).is_some_and(Kind::is_tree) {
            let siblings = scenarios_under(folder_of(path), 1)?.into_iter();
            all.extend(siblings.filter(|scenario| plays_on(scenario, path, nearby)));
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
    all.retain(|path| {
        let real = if is_stream(path) { None } else { fs::canonicalize(path).ok() };
        seen.insert(real.unwrap_or_else(|| path.clone()))
    });
    Ok(all)
}

fn scenarios_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, Failure> {
    under(folder, depth, |path| Kind::of(path) == Some(Kind::Scenario))
}

/// Whether the scenario belongs to `tree`. One too broken to say goes by its name, so that it
/// fails rather than being passed over.
fn plays_on(scenario: &Path, tree: &Path, nearby: &mut Nearby) -> bool {
    let named = ScenarioFile::read(scenario).map(|file| file.settings.files).unwrap_or_default();
    let files =
        named_or_nearby(scenario, &named, nearby).unwrap_or_else(|_| nearby.files(scenario));
    files.iter().any(|file| same_file::is_same_file(file, tree).unwrap_or(false))
}

/// The files of the tree that `scenario` is played on.
pub fn tree_files(
    scenario: &ScenarioFile<'_>,
    nearby: &mut Nearby,
) -> Result<Vec<PathBuf>, Failure> {
    if let Some(mistakes) = &scenario.wrong_settings {
        return Err(scenario.show(mistakes));
    }
    let files = named_or_nearby(scenario.path, &scenario.settings.files, nearby)?;
    if files.is_empty() {
        let message = format!("found no tree for `{}`", scenario.path.display());
        return Err(Failure::new(message).help(no_tree_help(scenario.path)));
    }
    Ok(files)
}

/// The files that a scenario has `named`, if there are any.
fn named_or_nearby(
    scenario: &Path,
    named: &[String],
    nearby: &mut Nearby,
) -> Result<Vec<PathBuf>, Failure> {
    match named {
        [] => Ok(nearby.files(scenario)),
        _ => named.iter().map(|name| beside(scenario, name)).collect(),
    }
}
