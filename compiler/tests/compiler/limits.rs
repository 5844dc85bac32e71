//! Each limit, at it and one past it, on the 2 MiB stack of a test's thread.

use treeherd_compiler::{Compilation, Compiler, compile_text};
use treeherd_vm::format::limits;

use crate::support::{codes_of, only_error};

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[track_caller]
fn accepts(compilation: &Compilation) {
    assert!(compilation.bytes().is_some(), "{}", compilation.render(false));
}

#[track_caller]
fn refuses(compilation: &Compilation, limit: usize) {
    let message = only_error(compilation);
    assert!(message.contains(&format!("the limit is {limit}")), "{message}");
}

fn bt(source: String) -> Compilation {
    compile_text("a.bt", &source)
}

#[track_caller]
fn holds(limit: usize, source: impl Fn(usize) -> String) {
    accepts(&bt(source(limit)));
    refuses(&bt(source(limit + 1)), limit);
}

fn nest(depth: usize, open: &str, inside: &str, close: &str) -> String {
    open.repeat(depth) + inside + &close.repeat(depth)
}

#[test]
fn blocks_and_brackets_nest_to_the_limit_together() {
    let declarations = "blackboard { n: int } event E condition C(x: bool) tree D(b: node) { b }";
    let deepest = nest(limits::NESTING, "C(n > 0 || ", "true", ")");
    for open in
        ["not {", "on E { success ", "if E { success } else {", "random { weight 1 {", "D {"]
    {
        let braces = open.matches('{').count() - open.matches('}').count();
        let source = |depth: usize| {
            let body = nest(
                depth.div_ceil(braces),
                open,
                &format!("check {deepest}"),
                &"}".repeat(braces),
            );
            format!("{declarations} tree T {{ {body} }}")
        };
        holds(limits::NESTING, source);
        refuses(&bt(source(100_000)), limits::NESTING);
    }
    for open in ["(", "-(1 + n * ", "abs("] {
        let source =
            |depth| format!("{declarations} tree T {{ set n = {} }}", nest(depth, open, "n", ")"));
        holds(limits::NESTING, source);
        refuses(&bt(source(100_000)), limits::NESTING);
    }
    let braces = bt(format!("tree T {}", "{".repeat(100_000)));
    assert_eq!(codes_of(&braces), ["syntax", "limit"]);
    refuses(&bt(format!("const A = {}", "[".repeat(100_000))), limits::NESTING);
    refuses(&compile_text("a.json", &"[".repeat(100_000)), limits::NESTING);
}

#[test]
fn chains_are_not_nesting() {
    let long = 20_000;
    let chain = each(long, |at| format!("when n == {at} {{ success }} else "));
    let constants = each(long, |at| format!("const C{at} = C{} + 1\n", at + 1));
    let (sum, nots) = (" + n".repeat(long), "!".repeat(long));
    accepts(&bt(format!(
        "blackboard {{ n: int }} {constants} const C{long} = 0
         tree T {{ set n = C0 {sum}  check {nots}(n > 0)  {chain} {{ failure }} }}"
    )));
}

#[test]
fn depth_after_inlining_is_limited() {
    // The innermost node is one level below the last use.
    holds(limits::DEPTH, |depth| {
        let uses = each(depth - 1, |at| format!("tree T{at}(x: int) {{ T{}(x) }}\n", at + 1));
        format!("tree Main {{ T1(0) }} {uses} tree T{}(x: int) {{ success }}", depth - 1)
    });
    let node = |at| format!(r#"{{ "id": {at}, "type": "not", "children": [{}] }},"#, at + 1);
    let nodes = each(10_000, node) + r#"{ "id": 10000, "type": "success" }"#;
    refuses(
        &compile_text("a.json", &format!(r#"{{ "name": "T", "nodes": [{nodes}] }}"#)),
        limits::DEPTH,
    );
}

#[test]
fn nodes_are_limited() {
    // With its use, `Block` is 1,024 nodes. The root and its sequence are two more.
    holds(limits::NODES, |count| {
        let (blocks, rest) = ("Block(0) ".repeat((count - 2) / 1024), (count - 2) % 1024);
        let successes = |count| "success ".repeat(count);
        format!(
            "tree T {{ {blocks} {} }} tree Block(x: int) {{ {} }}",
            successes(rest),
            successes(1022)
        )
    });
}

#[test]
fn what_doubles_at_each_level_is_refused() {
    let doubling = |body: &str, last: &str| {
        let levels = each(64, |at| {
            format!("tree T{at}(x: int) {{ {} }}\n", body.replace('#', &(at + 1).to_string()))
        });
        bt(format!(
            "blackboard {{ n: int }} tree Main {{ T0(n) }} {levels} tree T64(x: int) {{ {last} }}"
        ))
    };
    refuses(&doubling("T#(x) T#(x)", "success"), limits::NODES);
    refuses(&doubling("T#(x + x)", "success"), limits::OPERATIONS);
    refuses(&doubling("T#(x) T#(x)", &format!("/// {}\nsuccess", "x".repeat(100_000))), 32 << 20);
    let keys = each(100, |at| format!("k{at}: int "));
    refuses(
        &doubling("T#(x) T#(x)", &format!("blackboard {{ {keys} }} success")),
        limits::DECLARATIONS,
    );
}

#[test]
fn declarations_are_limited() {
    let keys = |count| each(count, |at| format!("k{at}: int "));
    holds(limits::DECLARATIONS, |count| {
        format!("blackboard {{ {} }} tree T {{ success }}", keys(count))
    });
    holds(limits::PARAMETERS, |count| {
        format!("event E({}) tree T {{ check E.k254 > 0 }}", keys(count))
    });
}

#[test]
fn files_are_limited_in_size_and_number() {
    let padded = |size: usize| bt(format!("tree T {{ success }} /*{}*/", " ".repeat(size - 23)));
    accepts(&padded(16 << 20));
    refuses(&padded((16 << 20) + 1), 16);

    let chain = |count: usize| {
        Compiler::new().compile(&["1.bt"], &mut |path: &str| {
            let at: usize = path.trim_end_matches(".bt").parse().unwrap();
            let import = format!("import \"{}.bt\"", at + 1);
            Ok(if at < count { import.into() } else { b"tree T { success }".to_vec() })
        })
    };
    accepts(&chain(4096));
    refuses(&chain(4097), 4096);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    for body in ["Walk ", "$ ", ") "] {
        let compilation = bt(format!("tree T {{ {} }}", format!("{body}\n").repeat(20_000)));
        let [shown @ .., last] = compilation.diagnostics() else { panic!() };
        assert_eq!((shown.len(), last.code), (200, "limit"), "{body}");
    }
}
