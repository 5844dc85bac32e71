//! Each thing that an editor asks of a tree.

use serde_json::{Value, json};

use super::editor::{Editor, each, joined};

const LEAVES: &str = "\
blackboard { health: int = 100 }
/// Goes <b>there</b>, [fast](x).
action Walk(steps: int, pace: float = 1.0)
action Rest
";

const MAIN: &str = "\
import \"leaves.bt\"

tree Main {
    when health > 50 {
        Walk(3, 2.0)
    } else {
        Rest
    }
}
";

const FILES: &[(&str, &str)] = &[("leaves.bt", LEAVES), ("main.bt", MAIN)];

fn editor() -> Editor {
    let mut editor = Editor::new(FILES);
    editor.open("main.bt");
    editor
}

#[test]
fn a_mistake_is_shown_until_its_quick_fix_is_made() {
    let mut editor = editor();
    editor.replace("main.bt", "Rest", "Rets");
    let shown = editor.shows("main.bt", &["unknown-name"]);
    let range = editor.range("main.bt", "Rets");
    assert_eq!((&shown[0]["range"], &shown[0]["severity"]), (&range, &json!(1)));
    assert!(each(&shown, "message")[0].contains("help: did you mean `Rest`"), "{shown}");

    let more = json!({ "range": range, "context": { "diagnostics": shown } });
    let actions = editor.ask_with("codeAction", editor.document("main.bt"), more);
    assert_eq!((&actions[0]["kind"], &actions[0]["diagnostics"]), (&json!("quickfix"), &shown));
    editor.apply_across(&["main.bt"], &actions[0]["edit"]);
    assert_eq!(editor.text("main.bt"), MAIN);
    editor.shows("main.bt", &[]);
}

#[test]
fn an_unsaved_edit_has_consequences_in_closed_files() {
    let mut editor = Editor::new(FILES);
    editor.open("leaves.bt");
    editor.replace("leaves.bt", "Rest", "Doze");
    editor.shows("main.bt", &["unknown-name"]);
    editor.close("leaves.bt");
    editor.shows("main.bt", &[]);
}

#[test]
fn what_is_unused_is_a_warning_that_fades_it() {
    let mut editor = editor();
    editor.replace("main.bt", "tree Main", "action Spare\ntree Main");
    let shown = editor.shows("main.bt", &["unused"]);
    assert_eq!((&shown[0]["severity"], &shown[0]["tags"]), (&json!(2), &json!([1])));
}

#[test]
fn a_diagnostic_points_to_related_places() {
    let mut editor = editor();
    editor.replace("main.bt", "tree Main", "action Rest\ntree Main");
    let message = editor.client.wait_for(|it| !it["params"]["diagnostics"][0].is_null());
    let (params, found) = (&message["params"], &message["params"]["diagnostics"][0]);
    let own = json!({ "uri": params["uri"], "range": found["range"] });
    let places = [&own, &found["relatedInformation"][0]["location"]];
    for name in ["leaves.bt", "main.bt"] {
        assert!(places.contains(&&editor.location(name, "Rest")), "{message}");
    }
}

#[test]
fn completion_has_snippets_only_for_a_client_that_does() {
    let walk = |mut editor: Editor| {
        editor.open("main.bt");
        editor.replace("main.bt", "Rest", "Wa");
        let items = editor.ask_at("completion", "main.bt", "Wa|\n");
        assert!(each(&items, "sortText").is_sorted());
        let item = items.as_array().unwrap().iter().find(|it| it["label"] == "Walk").unwrap();
        assert_eq!(item["textEdit"]["range"]["start"], json!({ "line": 6, "character": 8 }));
        (item["insertTextFormat"].clone(), item["textEdit"]["newText"].as_str().unwrap().to_owned())
    };
    let (format, text) = walk(Editor::new(FILES));
    assert!(format == 2 && text.starts_with("Walk(") && text.contains("${1"), "{text}");
    let (format, text) = walk(Editor::with(json!({}), FILES));
    assert!(format.is_null() && text.starts_with("Walk") && !text.contains('$'), "{text}");
}

#[test]
fn signature_help_marks_the_parameter_at_the_cursor() {
    let help = editor().ask_at("signatureHelp", "main.bt", "3, |2.0");
    assert_eq!(help["activeParameter"], 1);
    let signature = &help["signatures"][0];
    let [start, end]: [usize; 2] =
        serde_json::from_value(signature["parameters"][1]["label"].clone()).unwrap();
    assert_eq!(&signature["label"].as_str().unwrap()[start..end], "pace: float = 1.0");
}

#[test]
fn hover_shows_documentation_as_text() {
    let hover = |mut editor: Editor| editor.ask_at("hover", "main.bt", "W|alk")["contents"].take();
    let (rich, plain) = (hover(editor()), hover(Editor::with(json!({}), FILES)));
    let markdown = rich["value"].as_str().unwrap();
    assert!(markdown.starts_with("```treeherd\naction Walk(steps: int"), "{markdown}");
    assert!(markdown.contains(r"Goes \<b>there\</b>, \[fast\](x)."), "{markdown}");
    assert_eq!((&rich["kind"], &plain["kind"]), (&json!("markdown"), &json!("plaintext")));
    assert!(plain["value"].as_str().unwrap().contains("Goes <b>there</b>"), "{plain}");
}

#[test]
fn a_name_leads_to_its_declaration_and_its_uses() {
    let mut editor = editor();
    let [declared, used] = ["leaves.bt", "main.bt"].map(|name| editor.location(name, "health"));
    assert_eq!(editor.ask_at("definition", "main.bt", "hea|lth"), json!([declared]));
    for (with_it, places) in [(true, json!([declared, used])), (false, json!([used]))] {
        let more = json!({ "context": { "includeDeclaration": with_it } });
        assert_eq!(editor.ask_with("references", editor.at("main.bt", "|health"), more), places);
    }
    let highlights = editor.ask_at("documentHighlight", "main.bt", "health|");
    assert_eq!(highlights, json!([{ "range": used["range"] }]));
}

#[test]
fn a_rename_reaches_closed_files_and_scenarios() {
    let mut editor = editor();
    editor.folder.write("main.scenario", "set health = 1\ntick\n> start Rest\n");
    let range = editor.ask_at("prepareRename", "main.bt", "Re|st");
    assert_eq!(range, editor.range("main.bt", "Rest"));
    let place = editor.at("main.bt", "Re|st");

    let clash = joined(place.clone(), json!({ "newName": "Walk" }));
    let id = editor.client.begin("textDocument/rename", clash);
    let error = editor.client.response(id)["error"].take();
    assert!(error["code"] == -32803 && error["message"].to_string().contains("Walk"), "{error}");

    let edit = editor.ask_with("rename", place, json!({ "newName": "Doze" }));
    editor.apply_across(&["leaves.bt", "main.bt", "main.scenario"], &edit);
    assert_eq!(editor.text("leaves.bt"), LEAVES.replace("Rest", "Doze"));
    assert_eq!(editor.text("main.bt"), MAIN.replace("Rest", "Doze"));
    assert_eq!(editor.text("main.scenario"), "set health = 1\ntick\n> start Doze\n");
}

#[test]
fn a_simple_client_gets_simple_edits_and_outlines() {
    let mut editor = Editor::with(json!({}), FILES);
    let edit = editor.ask_with("rename", editor.at("main.bt", "|Rest"), json!({ "newName": "Z" }));
    let change = json!([{ "range": editor.range("leaves.bt", "Rest"), "newText": "Z" }]);
    assert_eq!(edit["changes"][editor.uri("leaves.bt")], change);
    let outline = editor.ask("documentSymbol", "main.bt");
    assert_eq!(outline[0]["location"]["uri"], editor.uri("main.bt"));
}

#[test]
fn the_outline_the_search_and_folding() {
    let mut editor = editor();
    let outline = editor.ask("documentSymbol", "main.bt");
    assert_eq!(each(&outline, "name"), ["Main"]);
    assert_eq!(outline[0]["selectionRange"], editor.range("main.bt", "Main"));

    let found = editor.client.request("workspace/symbol", json!({ "query": "walk" }));
    assert_eq!(found[0]["location"], editor.location("leaves.bt", "Walk"));

    let folds = [(2, 7), (3, 4), (5, 6)].map(|(a, b)| json!({ "startLine": a, "endLine": b }));
    assert_eq!(editor.ask("foldingRange", "main.bt"), json!(folds));
}

#[test]
fn semantic_tokens_tell_names_apart() {
    let mut editor = editor();
    let data = editor.ask("semanticTokens/full", "main.bt")["data"].take();
    let data: Vec<usize> = serde_json::from_value(data).unwrap();
    let types = &editor.server["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let (mut line, mut column) = (0, 0);
    let tokens = data.as_chunks().0.iter().map(|&[down, right, length, ty, modifiers]| {
        (line, column) = (line + down, if down == 0 { column + right } else { right });
        let word = &MAIN.lines().nth(line).unwrap()[column..column + length];
        format!("{word} {}{}", types[ty].as_str().unwrap(), "!".repeat(modifiers & 1))
    });
    assert_eq!(
        Vec::from_iter(tokens).join(", "),
        "import keyword, tree keyword, Main class!, when keyword, health variable, Walk function, \
         else keyword, Rest function"
    );
}

#[test]
fn formatting_keeps_line_ends_and_leaves_a_broken_file_alone() {
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    for end in ["\n", "\r\n", "\r"] {
        let mut editor = Editor::new(FILES);
        let tidy = MAIN.replace('\n', end);
        editor.open_as("main.bt", "treeherd", &tidy.replace("        Walk(3, ", "Walk( 3,"));
        let edits = editor.ask_with("formatting", editor.document("main.bt"), options.clone());
        editor.apply("main.bt", &edits);
        assert_eq!(editor.text("main.bt"), tidy);
        editor.replace("main.bt", "2.0)", "  2.0,,");
        let edits = editor.ask_with("formatting", editor.document("main.bt"), options.clone());
        assert_eq!(edits, Value::Null);
    }
}

#[test]
fn a_hint_marks_what_keeps_agents_awake() {
    let source = "condition Sees\naction Run\ntree Main {\n    when Sees { Run }\n}\n";
    let mut editor = Editor::new(&[("a.bt", source)]);
    let mut hints = |piece| {
        let more = json!({ "range": editor.range("a.bt", piece) });
        editor.ask_with("inlayHint", editor.document("a.bt"), more)
    };
    assert_eq!(hints("action Run"), json!([]));
    let hints = hints(source);
    assert_eq!(hints[0]["position"], editor.at("a.bt", "when Sees|")["position"]);
    assert!(each(&hints, "label")[0].contains("awake"), "{hints}");
}

#[test]
fn an_edit_refreshes_the_other_open_files() {
    let mut editor = editor();
    editor.open("leaves.bt");
    for _ in 0..2 {
        editor.told("workspace/semanticTokens/refresh");
        editor.told("workspace/inlayHint/refresh");
        editor.replace("leaves.bt", "Rest", "Rests");
    }
}

#[test]
fn the_drawing_leads_back_to_the_source() {
    let mut editor = Editor::new(&[]);
    editor.open("door.bt");
    let place = editor.at("door.bt", "|Leave(steps)");
    let mut draw = |params| editor.client.request("treeherd/drawing", params);
    assert_eq!(draw(joined(place.clone(), json!({ "tree": "Visitor" })))["tree"], "Visitor");
    let drawing = draw(place.clone());
    assert_eq!(drawing["tree"], "Leaver");
    assert_eq!(drawing["trees"], json!(["Visitor", "Leaver"]));
    let mut places = drawing["places"].as_array().unwrap().iter();
    let leave = places.find(|it| it["location"]["range"]["start"] == place["position"]).unwrap();
    assert!(drawing["svg"].as_str().unwrap().contains(&format!("data-node={}", leave["id"])));

    editor.replace("door.bt", "Enter }", "Enter");
    assert_eq!(editor.client.request("treeherd/drawing", place), Value::Null);
}
