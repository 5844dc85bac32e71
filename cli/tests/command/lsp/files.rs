//! Files as people name, save and delete them.

use std::fs;

use serde_json::json;

use super::editor::Editor;
use crate::sandbox::{Sandbox, utf16};

const MAIN: &str = "import \"lib/leaves.bt\"\ntree Main { Walk }\n";
const FILES: &[(&str, &str)] = &[("main.bt", MAIN), ("lib/leaves.bt", "action Walk\n")];
const MISTAKEN: &str = "action Walk\ntree Main { Wlak }\n";

#[test]
fn columns_are_right_whatever_the_letters_line_ends_and_encoding() {
    let (library, main) = ("листья 𠮷 #1%.bt", "главное дерево.bt");
    let leaves = "action 𠮷野家 action 𠀋く\n";
    let saved = [
        format!("\u{feff}{leaves}").into_bytes(),
        utf16(&format!("\r\n{leaves}"), u16::to_le_bytes),
        utf16(&format!("\r\r{leaves}"), u16::to_be_bytes),
    ];
    for (end, saved) in ["\n", "\r\n", "\r"].into_iter().zip(saved) {
        let mut editor = Editor::new(&[]);
        editor.folder.write(library, saved);
        let text =
            format!("import \"{library}\"{end}tree Главное {{{end}\t𠮷野家; 𠀋く{end}}}{end}");
        editor.open_as(main, "treeherd", &text);
        assert_eq!(
            editor.ask_at("definition", main, "𠀋|く"),
            json!([editor.location(library, "𠀋く")])
        );
        editor.replace(main, "く", "𠀋𠀋𠀋");
        assert_eq!(
            editor.shows(main, &["unknown-name"])[0]["range"],
            editor.range(main, "𠀋𠀋𠀋𠀋")
        );
    }
}

#[test]
fn columns_are_bytes_for_a_client_that_offers_that() {
    let mut editor = Editor::with(json!({ "general": { "positionEncodings": ["utf-8"] } }), &[]);
    assert_eq!(editor.server["capabilities"]["positionEncoding"], "utf-8");
    editor.open_as("a.bt", "treeherd", "tree 𠮷 { Walk }");
    assert_eq!(editor.shows("a.bt", &["unknown-name"])[0]["range"]["start"]["character"], 12);
}

#[test]
fn a_file_that_is_deleted_while_open_lasts_until_it_is_closed() {
    let mut editor = Editor::new(FILES);
    let watchers = editor.told("client/registerCapability")["registrations"].take();
    assert_eq!(watchers[0]["method"], "workspace/didChangeWatchedFiles");
    editor.open("main.bt");
    editor.open("lib/leaves.bt");
    fs::remove_dir_all(editor.folder.path("lib")).unwrap();
    let changes = json!({ "changes": [{ "uri": editor.uri("lib/leaves.bt"), "type": 3 }] });
    editor.client.notify("workspace/didChangeWatchedFiles", changes);
    let found = editor.ask_at("definition", "main.bt", "|Walk");
    assert_eq!(found, json!([editor.location("lib/leaves.bt", "Walk")]));
    editor.close("lib/leaves.bt");
    editor.shows("main.bt", &["unreadable-file"]);
}

#[test]
fn changes_on_disk_are_noticed_though_the_client_watches_nothing() {
    let mut editor = Editor::with(json!({}), &FILES[..1]);
    editor.open("main.bt");
    editor.shows("main.bt", &["unreadable-file"]);
    editor.folder.write("lib/leaves.bt", "action Talk\n");
    editor.shows("main.bt", &["unknown-name"]);
    editor.folder.write("lib/leaves.bt", "action Walk\n");
    editor.shows("main.bt", &[]);

    editor.folder.write("new.bt", MISTAKEN);
    editor.shows("new.bt", &["unknown-name"]);
    fs::remove_file(editor.folder.path("new.bt")).unwrap();
    editor.shows("new.bt", &[]);
}

#[test]
fn a_folder_is_checked_while_it_is_in_the_workspace() {
    let (mut editor, other) = (Editor::new(&[]), Sandbox::new());
    other.write("a.bt", MISTAKEN);
    let uri = |name| String::from(url::Url::from_file_path(other.path(name)).unwrap());
    let folder = json!([{ "uri": uri(""), "name": "other" }]);
    let method = "workspace/didChangeWorkspaceFolders";
    editor.client.notify(method, json!({ "event": { "added": folder, "removed": [] } }));
    editor.shows(&uri("a.bt"), &["unknown-name"]);
    editor.client.notify(method, json!({ "event": { "added": [], "removed": folder } }));
    editor.shows(&uri("a.bt"), &[]);
}

#[test]
fn a_buffer_needs_no_file() {
    for uri in ["untitled:Untitled-1", "git:/ai/door.bt?ref=HEAD", "no uri: at all"] {
        let mut editor = Editor::new(&[]);
        editor.open_as(uri, "treeherd", MISTAKEN);
        editor.shows(uri, &["unknown-name"]);
        editor.replace(uri, "Wlak", "Walk Run");
        assert_eq!(
            editor.ask_at("definition", uri, "{ |Walk"),
            json!([editor.location(uri, "Walk")])
        );
        editor.shows(uri, &["unknown-name"]);
        editor.close(uri);
        editor.shows(uri, &[]);
    }
}

/// The buffer at `uri` must be taken for `lib/leaves.bt`, and answers must name it as it was opened.
fn is_the_import(editor: &mut Editor, uri: &str) {
    editor.open_as(uri, "treeherd", "\n\naction Walk\n");
    assert_eq!(
        editor.ask_at("definition", "main.bt", "|Walk"),
        json!([editor.location(uri, "Walk")])
    );
}

#[test]
fn a_uri_may_be_spelt_as_vs_code_spells_it() {
    let mut editor = Editor::new(FILES);
    let mut uri = editor.uri("lib/leaves.bt").replace("leaves", "%6ceaves");
    if cfg!(windows) {
        uri.replace_range(8..10, &format!("{}%3A", uri[8..9].to_lowercase()));
    }
    is_the_import(&mut editor, &uri);
}

#[cfg(unix)]
#[test]
fn a_file_may_be_opened_through_a_link() {
    let (mut editor, elsewhere) = (Editor::new(FILES), Sandbox::new());
    std::os::unix::fs::symlink(editor.folder.path(""), elsewhere.path("link")).unwrap();
    let uri = url::Url::from_file_path(elsewhere.path("link/lib/leaves.bt")).unwrap();
    is_the_import(&mut editor, uri.as_str());
}
