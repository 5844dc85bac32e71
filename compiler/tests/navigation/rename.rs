//! Renames that are refused, and some near them that are not. `our_trees` tries the plain ones.

use crate::fixture::Fixture;

/// Renaming what is at the cursor gives the `expected` text, or reason.
#[track_caller]
fn check(text: &str, name: &str, expected: &str) {
    let fixture = Fixture::new(text);
    let (symbol, _) = fixture.analysis.symbol_at(&fixture.path, fixture.offset).unwrap();
    let found = match fixture.analysis.rename(symbol.id, name) {
        Ok(places) => fixture.edited(&places, |_| name.to_owned()),
        Err(reason) => reason.to_string(),
    };
    assert_eq!(found, expected);
}

#[test]
fn what_is_not_a_name() {
    for name in ["", "2b", "a b", "a.b", "a\"", "🐑"] {
        let rule = "a name is letters, digits and `_`, and does not begin with a digit";
        check("action A$0", name, &format!("`{name}` cannot be a name: {rule}"));
    }
    check("action A$0\r\ntree T { A }", "Идти", "action Идти\r\ntree T { Идти }");
}

#[test]
fn words_of_the_language() {
    check("action A$0", "wait", "that would hide the built-in `wait`");
    check("condition A$0", "dot", "that would hide the built-in `dot`");
    check("enum A$0 { B }", "int", "that would hide the built-in `int`");
    check("const A$0 = 1", "self", "that would hide the built-in `self`");
    check(
        "const A$0 = 1s  tree T { wait A }",
        "timeout",
        "const timeout = 1s  tree T { wait timeout }",
    );
    check("action wait$0  tree T { wait }", "wait", "action wait  tree T { wait }");
    check(
        "blackboard { a$0: agent }  event E  tree T { send E to group }",
        "group",
        "`group` is taken: it would change what main.bt:1:58 means",
    );
    check(
        "let a$0(x: int) = x  tree T { check abs(1) > a(1) }",
        "abs",
        "`abs` is taken: it would change what main.bt:1:37 means",
    );
}

#[test]
fn collisions() {
    check(
        "import \"b.bt\"  action A$0\n//- b.bt\ntree B { success }",
        "B",
        "with that name, b.bt:1:6 would be an error: `B` is declared twice",
    );
    check(
        "tree T { a$0: success  b: success }",
        "b",
        "with that name, main.bt:1:22 would be an error: two nodes of this tree are named `b`",
    );
    check(
        "event E(a$0: int)",
        "count",
        "with that name, main.bt:1:9 would be an error: an event's field cannot be called `count`",
    );
    check("action A$0  const B = 1", "B", "action B  const B = 1");
    check("action A  action A$0", "B", "action A  action B");
}

#[test]
fn captures() {
    let taken = |column| format!("`b` is taken: it would change what main.bt:1:{column} means");
    check("const b = 1  tree T(a$0: int = 0) { check a > b }", "b", &taken(45));
    check("const a$0 = 1  tree T { for b in [1] { check a > 0 } }", "b", &taken(44));
    check("blackboard { a$0: bool }  condition b  tree T { check b }", "b", &taken(53));
    check(
        "const b = 1  tree T(a$0: int = 0) { check a > 0 }",
        "b",
        "const b = 1  tree T(b: int = 0) { check b > 0 }",
    );
}

#[test]
fn errors_matter_only_if_they_may_hide_a_use() {
    check("const a$0 = 1\ntree T { check a + }", "b", "const b = 1\ntree T { check b + }");
    check(
        "const a$0 = 1\ntree T { check ) a }",
        "b",
        "`a` cannot be renamed: an error hides whether main.bt:2:18 means it",
    );
    check(
        "const a$0 = 1 /* \ntree T { check a > 0 }",
        "b",
        "`a` cannot be renamed: an error hides whether main.bt:2:16 means it",
    );
    check(
        "import \"lost.bt\"  const a$0 = 1",
        "b",
        "`a` cannot be renamed: `lost.bt` cannot be read, and may use it",
    );
    check(
        "import \"t.json\"  action A$0\n//- t.json\n{ \"nodes\": [{ \"type\": \"A\" ",
        "B",
        "`A` cannot be renamed: an error hides whether t.json:1:24 means it",
    );
    check(
        "const a$0 = 1 // a\ntree T { check a > \"a\"  check 1 + }",
        "long",
        "const long = 1 // a\ntree T { check long > \"a\"  check 1 + }",
    );
}

#[test]
fn a_function_or_a_lint_of_the_same_name_is_no_hidden_use() {
    check(
        "const abs$0 = 1  tree T { check abs(abs) > 0  Nope }",
        "b",
        "const b = 1  tree T { check abs(b) > 0  Nope }",
    );
    check(
        "const unused$0 = 1  @allow(unused) tree T { Nope }",
        "b",
        "const b = 1  @allow(unused) tree T { Nope }",
    );
    check("action A(n: int)  tree T { A$0(1 }", "B", "action B(n: int)  tree T { B(1 }");
}

#[test]
fn a_flag_that_xml_passes_without_naming_it() {
    let text = r#"import "t.xml"  instant Aim(at: int = 0, at_given$0: bool)
//- t.xml
<root BTCPP_format="4"><BehaviorTree ID="T"><Aim/></BehaviorTree></root>"#;
    let Fixture { analysis, path, offset, .. } = Fixture::new(text);
    let flag = analysis.symbol_at(&path, offset).unwrap().0.id;
    assert_eq!(analysis.references(flag), []);
    let reason = analysis.rename(flag, "known").unwrap_err().to_string();
    assert!(reason.contains("t.xml:1:46") && reason.contains("`known`"), "{reason}");
}

#[test]
fn uses_that_cannot_be_edited() {
    let xml = r#"
//- t.xml
<root BTCPP_format="4" main_tree_to_execute="T">
<BehaviorTree ID="T"><Go/></BehaviorTree>
<BehaviorTree ID="Unused"><Stay/></BehaviorTree></root>"#;
    let refusal = |name, place| {
        format!("`{name}` cannot be renamed: it is named at t.xml:{place}, and XML is not edited")
    };
    check(&format!("import \"t.xml\"  action Go$0{xml}"), "B", &refusal("Go", "2:23"));
    check(&format!("import \"t.xml\"  action Stay$0{xml}"), "B", &refusal("Stay", "3:28"));
    check(
        &format!("import \"t.xml\"  action A$0{xml}"),
        "B",
        &format!("import \"t.xml\"  action B{xml}"),
    );
    check(
        r#"import "t.json"  enum Order { Less$0 }  action Sort(by: Order)
//- t.json
{ "name": "T", "nodes": [{ "id": 1, "type": "Sort", "static": { "by": "<" } }] }"#,
        "Below",
        "`Less` cannot be renamed: t.json:1:71 means it without naming it",
    );
}
