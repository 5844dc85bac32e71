//! Puts the lexer's tokens into the nodes that the parser marked.
//!
//! This does without rowan's own builder, whose cache hashes whole subtrees again as it grows.

use std::cmp::Reverse;

use rowan::{GreenNode, GreenToken, Language, NodeOrToken};

use super::{Bt, SyntaxKind};
use crate::front::bt::{self, Mark};

/// The nodes that are open, and the children so far of them all.
#[derive(Default)]
struct Stack {
    open: Vec<Open>,
    children: Vec<NodeOrToken<GreenNode, GreenToken>>,
}

struct Open {
    kind: SyntaxKind,
    end: usize,
    first_child: usize,
}

pub fn tree(text: &str, mut marks: Vec<Mark>) -> GreenNode {
    // Outer nodes first. Of two with the same range, that is the one that was marked later.
    marks.reverse();
    marks.sort_by_key(|mark| (mark.range.start, Reverse(mark.range.end)));
    let (mut marks, mut stack) = (marks.into_iter().peekable(), Stack::default());
    for (mut kind, range) in bt::tokens(text) {
        stack.close_up_to(range.start);
        while let Some(mark) = marks.next_if(|mark| mark.range.start <= range.start) {
            if matches!(mark.kind, SyntaxKind::Name | SyntaxKind::Operator) {
                kind = mark.kind;
            } else {
                let first_child = stack.children.len();
                stack.open.push(Open { kind: mark.kind, end: mark.range.end, first_child });
            }
        }
        let is_skipped = stack.open.last().is_some_and(|open| open.kind == SyntaxKind::Error);
        if kind == SyntaxKind::Keyword && is_skipped {
            kind = SyntaxKind::Name;
        }
        stack.children.push(GreenToken::new(Bt::kind_to_raw(kind), &text[range]).into());
    }
    stack.close_up_to(text.len());
    GreenNode::new(Bt::kind_to_raw(SyntaxKind::File), stack.children)
}

impl Stack {
    fn close_up_to(&mut self, offset: usize) {
        while let Some(open) = self.open.pop_if(|open| open.end <= offset) {
            let children = self.children.drain(open.first_child..);
            let node = GreenNode::new(Bt::kind_to_raw(open.kind), children);
            self.children.push(node.into());
        }
    }
}
