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

/// Types each example into an empty buffer, and asks the next of [`REQUESTS`] after each letter.
/// A file of more than `short` letters is typed 37 letters at a time.
fn type_examples(short: usize) {
    let mut editor = Editor::new(&[]);
    let mut requests = REQUESTS.iter().cycle();
    let all = walkdir::WalkDir::new(examples().canonicalize().unwrap()).sort_by_file_name();
    let mut paths = Vec::from_iter(all.into_iter().map(|entry| entry.unwrap().into_path()));
    paths.retain(|path| path.extension().is_some_and(|it| it == "bt" || it == "scenario"));
    assert!(paths.len() > 20);
    for path in paths {
        let letters = Vec::from_iter(fs::read_to_string(&path).unwrap().replace('\r', "").chars());
        let uri = String::from(url::Url::from_file_path(&path).unwrap());
        editor.open_as(&uri, "treeherd", "");
        let mut end = position("");
        for typed in letters.chunks(if letters.len() <= short { 1 } else { 37 }) {
            let range = json!({ "start": end, "end": end });
            editor.apply(&uri, &json!([{ "range": range, "newText": String::from_iter(typed) }]));
            end = position(&editor.text(&uri));
            editor.client.request(requests.next().unwrap(), params(&editor, &uri, &end));
            // A panic while checking is shown as a message.
            let unread = &mut editor.client.unread;
            assert!(unread.iter().all(|it| it["method"] != "window/showMessage"), "{uri} {end}");
            unread.retain(|it| it["params"]["uri"] == uri);
            unread.drain(..unread.len().saturating_sub(1));
        }
        editor.shows(&uri, &[]);
        editor.close(&uri);
    }
}

#[test]
fn every_prefix_of_the_short_examples_and_some_of_the_long() {
    type_examples(420);
}

#[test]
#[ignore = "takes minutes without --release"]
fn every_prefix_of_every_example() {
    type_examples(usize::MAX);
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
    let text = "blackboard { health: int }\naction Walk(steps: int)\ntree Main {\n  when { Walk(1)\n  Walk(he";
    editor.open_as("a.bt", "treeherd", text);
    assert!(each(&editor.ask_at("completion", "a.bt", "Walk(he|"), "label").contains(&"health"));
    assert_eq!(editor.ask_at("signatureHelp", "a.bt", "Walk(he|")["activeParameter"], 0);
    let found = editor.ask_at("definition", "a.bt", "|Walk(1)");
    assert_eq!(found, json!([editor.location("a.bt", "Walk")]));
    assert!(each(&editor.ask("documentSymbol", "a.bt"), "name").contains(&"Main"));
}
