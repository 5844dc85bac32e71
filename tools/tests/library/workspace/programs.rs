//! Which programs a file is judged in.

use super::{Editor, NOTHING, SQUAD, squad};

const BROKEN: &str = "tree Broken { Missing }";

#[test]
fn a_file_of_parts_is_judged_within_its_importers() {
    assert_eq!(squad(&[]).problems(), NOTHING);
    assert_eq!(Editor::new(&SQUAD[2..]).problems(), ["lib/parts.bt: unknown-name at hp"]);
}

#[test]
fn what_every_program_finds_is_told_once() {
    let mut editor = squad(&[("lib/parts.bt", "tree Hide { when hp < 5 { Missing } }")]);
    assert_eq!(editor.problems(), ["lib/parts.bt: unknown-name at Missing"]);
    assert!(!editor.shown["/ws/lib/parts.bt"][0].message.contains("as part of"));
}

#[test]
fn an_error_of_one_program_says_which() {
    let mut editor = squad(&[("scout.bt", "import \"lib/parts.bt\"  tree Scout { Hide }")]);
    assert_eq!(editor.problems(), ["lib/parts.bt: unknown-name at hp"]);
    assert!(editor.shown["/ws/lib/parts.bt"][0].message.ends_with("as part of `scout.bt`"));
}

#[test]
fn a_declaration_is_unused_only_if_no_program_uses_it() {
    let mut editor = Editor::new(&[
        ("leaves.bt", "action Walk  action Run  action Swim"),
        ("a.bt", "tree A { Walk }"),
        ("b.bt", "tree B { Run }"),
        ("a.scenario", "file \"a.bt\"\nfile \"leaves.bt\"\ntick"),
        ("b.scenario", "file \"b.bt\"\nfile \"leaves.bt\"\ntick"),
    ]);
    assert_eq!(editor.problems(), ["leaves.bt: unused at Swim"]);
}

#[test]
fn parts_that_nothing_imports_yet_are_no_mistake() {
    let files = [
        ("leaves.bt", "action Walk"),
        ("new.bt", ""),
        ("wait.bt", "tree W(d: duration) { wait d }"),
    ];
    assert_eq!(Editor::new(&files).problems(), NOTHING);
}

#[test]
fn a_cycle_is_one_program_with_what_hangs_from_it() {
    let mut editor = Editor::new(&[
        ("a.bt", "tree A { wait until ready }"),
        ("b.bt", "import \"c.bt\"  import \"a.bt\"  blackboard { ready: bool }"),
        ("c.bt", "import \"b.bt\""),
        ("self.bt", "import \"self.bt\""),
    ]);
    assert_eq!(editor.problems(), ["c.bt: cycle at \"b.bt\"", "self.bt: cycle at \"self.bt\""]);
}

#[test]
fn json_and_xml_trees_take_part() {
    let mut editor = Editor::new(&[
        (
            "a.json",
            r#"{"name": "A", "imports": ["part.bt"], "blackboard": [{"name": "on", "type": "bool"}],
                       "nodes": [{"id": 1, "type": "Prat"}]}"#,
        ),
        ("part.bt", "tree Part { wait until on }"),
        ("b.xml", r#"<root BTCPP_format="4"><include path="gone.xml"/></root>"#),
        ("c.json", r#"{"$schema": "../tree.schema.json", "actions": 1}"#),
        ("d.json", r#"{"name": "D", "blackbord": [], "nodes": [{"id": 1, "type": "success"}]}"#),
    ]);
    editor.check();
    let files = ["/ws/a.json", "/ws/b.xml", "/ws/c.json", "/ws/d.json"];
    assert_eq!(Vec::from_iter(editor.shown.keys()), files);
}

#[test]
fn other_json_and_xml_is_left_alone() {
    let mut editor = Editor::new(&[
        ("package.json", r##"{"name": "game", "private": true, "imports": {"#a": "./a.js"}}"##),
        ("graph.json", r#"{"name": "roads", "nodes": [{"id": 1}], "edges": []}"#),
        ("deep.json", r#"{"scene": {"nodes": []}}"#),
        ("broken.json", "{"),
        ("pom.xml", "<project><include path=\"x\"/></project>"),
        ("strings.xml", "<root><data name=\"a\"/></root>"),
    ]);
    editor.edit("package.json", "{\"name\": ");
    assert_eq!(editor.problems(), NOTHING);
}

#[test]
fn a_json_tree_stays_one_while_it_is_typed() {
    let mut editor =
        Editor::new(&[("a.json", r#"{"name": "A", "nodes": [{"id": 1, "type": "success"}]}"#)]);
    assert_eq!(editor.problems(), NOTHING);
    editor.edit("a.json", r#"{"name": "A", "nod"#);
    editor.check();
    assert_eq!(editor.shown["/ws/a.json"][0].code, "syntax");
}

#[test]
fn broken_json_keeps_its_parts() {
    let json =
        r#"{"name": "A", "imports": ["part.bt"], "doc": "data.json", "nodes": [{"type": "Part""#;
    let part = "tree Part { wait until declared_by_the_importer }";
    let mut editor = Editor::new(&[("a.json", json), ("part.bt", part), ("data.json", "[]")]);
    editor.check();
    assert_eq!(Vec::from_iter(editor.shown.keys()), ["/ws/a.json"]);
    assert_eq!(editor.workspace.outline("/ws/part.bt").len(), 1);
    assert!(editor.workspace.rename("/ws/part.bt", 5, "Piece").is_err());
}

#[test]
fn xml_is_judged_with_the_declarations_of_its_name() {
    let xml = r#"<root BTCPP_format="4"><BehaviorTree ID="A"><Walk/></BehaviorTree></root>"#;
    let mut editor = Editor::new(&[("a.xml", xml), ("a.bt", "action Walk  action Run")]);
    assert_eq!(editor.problems(), ["a.bt: unused at Run"]);
    editor.edit("a.bt", "action Run  tree B { Run }");
    assert!(editor.problems().iter().all(|it| it.starts_with("a.xml: undeclared")));
    assert_eq!(editor.shown.len(), 1);
}

#[test]
fn hidden_and_built_folders_are_never_opened() {
    let files = ["target/a.bt", "web/node_modules/a.bt", ".git/a.bt", ".#a.bt", "a.png"];
    let mut editor = Editor::new(&files.map(|name| (name, BROKEN)));
    assert_eq!(editor.problems(), NOTHING);
    assert_eq!(editor.asked(), ["/ws", "web"]);
    editor.write("target/debug/b.bt", BROKEN);
    assert!(editor.workspace.is_checked());
}

#[test]
fn a_file_outside_the_folders_finds_its_importer_beside_it() {
    let mut editor = Editor::new(&[
        ("/out/main.bt", "import \"part.bt\"  blackboard { on: bool }  tree Main { Part; Gone }"),
        ("/out/part.bt", ""),
        ("/out/other.bt", BROKEN),
    ]);
    editor.edit("/out/part.bt", "tree Part { wait until on }");
    assert_eq!(editor.problems(), ["/out/main.bt: unknown-name at Gone"]);
    editor.workspace.close("/out/part.bt");
    assert_eq!(editor.problems(), NOTHING);
}

#[test]
fn a_buffer_needs_no_file() {
    let mut editor = Editor::new(&[]);
    editor.edit("untitled:1.bt", BROKEN);
    assert_eq!(editor.problems(), ["untitled:1.bt: unknown-name at Missing"]);
    editor.workspace.close("untitled:1.bt");
    assert_eq!(editor.problems(), NOTHING);
}

#[test]
fn a_file_is_the_same_through_a_link() {
    let linked = "import \"/link/parts.bt\"  blackboard { hp: int }  tree Guard { Hide }";
    let mut editor = Editor::new(&[("guard.bt", linked)]);
    assert_eq!(editor.problems(), ["guard.bt: unreadable-file at \"/link/parts.bt\""]);
    editor.write("lib/parts.bt", SQUAD[2].1);
    assert_eq!(editor.problems(), NOTHING);
    editor.edit("lib/parts.bt", "tree Hide { when hp < 5 { Missing } }");
    assert_eq!(editor.problems(), ["lib/parts.bt: unknown-name at Missing"]);
}

#[test]
fn an_import_can_start_from_a_godot_project() {
    let guard = "import \"res://lib/parts.bt\"  blackboard { hp: int }  tree Guard { Hide }";
    let mut editor = Editor::new(&[("project.godot", ""), ("ai/guard.bt", guard), SQUAD[2]]);
    assert_eq!(editor.problems(), NOTHING);
    editor.edit("lib/parts.bt", "tree Hide { when hp < 5 { Missing } }");
    assert_eq!(editor.problems(), ["lib/parts.bt: unknown-name at Missing"]);
}

#[test]
fn ranges_index_the_text_however_it_was_saved() {
    let text = "// 巡逻\r\ntree A {\r Missing }";
    let mut editor = Editor::new(&[]);
    let wide = format!("\u{feff}{text}");
    editor.write("wide.bt", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    editor.write("binary.bt", [0, 0, 1]);
    editor.edit("marked.bt", &wide);
    editor.edit(
        "latin.xml",
        "\u{feff}<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><!-- é -->\
         <root BTCPP_format=\"4\"><BehaviorTree ID=\"A\"><Walk/></BehaviorTree></root>",
    );
    let problems = [
        "binary.bt: unreadable-file at the top",
        "latin.xml: undeclared at Walk",
        "marked.bt: unknown-name at Missing",
        "wide.bt: unknown-name at Missing",
    ];
    assert_eq!(editor.problems(), problems);
}
