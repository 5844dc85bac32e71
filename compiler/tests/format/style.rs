//! The style, and the cases where layout could change a meaning.

use treeherd_compiler::syntax::parse;

use crate::format;

#[track_caller]
fn assert_formats(written: &str, expected: &str) {
    assert_eq!(format(written).unwrap(), expected);
    assert_eq!(format(expected).unwrap(), expected);
}

#[test]
fn an_untidy_file() {
    let formatted = format(include_str!("untidy.bt")).unwrap().replace("\r\n", "\n");
    insta::assert_snapshot!(formatted);
    assert_eq!(format(&formatted).unwrap(), formatted);
}

#[test]
fn the_tree_of_a_half_typed_file() {
    let text =
        "/// Walks.\naction wait(a: list<int>)\ntree T { go: wait(-f(1) + 2) if a.b[0] { ) set";
    insta::assert_snapshot!(format!("{:#?}", parse(text)));
}

#[test]
fn the_margin_is_100_columns_of_a_terminal() {
    let tree = |name: &str| format!("tree T {{ {name} }}\n");
    for (fits, too_wide) in [("a".repeat(89), "a".repeat(90)), ("走".repeat(44), "走".repeat(45))]
    {
        assert_formats(&tree(&fits), &tree(&fits));
        assert_formats(&tree(&too_wide), &format!("tree T {{\n    {too_wide}\n}}\n"));
    }
}

#[test]
fn a_list_keeps_its_rows_and_fills_its_lines() {
    let grid = "const A = [\n    1, 0,\n    0, 1,\n\n    [2, 3], [4, 5],\n]\n";
    assert_formats(grid, grid);
    let row = |count| "1000, ".repeat(count).trim_end().to_owned();
    assert_formats(
        &format!("const A = [{}]", row(20)),
        &format!("const A = [\n    {}\n    {}\n]\n", row(16), row(4)),
    );
}

#[test]
fn a_comment_after_an_operator_stays_with_its_operand() {
    assert_formats(
        "tree T { when a && // Near.\nb && // Seen.\nc { X } }",
        "tree T {
    when a && // Near.
            b && // Seen.
            c {
        X
    }
}
",
    );
}

#[test]
fn the_lines_of_a_comment_move_together() {
    assert_formats(
        "tree T {\n\t/*\n\t * a\n\n\t */\n\tA\n  /* b\n c */\n  B }",
        "tree T {\n    /*\n     * a\n\n     */\n    A\n    /* b\n c */\n    B\n}\n",
    );
    assert_formats("  /* a\r\n  b\r  c\n  d */", "/* a\r\nb\r\nc\r\nd */\r\n");
}

#[test]
fn lines_end_as_the_first_does() {
    for end in ["\n", "\r\n", "\r"] {
        let with = |text: &str| text.replace('\n', end);
        assert_formats(
            &with("/* a\nb */\ntree T{//c\nA}"),
            &with("/* a\nb */\ntree T { //c\n    A\n}\n"),
        );
    }
    assert_formats("action A\r\naction B\n", "action A\r\naction B\r\n");
    assert_formats(" \n\n", "");
}

#[test]
fn a_separator_stays_where_something_depends_on_it() {
    for text in [
        "action to\ntree T { send Ping; to  A }\n",
        "action else\ntree T { if a { A }; else { B } }\n",
        "tree T { wait 1; s }\n",
        "event E(\n    a: int /// Of nothing.\n    ,\n    b: int,\n)\n",
        "const A = f(1 /* one */, 2)\n",
    ] {
        assert_formats(text, text);
    }
    assert_formats("const A: list<int>=[1 .x]", "const A: list<int> = [1 .x]\n");
}

/// If the import declares a leaf called `to`, only the first of these sends to `who`.
#[test]
fn to_stays_on_its_line() {
    for gap in [" ", "\n        "] {
        let text = format!("import \"a.bt\"\ntree T {{\n    send Ping{gap}to who\n}}\n");
        assert_formats(&text, &text);
    }
}

#[test]
fn imported_names_win_over_keywords() {
    let text = "import \"a.bt\"\ntree T {\n    check\n    timeout\n}\n";
    let files = &mut |_: &str| Ok(b"action check  action timeout".to_vec());
    assert_eq!(treeherd_compiler::format::format("t.bt", text, files).unwrap(), text);
}

#[test]
fn only_syntax_errors_stop_it() {
    assert_formats("tree T{a:Nope a:wait true}", "tree T { a: Nope  a: wait true }\n");
    for text in
        ["tree T { Nope 3 }", "tree T { wen a { A } }", "tree T { A", "# a", "const A = 1,5"]
    {
        assert!(!format(text).unwrap_err().diagnostics().is_empty());
    }
}
