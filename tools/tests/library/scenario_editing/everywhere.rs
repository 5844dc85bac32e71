//! What holds of all our own scenarios.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use treeherd_compiler::analysis::{Token, TokenKind};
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

/// The scenarios of each tree, in a workspace that lists only the files of that tree's name.
fn workspaces() -> Vec<(Vec<String>, Workspace<Memory>)> {
    let mut files = BTreeMap::new();
    for folder in ["examples", "tests/cases"] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        gather(&root.join(folder), &format!("/{folder}"), &mut files);
    }
    let scenarios = Vec::from_iter(files.keys().filter(|it| it.ends_with(".scenario")).cloned());
    assert!(scenarios.len() > 40);
    let stem = |path: &str| path.split_inclusive('.').next().unwrap().to_owned();
    let workspace = |paths: &[String]| {
        let mut workspace =
            Workspace::new(Memory { files: files.clone(), listed: stem(&paths[0]) });
        workspace.add_folder(paths[0].rsplit_once('/').unwrap().0);
        (paths.to_vec(), workspace)
    };
    scenarios.chunk_by(|a, b| stem(a) == stem(b)).map(workspace).collect()
}

/// The renames add up, so one run at the end would show the harm of any of them.
#[test]
fn each_passes_after_all_that_it_names_is_renamed() {
    const NEW: &str = "Имя";
    let mut renames = 0;
    for (paths, mut workspace) in workspaces() {
        for path in &paths {
            assert_eq!(workspace.diagnostics(path), [], "{path}");
            // The fuzzer's scenario has no `>` lines.
            let blessed = workspace.bless(path).unwrap();
            workspace.edit(path, blessed);
        }
        for path in &paths {
            let mut tokens = workspace.tokens(path);
            for at in 0..tokens.len() {
                let Token { range, kind, .. } = tokens[at].clone();
                let old = workspace.text(path).unwrap()[range.clone()].to_owned();
                if !matches!(kind, TokenKind::Symbol(_)) || old.starts_with(NEW) {
                    continue;
                }
                match rename(&mut workspace, path, range.start, &format!("{NEW}{renames}")) {
                    Ok(()) => (renames, tokens) = (renames + 1, workspace.tokens(path)),
                    Err(why) => {
                        assert!(why.to_lowercase().contains("xml"), "`{old}` in {path}: {why}")
                    }
                }
            }
        }
        for path in &paths {
            let run = workspace.run(path);
            assert!(run.passed, "{path}: {}", run.report);
        }
    }
    assert!(renames > 200, "{renames}");
}

#[test]
fn every_prefix_gets_answers_that_fit_its_text() {
    let mut seen = BTreeSet::new();
    for (paths, mut workspace) in workspaces() {
        paths.iter().for_each(|path| type_out(&mut workspace, path, &mut seen));
    }
}

/// Asks everything at each beginning of a line that has not been `seen`.
fn type_out(workspace: &mut Workspace<Memory>, path: &str, seen: &mut BTreeSet<String>) {
    let whole = workspace.text(path).unwrap();
    let mut head = String::new();
    for line in whole.lines().filter(|line| !line.starts_with('#')) {
        let ends = line.char_indices().map(|(at, c)| at + c.len_utf8());
        for typed in ends.map(|end| &line[..end]).filter(|&it| seen.insert(it.to_owned())) {
            let text = format!("{head}{typed}");
            workspace.edit(path, text.clone());
            let end = text.len();
            let mut ranges = Vec::from_iter(workspace.tokens(path).into_iter().map(|it| it.range));
            assert!(ranges.is_sorted_by(|a, b| a.end <= b.start), "{text}");
            let diagnostics = workspace.diagnostics(path).into_iter();
            ranges.extend(diagnostics.filter_map(|it| Some(it.location?.range)));
            ranges.extend(workspace.completions(path, end).into_iter().map(|it| it.range));
            ranges.extend(workspace.hover(path, end).map(|it| it.range));
            ranges.extend(workspace.prepare_rename(path, end));
            ranges.extend(workspace.outline(path).into_iter().map(|it| it.range));
            ranges.extend(workspace.folding(path).into_iter().map(|it| it.range));
            assert!(ranges.into_iter().all(|range| text.get(range).is_some()), "{text}");
            workspace.signature(path, end);
            workspace.definition(path, end);
        }
        // Only these bear on how a later line is read.
        let steps = ["file", "tree", "spawn", "despawn", "group", "save", "load", "reload"];
        if steps.iter().any(|step| line.starts_with(step)) {
            head += &format!("{line}\r\n");
        }
    }
}
