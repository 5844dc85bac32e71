//! Questions about a place in a file.

use treeherd_tools::editor::Choice;

use super::{Editor, NOTHING, SQUAD, path, squad};

fn labels(editor: &mut Editor, name: &str, before: &str, after: &str) -> Vec<String> {
    editor.edit(name, &format!("{before}{after}"));
    editor.workspace.completions(&path(name), before.len()).into_iter().map(|it| it.label).collect()
}

#[test]
fn a_name_in_a_part_has_a_definition_in_each_importer() {
    let mut editor = squad(&[]);
    let (path, offset) = editor.at("lib/parts.bt", "hp");
    let found = editor.workspace.definition(&path, offset);
    assert_eq!(editor.quote(found), ["guard.bt: hp: int }", "scout.bt: hp: int = 9 }"]);
    assert!(editor.workspace.hover(&path, offset).unwrap().description.code.contains("hp: int"));
}

#[test]
fn references_are_in_every_program_and_scenario() {
    let mut editor = squad(&[("scout.scenario", "tick\n> start Idle")]);
    let (path, offset) = editor.at("guard.bt", "Hide");
    let found = editor.workspace.references(&path, offset, false);
    assert_eq!(editor.quote(found), ["guard.bt: Hide }", "scout.bt: Hide }"]);

    let (path, offset) = editor.at("scout.scenario", "Idle");
    let found = editor.workspace.references(&path, offset, true);
    assert_eq!(
        editor.quote(found),
        ["lib/parts.bt: Idle", "lib/parts.bt: Idle } }", "scout.scenario: Idle"]
    );
    let found = editor.workspace.definition(&path, offset);
    assert_eq!(editor.quote(found), ["lib/parts.bt: Idle"]);
}

#[test]
fn completion_after_a_keystroke_compiles_nothing() {
    let mut editor = squad(&[]);
    editor.check();
    editor.asked();
    let found =
        labels(&mut editor, "guard.bt", "import \"lib/parts.bt\"  action New  tree G { ", "");
    assert!(found.contains(&"Flee".to_owned()) && found.contains(&"New".to_owned()), "{found:?}");
    assert_eq!(editor.asked(), NOTHING);
}

#[test]
fn a_signature_comes_from_an_import() {
    let mut editor = Editor::new(&[("leaves.bt", "action Walk(speed: float)")]);
    let text = "import \"leaves.bt\"  tree A { Walk(";
    editor.edit("a.bt", text);
    let help = editor.workspace.signature("/ws/a.bt", text.len()).unwrap();
    assert!(help.signatures[0].label.contains("speed: float"));
}

#[test]
fn an_import_is_completed_from_its_folder() {
    let mut editor = squad(&[("notes.txt", ""), ("guard.scenario", ""), ("target/a.bt", "")]);
    editor.edit("lib/unsaved.bt", "");
    assert_eq!(labels(&mut editor, "guard.bt", "import \"", "\""), ["scout.bt", "lib/"]);
    assert_eq!(labels(&mut editor, "guard.bt", "import \"lib/p", "\""), ["parts.bt", "unsaved.bt"]);
    assert_eq!(editor.workspace.completions("/ws/guard.bt", 13)[0].range, 12..13);
    assert_eq!(
        labels(&mut editor, "lib/a.scenario", "file \"../", "\""),
        ["guard.bt", "scout.bt", "lib/"]
    );
}

#[test]
fn symbols_are_found_once_by_some_of_their_letters() {
    let mut editor = squad(&[]);
    let found = editor.workspace.symbols("iE").into_iter().map(|it| it.place);
    let names = Vec::from_iter(editor.quote(found).into_iter().map(|it| it[..18].to_owned()));
    assert_eq!(names, ["lib/parts.bt: Hide", "lib/parts.bt: Idle"]);
}

#[test]
fn fixes_are_those_of_the_range() {
    let mut editor = Editor::new(&[("a.bt", "action Walk  action Rest  tree A { Wakl; Rset }")]);
    let (path, offset) = editor.at("a.bt", "Rset");
    let [found] = &editor.workspace.fixes(&path, offset..offset)[..] else { panic!("not one") };
    assert_eq!(found.fixes[0].edits[0].text, "Rest");
}

#[test]
fn a_place_that_keeps_agents_awake_has_one_hint() {
    let mut editor =
        squad(&[("lib/parts.bt", "condition Sees  tree Hide { wait until Sees && hp > 0 }")]);
    assert_eq!(editor.workspace.awake("/ws/lib/parts.bt").len(), 1);
}

#[test]
fn only_a_sound_tree_is_formatted() {
    let mut editor = squad(&[("a.scenario", "tick")]);
    editor.edit("a.bt", "\u{feff}action   Walk\r\n");
    assert_eq!(editor.workspace.format("/ws/a.bt").unwrap(), "\u{feff}action Walk\r\n");
    editor.edit("a.bt", "tree {");
    assert_eq!(editor.workspace.format("/ws/a.bt"), None);
    assert_eq!(editor.workspace.format("/ws/a.scenario"), None);
}

#[test]
fn any_path_and_offset_has_an_answer() {
    let mut editor = squad(&[("package.json", "{}"), ("guard.scenario", "# é\ntick")]);
    editor.edit("guard.bt", &format!("// é\n{}", SQUAD[0].1));
    let workspace = &mut editor.workspace;
    for name in ["guard.bt", "guard.scenario", "package.json", "gone.bt", "gone.scenario", "", "/"]
    {
        let (path, is_ours) = (path(name), name.starts_with("guard"));
        // In the middle of the `é`, and past the end.
        for offset in [3, 4, usize::MAX] {
            workspace.completions(&path, offset);
            assert!(workspace.signature(&path, offset).is_none());
            assert!(workspace.hover(&path, offset).is_none());
            assert_eq!(workspace.definition(&path, offset), []);
            assert_eq!(workspace.references(&path, offset, true), []);
            assert!(workspace.rename(&path, offset, "x").is_err());
            assert_eq!(workspace.drawing(&path, Choice::At(offset)).is_some(), is_ours);
        }
        assert_eq!(workspace.diagnostics(&path), []);
        assert_eq!(!workspace.tokens(&path).is_empty(), is_ours, "{name}");
        assert!(!workspace.run(&path).passed);
    }
}
