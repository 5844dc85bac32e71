//! What holds for any text: the tree loses nothing, and formatting changes nothing but layout.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use treeherd_compiler::Compiler;
use treeherd_compiler::syntax::{SyntaxKind, SyntaxToken, parse};
use treeherd_vm::format::limits::NESTING;

use crate::format;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn read(folder: &str, extension: &str) -> Vec<String> {
    let entries = fs::read_dir(repository().join(folder)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension() == Some(extension.as_ref()));
    paths.sort();
    assert!(!paths.is_empty(), "no such files in {folder}");
    paths.iter().map(|path| fs::read_to_string(path).unwrap().replace("\r\n", "\n")).collect()
}

/// Our own trees and the manual's.
fn written() -> Vec<String> {
    let folders = ["examples", "examples/recipes", "tests/cases", "compiler/tests/files"];
    let mut sources = Vec::from_iter(folders.into_iter().flat_map(|folder| read(folder, "bt")));
    for page in read("docs", "md") {
        let blocks = page.split("```").filter_map(|block| block.strip_prefix("bt\n"));
        sources.extend(blocks.map(str::to_owned));
    }
    sources
}

fn conformance_cases() -> Vec<String> {
    let files = read("tests/cases", "jsonl");
    let cases = files.iter().flat_map(|file| file.lines());
    let cases = cases.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let cases = cases.filter(|case| case["format"] == "bt");
    cases.map(|case| case["tree"].as_str().unwrap().to_owned()).collect()
}

fn tokens(text: &str) -> Vec<SyntaxToken> {
    let tree = parse(text);
    assert_eq!(tree.text(), text);
    tree.descendants_with_tokens().filter_map(|it| it.into_token()).collect()
}

/// Every word, value and comment, in order, and what each `///` comes before.
fn contents(text: &str) -> Vec<String> {
    let (mut found, mut is_documented) = (Vec::new(), false);
    for token in tokens(text).iter().filter(|token| token.kind() != SyntaxKind::Space) {
        if is_documented || !matches!(token.text(), "," | ";") {
            found.extend(token.text().lines().map(|line| line.trim().to_owned()));
        }
        is_documented =
            token.kind() == SyntaxKind::DocComment || is_documented && token.kind().is_trivia();
    }
    found
}

fn stripped(text: &str) -> Option<Vec<u8>> {
    let compilation =
        Compiler::new().strip(true).compile(&["a.bt"], &mut |_: &str| Ok(text.into()));
    compilation.bytes().map(<[u8]>::to_vec)
}

/// Gives whether `text` compiles.
#[track_caller]
fn assert_only_layout_changes(text: &str) -> bool {
    let (before, bytes) = (contents(text), stripped(text));
    match format(text) {
        Ok(once) => {
            let twice = format(&once).unwrap_or_else(|error| panic!("{text}\n{error}"));
            assert!(twice == once, "{text}\n-- once:\n{once}\n-- twice:\n{twice}");
            assert!(contents(&once) == before, "{text}\n-- formatted:\n{once}");
            assert!(stripped(&once) == bytes, "{text}\n-- formatted:\n{once}");
            assert!(once.split(['\r', '\n']).all(|line| line == line.trim_end()), "{once}");
        }
        Err(error) => assert!(bytes.is_none(), "{error}"),
    }
    bytes.is_some()
}

fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(1);
    TestRunner::new(Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })
}

#[test]
fn our_trees_and_the_conformance_cases() {
    let sources = [written(), conformance_cases()].concat();
    let compiled = sources.iter().filter(|text| assert_only_layout_changes(text)).count();
    assert!(compiled > 500, "{compiled}");
}

#[test]
fn with_space_and_comments_between_any_two_tokens() {
    const FILLERS: &[&str] = &[
        " ",
        " ",
        " ",
        " ",
        " ",
        " ",
        "\t",
        "\n",
        "\n",
        "\n\n\n",
        "\u{a0}",
        " // a\n",
        "\n// b \n\n",
        " /// c\n",
        "\n/// d\n",
        " /* e */ ",
        "\n/* f */ ",
        " /* g\n h */",
        " /* i */\n",
        " /* a comment that is long enough to push whatever follows it past the margin */ ",
    ];
    let sources = [written(), conformance_cases()].concat();
    let compiled = std::cell::Cell::new(0);
    let fillers = prop::collection::vec(select(FILLERS), 1..40);
    let check = |(source, fillers, period): (Index, Vec<&str>, usize)| {
        let (mut text, mut fillers) = (String::new(), fillers.iter().cycle());
        for (index, token) in tokens(source.get::<String>(&sources)).iter().enumerate() {
            let is_chosen = index % period == 0;
            if token.kind() != SyntaxKind::Space || !is_chosen {
                text += token.text();
            }
            text.extend(token.text().starts_with("//").then_some("\n"));
            text.extend(fillers.next().copied().filter(|_| is_chosen));
        }
        compiled.set(compiled.get() + usize::from(assert_only_layout_changes(&text)));
        Ok(())
    };
    runner(300).run(&(any::<Index>(), fillers, 1..12usize), check).unwrap();
    assert!(compiled.get() > 280, "{compiled:?}");
}

#[test]
fn with_tokens_out_of_place() {
    const PIECES: &[&str] = &[
        "",
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        ",",
        ";",
        ":",
        ".",
        "\"",
        "“",
        "/*",
        "#",
        "@",
        "-",
        "｛",
        "\r",
        "\0",
        " to ",
        " else ",
        "\ntree ",
        " /// a\n,",
        " /* b */;",
        "1",
    ];
    let sources = [written(), read("compiler/tests/mistakes", "bt")].concat();
    let edits = prop::collection::vec((any::<Index>(), select(PIECES)), 1..3);
    let check = |(source, edits): (Index, Vec<(Index, &str)>)| {
        let tokens = tokens(source.get::<String>(&sources));
        let mut pieces = Vec::from_iter(tokens.iter().map(SyntaxToken::text));
        edits.iter().for_each(|(at, piece)| *at.get_mut(&mut pieces) = piece);
        assert_only_layout_changes(&pieces.concat());
        Ok(())
    };
    runner(500).run(&(any::<Index>(), edits), check).unwrap();
}

/// A declaration at a time, since the prefixes of a whole file cost the square of its length.
/// `EVERY_PREFIX=1` leaves none out.
#[test]
fn prefixes_of_the_examples() {
    let step = if std::env::var_os("EVERY_PREFIX").is_some() { 1 } else { 11 };
    for source in [read("examples", "bt"), read("examples/recipes", "bt")].concat() {
        for declaration in parse(&source).children().map(|node| node.to_string()) {
            for (end, _) in declaration.char_indices().step_by(step) {
                let prefix = &declaration[..end];
                assert_eq!(parse(prefix).text(), prefix);
                if let Ok(once) = format(prefix) {
                    assert_eq!(format(&once).unwrap(), once);
                    assert_eq!(contents(&once), contents(prefix));
                }
            }
        }
    }
}

#[test]
fn the_deepest_tree_fits_a_threads_stack() {
    let nested = |depth: usize| {
        let call = format!("{}1{}", "a || b && c + abs(".repeat(depth), ")".repeat(depth));
        format!("tree T {{ {} check {call} {} }}", "not { ".repeat(depth), "}".repeat(depth))
    };
    let deepest = format(&nested(NESTING)).unwrap();
    assert_eq!(format(&deepest).unwrap(), deepest);
    for text in [nested(NESTING + 1), nested(20_000)] {
        assert_eq!(parse(&text).text(), text.as_str());
        assert_eq!(format(&text).unwrap_err().diagnostics()[0].code, "limit");
    }
}

#[test]
fn chains_are_not_nesting() {
    let sum = format!("const A = {}1", "-1 + ".repeat(5_000));
    let choices = format!("tree T {{ {} {{ A }} }}", "if a { A } else ".repeat(5_000));
    for text in [sum, choices] {
        assert!(format(&text).unwrap().lines().count() > 5_000);
    }
}

#[test]
fn indentation_cannot_make_a_file_too_large_to_compile() {
    let text = format!("const A = {}{}{}", "[".repeat(250), "1,".repeat(17_000), "]".repeat(250));
    let error = format(&text).unwrap_err().to_string();
    assert!(error.contains("too large once formatted: the limit is 16 MiB"), "{error}");
}

/// Without its import the parser may take a leaf for a keyword, and lay it out as one.
#[test]
fn an_import_that_is_not_read_cannot_change_the_meaning() {
    const LEAVES: &[&str] = &["to", "check", "send", "wait", "else", "then", "finally", "s", "or"];
    const PHRASES: &[&str] = &[
        "send Ping",
        "send Ping to who",
        "send Ping\nto who",
        "send Ping to Walk",
        "check a",
        "wait 1s",
        "if a { Walk }",
        "else { Walk }",
        "Walk",
        "Walk then { success }",
    ];
    let phrase = prop_oneof![select(LEAVES), select(PHRASES), select(PHRASES)];
    let body = prop::collection::vec((phrase, select(&[" ", "\n", "; ", ";\n"][..])), 1..5);
    let compared = std::cell::Cell::new(0);
    let check = |(leaves, body): (Vec<&str>, Vec<(&str, &str)>)| {
        let leaves = String::from_iter(leaves.iter().map(|name| format!("action {name}\n")));
        let import = leaves + "action Walk  event Ping  blackboard { a: bool  who: agent }";
        let compile = |text: &str| {
            let files = &mut |path: &str| Ok(if path == "a.bt" { &import } else { text }.into());
            Compiler::new().strip(true).compile(&["test.bt"], files).into_bytes().ok()
        };
        let body = String::from_iter(body.iter().flat_map(|&(phrase, gap)| [phrase, gap]));
        let text = format!("import \"a.bt\" tree T {{ {body} }}");
        let Some(bytes) = compile(&text) else { return Ok(()) };
        let files = &mut |_: &str| Ok(import.clone().into());
        let knowing = treeherd_compiler::format::format("test.bt", &text, files).unwrap();
        for formatted in format(&text).into_iter().chain([knowing]) {
            assert!(compile(&formatted).as_ref() == Some(&bytes), "{import}\n{text}\n{formatted}");
            compared.set(compared.get() + 1);
        }
        Ok(())
    };
    runner(1_500).run(&(prop::sample::subsequence(LEAVES, 0..=LEAVES.len()), body), check).unwrap();
    assert!(compared.get() > 400, "{compared:?}");
}
