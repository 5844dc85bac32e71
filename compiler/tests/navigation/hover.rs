//! What is said of the word at the cursor.

use crate::fixture::Fixture;

/// The code is the first of `expected`, and each paragraph and the documentation begins with the next.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let Fixture { analysis, path, offset, .. } = Fixture::new(text);
    let found = analysis.hover(&path, offset).unwrap().description;
    assert_eq!(found.code, expected[0]);
    let texts =
        Vec::from_iter(found.paragraphs.iter().chain([&found.doc]).filter(|it| !it.is_empty()));
    let fits = texts.iter().zip(&expected[1..]).all(|(text, start)| text.starts_with(start));
    assert!(fits && texts.len() + 1 == expected.len(), "{texts:#?}");
}

#[test]
fn declarations() {
    check(
        "/// Walks *there*.\naction Go(to: vec2,\n out n: int, speed: float = 1.5) updates  tree T { G$0o }",
        &[
            "action Go(to: vec2, out n: int, speed: float = 1.5) updates",
            "Work for the host",
            "Has the host called",
            "Walks *there*.",
        ],
    );
    check("enum E$0 { A B }", &["enum E { A, B }", "A type"]);
    check(
        "let a$0 = (1 > 2) // No.\n || (3 > 2)",
        &["let a: bool = (1 > 2) || (3 > 2)", "A name", "Its value is `true`."],
    );
    check("enum E { A$0 }", &["E.A", "A variant of `E`."]);
    check(
        "blackboard { l$0: list<int, 2 > = [1] }",
        &["l: list<int, 2> = [1]", "A key that each agent"],
    );
    check(
        "let far$0(v: vec2) = length(v) > 9",
        &["let far(v: vec2): bool = length(v) > 9", "A name"],
    );
    check("tree T { for i in [1.5] { check i$0 > 0 } }", &["i: float", "The item"]);
    check("tree T(body: node) { body$0 }", &["body: node", "The block that follows a use of `T`."]);
}

#[test]
fn what_a_key_wakes() {
    let tree = "action A  tree T {\n when a { A }\n else { wait until a } }";
    let (key, wakes) = ("A key", "It can wake an agent for: `when` in `T` (line 2)");
    check(&format!("blackboard {{ a$0: bool  n: int }}  {tree}"), &["a: bool", key, wakes]);
    check(&format!("blackboard {{ a: bool  n$0: int }}  {tree}"), &["n: int", key, "It wakes no"]);
}

#[test]
fn constants_are_worked_out() {
    check(
        "const A = 2s  const B$0 = A / 8",
        &["const B: duration = A / 8", "A value", "Its value is `0.25s`."],
    );
    check(
        "const A$0 = 7 / 2",
        &["const A = 7 / 2", "A value", "Its value is `3`.", "It takes its type"],
    );
    check("const A$0: float = 1", &["const A: float = 1", "A value"]);
}

#[test]
fn a_word_means_what_it_does_where_it_stands() {
    check(
        "tree T { reactive sel$0ector { running } }",
        &["reactive selector { ... }", "A `selector`"],
    );
    check("tree T { $0wait until true }", &["wait until test", "Runs until"]);
    check("tree T { ran$0dom { success } }", &["random { ... }", "Runs one child"]);
    check("tree T { wait ran$0dom(1s, 2s) }", &["random(a, b)", "A number"]);
    check(
        "tree T { do { running } fin$0ally { success } }",
        &["do { ... } finally { ... }", "Runs this"],
    );
    check(
        "instant I  tree T { fin$0ally I { running } }",
        &["finally Instant(arguments) { ... }", "Calls"],
    );
    check("action A(job: tr$0ee)", &["tree", "A tree to `run`"]);
    check("gr$0oup { a: int }", &["group { key: type = value }", "Keys that each group"]);
    check(
        "event E  tree T { send E to gr$0oup }",
        &["send Event(arguments) to group", "Every member"],
    );
    check("event E  tree T { check E.cou$0nt > 1 }", &["Event.count", "How many"]);
    check("action wait  tree T { wa$0it }", &["action wait", "Work for the host"]);
}

#[test]
fn lints() {
    for name in ["kee$0ps-awake", "keeps-aw$0ake"] {
        check(&format!("@allow(unused, {name}) action A"), &["@allow(keeps-awake)", "A place"]);
    }
}

#[test]
fn names_in_a_node_that_is_half_typed() {
    let within = |body: &str| {
        format!(
            "blackboard {{ hp: int  abs: int  x: int }}  action Go(n: int)  event Go(m: int)
             tree T(x: float) {{ {body} }}"
        )
    };
    check(&within("G$0o(h"), &["action Go(n: int)", "Work"]);
    check(&within("send G$0o(h"), &["event Go(m: int)", "Something"]);
    check(&within("Go(h$0p, "), &["hp: int", "A key"]);
    check(&within("set h$0p ="), &["hp: int", "A key"]);
    check(&within("when x$0 < { success }"), &["x: float", "A parameter"]);
    check(&within("for hp in [1.5] { check h$0p < }"), &["hp: float", "The item"]);
    check(&within("check ab$0s(1"), &["abs(x)", "A number"]);
    check(&within("check hp.x$0 <"), &["vector.x", "The first"]);
}

#[test]
fn nothing_is_said_of_comments_strings_and_unknown_names() {
    for text in ["// wa$0it", "const A = \"wa$0it\"", "tree T { Unkn$0own }"] {
        let Fixture { analysis, path, offset, .. } = Fixture::new(text);
        assert_eq!(analysis.hover(&path, offset), None, "{text}");
    }
}
