//! What holds at every place of our examples, and for every keyword and function.

use treeherd_compiler::analysis::CompletionKind;
use treeherd_compiler::syntax::{self, SyntaxKind as Kind, SyntaxToken};

use super::{PATH, analyse, filled, items, offers};
use crate::support::{codes_of, read_folders};

const MANUAL: &str = include_str!("../../../../docs/language.md");

/// The examples and the recipes. `horde.bt` is left out, since the time grows with the square of a
/// file's length.
fn examples() -> impl Iterator<Item = String> {
    let files = read_folders(&["../examples", "../examples/recipes"], &["bt"]).into_iter();
    files.filter(|(name, _)| name != "horde.bt").map(|(_, text)| text)
}

/// Whether `word` gives something a new name, which nothing could offer.
fn is_declared(word: &SyntaxToken) -> bool {
    let parent = word.parent().unwrap();
    let is_loop = parent.children_with_tokens().any(|it| it.to_string() == "for");
    let is_use = matches!(parent.kind(), Kind::Expr | Kind::Call | Kind::Argument | Kind::Type);
    word.kind() == Kind::Name && !is_use && (parent.kind() != Kind::Node || is_loop)
}

#[test]
fn each_word_is_offered_where_it_stands() {
    let programs = MANUAL.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("bt"));
    let mut missed = Vec::new();
    for text in examples().chain(programs.map(str::to_owned)) {
        let (analysis, root) = (analyse(&text), syntax::parse(&text));
        let tokens = root.descendants_with_tokens().filter_map(|it| it.into_token());
        let words = tokens.filter(|it| matches!(it.kind(), Kind::Name | Kind::Keyword));
        // In turn, nothing of the word has been typed, or its first letter.
        for (word, kept) in words.filter(|it| !is_declared(it)).zip([0, 1].into_iter().cycle()) {
            let (start, end) = (word.text_range().start().into(), word.text_range().end().into());
            let cut = [&text[..start + kept], &text[end..]].concat();
            let offers = items(&analysis, &cut, start + kept);
            if !offers.iter().any(|it| it.label.split(' ').next() == Some(word.text())) {
                let line = text[..start].rsplit('\n').next().unwrap();
                missed.push(format!("{line}${}", word.text()));
            }
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

/// `EVERY_PREFIX=1` leaves none out.
#[test]
fn prefixes_have_answers() {
    let other_script = "enum 命 { 守 }\r\ntree Волк { check 命.守 == \"é\" /* é */ }".to_owned();
    let step = if std::env::var_os("EVERY_PREFIX").is_some() { 1 } else { 11 };
    for (text, step) in examples().map(|it| (it, step)).chain([(other_script, 1)]) {
        let analysis = analyse(&text);
        for end in (0..=text.len() + 1).step_by(step) {
            // An offset inside a character, or past the end, is asked of the whole text.
            let prefix = text.get(..end).unwrap_or(&text);
            if prefix.ends_with("  ") {
                continue;
            }
            for offer in items(&analysis, prefix, end) {
                assert!(
                    prefix.get(offer.range).is_some_and(|it| !it.contains(char::is_whitespace))
                );
            }
            let has_call = prefix.lines().last().is_some_and(|line| line.contains('('));
            let help = has_call.then(|| analysis.signature(PATH, prefix, end)).flatten();
            for signature in help.iter().flat_map(|it| &it.signatures) {
                assert!(signature.active_parameter < Some(signature.parameters.len()));
            }
        }
    }
}

#[test]
fn every_node_is_offered_and_compiles_when_it_is_filled_in() {
    let fill = |name: &str| {
        String::from(match name {
            "" => "Idle",
            "test" => "seen",
            "duration" => "1s",
            "count" | "value" => "2",
            "key" => "hp",
            "Event" => "Ping",
            "Tree" => "Rest",
            "Instant" => "Count(hp)",
            "list" => "route",
            "thing" => "target",
            other => other,
        })
    };
    let mut keywords = offers("{ sequence { $ } }");
    keywords.retain(|it| it.kind == CompletionKind::Keyword);
    for offer in &keywords {
        let node = filled(offer, fill).replace("finally {\n\tIdle", "finally {\n\tsuccess");
        let analysis = analyse(&format!("import \"library.bt\"  event Ping  tree A {{ {node} }}"));
        let compilation = analysis.compilation();
        assert!(compilation.bytes().is_some(), "{}", compilation.render(false));
        assert!(!offer.documentation.is_empty(), "{}", offer.label);
    }
    let root = syntax::parse(include_str!("../../files/every_node.bt"));
    for node in root.descendants().filter(|it| it.kind() == Kind::Node) {
        let first = node.children_with_tokens().find(|it| it.kind() == Kind::Keyword);
        let first = first.map(|it| it.to_string()).filter(|it| it != "then");
        assert!(first.is_none_or(|word| keywords.iter().any(|it| it.label.starts_with(&word))));
    }
}

#[test]
fn every_function_of_the_manual_is_offered_with_its_arguments() {
    let table = MANUAL.split("### ").find(|it| it.starts_with("Functions")).unwrap();
    let cells = table.lines().filter_map(|row| row.split('|').nth(1));
    let calls = cells.flat_map(|cell| cell.split('`')).filter_map(|it| it.split_once('('));
    let mut functions = offers("{ check $ }");
    functions.retain(|it| it.kind == CompletionKind::Function);
    for (name, _) in calls.filter(|(name, _)| *name != "Name") {
        assert!(functions.iter().any(|it| it.label == name), "{name}");
    }
    for offer in functions {
        let analysis = analyse(&format!("tree A {{ check {} }}", filled(&offer, |_| "1".into())));
        let codes = codes_of(analysis.compilation());
        assert!(!codes.iter().any(|it| ["syntax", "arguments", "unknown-name"].contains(it)));
        assert!(!offer.documentation.is_empty(), "{}", offer.label);
    }
}
