//! Renaming across programs and scenarios.

use super::{Editor, NOTHING, name, squad};

/// Renames the first `old` in `file`, and gives the files that were edited.
fn rename(editor: &mut Editor, file: &str, old: &str, new: &str) -> Result<Vec<String>, String> {
    let (path, offset) = editor.at(file, old);
    let mut files = Vec::new();
    for (place, new) in editor.workspace.rename(&path, offset, new)?.into_iter().rev() {
        let mut text = editor.workspace.text(&place.path).unwrap().to_string();
        text.replace_range(place.range, &new);
        editor.workspace.edit(&place.path, text);
        files.insert(0, name(&place.path).to_owned());
    }
    files.dedup();
    Ok(files)
}

const HURT: &str = "set hp = 1\ntick\n> start Flee\n";

#[test]
fn a_key_that_a_part_uses_is_renamed_in_all_its_importers() {
    let stranger = "blackboard { hp: int }  tree Other { wait until hp > 0 }";
    let mut editor = squad(&[("scout.hurt.scenario", HURT), ("other.bt", stranger)]);
    let edited = rename(&mut editor, "guard.bt", "hp", "здоровье").unwrap();
    assert_eq!(edited, ["guard.bt", "lib/parts.bt", "scout.bt", "scout.hurt.scenario"]);
    assert_eq!(editor.problems(), NOTHING);
    assert!(editor.workspace.run("/ws/scout.hurt.scenario").passed);
}

#[test]
fn a_leaf_is_renamed_from_an_expectation() {
    let mut editor = squad(&[("guard.scenario", HURT), ("scout.scenario", HURT)]);
    let (path, offset) = editor.at("guard.scenario", "Flee");
    assert_eq!(editor.workspace.prepare_rename(&path, offset + 1), Ok(offset..offset + 4));
    let edited = rename(&mut editor, "guard.scenario", "Flee", "Bolt").unwrap();
    assert_eq!(edited, ["guard.scenario", "lib/parts.bt", "scout.scenario"]);
    assert!(editor.workspace.run("/ws/scout.scenario").passed);
}

#[test]
fn both_sides_of_a_reload_are_renamed() {
    let tree = "blackboard { hp: int }  tree A { wait until hp > 0 }";
    let scenario = "set hp = 1\nreload \"next.bt\"\nset hp = 2\n";
    let mut editor = Editor::new(&[("a.bt", tree), ("next.bt", tree), ("a.scenario", scenario)]);
    assert_eq!(
        rename(&mut editor, "a.bt", "hp", "life").unwrap(),
        ["a.bt", "a.scenario", "next.bt"]
    );
    assert_eq!(editor.problems(), NOTHING);
}

#[test]
fn a_clash_in_any_program_refuses_it_all() {
    let scout = "import \"lib/parts.bt\"  blackboard { hp: int, life: int }  tree Scout { Hide }";
    let why = rename(&mut squad(&[("scout.bt", scout)]), "guard.bt", "hp", "life").unwrap_err();
    assert!(why.starts_with("in the program of `scout.bt`: "), "{why}");
}

#[test]
fn a_program_that_does_not_know_the_name_refuses_it_all() {
    let scout = "import \"lib/parts.bt\"  tree Scout { Hide }";
    let why = rename(&mut squad(&[("scout.bt", scout)]), "guard.bt", "hp", "life").unwrap_err();
    assert_eq!(why, "in the program of `scout.bt`: the name in `parts.bt` is unknown");
}

#[test]
fn a_scenario_that_cannot_be_read_refuses_it_all() {
    let mut editor = squad(&[]);
    editor.write("scout.scenario", b"set hp = 1 # \xE9".as_slice());
    let why = rename(&mut editor, "guard.bt", "hp", "life").unwrap_err();
    assert!(why.starts_with("cannot read `/ws/scout.scenario`"), "{why}");
}

#[test]
fn files_that_changed_unnoticed_are_read_again() {
    let mut editor = squad(&[]);
    editor.check();
    let files = &mut editor.workspace.files_mut().files;
    files.get_mut("/ws/scout.bt").unwrap().splice(..0, *b"// Moved down.\n");
    files.insert("/ws/guard.scenario".to_owned(), HURT.into());
    assert_eq!(rename(&mut editor, "guard.bt", "hp", "life").unwrap().len(), 4);
    let scout = editor.workspace.text("/ws/scout.bt").unwrap();
    assert!(scout.starts_with("// Moved down.") && scout.contains("{ life: int"), "{scout}");
}
