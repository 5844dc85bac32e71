//! The fixes of syntax errors give the text that was meant, and that compiles.

use treeherd_compiler::{Fix, compile_text};

const DECLARED: &str = "blackboard { hp: int  speed: float  a: bool  b: bool  who: agent }
event Ping  action Walk  action Rest  action Go(x: int, y: int = 0)  instant Say(line: string)
instant Find(out found: int)\n";

fn apply(fix: &Fix, source: &str) -> String {
    let mut text = source.to_owned();
    for edit in fix.edits.iter().rev() {
        text.replace_range(edit.location.range.clone(), &edit.text);
    }
    text
}

#[track_caller]
fn assert_fixed(wrong: &str, meant: &str) {
    let source = format!("{DECLARED}{wrong}");
    let compilation = compile_text("test.bt", &source);
    let fixes = compilation.diagnostics().iter().flat_map(|it| &it.fixes);
    let results = Vec::from_iter(fixes.map(|fix| apply(fix, &source).replace(DECLARED, "")));
    assert!(results.iter().any(|it| it == meant), "{results:#?}\n{}", compilation.render(false));
    compile_text("test.bt", &format!("{DECLARED}{meant}")).into_bytes().unwrap();
}

#[test]
fn among_nodes() {
    for (wrong, meant) in [
        ("Say(“hi”)", r#"Say("hi")"#),
        (r#"Say('it\'s "it"')"#, r#"Say("it's \"it\"")"#),
        ("Say(\"hi)\n", "Say(\"hi\")\n"),
        ("Say(\"hi\\)\n", "Say(\"hi\\\\\")\n"),
        ("Walk # home\n", "Walk // home\n"),
        ("Walk #/ home\n", "Walk // / home\n"),
        ("Walk $", "Walk "),
        ("check hp ≤ 3", "check hp <= 3"),
        ("check a & b", "check a && b"),
        ("check hp = 3", "check hp == 3"),
        ("check a and b", "check a && b"),
        ("check not a", "check !a"),
        ("Walk, Rest", "Walk Rest"),
        ("Walk,Rest", "Walk Rest"),
        ("repeat { }", "repeat { success }"),
        ("do { Walk }", "sequence { Walk }"),
        ("do { Walk } on_abrot { Rest }", "do { Walk } on_abort { Rest }"),
        ("do { Walk } on_abort Rest", "do { Walk } on_abort { Rest }"),
        ("if a { Walk } elif b { Rest }", "if a { Walk } else if b { Rest }"),
        ("if a { Walk } esle { Rest }", "if a { Walk } else { Rest }"),
        ("sequnce { Walk }", "sequence { Walk }"),
        ("reactive selecter { Walk }", "reactive selector { Walk }"),
        ("wait untill a", "wait until a"),
        ("random { wieght 2 { Walk } Rest }", "random { weight 2 { Walk } Rest }"),
        ("hp = 3", "set hp = 3"),
        ("set self.hp = 3", "set hp = 3"),
        ("broadcast Ping to who", "send Ping to who"),
        ("claim who 2 { Walk }", "claim who, 2 { Walk }"),
        ("Find(out hp)", "Find(hp)"),
        ("Go(x= 1)", "Go(x: 1)"),
        ("Go(1 2)", "Go(1, 2)"),
        ("Go(1", "Go(1)"),
        ("Go(1 Walk", "Go(1) Walk"),
        ("@allow(unused Walk", "@allow(unused) Walk"),
        ("set speed = 1,5", "set speed = 1.5"),
        ("set hp = 1,000", "set hp = 1_000"),
        ("set speed = -.5", "set speed = -0.5"),
        ("wait 2 seconds", "wait 2s"),
        ("wait 2sec", "wait 2s"),
    ] {
        assert_fixed(&format!("tree T {{ {wrong} }}"), &format!("tree T {{ {meant} }}"));
    }
}

#[test]
fn among_declarations() {
    for (wrong, meant) in [
        ("event Hit(int damage)", "event Hit(damage: int)"),
        ("event Hit(damage int)", "event Hit(damage: int)"),
        ("event Hit(damage: int", "event Hit(damage: int)"),
        ("enum Mood { Calm", "enum Mood { Calm}"),
        ("blackboard { all: list<int, 2 }", "blackboard { all: list<int, 2> }"),
        ("acton Aim", "action Aim"),
        ("action Aim update", "action Aim updates"),
        ("instant Aim updates", "instant Aim "),
        ("action Aim }", "action Aim "),
        ("/* note", "/* note */"),
        ("tree U { Walk", "tree U { Walk }"),
        ("tree U {\n    Walk", "tree U {\n    Walk\n}"),
        ("tree U {\n  if a { Walk\n  Rest\n}", "tree U {\n  if a { Walk }\n  Rest\n}"),
        ("tree U {\n  if a {\n    Walk\n}", "tree U {\n  if a {\n    Walk\n  }\n}"),
    ] {
        assert_fixed(
            &format!("{wrong}\ntree T {{ Walk }}"),
            &format!("{meant}\ntree T {{ Walk }}"),
        );
    }
}
