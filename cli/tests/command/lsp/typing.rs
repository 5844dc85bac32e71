//! Files that are half typed. Every request must have an answer that is not an error.

use std::fs;

use serde_json::{Value, json};

use super::editor::{Editor, each, joined, position};
use crate::sandbox::examples;

const REQUESTS: [&str; 13] = [
    "textDocument/completion",
    "textDocument/signatureHelp",
    "textDocument/hover",
    "textDocument/definition",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/semanticTokens/full",
    "textDocument/formatting",
    "textDocument/inlayHint",
    "textDocument/codeAction",
    "treeherd/drawing",
];

/// Params that suit any of [`REQUESTS`].
fn params(editor: &Editor, name: &str, position: &Value) -> Value {
    let more = json!({
        "position": position,
        "range": { "start": { "line": 0, "character": 0 }, "end": position },
        "context": { "includeDeclaration": true, "diagnostics": [] },
        "options": { "tabSize": 4, "insertSpaces": true },
    });
    joined(editor.document(name), more)
}

/// Types each example from its first letter to its last, and asks one thing after each.
fn type_examples(extension: &str) {
    let all = walkdir::WalkDir::new(examples()).sort_by_file_name().into_iter();
    let all = all.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let mut requests = REQUESTS.iter().cycle();
    let mut editor = Editor::new(&[]);
    let mut names = Vec::new();
    // Outside the workspace's folder, so that only the file in hand is checked.
    let copies = crate::sandbox::Sandbox::new();
    for path in all {
        let name = path.strip_prefix(examples()).unwrap().to_str().unwrap();
        copies.write(name, fs::read(&path).unwrap());
        names.extend(name.ends_with(extension).then(|| copies.path(name)));
    }
    assert!(names.len() > 10);
    for path in names {
        let (text, uri) = (fs::read_to_string(&path).unwrap(), url::Url::from_file_path(&path));
        let uri = String::from(uri.unwrap());
        editor.open_as(&uri, "treeherd", "");
        let mut end = position("");
        for (offset, letter) in text.char_indices().filter(|(_, letter)| *letter != '\r') {
            let edit = json!([{ "range": { "start": end, "end": end }, "newText": letter }]);
            editor.apply(&uri, &edit);
            end = position(&text[..offset + letter.len_utf8()]);
            editor.client.request(requests.next().unwrap(), params(&editor, &uri, &end));
        }
        editor.shows(&uri, &[]);
        editor.close(&uri);
    }
    assert!(!editor.client.unread.iter().any(|it| it["method"] == "window/showMessage"));
}

#[test]
fn every_prefix_of_the_example_trees() {
    type_examples(".bt");
}

#[test]
fn every_prefix_of_the_example_scenarios() {
    type_examples(".scenario");
}

#[test]
fn a_place_that_is_not_in_the_file_is_no_error() {
    let mut editor = Editor::new(&[]);
    for name in ["a.bt", "door.scenario"] {
        editor.open_as(name, "treeherd", "𠮷 {\r\n");
        for (line, column) in [(0, 1), (0, u32::MAX), (7, 7), (u32::MAX, 0)] {
            let params = params(&editor, name, &json!({ "line": line, "character": column }));
            for method in REQUESTS {
                editor.client.request(method, params.clone());
            }
        }
    }
}

#[test]
fn a_half_typed_file_keeps_its_features() {
    let mut editor = Editor::new(&[]);
    let text =
        "blackboard { health: int }\naction Walk(steps: int)\ntree Main {\n  when {\n  Walk(he";
    editor.open_as("a.bt", "treeherd", text);
    assert!(each(&editor.ask_at("completion", "a.bt", "Walk(he|"), "label").contains(&"health"));
    assert_eq!(editor.ask_at("signatureHelp", "a.bt", "Walk(he|")["activeParameter"], 0);
    let found = editor.ask_at("definition", "a.bt", "|Walk(he");
    assert_eq!(found, json!([editor.location("a.bt", "Walk")]));
    assert!(each(&editor.ask("documentSymbol", "a.bt"), "name").contains(&"Main"));
}
