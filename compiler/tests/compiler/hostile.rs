//! Damaged source gets diagnostics: no panic, no silence, and nothing that the VM would refuse.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use treeherd_compiler::compile_text;

use crate::support::{codes_of, read_folders};

const PIECES: &[&str] = &[
    "", "", "{", "}", "(", ")", "[", "]", ",", ":", ".", "\"", "\\", "“", "/*", "@", "-", "=",
    "\n", "é", "0", "1.5", "1s", "null", "else", "tree", "node", "out", "health", "Hit", "Mood",
    "Walk", "[]", "{}", "<", ">", "/>", "&", "'", "?", ":=", "Sequence", "SubTree", "Parallel",
];

/// Splits text where a word begins or ends, and around every other character.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let split = text.split_inclusive(|c| !is_word(c)).flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len());
        [word, rest]
    });
    split.filter(|piece| !piece.is_empty()).collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_never_break_the_compiler(
        edits in prop::collection::vec((any::<Index>(), select(PIECES), any::<Option<Index>>()), 1..4),
    ) {
        for (name, text) in read_folders(&["tests/files", "tests/mistakes"], &["bt", "json", "xml"]) {
            let mut pieces = pieces(&text);
            for (at, piece, from) in &edits {
                let at = at.index(pieces.len());
                pieces[at] = from.map_or(*piece, |from| *from.get(&pieces));
            }
            let compilation = compile_text(&name, &pieces.concat());
            let rendered = compilation.render(false);
            prop_assert_eq!(compilation.bytes().is_none(), rendered.contains("error["), "{}", pieces.concat());
            prop_assert!(!codes_of(&compilation).contains(&"refused"), "{}", rendered);
        }
    }
}
