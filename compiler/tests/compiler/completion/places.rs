//! Keywords, types and the names of nodes, and what each inserts.

use treeherd_compiler::analysis::{CompletionKind, Completions};

use super::{PATH, check, filled, offers, unmark, with_library};

#[test]
fn declarations() {
    check("$", "import, blackboard .. tree, let, -sequence, -Idle");
    check("action A\nev$\naction B", "import .. event, -updates");
    check("tree A { Idle }\n$", "import ..");
    check("@allow(unused) $", "import ..");
    check("what is this\n$", "import ..");
    check("action A(x: int) u$", "updates .. action");
    check("condition A $", "cached ..");
    check("instant A $", "import ..");
    check("tree A e$", "every");
    check("import $", "");
    check("action A($", "out");
    for naming in ["action $", "tree A$", "blackboard { $", "enum E { A, $ }", "{ for $", "let $"] {
        check(naming, "");
    }
}

#[test]
fn types_suit_what_is_declared() {
    check("blackboard { a: $\n b: int }", "bool, int .. Order, tree, timer, list, -node");
    check("shared { a: $ }", "bool .. -timer, -list");
    check("event E(a: $", "bool .. Order, -timer, -list");
    check("action A(a: $)", "bool .. list, -timer, -node");
    check("tree A(a: $) { Idle }\nenum Later { X }", "bool .. node, timer, Later");
    check("blackboard { a: list<$", "bool .. Order, -list, -timer");
    check("const N = 4  blackboard { a: list<int, $", "N");
}

#[test]
fn nodes() {
    check("{ $ }", "Move, Idle, Count, Sees, Rest .. wait until, blackboard, -Main, -hp, -else");
    check("{ sequence { Idle\n se$", "then, Move .. selector, -blackboard");
    check("{ first: $ }", "Move ..");
    check("{ Unknown $ }", "Move ..");
    check("{ Move(pos\n $ }", ".. Idle");
    check("tree A(inner: node) { $", "inner, Move ..");
    check("action wait  tree A { $ }", ".. wait, -wait until");
    check("{ random { Count(hp) $ } }", "weight, Move ..");
    check("{ utility { $ } }", "score");
}

#[test]
fn what_follows_a_node() {
    check("{ when seen { Idle } $ }", "else, else when, else if, Move ..");
    check("{ if seen { Idle } else if hurt { Idle }\n e$ }", "else ..");
    check("{ if seen { Idle } else { Idle } $ }", "Move .. -else");
    check("{ if seen { Idle } else $ }", "when, if");
    check("{ do { Idle } $ }", "finally, on_abort");
    check("{ do { Idle } on_abort { Idle } $ }", "finally, on_abort, Move ..");
    check("{ send Hit(1, self) $ }", "to, Move ..");
    check("{ Count(hp) $ }", "Move .. -then");
    check("{ reactive $", "sequence, selector");
    check("{ for stop $", "in");
    check("{ service Count(hp) $", "every");
}

#[test]
fn names_after_a_keyword() {
    let keys = "hp, speed, pos, seen, target, order, job, alert, route, round_no, ammo";
    check("{ set $ }", keys);
    check(
        "tree A(a: int, out b: int) { blackboard { c: int } for hp in [1] { set $",
        "b, c, speed .. -a, -hp",
    );
    check("{ send $ }", "Hit");
    check("{ on $ }", "Hit, seen ..");
    check("{ service $ }", "Count");
    check("{ become $ }", "Rest, Work, Main");
    check("{ run $ }", "job, none, Rest .. -Work, -Main, -Unless");
}

#[test]
fn the_files_own_names_come_from_its_current_text() {
    check("tree A { $ }\naction Added", ".. Added, -Removed");
    check("tree A { when $\nblackboard { added: bool }", "seen, alert, added ..");
    check("let a = $\nconst ADDED = 1", ".. ADDED, -a");
    let elsewhere = with_library().completions("new.bt", "tree A { Id", 11);
    assert!(matches!(elsewhere, Completions::Items(it) if it.iter().any(|it| it.label == "Idle")));
    assert_eq!(with_library().completions("a.json", "", 0), Completions::Items(Vec::new()));
}

#[test]
fn comments_strings_and_numbers_have_no_offers() {
    for text in ["// $", "{ /* a $ */ }", "{ /* $", "/// a$\naction A", "{ check \"a$\" }"] {
        check(text, "");
    }
    for text in ["{ check \"$", "{ wait 1$ }", "{ wait 1m$s }", "{ check 1.$ }"] {
        check(text, "");
    }
    check("{ /* a */ $ }", "Move ..");
}

#[test]
fn an_import_wants_a_path() {
    for (marked, path) in [
        ("import \"$\"", ""),
        ("import \"a,,,$\"", "a,,,"),
        ("import \"ai/gu$ard.bt\" // \"", "ai/guard.bt"),
        ("import \"лес/$\r\naction A", "лес/"),
    ] {
        let (text, offset) = unmark(marked);
        let found = with_library().completions(PATH, &text, offset);
        assert_eq!(found, Completions::ImportPath(8..8 + path.len()), "{marked}");
    }
}

#[test]
fn lints() {
    check("@$", "allow");
    check("{ @allow($) Idle }", "unreachable .. maybe-none");
    check("@allow(unused, $", "unreachable ..");
    assert_eq!(offers("@allow(keeps-a$wake)")[0].range, 7..18);
}

#[test]
fn insertions() {
    let declarations = "action Odd(a: int = 1, b: int)";
    for (marked, label, expected) in [
        ("{ $ }", "Move", "Move(<to>)"),
        ("{ $ }", "Odd", "Odd(b: <b>)"),
        ("{ $ }", "Unless", "Unless(<danger>) {\n\t<>\n}"),
        ("{ wh$ }", "when", "when <test> {\n\t<>\n}"),
        ("{ wh$en seen { Idle } }", "when", "when"),
        ("{ M$o(pos) }", "Move", "Move"),
        ("{ Move(pos, $) }", "pace", "pace: "),
        ("{ Move(pos, pa$: 1) }", "pace", "pace"),
        ("{ check $ }", "clamp", "clamp(<x>, <least>, <most>)"),
        ("{ on $ }", "Hit", "Hit"),
        ("{ send $ }", "Hit", "Hit(<damage>, <by>)"),
    ] {
        let offers = offers(&format!("{marked}\n{declarations}"));
        let offer = offers.iter().find(|it| it.label == label).expect(marked);
        assert_eq!(filled(offer, |name| format!("<{name}>")), expected);
    }
}

#[test]
fn an_offer_describes_itself() {
    let offer = &offers("{ Mo$ve }")[0];
    assert_eq!((offer.kind, offer.range.clone()), (CompletionKind::Leaf, 12..16));
    assert_eq!(offer.detail, "action Move(to: vec2, pace: float = 1.5, quiet: bool = false)");
    assert_eq!(offer.documentation, "Walks there.");
    assert_eq!(offer.plain_text(), "Move");
    let offer = &offers("{ set $ }")[0];
    assert_eq!((&*offer.detail, &*offer.documentation), ("hp: int = 100", "What is left."));
}

#[test]
fn names_in_any_script() {
    let marked =
        "enum 命令 { 守る }  blackboard { приказ: 命令 }\ntree Волк { set приказ = 命$令 }";
    check(marked, "命令.守る, приказ ..");
    assert_eq!(&unmark(marked).0[offers(marked)[0].range.clone()], "命令");
}

#[test]
fn an_unfinished_line_above_does_not_take_the_keyword_below() {
    for line in ["const A =", "let a = hp + // Soon.", "action", "action A(x:", "property a:"] {
        check(&format!("{line}\ntree T {{ when $ }}"), "seen ..");
    }
    for line in ["set hp =", "Move(pos,", "check", "check seen &&", "set"] {
        check(&format!("{{\n  {line}\n  when se$\n}}"), "seen ..");
    }
    check("const A =\nblackboard { new: bool }\ntree T { when $ }", ".. new");
    check("{ when seen\n  Id$ }", "Move .. -else");
}
