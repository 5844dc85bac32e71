use super::{Editor, SCENARIO, TREE};

const START: &str = "start Walk(pace: Pace.Stroll, reached: vec2(0.0, 0.0))";

#[test]
fn a_run_marks_each_line_that_differs_and_blessing_mends_them() {
    let mut editor = Editor::new("# 巡逻\r\ntick\r\n  > call Bark # why\r\nprint health\r\n");
    assert_eq!(editor.diagnostics(), [""; 0]);
    let run = editor.workspace.run(SCENARIO);
    assert!(!run.passed && run.report.contains("line 3"), "{}", run.report);
    assert_eq!(
        editor.diagnostics(),
        [
            format!("«> call Bark # why»: this did not happen: the step gave `{START}`"),
            "«print health»: `> print health = 100` is missing after this line".to_owned()
        ]
    );
    let blessed = editor.workspace.bless(SCENARIO).unwrap();
    let wanted = format!(
        "# 巡逻\r\ntick\r\n  > {START}  # why\r\nprint health\r\n  > print health = 100\r\n"
    );
    assert_eq!(blessed, wanted);
    assert!(Editor::new(&blessed).workspace.run(SCENARIO).passed);
}

#[test]
fn a_save_is_loaded_from_memory_and_not_from_the_file_of_its_name() {
    let text = "save a.save\nset health = 1\nload ./a.save\nprint health\n> print health = 100";
    let mut editor = Editor::with(&[(TREE, super::GUARD), ("/game/a.save", "not a save")], text);
    assert!(editor.workspace.run(SCENARIO).passed);
}

#[test]
fn what_cannot_be_played_is_not_blessed() {
    for (tree, text, why) in [
        ("tree Guard { Nothing }", "tick", "tree has errors"),
        ("tree Guard { running }", "# tick", "no steps"),
        ("tree Guard { running }", "tik", "`tik` is not a step"),
        ("tree Guard { running }", "tick\nload gone.save", "line 2"),
    ] {
        let mut workspace = Editor::with(&[(TREE, tree)], text).workspace;
        assert!(!workspace.run(SCENARIO).passed);
        let refusal = workspace.bless(SCENARIO).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
}
