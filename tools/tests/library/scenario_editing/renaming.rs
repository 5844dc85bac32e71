use super::{Editor, GUARD, SCENARIO, TREE, rename};

/// The scenario after the name at its `$` has become `name`.
fn renamed(mut editor: Editor, name: &str) -> Result<String, String> {
    rename(&mut editor.workspace, SCENARIO, editor.cursor, name)?;
    Ok(editor.workspace.text(SCENARIO).unwrap().to_string())
}

#[test]
fn steps_and_expectations_follow() {
    for (text, name, wanted) in [
        (
            "print hea$lth # health\r\n> print health = 100\r\n",
            "生命",
            "print 生命 # health\r\n> print 生命 = 100\r\n",
        ),
        (
            "set \"hea$lth\" = 1\nset name = \"health\"",
            "hp",
            "set \"hp\" = 1\nset name = \"health\"",
        ),
        (
            "set pace = Hur$ry\ntick\n> start Walk(pace: Pace.Hurry)",
            "Run",
            "set pace = Run\ntick\n> start Walk(pace: Pace.Run)",
        ),
        (
            "set pa$ce = Hurry\ntick\n> start Walk(pace: Pace.Hurry)",
            "gait",
            "set gait = Hurry\ntick\n> start Walk(pace: Pace.Hurry)",
        ),
        (
            "tree Gu$ard\nset Guard.Patrol.post = 1\nset post = 1",
            "Cop",
            "tree Cop\nset Cop.Patrol.post = 1\nset post = 1",
        ),
        (
            "become Id$le\nprint tree\n> print tree = Idle",
            "Rest",
            "become Rest\nprint tree\n> print tree = Rest",
        ),
        ("set ea$st.turns = 1", "west", "set west.turns = 1"),
        // These would no longer tell it apart.
        ("set po$st = 1\nset turns = 1", "turns", "set Patrol.turns = 1\nset east.turns = 1"),
        ("set hea$lth = 1\nprint turns", "turns", "set turns = 1\nprint east.turns"),
        (
            "set pace = Hur$ry\nprint holders North",
            "North",
            "set pace = North\nprint holders Door.North",
        ),
        ("spawn ann\nprint holders Nor$th", "ann", "spawn ann\nprint holders Door.ann"),
    ] {
        assert_eq!(renamed(Editor::new(text), name).as_deref(), Ok(wanted));
    }
}

#[test]
fn agents_and_groups_are_renamed_wherever_they_stand() {
    let text = "spawn ann\ngroup reds\njoin ann reds\nann: send Hit(by: ann)\nreds: print members\n\
        > reds: print members = [ann]\nann: print group\n> ann: print group = reds\n\
        despawn ann\ntick\n> ann: abort Walk\nspawn ann";
    for old in ["ann", "reds"] {
        let editor = Editor::new(&text.replacen(old, &format!("${old}"), 1));
        assert_eq!(renamed(editor, "安"), Ok(text.replace(old, "安")));
    }
}

#[test]
fn refuses_what_would_change_a_meaning() {
    for (text, name, why) in [
        ("spawn $ann\nspawn bob", "bob", "already an agent `bob`"),
        ("spawn $ann", "none", "reserved"),
        ("spawn $ann\nann: send Hit(damge: 1, by: ann)", "amy", "line 2"),
        ("spawn $ann", "a b", "cannot be a name"),
        ("spawn $ann\nprint holders North", "North", "meaning of line 2"),
        ("set $health = 1\nprint members", "tick tock", "name"),
        ("group reds\nset $alert = true\nreds: print members", "members", "meaning of line 3"),
    ] {
        let refusal = renamed(Editor::new(text), name).unwrap_err();
        assert!(refusal.contains(why), "{text}: {refusal}");
    }
}

#[test]
fn refuses_while_an_error_in_the_tree_hides_a_use() {
    let tree = format!("{GUARD}tree Late {{ Nothing }}");
    let editor = |text| Editor::with(&[(TREE, &tree)], text);
    assert_eq!(renamed(editor("set $post = 1"), "stop").as_deref(), Ok("set stop = 1"));
    let refusal = renamed(editor("set $post = 1\nset Guard.Patrol.post = 1"), "stop").unwrap_err();
    assert!(refusal.contains("line 2"), "{refusal}");
}

#[test]
fn a_reloaded_tree_is_renamed_with_the_first() {
    let trees = [
        (TREE, "action Walk  tree Guard { Walk }"),
        ("/game/new.bt", "action Walk  action Rest  tree Guard { Walk; Rest }"),
    ];
    let text = "tick\n> start $Walk\nreload new.bt\nfinish Walk success\ntick\n> start Rest\n";
    let mut editor = Editor::with(&trees, text);
    rename(&mut editor.workspace, SCENARIO, editor.cursor, "Go").unwrap();
    assert_eq!(*editor.workspace.text("/game/new.bt").unwrap(), trees[1].1.replace("Walk", "Go"));
    assert!(editor.workspace.run(SCENARIO).passed);
}
