use std::fs::{self, File};
use std::path::Path;

use walkdir::WalkDir;

use crate::sandbox::{Ran, Sandbox, command_in, examples, utf16};

const UNTIDY: &str = "// Café\naction Go\ntree T{Go}\n";
const TIDY: &str = "// Café\naction Go\ntree T { Go }\n";

#[test]
fn our_own_trees_are_formatted() {
    // These are wrong or odd on purpose, or are the sources of frozen files.
    const AS_WRITTEN: [&str; 6] = [
        "compiler/tests/fixes",
        "compiler/tests/mistakes",
        "compiler/tests/format/untidy.bt",
        "engines/c/tests/awkward",
        "tests/cases/every-node.bt",
        "tests/cases/together.bt",
    ];
    let root = examples().join("..");
    let is_ours = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_made =
            name.starts_with('.') || ["target", "node_modules", "bin", "obj"].contains(&&*name);
        !is_made && !AS_WRITTEN.iter().any(|it| path.ends_with(it))
    };
    let walk = WalkDir::new(&root).min_depth(1).into_iter().filter_entry(|it| is_ours(it.path()));
    let paths = walk
        .filter_map(Result::ok)
        .map(|entry| entry.path().strip_prefix(&root).unwrap().to_owned());
    let trees = Vec::from_iter(paths.filter(|path| path.extension() == Some("bt".as_ref())));
    assert!(trees.len() > 40, "{trees:?}");
    Ran::from(command_in(&root, "fmt --check").args(trees)).ok();
}

#[test]
fn a_folder_stands_for_its_bt_files() {
    let sandbox = Sandbox::new();
    let (wanted, others) = (["ai/a.bt", "ai/deep/B.BT"], ["ai/.old/c.bt", "ai/d.json", "e.bt"]);
    wanted.iter().chain(&others).for_each(|name| sandbox.write(name, UNTIDY));
    assert_eq!(sandbox.run("fmt ai").ok(), "");
    assert!(wanted.iter().all(|name| sandbox.read(name) == TIDY.as_bytes()));
    assert!(others.iter().all(|name| sandbox.read(name) == UNTIDY.as_bytes()));
    sandbox.run("fmt").ok();
    assert_eq!(sandbox.read("e.bt"), TIDY.as_bytes());
}

#[test]
fn check_shows_a_diff_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bt", UNTIDY);
    sandbox.write("b.bt", TIDY);
    let diff = sandbox.run("fmt --check a.bt b.bt").ends(1, "1 file would change").out;
    let lines = " // Café\n action Go\n-tree T{Go}\n+tree T { Go }\n";
    assert_eq!(diff, format!("--- a.bt\n+++ a.bt (formatted)\n@@ -1,3 +1,3 @@\n{lines}"));
    assert_eq!(sandbox.read("a.bt"), UNTIDY.as_bytes());
    assert_eq!(sandbox.run("fmt --check b.bt").ok(), "");
}

#[test]
fn files_and_standard_input_keep_their_encoding_and_line_ends() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    let sandbox = Sandbox::new();
    for form in forms {
        sandbox.write("a.bt", form(UNTIDY));
        let piped = |line| {
            let input = File::open(sandbox.path("a.bt")).unwrap();
            sandbox.command(line).stdin(input).output().unwrap()
        };
        assert_eq!(piped("fmt -").stdout, form(TIDY));
        assert_eq!(piped("fmt --check -").status.code(), Some(1));
        sandbox.run("fmt a.bt").ok();
        assert_eq!(sandbox.read("a.bt"), form(TIDY));
        assert_eq!(piped("fmt --check -").status.code(), Some(0));
    }
}

#[test]
fn a_tidy_file_is_not_written() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bt", TIDY);
    let (path, long_ago) =
        (sandbox.path("a.bt"), std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30));
    File::options().write(true).open(&path).unwrap().set_modified(long_ago).unwrap();
    sandbox.run("fmt a.bt").ok();
    assert_eq!(fs::metadata(path).unwrap().modified().unwrap(), long_ago);
}

#[test]
fn a_syntax_error_leaves_its_file_alone_but_not_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bt", "tree T{Go(}");
    sandbox.write("b.bt", UNTIDY);
    sandbox.run("fmt a.bt b.bt").ends(1, "a.bt:1:11");
    assert_eq!(sandbox.read("a.bt"), b"tree T{Go(}");
    assert_eq!(sandbox.read("b.bt"), TIDY.as_bytes());
}

#[test]
fn imports_are_read_for_their_names_and_not_formatted() {
    let sandbox = Sandbox::new();
    sandbox.write("ai/a.bt", "import \"b.bt\"\ntree T{timeout}");
    sandbox.write("ai/b.bt", "action   timeout");
    sandbox.run("fmt ai/a.bt").ok();
    assert_eq!(sandbox.read("ai/a.bt"), b"import \"b.bt\"\ntree T { timeout }\n");
    assert_eq!(sandbox.read("ai/b.bt"), b"action   timeout");
}

#[test]
fn what_it_cannot_format_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/a.json", "{}");
    sandbox.run("fmt notes/a.json").ends(1, "is not a `.bt` file");
    sandbox.run("fmt notes").ends(1, "found no `.bt` file");
    sandbox.run("fmt gone.bt").ends(1, "there is no such file");
    sandbox.run("fmt - door.bt").ends(2, "together with other paths");
}
