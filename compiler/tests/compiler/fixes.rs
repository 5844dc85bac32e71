//! The edits that diagnostics offer.

use std::fmt::Write;

use similar::TextDiff;
use treeherd_compiler::{Compilation, Compiler, Diagnostic, Fix, compile_text};

use crate::support::{compile_files, read_folders};

fn applied(text: &str, fix: &Fix) -> String {
    let (mut new, mut end) = (String::new(), 0);
    for edit in &fix.edits {
        new = new + &text[end..edit.location.range.start] + &edit.text;
        end = edit.location.range.end;
    }
    new + &text[end..]
}

/// Checks that each fix removes its diagnostic, adds no syntax error, and keeps a program compiling.
#[track_caller]
pub fn check_fixes(name: &str, text: &str) {
    let before = compile_text(name, text);
    let count = |compilation: &Compilation, is_counted: &dyn Fn(&Diagnostic) -> bool| {
        compilation.diagnostics().iter().filter(|it| is_counted(it)).count()
    };
    for diagnostic in before.diagnostics() {
        let is_same = |it: &Diagnostic| it.message == diagnostic.message;
        let is_syntax = |it: &Diagnostic| it.code == "syntax";
        for fix in &diagnostic.fixes {
            let new = applied(text, fix);
            let after = compile_text(name, &new);
            // One error can hide the next of its kind, as in `wait random(1, 3)`.
            let start = |it: &Diagnostic| it.location.as_ref().map(|place| place.range.start);
            let is_unmoved = |it: &Diagnostic| is_same(it) && start(it) == start(diagnostic);
            let is_gone = count(&after, &is_same) < count(&before, &is_same)
                || before.bytes().is_none() && count(&after, &is_unmoved) == 0;
            let is_right = is_gone
                && count(&after, &is_syntax) <= count(&before, &is_syntax)
                && (after.bytes().is_some() || before.bytes().is_none());
            assert!(is_right, "{name}: {}\n{fix:?}\n{}", diagnostic.message, after.render(false));
            let mut comments = text.lines().filter_map(|line| line.split_once(" // "));
            let lost = comments.find(|(_, comment)| !new.contains(comment));
            assert!(lost.is_none() || fix.title.starts_with("Remove"), "{name}: {fix:?}");
            let has_bare_break = new.replace("\r\n", "").contains('\n');
            assert!(!(text.contains("\r\n") && has_bare_break), "{name}: {fix:?}");
        }
        if diagnostic.severity == treeherd_compiler::Severity::Warning {
            let last = diagnostic.fixes.last().map(|fix| fix.title.as_str());
            assert_eq!(last, Some(&*format!("Allow `{}`", diagnostic.code)), "{name}");
        }
    }
}

#[test]
fn each_fix_removes_its_mistake() {
    for (name, text) in read_folders(&["tests/mistakes", "tests/fixes"], &["bt", "json", "xml"]) {
        let text = text.replace("\r\n", "\n");
        check_fixes(&name, &text);
        check_fixes(&name, text.replace('\n', "\r\n").replace("    ", "\t").trim_end());
    }
}

#[test]
fn the_fixes_of_a_half_typed_file_can_be_applied() {
    for (name, text) in read_folders(&["tests/fixes"], &["bt", "json"]) {
        // One that ends in the middle of a word is much like one that ends after it.
        for (end, _) in text.match_indices(|c: char| !c.is_alphanumeric()) {
            let compilation = compile_text(&name, &text[..end]);
            for fix in compilation.diagnostics().iter().flat_map(|it| &it.fixes) {
                assert_ne!(applied(&text[..end], fix), text[..end], "{name}: {fix:?}");
            }
        }
    }
}

#[test]
fn xml_that_cannot_be_read_is_mended() {
    let file = |node: &str| {
        let tree = format!("<BehaviorTree ID=\"T\">\n{node}\n</BehaviorTree>");
        format!("<root BTCPP_format=\"4\" _allow=\"undeclared\">{tree}</root>")
    };
    for (wrong, meant) in [
        ("<Go to=“a”/>", r#"<Go to="a"/>"#),
        (r#"<Go to="a”/>"#, r#"<Go to="a"/>"#),
        ("<Go\u{a0}/>", "<Go />"),
        ("<Go", "<Go/>"),
        (r#"<Go to="a>b">"#, r#"<Go to="a>b"/>"#),
        ("<Sequence><Go/></Sequnce>", "<Sequence><Go/></Sequence>"),
        ("<Go/><!-- home", "<Go/><!-- home-->"),
        (r#"<Script code="a := 1,5"/>"#, r#"<Script code="a := 1.5"/>"#),
        (r#"<Script code="a := 1."/>"#, r#"<Script code="a := 1.0"/>"#),
        (r#"<Script code="a := ‘b’"/>"#, r#"<Script code="a := 'b'"/>"#),
        (r#"<Script code="a := 1; b := {a}"/>"#, r#"<Script code="a := 1; b := a"/>"#),
    ] {
        let compilation = compile_text("t.xml", &file(wrong));
        assert_eq!(applied(&file(wrong), &compilation.diagnostics()[0].fixes[0]), file(meant));
        compile_text("t.xml", &file(meant)).into_bytes().unwrap();
    }
}

#[test]
fn a_fix_edits_the_file_that_has_the_declaration() {
    let main = "import \"keys.bt\"\nconst MOST = LIMIT\ntree T { repeat MOST { success } }\n";
    let keys = "// Limits.\r\nlet LIMIT = 3";
    let compilation = compile_files(Compiler::new(), &[("main.bt", main), ("keys.bt", keys)]);
    let fix = &compilation.diagnostics()[0].fixes[0];
    assert_eq!(fix.edits[0].location.file, "keys.bt");
    assert_eq!(applied(keys, fix), "// Limits.\r\nconst LIMIT = 3");
}

#[test]
fn a_name_with_a_space_is_only_written_between_quotes() {
    let xml = r#"<root BTCPP_format="4"><BehaviorTree ID="Go Home"><AlwaysSuccess/></BehaviorTree></root>"#;
    let json = r#"{ "name": "T", "imports": ["t.xml"], "nodes": [{ "id": 1, "type": "GoHome" }] }"#;
    for (file, first) in [
        (("t.bt", "import \"t.xml\"  tree T { GoHome }"), "Declare it as an `action`"),
        (("t.json", json), "Change to `Go Home`"),
    ] {
        let compilation = compile_files(Compiler::new(), &[file, ("t.xml", xml)]);
        assert_eq!(compilation.diagnostics()[0].fixes[0].title, first);
    }
}

/// Shows each fix of the files in `tests/fixes` as the lines that it changes.
#[test]
fn fixes_are_written_as_a_person_would() {
    for (name, text) in read_folders(&["tests/fixes"], &["bt", "json", "xml"]) {
        let mut shown = String::new();
        for diagnostic in compile_text(&name, &text).diagnostics() {
            writeln!(shown, "\n{}", diagnostic.message).unwrap();
            for fix in &diagnostic.fixes {
                writeln!(shown, "  {}", fix.title).unwrap();
                let new = applied(&text, fix);
                for line in TextDiff::from_lines(&text, &new).iter_all_changes() {
                    if let (Some(at), None) | (None, Some(at)) =
                        (line.old_index(), line.new_index())
                    {
                        let line = format!("{:5} {} {}", at + 1, line.tag(), line.value());
                        writeln!(shown, "{}", line.trim_end()).unwrap();
                    }
                }
            }
        }
        insta::with_settings!(
            { snapshot_path => "../fixes", prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(name, shown) }
        );
    }
}
