//! Where each lint speaks, and where it keeps quiet.

use treeherd_compiler::compile_text;

use crate::fixes::check_fixes;
use crate::support::codes_of;

const LIBRARY: &str = "
    @allow(unused) blackboard { a: bool  b: bool  n: int  f: float  side: Side  t: timer  l: list<int, 4> }
    @allow(unused) blackboard { who: agent  boss: agent  pals: list<agent, 2>  job: tree }
    @allow(unused) group { order: int }
    enum Side { Left, Right }
    @allow(unused) property p: bool
    @allow(unused) event Hit
    @allow(unused) event Call(by: agent)
    @allow(unused) action Go(to: int)
    @allow(unused) action Track(to: int) updates
    @allow(unused) instant Pick(out found: agent)
    @allow(unused) action Walk
    @allow(unused) action Steer updates
    @allow(unused) instant Bark
    @allow(unused) instant Find(out found: bool)
    @allow(unused) condition Sees
    @allow(unused) condition Knows cached
    const DEBUG = false
    tree Until(test: bool) { wait until test }
    tree Either(test: bool) { if test { Walk } else { Bark } }
    tree Rest(x: int) { wait 1s }
    tree Try(x: int) { if x > n { Bark } }
    tree Left(it: timer) { wait until !it }
    tree Stroll { Bark  Walk }
    tree Count(out it: int) { set it += 1 }
    tree Held(body: node) { uninterruptible { body } }
    tree While(test: bool, body: node) { when test { body } }";

#[track_caller]
fn check(lint: &str, loud: &[&str], quiet: &[&str]) {
    let lints = |head: &str, body: &str| {
        let compilation = compile_text("a.bt", &format!("{head} tree T {{ {body} }} {LIBRARY}"));
        assert!(compilation.bytes().is_some(), "{}", compilation.render(false));
        codes_of(&compilation)
    };
    for body in loud {
        assert_eq!(lints("", body), [lint], "{body}");
        check_fixes("a.bt", &format!("tree T {{ {body} }} {LIBRARY}"));
        assert_eq!(lints(&format!("@allow({lint})"), body), [""; 0], "allowed on the tree: {body}");
        assert_eq!(
            lints("", &format!("@allow({lint}) {body}")),
            [""; 0],
            "allowed in place: {body}"
        );
    }
    for body in quiet {
        assert_eq!(lints("", body), [""; 0], "{body}");
    }
}

#[test]
fn unreachable() {
    let loud = [
        "sequence { repeat { Walk } Walk Walk }",
        "selector { Rest(1) Walk }",
        "selector { not { force_failure { Walk } } Walk }",
        "race { check a Walk }",
        "resumable sequence { loop { Walk } Walk }",
        "when t { Walk } else when !t { Walk } else { Walk }",
        "if 1 > 2 { Walk }",
        "when n < 1 && a && n > 5 { Walk }",
        "when side == Side.Left && side == Side.Right { Walk }",
        "if a && !a { Walk }",
        "when n < 5 { Walk } else when a && n <= 4 { Walk }",
        "when f > -1 { Walk } else when f == 0 { Walk }",
        "when a || b { Walk } else if b { Walk }",
        "when a { Walk } else when !a { Walk } else { Walk }",
        "if n < 5 { Walk } else if n >= 5 { Walk } else { Walk }",
    ];
    let quiet = [
        "selector { repeat { Walk } Walk }",
        "shuffle selector { success Walk }",
        "selector { timeout 1s { running } Walk }",
        "if DEBUG { Walk }",
        "when n >= 5 && n <= 5 && f > 0 && f < 1 { Walk }",
        "when n < 1 || n > 5 { Walk }",
        "when side == Side.Left { Walk } else when side == Side.Right { Walk }",
        "Either(true)",
        "selector { set l += 1  Walk }  Walk",
        "sequence { for x in l { failure }  Walk }",
        "race { fail_if_running { uninterruptible { Walk } }  Walk }",
        "if random(0, 9) < 5 { Walk } else if random(0, 9) < 5 { Walk } else { Walk }",
        "when n < 5 { Walk } else when n <= 5 { Walk } else { Walk }",
        "when a && b { Walk } else when a { Walk }",
        "if a { Walk } else when a { Walk }",
        "if f < 5 { Walk } else if f >= 5 { Walk } else { Walk }",
        "if chance(0.5) { Walk } else if chance(0.5) { Walk } else { Walk }",
    ];
    check("unreachable", &loud, &quiet);
}

#[test]
fn restarts_every_tick() {
    let loud = [
        "reactive selector { Walk Walk }",
        "reactive sequence { Bark Walk }",
        "reactive sequence { check a  sequence { set n = 1  Walk } Walk }",
        "reactive sequence { Rest(1) Walk }",
    ];
    let quiet = [
        "reactive selector { when a { Walk } on Hit { Walk } cooldown 1s { Walk } Walk }",
        "reactive selector { sequence { check a  Walk } Walk }",
        "reactive sequence { selector { check a  Walk } Walk }",
        "reactive selector { Walk set a = true }",
    ];
    check("restarts-every-tick", &loud, &quiet);
}

#[test]
fn if_ends_sequence() {
    let loud = ["if a { Walk } Walk", "sequence { Walk if a { Walk } else if b { Walk } Walk }"];
    let quiet = [
        "Walk if a { Walk }",
        "if a { Walk } else { failure } Walk",
        "selector { if a { Walk } Walk }",
        "when a { Walk } Walk",
        "Walk then { if a { Bark }  set n = 1 }",
    ];
    check("if-ends-sequence", &loud, &quiet);
}

#[test]
fn keeps_awake() {
    let loud = [
        "when Sees { Walk }",
        "wait until p",
        "Until(chance(0.1))",
        "reactive selector { if Sees { Walk } Walk }",
        "reactive sequence { set n += 1  Walk }",
        "parallel { not { Sees } Walk }",
        "repeat { Bark }",
        "retry { Sees }",
        "if Sees { Walk }",
        "send Hit",
        "when Sees && Hit { Walk }",
        "when Hit && Sees || p { Walk }",
        "when !Hit && Sees { Walk }",
        "when Hit.count == 0 && Sees { Walk }",
        "if Hit { Walk } else { Sees }",
        "reactive selector { shuffle selector { when a { Walk } when b { Walk } } Walk }",
        "reactive selector { random { when a { Walk } when b { Walk } } Walk }",
        "cycle { check a  check b }",
        "when duration(t) < 1s { Walk }",
        "Until(duration(t) < 1s)",
        "when random(0, 9) < n { Walk }",
        "reactive sequence { set t = 1s  Walk }",
        "reactive sequence { set l += 1  Walk }",
        "overlapping sequence { Bark  Walk }",
        "loop { set n += 1 }",
    ];
    let quiet = [
        "when Knows { Walk }",
        "Until(a)",
        "if Sees { Walk } else { Walk }",
        "reactive sequence { set n = 1  Walk }",
        "reactive selector { when a { force_success { Bark } Walk } Walk }",
        "when t && l[0] > len(l) { Walk }",
        "Left(t)",
        "wait duration(t) + random(1s, 2s)",
        "reactive sequence { set t = 0s  set l = [n]  Walk }",
        "reactive selector { when a { Walk } sequence { force_success { Sees } Walk } }",
        "repeat { Bark wait 1s }",
        "on Hit { Bark }",
        "reactive selector { on Hit && Sees { Walk } Walk }",
        "reactive selector { on changed(n) || Hit.count >= 2 { Sees Walk } Walk }",
        "reactive selector { sequence { check Hit  Sees  Walk } Walk }",
        "Until(a && Hit && chance(0.5))",
        "repeat { wait until Hit  Bark }",
        "random { Walk  success }",
        "reactive selector { when a || b { shuffle selector { when a { Walk } when b { Walk } } } Walk }",
        "service Bark every 1s { Walk }",
    ];
    check("keeps-awake", &loud, &quiet);
    let paced = "condition Sees tree T every 1s { Look } tree Look { wait until Sees }";
    assert_eq!(compile_text("a.bt", paced).render(false), "");
}

#[test]
fn whole_division() {
    check(
        "whole-division",
        &[
            "set f = 1 / 2",
            "check f > 1 / 3 * 2.0",
            "check float(n / 7) < 0.25",
            "check double(f) < double(1 / 2)",
            "check double(long(n / 7)) < 0.25",
            "set f = float(-abs(100 * (7 / n) + 1))",
            "set f = float(n + 1 / 2)",
            "set f = float(clamp(n / 7, 0, 1))",
            "set f = float(select(a, n, n / 7))",
            "sequence { set a = chance(n / 100)  Walk }",
            "wait 1s * (n / 7)",
            "wait duration(n / 7)",
            "wait 1 / 2",
            "utility { score n / 7 { Walk } score f { Walk } }",
        ],
        &[
            "set n = 1 / 2",
            "set f = 4 / 2",
            "set f = float(n / 1)",
            "set f = float(n) / float(7)",
            "set f = float(n / 60 % 60)",
            "set f = float(select(n / 7 > 1, n, 2))",
            "check long(n / 7) > 2",
            "wait 1s * n / 7",
        ],
    );
}

const HEALTH: &str = "@allow(unused) blackboard { hp: int  max_hp: int  f: float  d: duration }";

#[test]
fn a_quotient_is_followed_through_names_and_parameters() {
    let half = "let half(x: int, y: int) = float(x) * 0.5 + f * float(sign(y) % 2)";
    for (declarations, value, blamed) in [
        ("let ratio = hp / max_hp", "float(ratio)", Some("hp / max_hp")),
        ("let a: int = hp / 2  let b = a + 1", "float(b)", Some("hp / 2")),
        ("let part(x: int) = x / max_hp", "float(part(hp))", Some("x / max_hp")),
        ("let first(x: int, y: int) = x", "float(first(y: 1, x: hp / 2))", Some("hp / 2")),
        ("let first(x: int, y: int) = x", "float(first(hp, hp / 2))", None),
        (half, "half(hp / 2, 1)", Some("hp / 2")),
        (half, "half(1, hp / 2)", None),
        ("let a(x: int) = float(x)  let b(y: int) = a(y + 1)", "b(hp / 2)", Some("hp / 2")),
        ("const A: int = 1  const B = A / 2", "float(B)", Some("A / 2")),
        ("const A: int = 4  const B = A / 2", "float(B)", None),
        ("@allow(whole-division) let cell = hp / 16", "float(cell)", None),
        ("@allow(whole-division) const CELLS = 100 / 16", "CELLS", None),
        ("tree S(x: int) { set f = float(x) }  tree U { S(hp / 2) }", "f", Some("hp / 2")),
        ("tree S(x: int) { set hp = x }  tree U { S(hp / 2) }", "f", None),
    ] {
        let source = format!("{HEALTH} {declarations} tree T {{ set f = {value}  running }}");
        let compilation = compile_text("a.bt", &source);
        assert!(compilation.bytes().is_some(), "{}", compilation.render(false));
        let warnings = compilation.diagnostics().iter().filter(|it| it.code == "whole-division");
        let places = warnings.map(|it| &source[it.location.clone().unwrap().range]);
        assert_eq!(Vec::from_iter(places), Vec::from_iter(blamed), "{source}");
    }
}

#[test]
fn json_is_warned_of_a_quotient_too() {
    let source = r#"{ "blackboard": [{ "name": "hp", "type": "int" }],
        "name": "T",
        "nodes": [{ "id": 1, "type": "running", "preconditions": ["float(hp / 9) < 0.25"] }] }"#;
    let compilation = compile_text("a.json", source);
    assert_eq!(codes_of(&compilation), ["whole-division"], "{}", compilation.render(false));
}

/// The code in each help, put in the place of the division, compiles with no warning.
#[test]
fn the_help_for_a_quotient_converts_before_dividing() {
    for node in [
        "check @ < 0.25",
        "check 100.0 * (@) < f",
        "check @ < f",
        "check double(f) > @",
        "check float(@) < 0.25",
        "check sqrt(@) < f",
        "check clamp(@, 0, 0.5) < f",
        "check min(f, @) < f",
        "check length(vec2(@, 0)) < f",
        "check d > @",
        "set f = @",
        "wait @",
        "wait duration(@)",
        "wait 1s * (@)",
        "wait 1s  check chance(@)",
    ] {
        let compile = |code: &str| {
            compile_text(
                "a.bt",
                &format!("{HEALTH} tree T {{ {}  running }}", node.replace('@', code)),
            )
        };
        let wrong = compile("hp / max_hp");
        let help = wrong.diagnostics()[0].help.as_deref().unwrap();
        assert!(help.contains("before dividing"), "{node}: {help}");
        let code = help.split('`').nth(1).unwrap();
        let code = code.replace("(a)", "(hp)").replace("(b)", "(max_hp)");
        let fixed = compile(&code.replace("a *", "hp *").replace("/ b", "/ max_hp"));
        assert_eq!(codes_of(&fixed), [""; 0], "{}", fixed.render(false));
    }
}

#[test]
fn unused() {
    let source = "blackboard { read: bool  written: int  k: int } event E  event Sent  instant I
                  tree T { blackboard { own: int } wait until read  set written = 1  send Sent  running }";
    let compilation = compile_text("a.bt", source);
    let names =
        compilation.diagnostics().iter().map(|it| &source[it.location.clone().unwrap().range]);
    assert_eq!(names.collect::<Vec<_>>(), ["k", "E", "I", "own"]);
}

#[test]
fn json_allows_a_lint_in_place() {
    let lints = |allow: &str| {
        let node = format!(
            r#"{{ "id": 1, "type": "running", "preconditions": ["Sees"], "allow": [{allow}] }}"#
        );
        let source = format!(
            r#"{{ "name": "T", "conditions": [{{ "name": "Sees" }}], "nodes": [{node}] }}"#
        );
        codes_of(&compile_text("a.json", &source))
    };
    assert_eq!((lints(""), lints(r#""keeps-awake""#)), (vec!["keeps-awake"], vec![]));
}

#[test]
fn the_handler_of_an_abort_gives_no_result() {
    check(
        "unreachable",
        &[
            "do { set n = 1 } on_abort { set n = 0 } Walk",
            "sequence { do { running } on_abort { success } Walk }",
            "sequence { do { failure } finally { success } Walk }",
        ],
        &[
            "do { Walk } on_abort { failure } Walk",
            "Walk then { failure } Walk",
            "do { Bark } finally { failure } Walk",
        ],
    );
}

#[test]
fn the_test_of_a_pause_is_evaluated_in_every_tick() {
    check("keeps-awake", &["pause_while Sees { Walk }"], &["pause_while a { Walk }"]);
}

#[test]
fn lost_set() {
    let loud = [
        "when a { Walk  set n -= 1 }",
        "when a { Walk } else { Walk  set b = true  Walk }",
        "reactive selector { when b { Walk } when a { Walk  set a = false } }",
        "when a { when b { Walk  set b = false } }",
        "utility { score f { Walk  set l += 1 } score 1 { Walk } }",
        "on Hit { Walk  set n += 1 }",
        "parallel { check a  sequence { Walk  set n = 0 } }",
        "sequence { restart_on a { Walk }  set n -= 1 }",
        "when a { uninterruptible { Bark  Steer }  set n -= 1 }",
        "when a { timeout 1s { Walk }  set n -= 1  Rest(n) }",
        "While(a) { Walk  set n -= 1 }",
        "when a { Held { Steer }  set n -= 1 }",
        "uninterruptible { when a { Walk  set n -= 1 } }",
        "when a { Walk  send Hit  set n -= 1 }",
        "when a { Walk then { set f = 1 }  set n -= 1 }",
        "when a { Stroll  set n -= 1 }",
        "when a { if b { Steer } else { Walk }  set n -= 1 }",
        "when a { force_success { Walk }  set n -= 1 }",
        "when a { Walk  if b { set n -= 1 } }",
        "when a { Walk  Count(n) }",
    ];
    let quiet = [
        "Walk  set n -= 1",
        "if a { Walk  set n -= 1 }",
        "when a { Walk then { set n -= 1 } }",
        "when a { Walk  set a = false }",
        "when a { Walk  set n = 2  Rest(n) }",
        "when a { Bark  set n -= 1  Walk }",
        "when a { Steer  set n -= 1 }",
        "when a { wait 1s  set n -= 1 }",
        "when a { Walk  Bark  set n -= 1 }",
        "when a { Walk  send Hit }",
        "when a { repeat 3 { Walk }  set n -= 1 }",
        "when a { if b { Steer } else { Bark }  set n -= 1 }",
        "when a { Walk  if b { set n = 2  Rest(n) } }",
        "when n < 3 { Walk  Count(n) }",
        "when a { uninterruptible { Walk  set n -= 1 } }",
        "when a { Held { Walk  set n -= 1 } }",
        "when a { do { Walk } on_abort { Walk  set n -= 1 } }",
        "timeout 1s { Walk  set n -= 1 }",
        "reactive selector { if a { Walk  set n -= 1 } Walk }",
    ];
    check("lost-set", &loud, &quiet);
}

#[test]
fn a_guard_reaches_into_the_trees_below_it() {
    let lints = |body: &str| {
        let fire =
            "tree Outer(out it: int) { Fire(it) } tree Fire(out it: int) { Walk  set it -= 1 }";
        codes_of(&compile_text("a.bt", &format!("tree T {{ {body} }} {fire} {LIBRARY}")))
    };
    assert_eq!(lints("Outer(n)  when a { Outer(n) }"), ["lost-set"]);
    assert_eq!(lints("Outer(n)  when a { Held { Outer(n) } }"), [""; 0]);
}

#[test]
fn instant_interrupts() {
    let loud = [
        "reactive selector { when a { Bark  Walk } Walk }",
        "reactive selector { sequence { check a  set n = 1  Bark  Walk } Walk }",
        "reactive selector { if a { force_failure { Bark } } Walk }",
        "reactive selector { when a { selector { Find(b)  when b { Walk } } } Walk }",
        "reactive selector { when a { Try(1) } Walk }",
        "reactive sequence { if a { Bark } else { success } Walk }",
        "reactive selector { when a { set n = 1  Bark  Walk } when n > 4 { Walk } Walk }",
        "utility { score f { Bark  Walk } score 0.5 { Walk } }",
        "utility { score 0.5 { Walk } score 1 { Bark  Walk } }",
    ];
    let quiet = [
        "selector { when a { Bark  Walk } Walk }",
        "overlapping selector { when a { Bark  Walk } Walk }",
        "reactive selector { when a { Walk } when b { Bark  Walk } }",
        "reactive selector { when a { Walk  Bark } Walk }",
        "reactive selector { when a { force_success { Bark } Walk } Walk }",
        "reactive selector { when a { cooldown 1s { Bark } Walk } Walk }",
        "reactive selector { when a { selector { Bark  Walk } } Walk }",
        "reactive selector { when a { service Bark every 1s { Walk } } Walk }",
        "reactive selector { on Hit { Bark  Walk } Walk }",
        "reactive selector { when b { Walk } when a { set b = true  Bark  Walk } Walk }",
        "utility { score f { force_success { Bark }  Walk } score 0.5 { Walk } }",
        "utility { score f { set f = 0  Bark  Walk } score 0.5 { Walk } }",
        "utility { score 1 { Walk } score 0.5 { Bark  Walk } }",
        "utility margin 0.1 { score f { Walk } score 0.05 { Bark  Walk } }",
        "utility { score float(Hit) { Bark  Walk } score 0.5 { Walk } }",
        "reactive selector { if !t { set t = 1s  Bark  Walk } Walk }",
        "reactive sequence { if !a { Find(a) } else { success } Walk }",
    ];
    check("instant-interrupts", &loud, &quiet);
}

#[test]
fn contradicts_guard() {
    let loud = [
        "when a { when !a { Walk } }",
        "when a && b { wait until !a  Walk }",
        "when n < 20 { when n > 5 { Walk  if b && n > 50 { Walk } } }",
        "when side == Side.Left { when side != Side.Left { Walk } }",
        "when f < 5 { Walk } else { Walk  check f < 3 }",
        "when a || b { Walk } else { Walk  if b { Walk } }",
        "when t { if t { Walk } else { Walk } }",
        "reactive sequence { check a  when !a { Walk } }",
        "when n > 0 { set n -= 1  if n == 0 { Walk } }",
        "when a { While(b) { wait until !a } }",
        "reactive selector { when !t { set t = 5s  Walk } Walk }",
        "when t { Walk } else { set t = random(1s, 2s)  Bark  Walk }",
        "when t { set t = 0s  wait 1s }",
        "when a && b { set b = false  Walk }",
        "when n < 5 { set n = 5  Walk }",
        "when side != Side.Left { set side = Side.Left  Stroll }",
        "reactive sequence { check a  sequence { set a = false  Walk } }",
    ];
    let quiet = [
        "if a { when !a { Walk } }",
        "when a || b { when !a { Walk } }",
        "when n < 20 { when n > 5 { Walk } else { Walk } }",
        "when f < 5 { Walk } else { Walk  if f >= 5 { Walk } else { Walk } }",
        "when a { Walk }  when !a { Walk }",
        "when n > 0 { set n -= 1  if n == 0 { Bark } }",
        "when n > 0 { set n -= 1  if n == 0 { uninterruptible { Walk } } }",
        "when a { Find(a)  check !a }",
        "if !t { set t = 5s  Walk }",
        "when t { set t = 5s  Walk }",
        "when a || b { set b = false  Walk }",
        "when n < 5 { set n = 4  Walk }",
        "when a { set a = false  Bark }",
        "when a { set a = false  running }",
        "when a { set a = false  Find(a)  Walk }",
        "when a { set a = false  uninterruptible { Walk } }",
        "when a { uninterruptible { wait until !a } }",
        "when a { Held { wait until !a } }",
        "when a { parallel { uninterruptible { Walk } wait until !a } }",
        "when a { do { Walk } on_abort { if !a { Walk } } }",
        "when Knows { when !Knows { Walk } }",
    ];
    check("contradicts-guard", &loud, &quiet);
}

/// Each piece of code in a help, put in the place of what is wrong, compiles with no warning.
#[test]
fn a_help_has_the_corrected_code() {
    for (tree, wrong) in [
        ("when a { @ }", "Walk  set n -= 1  set l +=\n  n"),
        ("when a { uninterruptible { Bark } @ }", "Walk  set b = true"),
        ("reactive selector { when a { @  Walk } Walk }", "Find(found: b)"),
        ("reactive sequence { if a { @ } else { success } Walk }", "Bark"),
        ("@ { wait until n > 5 }", "when n < 5"),
        ("@ { set t = 5s  Walk }", "when !t"),
        ("when a { @ }", "Walk  send Hit  Count(n)"),
        ("when a { @ }", "Walk  check b  set n -= 1"),
    ] {
        let compile = |code: &str| {
            compile_text("a.bt", &format!("tree T {{ {} }} {LIBRARY}", tree.replace('@', code)))
        };
        let warned = compile(wrong);
        let [warning] = warned.diagnostics() else { panic!("{}", warned.render(false)) };
        let codes = Vec::from_iter(warning.help.as_ref().unwrap().split('`').skip(1).step_by(2));
        assert!(!codes.is_empty(), "{tree}");
        for code in codes {
            let fixed = compile(code.trim_end_matches("{ ... }"));
            assert_eq!(fixed.render(false), "", "{code}");
        }
    }
}

#[test]
fn the_help_for_a_lost_set_says_if_its_then_would_turn_a_guard() {
    let fire = "tree Fire(out it: int) { Walk  set it -= 1 }";
    for (body, turns) in [
        ("when a && n > 0 { Walk  set n -= 1 }", true),
        ("when n > 0 { when a { Fire(n) } }", true),
        ("reactive sequence { check a && n > 0  Fire(n) }", true),
        ("when a { if n > 0 { Fire(n) } }", false),
    ] {
        let compilation = compile_text("a.bt", &format!("tree T {{ {body} }} {fire} {LIBRARY}"));
        let [warning] = compilation.diagnostics() else { panic!("{}", compilation.render(false)) };
        assert_eq!(warning.help.as_ref().unwrap().contains("turns it"), turns, "{body}");
    }
}

#[test]
fn maybe_none() {
    let loud = [
        "Go(who.n)",
        "when boss != none { Go(who.n) }",
        "when who != none || a { Go(who.n) }",
        "when who != none { Walk } else { Go(who.n) }",
        "when boss != none { Go(boss.who.n) }",
        "if who != none { Walk  Go(who.n) }",
        "if who != none { Track(who.n) }",
        "if who != none { repeat 2 { Go(who.n) } }",
        "if who != none { claim who { Go(who.n) } }",
        "sequence { check who != none  Walk  Go(who.n) }",
        "when who != none { uninterruptible { Walk  Go(who.n) } }",
        "when who != none { do { Walk } on_abort { Go(who.n) } }",
        "when who != none { Walk then { set n = who.n } }",
        "utility { score who.f { Walk } score 1 { Walk } }",
        "Walk then { check who != none  set n = who.n }",
        "on Call { Go(Call.by.n) }",
        "for pal in pals { Go(pal.n) }",
        "Go(select(a, who.n, 0))",
        "check select(a, who.n, 0) > 1",
    ];
    let quiet = [
        "Go(self.n)",
        "Walk then { if who != none { set n = who.n } }",
        "when who.n < 5 && !boss.a { Walk }",
        "when who != none { Walk  Track(who.n) }",
        "when who.a { Walk  Go(who.n) }",
        "when boss.who.n < 5 { Go(boss.who.n + boss.n) }",
        "when !(who == none || a) { Go(who.n) }",
        "when who == none { Walk } else { Walk  Go(who.n) }",
        "when who != none { claim who { repeat { Go(who.n) } } }",
        "when who != none { uninterruptible { Go(who.n) } }",
        "While(who != none) { Walk  Go(who.n) }",
        "if who != none { Bark  when a { Go(who.n) } }",
        "on Call && Call.by != none { set who = Call.by  Go(who.n) }",
        "check bool(who)  Go(who.n)",
        "wait until who != none  Go(who.n)",
        "Pick(who)  Go(who.n)",
        "selector { check who != none  Pick(who) }  Go(who.n)",
        "reactive sequence { check who != none  sequence { Walk  Go(who.n) } }",
        "reactive selector { when who == none { Walk } Track(who.n) }",
        "parallel { check who != none  Track(who.n) }",
        "Go(select(who != none, who.n, 0) + select(boss == none, 0, boss.n))",
    ];
    check("maybe-none", &loud, &quiet);
}

#[test]
fn a_subtree_may_leave_the_test_for_none_to_its_callers() {
    let lints = |body: &str| {
        let subtrees = "tree Chase { Go(who.n) }  tree Follow(it: agent) { Go(it.n) }";
        codes_of(&compile_text("a.bt", &format!("tree T {{ {body} }} {subtrees} {LIBRARY}")))
    };
    assert_eq!(lints("when who != none { Chase  Follow(who)  Follow(self) }"), [""; 0]);
    assert_eq!(lints("when who != none { Chase  Follow(boss)  Follow(boss) }"), ["maybe-none"]);
    assert_eq!(lints("when who != none { Chase }  @allow(maybe-none) Follow(boss)"), [""; 0]);
    assert_eq!(lints("when who != none { Chase }  become Chase"), ["maybe-none"]);
}

#[test]
fn the_copies_that_run_makes_are_not_judged() {
    let lints = |job: &str| {
        let source = format!("tree T {{ run job  run job }}  tree Job {{ {job} }} {LIBRARY}");
        codes_of(&compile_text("a.bt", &source))
    };
    assert_eq!(lints("Walk  set n += 1"), [""; 0]);
    assert_eq!(lints("Go(who.n)"), ["maybe-none"]);
    assert_eq!(lints("when Sees { Walk }"), ["keeps-awake"]);
}

#[test]
fn the_lints_know_what_reaches_other_agents() {
    check(
        "unreachable",
        &[
            "sequence { become T  Walk }",
            "sequence { Walk  selector { send Hit to self  Walk } }",
            "selector { claim Side.Left { Rest(1) } Walk }",
            "when who.n < 5 { Walk } else when who.n < 3 { Walk }",
        ],
        &[
            "Walk  selector { send Hit to who  send Hit to group  set order = 1  run job  Walk }",
            "selector { claim who { Rest(1) } try claim Side.Left { Rest(1) } Walk }",
            "race { claim who { success } Walk }",
            "when who.n < 5 { Walk } else when who.n >= 5 { Walk } else { Walk }",
        ],
    );
    check(
        "contradicts-guard",
        &[
            "when who.n < 5 { when who.n > 5 { Walk } }",
            "when who != none { set who = none  Walk }",
        ],
        &[
            "when who.n == 1 { Walk } else { Walk  if who.n != 1 { Walk } else { Walk } }",
            "when who.n < 5 { Walk } else { Walk  if who.n >= 5 { Walk } else { Walk } }",
        ],
    );
    check(
        "keeps-awake",
        &["repeat { send Hit to group }", "set order = 1", "set n = self.n + 1"],
        &["when who.n < order { Walk }", "repeat { try claim who { Walk } }"],
    );
    check(
        "restarts-every-tick",
        &["reactive sequence { claim Side.Left { Walk } Walk }"],
        &["reactive selector { try claim Side.Left { Walk } claim who { Walk } run job  Walk }"],
    );
    check(
        "instant-interrupts",
        &["reactive selector { when a { send Hit to who  Bark  Walk } Walk }"],
        &["reactive selector { try claim who { Bark  Walk } Walk }"],
    );
    check(
        "lost-set",
        &["when a { claim who { Walk }  set order += 1 }"],
        &["claim who { Walk  set n += 1 }"],
    );
}
