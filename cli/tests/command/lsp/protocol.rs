//! Starting, ending, and messages that are wrong.

use serde_json::{Value, json};

use super::client::Client;
use super::editor::{Editor, each, joined};

#[track_caller]
fn error_code(client: &mut Client, method: &str, params: Value) -> Value {
    let id = client.begin(method, params);
    client.response(id)["error"]["code"].take()
}

#[test]
fn it_serves_between_initialize_and_shutdown() {
    let (mut client, search) = (Client::start(), json!({ "query": "" }));
    assert_eq!(error_code(&mut client, "workspace/symbol", search.clone()), -32002);
    assert_eq!(error_code(&mut client, "initialize", json!(7)), -32602);
    let result = client.request("initialize", json!({ "capabilities": {}, "rootUri": null }));
    assert_eq!(result["serverInfo"]["name"], "treeherd");
    assert_eq!(client.request("workspace/symbol", search.clone()), json!([]));
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(error_code(&mut client, "workspace/symbol", search), -32600);
    client.notify("exit", Value::Null);
    // Waiting would close the pipe, which ends it too.
    let _open = client.process.stdin.take();
    assert_eq!(client.process.wait().unwrap().code(), Some(0));
}

#[test]
fn it_fails_if_the_client_leaves_without_a_shutdown() {
    for says_exit in [true, false] {
        let client = &mut Editor::new(&[]).client;
        let _open = says_exit.then(|| {
            client.notify("exit", Value::Null);
            client.process.stdin.take()
        });
        assert_eq!(client.process.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn a_wrong_message_does_not_end_it() {
    let mut editor = Editor::new(&[]);
    let (missing, client) = (editor.document("missing.bt"), &mut editor.client);
    assert_eq!(error_code(client, "textDocument/dance", json!({})), -32601);
    assert_eq!(error_code(client, "textDocument/hover", json!({ "position": -1 })), -32602);
    assert_eq!(error_code(client, "initialize", json!({ "capabilities": {} })), -32600);
    client.send_bytes(b"{ not JSON");
    client.send(json!({ "id": 99, "result": null }));
    client.notify("textDocument/didOpen", json!([]));
    client.notify("textDocument/didClose", missing.clone());
    client.notify("$/cancelRequest", json!({ "id": 99 }));
    assert_eq!(client.request("textDocument/foldingRange", missing), json!([]));
    assert!(each(&editor.ask("documentSymbol", "door.bt"), "name").contains(&"Visitor"));
}

/// Sends a notification in which `broken` stands for each `@`.
fn notify_broken(editor: &mut Editor, method: &str, params: Value, broken: &[u8]) {
    let message = json!({ "method": format!("textDocument/{method}"), "params": params });
    let message = message.to_string();
    editor.client.send_bytes(&Vec::from_iter(message.split('@').map(str::as_bytes)).join(broken));
}

#[test]
fn text_that_is_not_unicode_is_not_edited_and_the_next_edit_is_understood() {
    for (method, broken) in [("didOpen", &b"\xff"[..]), ("didChange", b"\\ud83d")] {
        let mut editor = Editor::with(json!({}), &[("a.bt", "action Walk tree Main { Walk }")]);
        if method == "didChange" {
            editor.open("a.bt");
        }
        let text = "action Walk tree Main { /* @ */ Wlak }";
        let document = json!({
            "uri": editor.uri("a.bt"), "languageId": "treeherd", "version": 2, "text": text,
        });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        notify_broken(&mut editor, method, params.clone(), broken);

        let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
        let request = joined(editor.document("a.bt"), options);
        let rename = joined(editor.at("a.bt", "|Walk"), json!({ "newName": "Run" }));
        for (what, params) in [("formatting", request.clone()), ("rename", rename)] {
            let id = editor.client.begin(&format!("textDocument/{what}"), params);
            let refusal = editor.client.response(id)["error"]["message"].to_string();
            assert!(refusal.contains("not valid Unicode"), "{refusal}");
        }

        notify_broken(&mut editor, "didChange", params, "🐑".as_bytes());
        let checked = editor.client.wait_for(|message| message["params"]["version"] == 2);
        assert_eq!(each(&checked["params"]["diagnostics"], "code"), ["unknown-name"]);
        let edits = editor.client.request("textDocument/formatting", request);
        assert!(each(&edits, "newText")[0].contains("/* 🐑 */ Wlak"), "{edits}");
    }
}

/// A file that takes far longer to compile than a few messages take to arrive.
fn slow_editor() -> Editor {
    let mut editor = Editor::new(&[]);
    let text = format!("action Walk\ntree Main {{\n{}}}\n", "    Walk\n".repeat(20_000));
    editor.open_as("slow.bt", "treeherd", &text);
    editor
}

#[test]
fn a_request_that_is_cancelled_while_it_waits_is_not_carried_out() {
    let mut editor = slow_editor();
    let place = editor.at("slow.bt", "|Walk");
    let ids = [(); 3].map(|()| editor.client.begin("textDocument/definition", place.clone()));
    editor.client.notify("$/cancelRequest", json!({ "id": ids[1] }));
    let [first, second, third] = ids.map(|id| editor.client.response(id));
    assert_eq!(second["error"]["code"], -32800);
    assert!(first["result"].is_array() && first["result"] == third["result"]);
}

#[test]
fn a_burst_of_edits_is_checked_once_after_the_requests_in_it() {
    let mut editor = slow_editor();
    editor.client.begin("textDocument/definition", editor.at("slow.bt", "|Walk"));
    let uri = editor.uri("slow.bt");
    for version in 2..=20 {
        let changes = json!([{ "text": "action Walk tree Main { Wlak }" }]);
        let document = json!({ "uri": uri, "version": version });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        editor.client.notify("textDocument/didChange", params);
    }
    editor.ask("foldingRange", "slow.bt");
    let is_after_an_edit = |message: &Value| message["params"]["version"].as_i64() > Some(1);
    assert!(!editor.client.unread.iter().any(is_after_an_edit));
    assert_eq!(editor.client.wait_for(is_after_an_edit)["params"]["version"], 20);
}
