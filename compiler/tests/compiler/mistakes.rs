//! Each file in `tests/mistakes`, and what its author is told.

use treeherd_compiler::compile_text;

use crate::support::read_folders;

#[test]
fn each_mistake_is_reported_once() {
    for (name, text) in read_folders(&["tests/mistakes"], &["bt", "json", "xml"]) {
        let rendered = compile_text(&name, &text).render(false);
        insta::with_settings!(
            { snapshot_path => "../mistakes", prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(name, rendered) }
        );
    }
}

#[test]
fn a_location_counts_characters_and_indexes_the_source() {
    let compilation = compile_text("a.bt", "action 巡逻\r\ntree 守卫 { 巡逻 巡罗 }");
    let [error] = compilation.diagnostics() else { panic!("{}", compilation.render(false)) };
    let place = error.location.as_ref().unwrap();
    assert_eq!((place.file.as_str(), place.line, place.column), ("a.bt", 2, 14));
    assert_eq!(&compilation.source("a.bt").unwrap()[place.range.clone()], "巡罗");
    assert_eq!(error.help.as_deref(), Some("did you mean `巡逻`?"));
}

#[test]
fn source_cannot_command_the_terminal() {
    let source = "import \"\u{1B}[2J\u{9B}\" tree T { \u{1B} /* \u{202E}\u{200F}\u{7} */ }";
    let rendered = compile_text("\u{1B}.bt", source).render(false);
    assert!(rendered.contains("U+001B"), "{rendered}");
    assert!(
        !rendered.contains(['\u{1B}', '\u{9B}', '\u{202E}', '\u{200F}', '\u{7}']),
        "{rendered:?}"
    );
}

#[test]
fn a_very_long_line_is_quoted_in_part() {
    let source = format!("tree T {{ {} Walk }}", "success ".repeat(1000));
    let rendered = compile_text("a.bt", &source).render(false);
    assert!(rendered.contains("a.bt:1:8011") && rendered.len() < 1000, "{rendered}");

    let far = " ".repeat(300);
    let source = format!("{far}action Walk{far}action Walk tree T {{ Walk }}");
    let rendered = compile_text("a.bt", &source).render(false);
    let places = rendered.lines().map(str::trim).filter(|it| it.starts_with(['-', ':']));
    assert_eq!(Vec::from_iter(places), ["--> a.bt:1:619", "::: a.bt:1:308"], "{rendered}");
}

#[test]
fn a_very_long_word_is_quoted_in_part() {
    let rendered =
        compile_text("a.bt", &format!("tree T {{ {} }}", "é".repeat(100_000))).render(false);
    assert!(rendered.contains("éé ... éé") && rendered.len() < 5000, "{rendered}");
}
