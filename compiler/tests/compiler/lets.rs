//! What a `let` compiles to.

use treeherd_compiler::{Compiler, compile_text};
use treeherd_vm::Program;

use crate::json::fits_schema;
use crate::support::{codes_of, compile_files, module, module_of};

const DECLARATIONS: &str = "
    @allow(unused) blackboard { a: bool  b: bool  n: int  f: float  x: double  v: vec2  w: vec2 }
    @allow(unused) event Hit(damage: int)
    @allow(unused) action Walk
    @allow(unused) condition Sees(kinds: list<int> = []) ";

/// Requires that `body`, with `lets`, compiles as `written_out` does.
#[track_caller]
fn same(lets: &str, body: &str, written_out: &str) {
    let program = |lets, body| module(&format!("{DECLARATIONS} tree T {{ {body} }} {lets}"));
    assert_eq!(program(lets, body), program("", written_out), "{lets}");
}

#[test]
fn it_stands_for_its_expression() {
    same("let sum = n + 1", "set n = sum * 2", "set n = (n + 1) * 2");
    same("let c = d && a  let d = b || Hit", "check c", "check (b || Hit) && a");
    same("let lucky = chance(0.5)", "check lucky && lucky()", "check chance(0.5) && chance(0.5)");
    same(
        "let sq(y: float) = y * y",
        "set f = sq(sq(f + 1))",
        "set f = (f+1) * (f+1) * ((f+1) * (f+1))",
    );
    same(
        "let near(p: vec2, r: float = 2) = distance(v, p) < r * r",
        "check near(w) || near(r: f, p: [1, 2])",
        "check distance(v, w) < 4 || distance(v, [1, 2]) < f * f",
    );
    same("let any(kinds: list<int>) = Sees(kinds)", "check any([1, 2])", "check Sees([1, 2])");
    same("let first(p: bool, q: bool) = p", "check first(a, Sees)", "check a");
}

#[test]
fn constants_are_folded_across_it() {
    same("let off = false", "check off && Sees || a", "check a");
    same("let pause = 2s", "wait pause * 2", "wait 4s");
    same("let twice(k: int) = k * 2", "repeat twice(3) { Walk }", "repeat 6 { Walk }");
}

#[test]
fn a_number_takes_its_type_from_each_use_unless_it_is_given_one() {
    same(
        "let ten = 10",
        "set n = ten  set f = ten  set x = ten / 4.0",
        "set n = 10  set f = 10  set x = 2.5",
    );
    same("let side: float = select(a, 1, -1)", "set f = side", "set f = select(a, 1, -1)");
    same("let home: vec2 = [f, 1]", "set v = home", "set v = vec2(f, 1)");
}

#[test]
fn changed_sees_through_it() {
    same("let hp = n", "check changed(hp)", "check changed(n)");
    same(
        "let hp = n  let rose(k: int) = changed(k) && k > 0",
        "check rose(hp) || rose(3)",
        "check changed(n) && n > 0",
    );
}

#[test]
fn its_names_are_those_of_the_place_where_it_is_declared() {
    let program = |lets: &str, test: &str| {
        module(&format!(
            "{DECLARATIONS} {lets} tree T {{ U(7) }} tree U(n: int) {{ check {test} }}"
        ))
    };
    let written_out =
        module(&format!("{DECLARATIONS} tree T {{ U(7) }} tree U(m: int) {{ check n > m }}"));
    assert_eq!(program("let over(f: int) = n > f", "over(n)"), written_out);
}

#[test]
fn only_one_with_parameters_hides_a_function() {
    same(
        "let distance = distance(v, w)",
        "check distance < distance(w, v)",
        "check distance(v, w) < distance(w, v)",
    );
    same("let sign(k: int) = k + 1", "set n = sign(n)", "set n = n + 1");
}

#[test]
fn lints_read_through_it() {
    let warnings =
        |source: &str| codes_of(&compile_text("a.bt", &format!("{DECLARATIONS} {source}")));
    assert_eq!(warnings("let seen = a && Sees  tree T { when seen { Walk } }"), ["keeps-awake"]);
    assert_eq!(warnings("let hit = Hit  tree T { wait until hit && Sees  Walk }"), [""; 0]);
    let below = "let below(most: int) = n < most";
    assert_eq!(
        warnings(&format!(
            "{below} tree T {{ when below(9) {{ Walk }} else when below(5) {{ Walk }} }}"
        )),
        ["unreachable"]
    );
    assert_eq!(
        warnings("let debug = false  tree T { when debug { Walk } else { Walk } }"),
        [""; 0]
    );
    assert_eq!(warnings("let spare = n  @allow(unused) let kept = n  tree T { Walk }"), ["unused"]);
}

#[test]
fn json_declares_them_too() {
    let json = include_str!("../files/lets.json");
    assert!(fits_schema(&json.parse().unwrap()));
    let [from_json, from_bt] =
        [("a.json", json), ("a.bt", include_str!("../files/lets.bt"))].map(|(name, text)| {
            let compilation = compile_text(name, text);
            assert_eq!(compilation.render(false), "");
            let program = Program::load(compilation.bytes().unwrap()).unwrap();
            (program.lets(), module_of(compilation))
        });
    assert_eq!(from_json, from_bt);
    assert_eq!(from_bt.0.defs[0].doc, "How far away the target is.");
}

#[test]
fn stripping_leaves_no_trace_of_them() {
    let stripped = |source: &str| {
        let files = [("a.bt", format!("{DECLARATIONS} {source}"))];
        compile_files(Compiler::new().strip(true), &files).into_bytes().unwrap()
    };
    assert_eq!(
        stripped("let low = n < 5  tree T { check low }"),
        stripped("tree T { check n < 5 }")
    );
}
