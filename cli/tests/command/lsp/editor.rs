//! An editor with a scratch folder open. It counts columns in UTF-16, apart from the server's code.

use std::collections::HashMap;

use serde_json::{Value, json};
use url::Url;

use super::client::Client;
use crate::sandbox::Sandbox;

pub struct Editor {
    pub client: Client,
    pub folder: Sandbox,
    /// The answer to `initialize`.
    pub server: Value,
    /// Each one's version and text.
    buffers: HashMap<String, (i32, String)>,
}

impl Editor {
    /// One that can do all that the server has a use for.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let capabilities = json!({
            "textDocument": {
                "hover": { "contentFormat": ["markdown"] },
                "completion": { "completionItem": { "snippetSupport": true } },
                "signatureHelp": {
                    "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } },
                },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "codeAction": { "codeActionLiteralSupport": {} },
            },
            "workspace": {
                "applyEdit": true,
                "workspaceEdit": { "documentChanges": true },
                "didChangeWatchedFiles": { "dynamicRegistration": true },
                "semanticTokens": { "refreshSupport": true },
                "inlayHint": { "refreshSupport": true },
            },
        });
        Self::with(capabilities, files)
    }

    pub fn with(capabilities: Value, files: &[(&str, &str)]) -> Self {
        let (client, folder) = (Client::start(), Sandbox::new());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        let mut editor = Self { client, folder, server: Value::Null, buffers: HashMap::new() };
        let folders = json!([{ "uri": editor.uri(""), "name": "ai" }]);
        let params = json!({ "capabilities": capabilities, "workspaceFolders": folders });
        editor.server = editor.client.request("initialize", params);
        editor.client.notify("initialized", json!({}));
        editor
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> String {
        match name.contains(':') {
            true => name.to_owned(),
            false => Url::from_file_path(self.folder.path(name)).unwrap().into(),
        }
    }

    pub fn text(&self, name: &str) -> String {
        let saved = || treeherd_compiler::decode_text(&self.folder.read(name)).unwrap();
        self.buffers.get(name).map_or_else(saved, |(_, text)| text.clone())
    }

    pub fn open(&mut self, name: &str) {
        self.open_as(name, "treeherd", &self.text(name));
    }

    pub fn open_as(&mut self, name: &str, language: &str, text: &str) {
        let item =
            json!({ "uri": self.uri(name), "languageId": language, "version": 1, "text": text });
        self.client.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.buffers.insert(name.to_owned(), (1, text.to_owned()));
    }

    pub fn close(&mut self, name: &str) {
        self.client.notify("textDocument/didClose", self.document(name));
        self.buffers.remove(name);
    }

    /// Types `new` over the first `old`.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        self.apply(name, &json!([{ "range": self.range(name, old), "newText": new }]));
    }

    /// Makes `TextEdit`s, which are in the order of the text.
    pub fn apply(&mut self, name: &str, edits: &Value) {
        let uri = self.uri(name);
        let (version, text) = self.buffers.get_mut(name).unwrap();
        let changes = Vec::from_iter(edits.as_array().unwrap().iter().rev().map(|edit| {
            let [start, end] = ["start", "end"].map(|it| offset(text, &edit["range"][it]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
            json!({ "range": edit["range"], "text": edit["newText"] })
        }));
        *version += 1;
        let document = json!({ "uri": uri, "version": version });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.client.notify("textDocument/didChange", params);
    }

    /// Makes a `WorkspaceEdit`, which must be to these files, as they are now.
    #[track_caller]
    pub fn apply_across(&mut self, names: &[&str], edit: &Value) {
        let changes = edit["documentChanges"].as_array().unwrap();
        assert_eq!(changes.len(), names.len(), "{edit}");
        for (name, change) in names.iter().zip(changes) {
            let version = self.buffers.get(*name).map(|(version, _)| *version);
            assert_eq!(
                change["textDocument"],
                json!({ "uri": self.uri(name), "version": version })
            );
            if version.is_none() {
                self.open(name);
            }
            self.apply(name, &change["edits"]);
        }
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// The place of the `|` in `around`, which is otherwise a piece of the file.
    #[track_caller]
    pub fn at(&self, name: &str, around: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&around.replace('|', "")).unwrap();
        let position = position(&text[..start + around.find('|').unwrap()]);
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position })
    }

    /// Of the first `piece` in the file.
    #[track_caller]
    pub fn range(&self, name: &str, piece: &str) -> Value {
        let text = self.text(name);
        let start = text.find(piece).unwrap();
        json!({ "start": position(&text[..start]), "end": position(&text[..start + piece.len()]) })
    }

    pub fn location(&self, name: &str, piece: &str) -> Value {
        json!({ "uri": self.uri(name), "range": self.range(name, piece) })
    }

    /// A `textDocument` request, whose params are the fields of both `place` and `more`.
    #[track_caller]
    pub fn ask_with(&mut self, what: &str, place: Value, more: Value) -> Value {
        self.client.request(&format!("textDocument/{what}"), joined(place, more))
    }

    #[track_caller]
    pub fn ask_at(&mut self, what: &str, name: &str, around: &str) -> Value {
        self.ask_with(what, self.at(name, around), json!({}))
    }

    #[track_caller]
    pub fn ask(&mut self, what: &str, name: &str) -> Value {
        self.ask_with(what, self.document(name), json!({}))
    }

    /// The params of the server's next message with this method.
    #[track_caller]
    pub fn told(&mut self, method: &str) -> Value {
        self.client.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// Waits until the file, as it is now, has diagnostics with just these codes.
    #[track_caller]
    pub fn shows(&mut self, name: &str, codes: &[&str]) -> Value {
        let (uri, version) = (self.uri(name), self.buffers.get(name).map(|it| it.0));
        let is_for_file = |message: &Value| message["params"]["uri"] == uri;
        let earlier = self.client.unread.iter().rposition(is_for_file);
        let latest = earlier.map(|place| self.client.unread.remove(place));
        self.client.unread.retain(|message| !is_for_file(message));
        self.client.unread.extend(latest);
        let mut message = self.client.wait_for(|message| {
            is_for_file(message)
                && message["params"]["version"] == json!(version)
                && each(&message["params"]["diagnostics"], "code") == codes
        });
        message["params"]["diagnostics"].take()
    }
}

/// One field of each item of a list.
#[track_caller]
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

pub fn joined(mut object: Value, mut more: Value) -> Value {
    object.as_object_mut().unwrap().append(more.as_object_mut().unwrap());
    object
}

/// Where `before` ends.
pub fn position(before: &str) -> Value {
    let before = before.replace("\r\n", "\n").replace('\r', "\n");
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({ "line": before.matches('\n').count(), "character": column })
}

fn offset(text: &str, place: &Value) -> usize {
    let wanted = ["line", "character"].map(|it| place[it].as_u64().unwrap() as usize);
    let (mut line, mut column) = (0, 0);
    for (offset, letter) in text.char_indices() {
        if wanted == [line, column] {
            return offset;
        }
        column += letter.len_utf16();
        if letter == '\n' || (letter == '\r' && !text[offset..].starts_with("\r\n")) {
            (line, column) = (line + 1, 0);
        }
    }
    assert_eq!(*place, position(text));
    text.len()
}
