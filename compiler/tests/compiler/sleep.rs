//! What an editor is told of sleep: the places that keep agents awake, and what wakes them.

use std::time::Duration;

use treeherd_compiler::Compiler;
use treeherd_compiler::analysis::Analysis;
use treeherd_vm::{Collector, Crowd, Program};

const LIBRARY: &str = "
    @allow(unused) blackboard { n: int  a: bool  m: int  who: agent  t: timer  l: list<int, 2> }
    @allow(unused) shared { s: int }
    @allow(unused) event Hit(by: int)
    @allow(unused) action Walk(to: int = 0)
    @allow(unused) action Steer updates
    @allow(unused) instant Bark
    @allow(unused) condition Sees
    @allow(unused) condition Hears
    @allow(unused) let big = n > 0
    tree Until(test: bool) { wait until test }";

fn analyse(text: &str) -> Analysis {
    Compiler::new().analyse(&["a.bt"], &mut |_: &str| Ok(text.as_bytes().to_vec()))
}

/// Each watcher of the first `name` in `text`, as its tree and keyword.
fn watchers(text: &str, name: &str) -> Option<Vec<String>> {
    let analysis = analyse(text);
    let (symbol, _) = analysis.symbol_at("a.bt", text.find(name).unwrap()).unwrap();
    let watchers = analysis.wakes(symbol.id)?.into_iter();
    Some(watchers.map(|it| format!("{}: {}", it.tree, it.keyword)).collect())
}

#[test]
fn a_key_has_watchers_just_if_a_write_wakes_a_running_crowd() {
    let cases: [(&str, &[&str]); 13] = [
        ("when n > 0 { Walk } else { Walk }", &["T: when"]),
        ("wait until big  Walk", &["T: wait until"]),
        ("Until(n > 0)  Walk", &["Until: wait until"]),
        ("on changed(n) { Walk }", &["T: on"]),
        ("utility { score n { Walk } score 0.5 { Walk } }", &["T: utility"]),
        ("set m = n", &["T: set"]),
        ("set n = 0", &["T: set"]),
        ("if n > 0 { Walk }", &["T: if"]),
        ("set who = self  wait until who.n > 0  Walk", &["T: wait until"]),
        ("wait until n > 0  Walk  if n > 0 { Walk }", &["T: wait until"]),
        ("Walk(n)", &[]),
        ("Walk  if n > 0 { Walk }", &[]),
        ("Walk  set m = n", &[]),
    ];
    for (body, expected) in cases {
        let text = format!("{LIBRARY} tree T {{ {body} }}");
        assert_eq!(watchers(&text, "n: int").unwrap(), expected, "{body}");

        let program = Program::load(analyse(&text).compilation().bytes().unwrap()).unwrap();
        let mut crowd = Crowd::new(&program, "T").unwrap();
        let (agent, dt, mut host) =
            (crowd.spawn_many(1)[0], Duration::from_millis(16), Collector::new());
        let settling = Vec::from_iter((0..5).map(|_| crowd.tick(dt, &mut host).ticks));
        assert_eq!(settling[4], 0, "it never sleeps: {body}");
        crowd.set(agent, program.key("n").unwrap(), 7).unwrap();
        let ticks: u64 = (0..3).map(|_| crowd.tick(dt, &mut host).ticks).sum();
        assert_eq!(ticks > 0, !expected.is_empty(), "{body}");
    }
}

#[test]
fn events_and_every_kind_of_key_have_watchers() {
    let tree = "tree T { blackboard { own: bool }
        reactive selector { on Hit { Walk(Hit.by) } when t { Walk } check len(l) > s Until(own) } }";
    let text = format!("{LIBRARY} {tree}");
    let cases = [
        ("Hit(", "T: on"),
        ("t: timer", "T: when"),
        ("l: list", "T: check"),
        ("s: int", "T: check"),
        ("own:", "Until: wait until"),
    ];
    for (name, watcher) in cases {
        assert_eq!(watchers(&text, name).unwrap(), [watcher]);
    }
    assert_eq!(watchers(&text, "Walk"), None);
    assert_eq!(watchers(&format!("{text} tree Broken {{ Unknown }}"), "Hit("), None);
}

#[test]
fn each_place_that_keeps_agents_awake_has_a_hint() {
    let cases: [(&str, &[&str]); 9] = [
        ("{ wait until Sees  Walk }", &["keeps awake: wait until Sees"]),
        ("{ @allow(keeps-awake) when Sees { Walk } }", &["keeps awake: when Sees"]),
        ("{ @allow(keeps-awake) Until(Sees)  Walk }", &["keeps awake: Until(Sees)"]),
        ("{ @allow(keeps-awake) Sees  Hears }", &["keeps awake: Sees", "keeps awake: Hears"]),
        ("{ reactive sequence { Bark  Walk } }", &["keeps awake: Bark"]),
        ("every 1s { wait until Sees  Walk }", &["polled: wait until Sees"]),
        ("{ Steer }", &["updates: Steer"]),
        ("{ wait until a  Bark  Walk }", &[]),
        ("{ wait until Sees  Unknown }", &[]),
    ];
    for (tree, expected) in cases {
        let text = format!("{LIBRARY} tree T {tree}");
        let hints = analyse(&text).awake("a.bt").into_iter();
        let hints = Vec::from_iter(hints.map(|it| format!("{}: {}", it.label, &text[it.range])));
        assert_eq!(hints, expected, "{tree}");
    }
    let hints = analyse(&format!("{LIBRARY} tree T {{ Sees }}")).awake("a.bt");
    let reason = "the condition `Sees` is asked in every frame, which keeps agents awake";
    assert_eq!(hints[0].reason, reason);
}
