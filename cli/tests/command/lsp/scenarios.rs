//! Scenarios in the editor.

use serde_json::{Value, json};

use super::editor::{Editor, each};

fn editor() -> Editor {
    let mut editor = Editor::new(&[("door.scenario", "# 𠮷\r\ntick\r\n> start Enter\r\n")]);
    editor.open("door.scenario");
    editor
}

/// Clicks a code lens.
fn execute(editor: &mut Editor, lens: usize) -> Value {
    let command = editor.ask("codeLens", "door.scenario")[lens]["command"].take();
    editor.client.request("workspace/executeCommand", command)
}

#[test]
fn a_scenario_is_run_and_blessed_in_its_buffer() {
    let mut editor = editor();
    assert_eq!(execute(&mut editor, 0)["passed"], false);
    assert_eq!(editor.told("window/showMessage")["type"], 1);
    let shown = editor.client.wait_for(|it| !it["params"]["diagnostics"][0].is_null());
    assert_eq!(shown["params"]["diagnostics"][0]["range"]["start"]["line"], 2);

    execute(&mut editor, 1);
    let edit = editor.told("workspace/applyEdit")["edit"].take();
    editor.apply_across(&["door.scenario"], &edit);
    assert_eq!(editor.text("door.scenario"), "# 𠮷\r\ntick\r\n> start Knock\r\n");
    editor.shows("door.scenario", &[]);
    assert_eq!(execute(&mut editor, 0)["passed"], true);
    assert_eq!(editor.told("window/showMessage")["type"], 3);
    assert!(editor.folder.read("door.scenario").ends_with(b"Enter\r\n"));
}

#[test]
fn an_edit_that_the_editor_refuses_is_reported() {
    let mut editor = editor();
    execute(&mut editor, 1);
    let request = editor.client.wait_for(|it| it["method"] == "workspace/applyEdit");
    let result = json!({ "applied": false, "failureReason": "it is read-only" });
    editor.client.send(json!({ "id": request["id"], "result": result }));
    let message = editor.told("window/showMessage")["message"].take();
    assert_eq!(message, "The scenario was not blessed: it is read-only");
}

#[test]
fn the_commands_are_code_actions_too_but_not_of_a_tree() {
    let mut editor = editor();
    let more =
        json!({ "range": editor.range("door.scenario", ""), "context": { "diagnostics": [] } });
    let actions = editor.ask_with("codeAction", editor.document("door.scenario"), more);
    assert_eq!(each(&actions, "title"), ["Run scenario", "Bless scenario"]);
    assert_eq!(editor.ask("codeLens", "door.bt"), json!([]));
}

#[test]
fn a_scenario_knows_its_unsaved_tree() {
    let mut editor = editor();
    editor.open("door.bt");
    editor.replace("door.bt", "open: bool", "open: bool, locked: bool");
    editor.replace("door.scenario", "tick", "set lo\r\ntick");
    let items = editor.ask_at("completion", "door.scenario", "set lo|");
    assert!(each(&items, "label").contains(&"locked"), "{items}");
    let found = editor.ask_at("definition", "door.scenario", "|Enter");
    assert_eq!(found, json!([editor.location("door.bt", "Enter")]));
}
