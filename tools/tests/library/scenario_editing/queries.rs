use treeherd_compiler::Severity;
use treeherd_compiler::analysis::{Completion, TokenKind};

use super::{Editor, GUARD, SCENARIO, TREE, edited};

const BROKEN: &str = "tree Late { when { Nothing( }";
const CREW: &str = "spawn ann\nspawn bob\ngroup reds\n";

fn completions(mut editor: Editor) -> Vec<Completion> {
    editor.workspace.completions(SCENARIO, editor.cursor)
}

fn labels(editor: Editor) -> String {
    Vec::from_iter(completions(editor).into_iter().map(|it| it.label)).join(" ")
}

#[test]
fn the_first_fix_puts_each_mistake_right() {
    for (wrong, marked, right) in [
        ("tik", "tik", "tick"),
        ("set helth = 1", "helth", "set health = 1"),
        ("set pace = Pace.Hury", "Pace.Hury", "set pace = Pace.Hurry"),
        ("send Hit(damge: 1)", "damge", "send Hit(damage: 1)"),
        ("finish Walk succes", "succes", "finish Walk success"),
        ("set weight = 1,5", "1,5", "set weight = 1.5"),
        ("set health = −1", "−1", "set health = -1"),
        ("set name = “巡逻”", "“", "set name = \"巡逻\""),
        ("set name = \"a", "\"a", "set name = \"a\""),
        ("ti\u{200b}ck", "\u{200b}", "tick"),
        ("tick 5", "5", "tick 5ms"),
        ("tick 5 seconds", "5", "tick 5s"),
        ("set spot = 1, 2 # here", "1", "set spot = vec2(1, 2) # here"),
        ("set spot = (1,5, 2)", ",", "set spot = (1.5, 2)"),
        ("save my camp.save", "camp.save", "save \"my camp.save\""),
        ("set order = Hurry", "order", "group reds\nreds: set order = Hurry"),
        ("tick 5sec", "5sec", "tick 5s"),
        ("set weight = .5", ".5", "set weight = 0.5"),
        ("set name = \"a\\d\"", "\\", "set name = \"a\\\\d\""),
        ("set pace = Sprint", "Sprint", "set pace = Stroll"),
        ("spawn ann Guard", "Guard", "spawn ann as Guard"),
        ("spawn ann\r\ndespawn 安", "安", "spawn ann\r\nspawn 安\r\ndespawn 安"),
        ("spawn ann\ngroup reds\nreds: suspend", "reds", "spawn ann\ngroup reds\nann: suspend"),
        ("tree Gaurd", "Gaurd", "tree Guard"),
        ("spawn ann\r\nann suspend", "ann", "spawn ann\r\nann: suspend"),
        ("spawn ann\rann: tick", "ann", "spawn ann\rtick"),
        ("spawn anne\nanna: resume", "anna", "spawn anne\nanne: resume"),
        ("spawn 安\nset 巡逻 = 1", "set", "spawn 安\n安: set 巡逻 = 1"),
        ("tick\n  > start Wakl", "Wakl", "tick\n  > start Walk"),
    ] {
        let diagnostics = Editor::new(wrong).workspace.diagnostics(SCENARIO);
        let [diagnostic] = &diagnostics[..] else { panic!("{wrong}: {diagnostics:?}") };
        assert_eq!(&wrong[diagnostic.location.clone().unwrap().range], marked);
        assert_eq!(diagnostic.severity == Severity::Warning, wrong.contains('>'));
        let edits = diagnostic.fixes[0].edits.iter();
        assert_eq!(
            edited(wrong, edits.map(|it| (it.location.range.clone(), it.text.clone()))),
            right
        );
        assert_eq!(Editor::new(right).diagnostics(), [""; 0]);
    }
}

#[test]
fn a_trace_may_have_an_agent_with_no_name() {
    assert_eq!(Editor::new("spawn ann\ntick\n> agent 1: abort Walk").diagnostics(), [""; 0]);
}

#[test]
fn a_tree_with_errors_still_gives_names_and_hides_no_syntax_error() {
    let tree = format!("{GUARD}{BROKEN}");
    let editor = |text| Editor::with(&[(TREE, &tree)], text);
    assert_eq!(
        editor("tik\nset health 1\nset unknown = 1\nfinish Nothing success").diagnostics(),
        ["«tik»: `tik` is not a step", "«1»: expected `=`, found `1`"]
    );
    assert_eq!(labels(editor("set pace = $")), "Pace.Stroll Pace.Hurry");
    let found = editor("set post = 1").workspace.definition(SCENARIO, 5);
    assert_eq!(found[0].range.start, tree.find("post").unwrap());
}

#[test]
fn names_after_a_reload_are_those_of_its_tree() {
    let trees = [(TREE, GUARD), ("/game/new.bt", "action Run  tree Guard { Run }")];
    let editor = |text| Editor::with(&trees, text);
    assert_eq!(labels(editor("finish $\nreload new.bt")), "Walk");
    assert_eq!(labels(editor("reload new.bt\nfinish $")), "Run");
    assert_eq!(
        editor("reload new.bt\ntick\n> abort Walk\n> start Run\nfinish Walk success").diagnostics(),
        ["«Walk»: `Walk` is not an action"]
    );
    assert_eq!(editor("reload new.bt").workspace.definition(SCENARIO, 8)[0].path, "/game/new.bt");
    let mistakes = editor("reload gone.bt\nfinish Any success\ntik").diagnostics();
    assert!(
        matches!(&mistakes[..], [gone, tik] if gone.starts_with("«gone.bt»") && tik.starts_with("«tik»")),
        "{mistakes:?}"
    );
}

#[test]
fn completes_what_fits() {
    for (text, wanted) in [
        ("set $", "health pace target spot alert name plan 巡逻 order weight post turns"),
        ("set alert = t$", "true false"),
        ("set pace = Pace.$", "Pace.Stroll Pace.Hurry"),
        ("set spot = $", "vec2"),
        ("set health = $", ""),
        ("set name = \"a $", ""),
        ("tick # $", ""),
        ("send $", "Hit"),
        ("send Hit(damage: 1, $", "self none by"),
        ("send Hit(by: $)", "self none"),
        ("finish Walk($", "vec2 reached"),
        ("finish Walk $", "success failure"),
        ("answer Walk $", "running success failure"),
        ("answer Bark $", "success failure"),
        ("answer $", "Walk Bark Sees"),
        ("invalidate $", "Sees"),
        ("drive $", "events polling hybrid"),
        ("tree $", "Guard Patrol Watch Idle"),
        ("spawn ann $", "as"),
        ("tick\r\n> $\r\n", "start call update abort suspend resume done print"),
        ("tick\n> call $", "Bark Sees"),
        ("tick\n> start Walk(pace: $", "Pace.Stroll Pace.Hurry"),
        (&format!("{CREW}join $"), "ann bob"),
        (&format!("{CREW}despawn ann\nleave $"), "bob"),
        (&format!("{CREW}join ann $"), "reds"),
        (&format!("{CREW}reds: $"), "set print send"),
        (&format!("{CREW}reds: set $"), "order"),
        (&format!("{CREW}ann: set target = $"), "ann bob none"),
    ] {
        assert_eq!(labels(Editor::new(text)), wanted, "{text}");
    }
    assert!(labels(Editor::new("$")).ends_with("reload file tree drive seed"));
    assert!(labels(Editor::new(&format!("{CREW}$"))).ends_with("reload ann bob reds"));
}

#[test]
fn a_completion_replaces_the_whole_word_and_has_its_documentation() {
    let health = completions(Editor::new("# 巡逻\r\nset he$lp = 1")).remove(0);
    assert_eq!(
        (health.range, &*health.detail, &*health.documentation),
        (14..18, "int", "Hit points.")
    );
    let field = |text| completions(Editor::new(text)).remove(0).plain_text();
    assert_eq!([field("send Hit(d$"), field("send Hit(d$: 1)")], ["damage: ", "damage"]);
}

#[test]
fn every_word_of_the_language_has_a_meaning() {
    for before in ["", "print ", "drive ", "answer Walk ", "spawn a ", "tick\n> ", "tick\n> done "]
    {
        let offers = completions(Editor::new(&format!("{before}$")));
        let words = offers.iter().filter(|it| format!("{:?}", it.kind) == "Keyword");
        assert_ne!(words.clone().count(), 0, "{before}");
        for word in words {
            let mut editor = Editor::new(&format!("{before}${}", word.label));
            let hover = editor.workspace.hover(SCENARIO, editor.cursor);
            let meaning = hover.map(|it| it.description.paragraphs.concat());
            assert_eq!(meaning.as_ref(), Some(&word.documentation), "{before}{}", word.label);
        }
    }
}

#[test]
fn hover_and_definition_go_by_the_part_of_a_path() {
    for (text, declared, code) in [
        ("set hea$lth = 1", "health", "health: int = 100"),
        ("set 巡$逻 = 1", "巡逻", "巡逻: int"),
        ("set Pat$rol.post = 1", "Patrol {", "tree Patrol"),
        ("set Guard.east.tu$rns = 1", "turns", "turns: int"),
        ("set Guard.ea$st.turns = 1", "east", "east"),
        ("set pace = Pa$ce.Hurry", "Pace", "enum Pace"),
        ("print holders Nor$th", "North", "North"),
        ("send Hit(1, b$y: self)", "by", "by: agent"),
        ("tick\n> start Walk(pace: Pace.Hurry, rea$ched: vec2(0, 0))", "reached", "reached: vec2"),
    ] {
        let Editor { mut workspace, cursor, .. } = Editor::new(text);
        let places = workspace.definition(SCENARIO, cursor);
        assert_eq!(places.first().map(|it| it.range.start), GUARD.find(declared), "{text}");
        let shown = workspace.hover(SCENARIO, cursor).unwrap().description.code;
        assert!(shown.contains(code), "{text}: {shown}");
    }
    let Editor { mut workspace, cursor, .. } = Editor::new("spawn ann as Idle\nan$n: suspend");
    assert_eq!(workspace.hover(SCENARIO, cursor).unwrap().description.code, "spawn ann as Idle");
    assert_eq!(workspace.definition(SCENARIO, cursor)[0].range, 6..9);
}

#[test]
fn a_signature_marks_the_argument_at_the_cursor() {
    for (text, wanted) in [
        ("send Hit($", Some(("Hit(damage: int, by: agent)", "damage: int"))),
        ("send Hit(1, $)", Some(("Hit(damage: int, by: agent)", "by: agent"))),
        ("send Hit(b$y: self)", Some(("Hit(damage: int, by: agent)", "by: agent"))),
        ("finish Walk(vec2(1, $", Some(("Walk(reached: vec2)", "reached: vec2"))),
        ("send Hit(1) $", None),
    ] {
        let Editor { mut workspace, cursor, .. } = Editor::new(text);
        let help = workspace.signature(SCENARIO, cursor);
        let shown = help.as_ref().map(|help| &help.signatures[0]).map(|it| {
            (&*it.label, &it.label[it.parameters[it.active_parameter.unwrap()].range.clone()])
        });
        assert_eq!(shown, wanted, "{text}");
    }
}

#[test]
fn gives_an_outline_folds_and_colours() {
    let text = "# One\r\n# Two\r\nspawn 安\r\n安: set pace = Pace.Hurry\r\ntick 1s # go\r\n> 安: abort Walk\r\n\r\ntick";
    let mut workspace = Editor::new(text).workspace;
    let outline =
        workspace.outline(SCENARIO).into_iter().map(|it| format!("{}|{}", it.name, it.detail));
    assert_eq!(Vec::from_iter(outline), ["spawn 安|", "tick 1s|frame 1", "tick|frame 2"]);
    let folds = Vec::from_iter(workspace.folding(SCENARIO).into_iter().map(|it| &text[it.range]));
    assert_eq!(folds, ["# One\r\n# Two", "tick 1s # go\r\n> 安: abort Walk"]);
    let tokens = workspace.tokens(SCENARIO).into_iter().map(|it| match it.kind {
        TokenKind::Symbol(kind) => format!("{}:{kind:?}", &text[it.range]),
        _ => text[it.range].to_owned(),
    });
    assert_eq!(
        Vec::from_iter(tokens).join(" "),
        "spawn 安:Constant 安:Constant set pace:Key Pace:Enum Hurry:Variant tick 安:Constant abort Walk:Action tick"
    );
}
