//! Finding a scenario's tree, and running it on buffers.

use super::{Editor, NOTHING, SQUAD, squad};

const WALKS: &str = "action Walk  tree A { Walk }";

#[test]
fn the_tree_is_the_one_that_the_command_would_find() {
    let compiled = treeherd_compiler::compile_text("c.bt", "action Dig  tree C { Dig }");
    let mut editor = Editor::new(&[
        ("Walker.bt", WALKS),
        ("walker.slow.scenario", "tick"),
        ("tests/named.scenario", "file \"..\\\\Walker.bt\"\ntick"),
        ("digger.scenario", "tick"),
    ]);
    editor.write("digger.btc", compiled.into_bytes().unwrap());
    for (name, leaf) in [("walker.slow", "Walk"), ("tests/named", "Walk"), ("digger", "Dig")] {
        let blessed = editor.workspace.bless(&format!("/ws/{name}.scenario")).unwrap();
        assert!(blessed.ends_with(&format!("tick\n> start {leaf}")), "{blessed}");
    }
}

#[test]
fn a_scenario_waits_for_its_tree() {
    let mut editor = Editor::new(&[("a.scenario", "tick"), ("b.scenario", "file \"a.bt\"\ntick")]);
    let problems = ["a.scenario: no-tree at the top", "b.scenario: unreadable-file at the top"];
    assert_eq!(editor.problems(), problems);
    assert!(editor.workspace.run("/ws/a.scenario").report.contains("put `a.bt`"));
    editor.edit("a.bt", WALKS);
    assert_eq!(editor.problems(), NOTHING);
}

#[test]
fn an_edit_to_a_tree_is_felt_in_its_scenarios() {
    let mut editor = Editor::new(&[
        ("a.bt", "blackboard { on: bool }  tree A { wait until on }"),
        ("a.scenario", "set on = true\ntick"),
    ]);
    assert_eq!(editor.problems(), NOTHING);
    editor.edit("a.bt", WALKS);
    editor.check();
    assert_eq!(Vec::from_iter(editor.shown.keys()), ["/ws/a.scenario"]);
}

#[test]
fn a_failed_run_shows_until_the_scenario_or_its_tree_changes() {
    let mut editor = squad(&[("guard.scenario", "tick\n> start Idle\n")]);
    for (name, text) in
        [("guard.scenario", "tick\n> start Idle\n\n"), ("guard.bt", &format!("{} ", SQUAD[0].1))]
    {
        assert_eq!(editor.problems(), NOTHING);
        assert!(!editor.workspace.run("/ws/guard.scenario").passed);
        assert!(editor.problems()[0].contains("start Idle"));
        editor.edit(name, text);
    }
    assert_eq!(editor.problems(), NOTHING);
}

#[test]
fn blessing_reads_the_buffers_and_keeps_the_line_ends() {
    let mut editor = squad(&[("guard.scenario", "")]);
    editor.edit("lib/parts.bt", "action Sit  tree Hide { Sit }");
    editor.edit("guard.scenario", "tick\r\n");
    let blessed = editor.workspace.bless("/ws/guard.scenario").unwrap();
    assert_eq!(blessed, "tick\r\n> start Sit\r\n");
    editor.edit("guard.scenario", &blessed);
    assert!(editor.workspace.run("/ws/guard.scenario").passed);

    editor.edit("lib/parts.bt", "tree Hide {");
    assert!(editor.workspace.bless("/ws/guard.scenario").is_err());
}

#[test]
fn a_scenario_can_make_a_root_of_a_subtree_in_xml() {
    let xml = r#"<root BTCPP_format="4" main_tree_to_execute="A">
        <BehaviorTree ID="A"><Sequence><Walk/><SubTree ID="B"/></Sequence></BehaviorTree>
        <BehaviorTree ID="B"><Rest/></BehaviorTree></root>"#;
    let mut editor = Editor::new(&[("a.xml", xml), ("a.scenario", "tree B\ntick\n> start Rest")]);
    let run = editor.workspace.run("/ws/a.scenario");
    assert!(run.passed, "{}", run.report);
}
