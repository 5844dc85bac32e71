//! The edits that diagnostics offer.

use std::fmt::Write;

use treeherd_compiler::{Compilation, Diagnostic, Fix, compile_text};

use crate::support::read_folders;

fn applied(text: &str, fix: &Fix) -> String {
    let mut edits = Vec::from_iter(&fix.edits);
    edits.sort_by_key(|edit| (edit.location.range.start, edit.location.range.end));
    let (mut new, mut end) = (String::new(), 0);
    for edit in edits {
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
        check_fixes(&name, &text.replace('\n', "\r\n").replace("    ", "\t"));
    }
}

#[test]
fn the_fixes_of_a_half_typed_file_can_be_applied() {
    for (name, text) in read_folders(&["tests/fixes"], &["bt", "json"]) {
        for (end, _) in text.char_indices() {
            let compilation = compile_text(&name, &text[..end]);
            for fix in compilation.diagnostics().iter().flat_map(|it| &it.fixes) {
                assert_ne!(applied(&text[..end], fix), text[..end], "{name}: {fix:?}");
            }
        }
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
                let new = applied(&text, fix);
                let (old, new) = (Vec::from_iter(text.lines()), Vec::from_iter(new.lines()));
                let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
                let (old, new) = (&old[head..], &new[head..]);
                let tail =
                    old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
                writeln!(shown, "  {}, at line {}", fix.title, head + 1).unwrap();
                for (sign, lines) in [('-', old), ('+', new)] {
                    for line in &lines[..lines.len() - tail] {
                        writeln!(shown, "{}", format!("    {sign} {line}").trim_end()).unwrap();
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
