use treeherd::outline::Outline;
use treeherd_vm::format::{NodeId, TreeId};

use crate::compile;

const DECLARATIONS: &str = "
    enum Mood { Calm, Angry }
    blackboard { a: int, b: int, p: bool, q: bool, x: float, v: vec3, d: duration, mood: Mood, who: handle }
    event Hit(damage: int)
    condition Near(range: float, out found: int)
    instant Say(lines: list<string>)
";

/// How the first node in `Main { source }` is written.
fn written(source: &str) -> String {
    let program = compile(&format!("{DECLARATIONS} tree Main {{ {source} }}"));
    Outline::new(&program, TreeId(0))[NodeId(1)].text.clone()
}

#[test]
fn nodes_are_written_as_they_were_read() {
    let sources = [
        "check a - (b - 1) * -a < a - b - 2",
        "check (p || q) && !(a > b) || p && q",
        "check Hit && Hit.count > 1 && Hit.damage != 0",
        "check changed(mood) && mood == Mood.Angry && who != none",
        "wait until Near(range: abs(x), found: a)",
        "check length(v - vec3(x, 1.5, x)) > (v * x).z",
        "check vec2(x, x) == vec2(1.0, -2.0)",
        "set v = vec3(1.0, 2.0, x)",
        "set a = min(max(int(x), 0), b) % 3",
        "wait 250ms..d",
        "broadcast Hit(damage: a)",
        r#"Say(lines: ["a\n", "\"b\""])"#,
        r#"service Say(lines: ["a"]) every 1.5s { running }"#,
        "utility margin 0.5 { score x { running } score 1.0 { success } }",
        "parallel a { running; success }",
        "shuffle selector { failure; running }",
    ];
    for source in sources {
        assert_eq!(written(source), source.split(" {").next().unwrap());
    }
}

#[test]
fn an_endless_expression_is_cut() {
    let text = written(&format!("set a = {}", ["b"; 5_000].join(" + ")));
    assert!(text.starts_with("set a = b + b + b") && text.ends_with('…') && text.len() < 2_100);
}
