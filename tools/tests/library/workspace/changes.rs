//! What follows from edits, and from changes on disk.

use proptest::prelude::*;

use super::{Editor, NOTHING, SQUAD, path, squad};

#[test]
fn the_edited_file_is_told_first_and_others_only_if_they_differ() {
    let mut editor = squad(&[]);
    assert_eq!(editor.check(), NOTHING);
    editor.edit("lib/parts.bt", "tree Hid { wait until hp > 0 }");
    assert_eq!(editor.check(), ["lib/parts.bt", "guard.bt", "scout.bt"]);
    editor.edit("lib/parts.bt", "tree Hid { wait until hp > 1 }");
    assert_eq!(editor.check(), ["lib/parts.bt"]);
    editor.workspace.close("/ws/lib/parts.bt");
    assert_eq!(editor.check(), ["guard.bt", "scout.bt"]);
    assert!(editor.shown.is_empty());
}

#[test]
fn a_keystroke_compiles_its_own_program_once() {
    let mut editor = squad(&[("guard.scenario", "tick")]);
    editor.edit("guard.bt", SQUAD[0].1);
    editor.check();
    editor.asked();
    editor.edit("guard.bt", &format!("{} ", SQUAD[0].1));
    editor.check();
    editor.workspace.tokens("/ws/guard.bt");
    assert_eq!(editor.asked(), ["lib/parts.bt", "guard.scenario"]);
}

#[test]
fn each_step_compiles_one_program() {
    let mut editor = squad(&[]);
    editor.edit("lib/parts.bt", SQUAD[2].1);
    editor.check();
    editor.asked();
    editor.edit("lib/parts.bt", "");
    assert_eq!((editor.workspace.check_next().len(), editor.asked().len()), (0, 1));
    assert_eq!((editor.workspace.check_next().len(), editor.asked().len()), (1, 1));
}

#[test]
fn opening_and_saving_compile_nothing() {
    let mut editor = squad(&[]);
    editor.check();
    editor.asked();
    editor.edit("guard.bt", SQUAD[0].1);
    editor.write("guard.bt", SQUAD[0].1);
    editor.check();
    assert_eq!(editor.asked(), ["/ws"]);
}

#[test]
fn a_file_deleted_while_open_goes_on_until_it_is_closed() {
    let mut editor = squad(&[]);
    editor.edit("lib/parts.bt", SQUAD[2].1);
    editor.check();
    editor.delete("lib");
    assert_eq!(editor.problems(), NOTHING);
    editor.workspace.close("/ws/lib/parts.bt");
    let missing =
        ["guard", "scout"].map(|it| format!("{it}.bt: unreadable-file at \"lib/parts.bt\""));
    assert_eq!(editor.problems(), missing);
    editor.write("lib/parts.bt", SQUAD[2].1);
    assert_eq!(editor.problems(), NOTHING);
}

#[test]
fn folders_come_and_go() {
    let mut editor = Editor::new(&[]);
    editor.check();
    editor.write("new/deep/a.bt", "tree A { B }");
    assert_eq!(editor.problems(), ["new/deep/a.bt: unknown-name at B"]);
    editor.workspace.remove_folder("/ws");
    assert_eq!(editor.problems(), NOTHING);
    editor.workspace.add_folder("/ws/new/");
    assert_eq!(editor.problems().len(), 1);
    editor.delete("new/deep");
    assert_eq!(editor.problems(), NOTHING);
}

const NAMES: [&str; 5] = ["a.bt", "b.bt", "sub/c.bt", "a.scenario", "a.xml"];

fn text(name: &str) -> &'static [&'static str] {
    match name {
        "a.scenario" => &[
            "set on = true",
            "file \"b.bt\"\nset on = true",
            "file \"a.bt\"\nfile \"b.bt\"",
            "reload \"b.bt\"",
        ],
        "a.xml" => &[
            "<a/>",
            r#"<root BTCPP_format="4"><BehaviorTree ID="X"><Walk/></BehaviorTree></root>"#,
        ],
        _ => &[
            "action Walk",
            "tree P { wait until on }",
            "import \"b.bt\"  blackboard { on: bool }  tree Q { P }",
            "import \"sub/c.bt\"  tree R { Walk }",
            "import \"/ws/a.bt\"  blackboard { on: int }",
        ],
    }
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn what_is_shown_is_what_a_new_workspace_finds(
        steps in prop::collection::vec((0..5, 0..NAMES.len(), any::<prop::sample::Index>(), any::<bool>()), 1..16),
    ) {
        let (mut editor, mut open) = (Editor::new(&[]), std::collections::BTreeMap::new());
        for (action, name, which, pauses) in steps {
            let (name, text) = (NAMES[name], *which.get(text(NAMES[name])));
            // XML that has been a tree stays one while it is open, so it is only changed on disk.
            match action {
                0 | 1 if name != "a.xml" => {
                    editor.edit(name, text);
                    open.insert(name, text);
                }
                2 => {
                    editor.workspace.close(&path(name));
                    open.remove(name);
                }
                3 => editor.delete(name),
                _ => editor.write(name, text),
            }
            if pauses {
                editor.check();
            }
        }
        let mut fresh = Editor::new(&[]);
        fresh.workspace.files_mut().files = editor.workspace.files_mut().files.clone();
        open.into_iter().for_each(|(name, text)| fresh.edit(name, text));
        editor.check();
        fresh.check();
        prop_assert_eq!(editor.shown, fresh.shown);
    }
}
