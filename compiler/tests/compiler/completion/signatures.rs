//! Signature help.

use super::{PATH, unmark, with_library};

/// Checks the active signature, which has `<` and `>` around the active parameter.
#[track_caller]
fn check(marked: &str, expected: &str) {
    let (text, offset) = unmark(marked);
    let shown = with_library().signature(PATH, &text, offset).map(|help| {
        let signature = &help.signatures[help.active];
        let mut label = signature.label.clone();
        if let Some(at) = signature.active_parameter {
            label.insert(signature.parameters[at].range.end, '>');
            label.insert(signature.parameters[at].range.start, '<');
        }
        label
    });
    assert_eq!(shown.unwrap_or_default(), expected, "{marked}");
}

#[test]
fn the_active_parameter_goes_by_position_or_name() {
    let first = "action Move(<to: vec2>, pace: float = 1.5, quiet: bool = false)";
    let second = "action Move(to: vec2, <pace: float = 1.5>, quiet: bool = false)";
    let third = "action Move(to: vec2, pace: float = 1.5, <quiet: bool = false>)";
    for text in ["{ Move($", "{ Move(p$os, 1) }", "{ Move([1, $2]) }", "{ Move(vec2(1, 2)$) }"] {
        check(text, first);
    }
    for text in ["{ Move(pos,\r\n$) }", "{ Move(pos, 1.$5) }", "{ Move(pos, 1 $) }", "{ Move(, $"] {
        check(text, second);
    }
    for text in ["{ Move(quiet: $", "{ Move(qu$iet: true) }", "{ Move(pos, pace: 1, $"] {
        check(text, third);
    }
    check("{ Count(hp, $) }", "instant Count(out found: int)");
}

#[test]
fn all_that_takes_arguments() {
    check("{ Unless($) { Idle } }", "tree Unless(<danger: bool>, body: node)");
    check("{ send Hit(1, $", "event Hit(damage: int, <by: agent>)");
    check("{ when Sees($", "condition Sees(<who: agent>)");
    check("{ Move(pos, quiet: within($", "let within(<range: float>)");
    check("action Скажи(что: string)  tree A { Скажи(\"a, $\") }", "action Скажи(<что: string>)");
}

#[test]
fn a_function_shows_the_overload_that_suits() {
    check("{ check min(speed, $", "min(a: float, <b: float>): float");
    check("{ check lerp(pos, pos, $", "lerp(a: vec2, b: vec2, <t: float>): vec2");
    check(
        "{ wait clamp(1s, abs(2s), $",
        "clamp(x: duration, least: duration, <most: duration>): duration",
    );
    check("{ Move(vec2(1,$", "vec2(x: float, <y: float>): vec2");
    check("{ check len($", "len(<list>): int");
}

#[test]
fn there_is_none_outside_a_call() {
    for text in ["{ Move(pos)$ }", "{ Mo$ve(pos) }", "{ when ($", "action A($", "{ Unknown($"] {
        check(text, "");
    }
    check("{ Move(pos\n Id$ }", "");
}

#[test]
fn it_has_the_authors_documentation() {
    let help = with_library().signature(PATH, "tree A { Move(", 14).unwrap();
    assert_eq!(help.signatures[0].documentation, "Walks there.");
    assert_eq!(help.signatures[0].parameters[1].documentation, "In metres a second.");
}
