//! Programs that are past a limit, or hopeless, in the ways that cost the compiler most.

use treeherd_vm::format::limits::*;

use super::{bt, each, json, json_children, nest, script, xml, xml_children, xml_with};

/// The name of a file, the limit that it must be told of if there is one, and what makes its text.
pub type Shape = (&'static str, Option<usize>, fn() -> String);

const DEEP: usize = 100_000;

/// As much as fits in a file, with a little around it.
fn flood(piece: &str) -> String {
    piece.repeat((FILE_BYTES - 4096) / piece.len())
}

/// The same, numbered as [`each`] does it.
fn numbered(piece: &str) -> String {
    each((FILE_BYTES - 4096) / (piece.len() + 6 * piece.matches(['#', '^']).count()), piece)
}

/// Sixty trees that each have this `body`, and the `last` one.
fn levels_bt(body: &str, last: &str) -> String {
    let levels = each(60, &format!("tree T#(x: int) {{ {body} }}\n"));
    format!("{} {levels} tree T60(x: int) {{ {last} }}", bt("T0(n)"))
}

/// Sixty trees that each use the next twice, with these `attributes`, and the `last` one.
fn doubling_xml(attributes: &str, last: &str) -> String {
    let next = format!("<SubTree ID='T^' {attributes}/>");
    let level = format!("<BehaviorTree ID='T#'><Sequence>{next}{next}</Sequence></BehaviorTree>");
    let last = format!("<BehaviorTree ID='T60'>{last}</BehaviorTree>");
    xml_with("<SubTree ID='T0'/>", &(each(60, &level) + &last))
}

/// The longest chain of subtrees, which share their entries, around `body`.
fn chain_xml(body: &str) -> String {
    let level = "<BehaviorTree ID='T#'><SubTree ID='T^' _autoremap='1'/></BehaviorTree>";
    let last = format!("<BehaviorTree ID='T1000'>{body}</BehaviorTree>");
    xml_with("<SubTree ID='T0'/>", &(each(1000, level) + &last))
}

fn json_go(group: &str, members: &str) -> String {
    json("", &format!(r#"{{"id":0,"type":"Go","{group}":{{{members}}}}}"#))
}

fn json_formula(formula: &str) -> String {
    json_go("dynamic", &format!(r#""x":"{formula}""#))
}

fn most_leaves(parent: &str, attributes: &str) -> String {
    xml_children(parent, &each(XML_NODES - 1, &format!("<Go {attributes}/>")))
}

/// Small files that stand for far more.
pub const SMALL: &[Shape] = &[
    ("doubling-nodes.bt", Some(NODES), || levels_bt("T^(1) T^(2)", "Go(x)")),
    ("doubling-lets.bt", Some(OPERATIONS), || {
        bt("Go(v0)") + &each(60, "let v# = v^ + v^\n") + "let v60 = n"
    }),
    ("squaring-lets.bt", Some(OPERATIONS), || {
        bt("Go(v0(n))") + &each(60, "let v#(x: int) = v^(v^(x))\n") + "let v60(x: int) = x * x"
    }),
    ("doubling-marks.bt", Some(OPERATIONS), || {
        let last = "let on = true  let v60(x: bool) = on && x";
        bt("check v0(n > 0)") + &each(60, "let v#(x: bool) = v^(v^(x))\n") + last
    }),
    ("doubling-roots.bt", Some(NODES), || each(60, "tree T# { T^ T^ }\n") + "tree T60 { success }"),
    ("doubling-upward.bt", Some(PROGRAM_NODES), || {
        "tree T0 { not { success } }".to_owned() + &each(60, "tree T^ { T# T# }\n")
    }),
    ("doubling-arguments.bt", Some(OPERATIONS), || levels_bt("T^(x + x)", "Go(x)")),
    ("doubling-defaults.bt", Some(OPERATIONS), || {
        format!("action Wide({})", each(255, "p#: int = 0 ")) + &levels_bt("T^(1) T^(2)", "Wide")
    }),
    ("doubling-keys.bt", Some(DECLARATIONS), || {
        levels_bt("T^(1) T^(2)", &format!("blackboard {{ {} }} Go", each(100, "k#: int ")))
    }),
    ("doubling-docs.bt", Some(TEXT_BYTES), || {
        levels_bt("T^(1) T^(2)", &format!("/// {}\nGo", "x".repeat(100_000)))
    }),
    ("blocks.bt", Some(NESTING), || bt(&nest(DEEP, "not {", "Go", "}"))),
    ("braces.bt", Some(NESTING), || bt(&"{".repeat(DEEP))),
    ("brackets.bt", Some(NESTING), || bt(&format!("set n = {}", nest(DEEP, "(", "n", ")")))),
    ("calls.bt", Some(NESTING), || bt(&format!("set n = {}", nest(DEEP, "-abs(", "n", ")")))),
    ("lists.bt", Some(NESTING), || format!("const A = {}", "[".repeat(DEEP))),
    ("uses.bt", Some(DEPTH), || each(5000, "tree T# { T^ }\n") + "tree T5000 { success }"),
    ("lists.json", Some(NESTING), || "[".repeat(DEEP)),
    ("objects.json", Some(NESTING), || nest(DEEP, r#"{"a":"#, "0", "}")),
    ("brackets.json", Some(NESTING), || json_formula(&nest(DEEP, "(", "n", ")"))),
    ("elements.xml", Some(NESTING), || xml(&nest(DEEP, "<Inverter>", "<Go/>", "</Inverter>"))),
    ("brackets.xml", Some(NESTING), || script(&nest(DEEP, "(", "n", ")"))),
    ("choices.xml", Some(NESTING), || script(&nest(DEEP, "a ? ", "1", " : 0"))),
    ("comparisons.xml", Some(NESTING), || script(&nest(DEEP, "n < ", "1", ""))),
    ("doubling-nodes.xml", Some(XML_NODES), || doubling_xml("", "<Go/>")),
    ("doubling-scripts.xml", Some(XML_OPERATIONS), || {
        doubling_xml("", &format!("<Script code='@n := 0{}'/>", "+1".repeat(1000)))
    }),
    ("doubling-ports.xml", Some(XML_OPERATIONS), || {
        doubling_xml(&String::from_iter((0..100).map(|at| format!("p{at}='{{n}}' "))), "<Go/>")
    }),
    ("doubling-keys.xml", Some(DECLARATIONS), || {
        doubling_xml("", &format!("<Go {}/>", each(100, "p#='{k#}' ")))
    }),
    ("doubling-text.xml", Some(TEXT_BYTES), || {
        doubling_xml("", &format!("<Go name='{}'/>", "x".repeat(100_000)))
    }),
    ("doubling-handlers.xml", Some(NODES), || {
        let work = format!("<Sequence>{}</Sequence>", "<Go/>".repeat(2000));
        xml(&nest(HANDLERS, "<TryCatch catch_on_halt='1'><Go/>", &work, "</TryCatch>"))
    }),
    ("remaps.xml", Some(TEXT_BYTES), || {
        chain_xml(&format!("<Script code='{}'/>", each(10_000, "k# := 1;")))
    }),
];

/// Files that are large themselves.
#[allow(dead_code, reason = "only the benchmark has the time for them")]
pub const LARGE: &[Shape] = &[
    ("nodes.bt", Some(NODES), || bt(&flood("Go "))),
    ("guards.bt", Some(NODES), || bt(&flood("on n>0{Go} "))),
    ("chain.bt", Some(NODES), || bt(&(flood("if true{Go}else ") + "{Go}"))),
    ("labels.bt", Some(NODES), || bt(&numbered("a#:Go(1) "))),
    ("all-trees.bt", Some(PROGRAM_NODES), || {
        bt("Go") + &each(2000, &format!("tree T# {{ {} }}\n", "Go(n) ".repeat(1000)))
    }),
    ("all-copies.bt", Some(PROGRAM_NODES), || {
        let body = "Go(n) ".repeat(NODES - 10);
        bt(&body) + "tree Second { Main } tree Third { Main }"
    }),
    ("sum.bt", Some(OPERATIONS), || bt(&format!("set n = {}n", flood("n+")))),
    ("signs.bt", Some(OPERATIONS), || bt(&format!("set n = {}n", flood("-")))),
    ("members.bt", Some(OPERATIONS), || bt(&format!("check n{}", flood(".x")))),
    ("list.bt", Some(OPERATIONS), || format!("const A = [{}]", flood("1,"))),
    ("arguments.bt", Some(PARAMETERS), || bt(&format!("Go({})", flood("1,")))),
    ("parameters.bt", Some(NAMES), || format!("action A({})", flood("a:int "))),
    ("keys.bt", Some(NAMES), || format!("blackboard {{ {} }}", numbered("k#:int "))),
    ("some-keys.bt", Some(DECLARATIONS), || format!("blackboard {{ {} }}", each(NAMES, "k#:int "))),
    ("trees.bt", Some(DECLARATIONS), || each(NAMES, "tree T#{success}")),
    ("variants.bt", Some(NAMES), || format!("enum E {{ {} }}", flood("A "))),
    ("imports.bt", Some(FILES), || each(200_000, "import \"#.bt\"\n")),
    ("name.bt", Some(NAME_BYTES), || format!("action {}", flood("A"))),
    ("word.bt", None, || bt(&flood("A"))),
    ("number.bt", None, || bt(&format!("Go({})", flood("1")))),
    ("string.bt", None, || bt(&format!("Go(\"{})", flood("x")))),
    ("braces-only.bt", Some(NESTING), || bt(&flood("{"))),
    ("strays.bt", None, || bt(&flood("$"))),
    ("errors.bt", None, || bt(&flood("Walk "))),
    ("noise.bt", None, || flood(") ")),
    ("misspelt.bt", None, || each(60_000, "action Walk#\n") + &bt(&each(60_000, "Wakl#\n"))),
    ("nodes.json", Some(JSON_VALUES), || {
        json("", &json_children("race", 400_000, r#""type":"Go""#))
    }),
    ("guards.json", Some(NODES), || {
        json("", &json_children("race", 170_000, r#""type":"Go","preconditions":["n>0"]"#))
    }),
    ("links.json", Some(DEPTH), || {
        let links = each(200_000, r#"{"id":#,"type":"not","children":[^]},"#);
        json("", &(links + r#"{"id":200000,"type":"Go"}"#))
    }),
    ("list.json", Some(JSON_VALUES), || format!("[{}]", flood("1,"))),
    ("sum.json", Some(OPERATIONS), || json_formula(&(flood("n+") + "n"))),
    ("arguments.json", Some(PARAMETERS), || json_go("static", &each(1_000_000, r#""p#":1,"#))),
    ("keys.json", Some(DECLARATIONS), || {
        format!(r#"{{"blackboard":[{}]}}"#, each(340_000, r#"{"name":"k#","type":"int"},"#))
    }),
    ("name.json", Some(NAME_BYTES), || format!(r#"{{"name":"{}"}}"#, flood("A"))),
    ("errors.json", None, || json("", &r#"{"a":1},"#.repeat(300_000))),
    ("string.json", None, || json_go("static", &format!(r#""x":"{}""#, flood("x")))),
    ("nodes.xml", Some(XML_ELEMENTS), || xml_children("Sequence", &flood("<Go/>"))),
    ("attributes.xml", Some(ELEMENT_ATTRIBUTES), || xml(&format!("<Go {}/>", numbered("a#='' ")))),
    ("all-attributes.xml", Some(XML_ATTRIBUTES), || {
        let element = format!("<Go {}/>", each(ELEMENT_ATTRIBUTES, "a#='' "));
        xml_children("Sequence", &flood(&element))
    }),
    ("keys.xml", Some(DECLARATIONS), || most_leaves("Sequence", "a='{k#}' b='1' c='2'")),
    ("conditions.xml", Some(NODES), || most_leaves("Sequence", "_skipIf='a' _while='b'")),
    ("all-conditions.xml", Some(NODES), || {
        most_leaves("Sequence", "_skipIf='a' _while='b' _failureIf='a' _successIf='b'")
    }),
    ("some-conditions.xml", Some(NODES), || {
        let leaves = "<Go _skipIf='a' _while='b'/>".repeat(NODES / 5 - 1);
        xml_children("Parallel", &leaves)
    }),
    ("effects.xml", Some(NODES), || most_leaves("Sequence", "_post='a:=1' _onHalted='a:=2'")),
    ("parallel.xml", Some(NODES), || most_leaves("Parallel", "_skipIf='a'")),
    ("parallel-all.xml", Some(NODES), || most_leaves("ParallelAll", "")),
    ("memory.xml", Some(NODES), || most_leaves("SequenceWithMemory", "")),
    ("sum.xml", Some(XML_OPERATIONS), || script(&(flood("n+") + "n"))),
    ("signs.xml", Some(XML_OPERATIONS), || script(&(flood("-") + "n"))),
    ("statements.xml", Some(XML_OPERATIONS), || script(&flood("n:=1;"))),
    ("equalities.xml", Some(OPERATIONS), || {
        script(&format!("m := {}0", "n == 1 || ".repeat(130_000)))
    }),
    ("chain.xml", Some(DECLARATIONS), || script(&format!("m := {}0", "a ? 1 : ".repeat(170_000)))),
    ("list.xml", Some(XML_OPERATIONS), || {
        let port = "<input_port name='x' type='std::vector<int>'/>";
        let model = format!("<TreeNodesModel><Action ID='Go'>{port}</Action></TreeNodesModel>");
        xml_with(&format!("<Go x='{}'/>", flood("1;")), &model)
    }),
    ("name.xml", Some(NAME_BYTES), || xml(&format!("<{}/>", flood("A")))),
    ("errors.xml", None, || xml_children("Sequence", &"<Inverter/>".repeat(XML_NODES - 1))),
    ("text.xml", None, || xml(&flood("a "))),
];
