//! Definitions and references.

use treeherd_compiler::analysis::{Place, SymbolType, ValueType};

use crate::fixture::Fixture;

/// The name at the cursor is declared in `«»`, and used in each `‹›`.
#[track_caller]
fn check(marked: &str) {
    let fixture = Fixture::new(&marked.replace(['«', '»', '‹', '›'], ""));
    let Fixture { analysis, path, offset, .. } = &fixture;
    let (symbol, _) = analysis.symbol_at(path, *offset).expect("no symbol at the cursor");
    let expected = marked.replace("$0", "");
    let definition = [analysis.definition(path, *offset).unwrap()];
    assert_eq!(
        fixture.edited(&definition, |it| format!("«{it}»")),
        expected.replace(['‹', '›'], "")
    );
    let uses = analysis.references(symbol.id);
    assert_eq!(fixture.edited(&uses, |it| format!("‹{it}›")), expected.replace(['«', '»'], ""));
}

#[test]
fn keys() {
    check(
        "blackboard { «hp»: int  foe: agent }  instant Heal(out n: int)
         tree T { on (‹h$0p›) < foe.‹hp› && changed(‹hp›) { set ‹hp› += 1  Heal(‹hp›) } }",
    );
    check("blackboard { «t$0»: timer }  tree T { set ‹t› -= 1s }");
    check("blackboard { «l»: list<int, 2> }  tree T { set ‹$0l›[0] += len(‹l›) }");
}

#[test]
fn in_what_is_half_typed() {
    check("action «Walk»(n: int)  tree T { ‹Wa$0lk›(he }");
    check("action «Walk»(n: int)  tree T {\n ‹Wa$0lk›(\n}");
    check("action Walk(«n»: int)  tree T { Walk(‹n$0›: }");
    check("event «Hit»  tree T { send ‹Hit$0› to }");
    check("instant «Look»  tree T { service ‹Look$0› }");
    check("enum «Mood» { Calm }  tree T { check ‹Mood$0›. }");
    check("let «low»(n: int) = n < 3  tree T { check !‹low$0›(1 + }");
    check("tree T(«n»: int) { for i in [1, ‹n$0› { success } }");
    for rest in [
        "tree T { set ‹hp$0› }",
        "tree T { set ‹hp$0› = }",
        "tree T { set l[‹hp$0› }",
        "tree T { check ‹hp$0› < }",
        "tree T { check (self.‹hp$0› && { success } }",
        "tree T { Walk(1 + ‹hp$0›, }",
        "tree T { Walk(1 ‹hp$0› ) }",
        "tree T { when true { success } else when ‹hp$0› > { success } }",
        "tree T { utility { score ‹hp$0› * { success } } }",
        "let low = ‹hp$0› <",
        "import \"t.json\"\n//- t.json\n{ \"lets\": [{ \"name\": \"low\", \"value\": \"‹hp$0› <\" }] }",
    ] {
        check(&format!("blackboard {{ «hp»: int  l: list<int, 2> }}  action Walk(n: int)  {rest}"));
    }
}

#[test]
fn inner_names_hide_outer_ones() {
    check(
        "blackboard { «x»: int }  let f(x: int) = x  tree A(x: int) { check x > 0 }
         tree B { for x in [1] { check x > 0 }  A(x: ‹x$0›) }",
    );
    check("tree T { for x in [1] { for «x» in [2] { check ‹x$0› > 0 }  check x > 0 } }");
    check(
        "tree T { blackboard { «k»: bool }  check ‹k$0› }  tree U { blackboard { k: bool } check k }",
    );
    check("action body  tree T(«body»: node) { ‹body$0› }  tree U { body }");
}

#[test]
fn members_and_named_arguments() {
    check("event Hit(«by»: int)  tree T { send Hit(‹by›: Hit.‹by$0›) }");
    check("event «Hit»(by: int)  tree T(Hit: int = 0) { broadcast ‹Hit$0›(Hit) }");
    check("enum A { «On» }  enum B { On }  tree T { check A.‹On$0› == A.‹On› && B.On == B.On }");
    check("enum «A» { On }  blackboard { k: ‹A$0› = ‹A›.On  l: list<‹A›, 2> }  tree T { success }");
    check("tree A(«n»: int) { repeat ‹n› { success } }  tree T { A(‹n$0›: 1) }");
    check("const «N» = 2  blackboard { l: list<int, ‹N$0›> }  tree T { repeat ‹N› { success } }");
}

#[test]
fn trees_leaves_and_lets() {
    check(
        "blackboard { job: tree = ‹A› }  tree T { ‹A›  run ‹A›  become ‹A$0› }  tree «A» { success }",
    );
    check("condition «Sees»(n: int = 0)  tree T { ‹Sees›  check ‹Sees$0› && ‹Sees›(1) }");
    check("instant «Scan»  tree T { service ‹Scan› every 1s { finally ‹Scan$0› { running } } }");
    check("let «length» = length(vec2(1, 2))  tree T { check ‹length$0› > 1 }");
    check("tree T { «first$0»: success }");
}

#[test]
fn other_scripts_and_line_ends() {
    check(
        "blackboard {\r\n  «体力»: int // 🐑\r\n}\r\ntree Страж {\r\n  check ‹体$0力› > 0\r\n}\r\n",
    );
}

#[test]
fn a_file_with_errors() {
    check("action «Go»(n: int)  tree T { ‹Go›(true)  when { ‹Go$0›(1) }  Unknown  sequence { ‹Go›");
}

#[test]
fn json() {
    check(
        r#"import "t.json"  blackboard { «ж»: int  name: string }
//- t.json
{ "name": "T", "nodes": [{ "id": 1, "type": "set", "static": { "key": "‹ж›", "value": 1 },
  "preconditions": ["‹ж› > 0", "name == \"ж \ud83d\udc11\" && ‹\u0436› \u003e ‹$0ж›"] }] }"#,
    );
    check(
        r#"import "t.json"  enum Mood { «Calm$0» }  action Be(mood: Mood, text: string)
//- t.json
{ "name": "T", "nodes": [{ "id": 1, "type": "Be", "static": { "mood": "‹Calm›", "text": "Calm" } }] }"#,
    );
    check(
        r#"import "t.json"  const N = 2
//- t.json
{ "enums": [{ "name": "«Mood»", "variants": ["Calm"] }],
  "blackboard": [{ "name": "moods", "type": "list<‹Mo$0od›, N>" }] }"#,
    );
}

#[test]
fn imports() {
    let Fixture { analysis, path, offset, .. } =
        Fixture::new("import \"a/$0b.bt\"  import \"lost.bt\"\n//- a/b.bt\naction Go");
    let start = Place { path: "a/b.bt".to_owned(), range: 0..0 };
    assert_eq!(analysis.definition(&path, offset), Some(start));
    assert_eq!(analysis.definition(&path, 27), None);
}

#[test]
fn types_are_resolved() {
    let analysis = Fixture::new("enum E { A }  blackboard { job: tree  all: list<E, 2> }").analysis;
    let ty = |name| analysis.value(name).unwrap().ty;
    assert_eq!(ty("job"), Some(SymbolType::Value(ValueType::Tree)));
    assert_eq!(ty("all"), Some(SymbolType::List(ValueType::Enum(analysis.value("E").unwrap().id))));
}
