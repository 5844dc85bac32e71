//! What holds of all our own scenarios.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use treeherd_compiler::analysis::TokenKind;
use treeherd_tools::editor::Workspace;

use super::{Memory, rename};

fn gather(folder: &Path, path: &str, files: &mut BTreeMap<String, Vec<u8>>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = format!("{path}/{}", entry.file_name().to_string_lossy());
        match entry.path().is_dir() {
            true => gather(&entry.path(), &path, files),
            false => _ = files.insert(path, fs::read(entry.path()).unwrap()),
        }
    }
}

/// Each scenario, in a workspace that sees only it and the trees of its name.
fn scenarios() -> Vec<(String, Workspace<Memory>)> {
    let mut all = BTreeMap::new();
    for folder in ["examples", "tests/cases"] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        gather(&root.join(folder), &format!("/{folder}"), &mut all);
    }
    let is_scenario = |path: &str| path.ends_with(".scenario");
    let scenarios = Vec::from_iter(all.keys().filter(|path| is_scenario(path)).map(|path| {
        let mut files = all.clone();
        files.retain(|other, _| other == path || !is_scenario(other));
        let listed = path.split_inclusive('.').next().unwrap().to_owned();
        let mut workspace = Workspace::new(Memory { files, listed });
        workspace.add_folder(path.rsplit_once('/').unwrap().0);
        (path.clone(), workspace)
    }));
    assert!(scenarios.len() > 40);
    scenarios
}

#[test]
fn each_passes_after_any_rename() {
    let mut renames = 0;
    for (path, mut workspace) in scenarios() {
        assert_eq!(workspace.diagnostics(&path), [], "{path}");
        let mut declarations = BTreeSet::new();
        for token in workspace.tokens(&path) {
            if let TokenKind::Symbol(_) = token.kind {
                let place = workspace.definition(&path, token.range.start).remove(0);
                declarations.insert((place.path, place.range.start));
            }
        }
        // What a scenario does not name may still be in a path, or be matched by a `reload`.
        let trees = BTreeSet::from_iter(declarations.iter().map(|(file, _)| file.clone()));
        for tree in trees {
            let declared = workspace.tokens(&tree).into_iter().filter(|it| it.is_declaration);
            declarations.extend(declared.map(|it| (tree.clone(), it.range.start)));
        }
        for (file, offset) in declarations {
            let replaced = match rename(&mut workspace, &file, offset, "Имя") {
                Err(why) if why.contains("XML") => continue,
                replaced => replaced.unwrap_or_else(|why| panic!("{file} at {offset}: {why}")),
            };
            let run = workspace.run(&path);
            assert!(run.passed, "{path}, with {file} at {offset} renamed: {}", run.report);
            replaced.into_iter().for_each(|(file, text)| workspace.edit(&file, text));
            renames += 1;
        }
    }
    assert!(renames > 500, "{renames}");
}

#[test]
fn every_prefix_gets_answers_that_fit_its_text() {
    let mut seen = BTreeSet::new();
    for (path, mut workspace) in scenarios() {
        let whole = workspace.text(&path).unwrap();
        let mut head = String::new();
        for line in whole.lines().filter(|line| !line.starts_with('#')) {
            let ends = line.char_indices().map(|(at, c)| at + c.len_utf8());
            for typed in ends.map(|end| &line[..end]).filter(|&it| seen.insert(it.to_owned())) {
                let text = format!("{head}{typed}");
                workspace.edit(&path, text.clone());
                let end = text.len();
                let mut ranges =
                    Vec::from_iter(workspace.tokens(&path).into_iter().map(|it| it.range));
                assert!(ranges.is_sorted_by(|a, b| a.end <= b.start), "{text}");
                let diagnostics = workspace.diagnostics(&path).into_iter();
                ranges.extend(diagnostics.filter_map(|it| Some(it.location?.range)));
                ranges.extend(workspace.completions(&path, end).into_iter().map(|it| it.range));
                ranges.extend(workspace.hover(&path, end).map(|it| it.range));
                ranges.extend(workspace.prepare_rename(&path, end));
                ranges.extend(workspace.outline(&path).into_iter().map(|it| it.range));
                ranges.extend(workspace.folding(&path).into_iter().map(|it| it.range));
                assert!(ranges.into_iter().all(|range| text.get(range).is_some()), "{text}");
                workspace.signature(&path, end);
                workspace.definition(&path, end);
            }
            // Only these bear on how a later line is read.
            let steps = ["file", "tree", "spawn", "despawn", "group", "save", "load", "reload"];
            if steps.iter().any(|step| line.starts_with(step)) {
                head += &format!("{line}\r\n");
            }
        }
    }
}
