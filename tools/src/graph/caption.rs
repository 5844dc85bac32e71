//! A node's text, made to fit a picture.

use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

use super::bidi::in_order;
use crate::outline::OutlineNode;
use crate::wording::{abridged, printable};

/// The most columns in a line.
const WIDEST: usize = 36;
/// The most lines in a box.
const TALLEST: usize = 3;
/// The most characters of documentation, or of a position, in a tooltip.
const LONGEST_NOTE: usize = 1_000;

/// The lines in a node's box: at least one.
pub fn of_node(node: &OutlineNode) -> Vec<String> {
    fit(&node.title(), TALLEST)
}

/// The lines on the edge to a node, if it has any.
pub fn of_edge(node: &OutlineNode) -> Vec<String> {
    node.edge.as_ref().map_or(Vec::new(), |edge| fit(&edge.to_string(), 2))
}

/// The lines of a node's tooltip, which hold what its box has no room for.
pub fn tooltip(node: &OutlineNode) -> Vec<String> {
    let position = node.position.map(|at| abridged(&at.to_string(), LONGEST_NOTE).into_owned());
    let doc = abridged(node.doc, LONGEST_NOTE);
    let doc = doc.lines().map(|line| printable(line).into_owned());
    [in_order(&node.line())].into_iter().chain(position).chain(doc).collect()
}

fn fit(text: &str, most_lines: usize) -> Vec<String> {
    let options = Options::new(WIDEST)
        .word_separator(WordSeparator::Custom(words))
        .word_splitter(WordSplitter::NoHyphenation);
    let text = in_order(text);
    let lines = textwrap::wrap(&text, options);
    let mut kept: Vec<_> = lines.iter().take(most_lines).map(|line| line.to_string()).collect();
    if lines.len() > most_lines {
        kept[most_lines - 1].push('…');
    }
    kept
}

/// Splits at spaces, but keeps an argument with its name.
fn words(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut previous = ' ';
    let ends_word = move |c| std::mem::replace(&mut previous, c) != ':' && c == ' ';
    Box::new(text.split_inclusive(ends_word).map(Word::from))
}
