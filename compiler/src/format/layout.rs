//! Turns a syntax tree into pieces to print, with a group for each node and the comments in place.

use std::mem;

use rowan::WalkEvent;
use treeherd_vm::format::Precedence;

use super::printer::{Break, Piece};
use super::spacing::{self, Gap, Neighbours};
use crate::model::notation;
use crate::syntax::{SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};

/// A node whose children are being laid out.
struct Open {
    node: SyntaxNode,
    previous: Option<SyntaxElement>,
    /// How many groups end with it.
    groups: usize,
    /// Those of an expression's operators, loosest first. Each has a level of groups.
    precedences: Vec<Precedence>,
}

#[derive(Default)]
struct Layout {
    pieces: Vec<Piece>,
    /// The comments since the last token, each with the number of line ends before it.
    comments: Vec<(usize, SyntaxToken)>,
    /// The line ends since the last token or comment.
    line_ends: usize,
}

/// The pieces of a `file` that has no syntax errors.
pub fn pieces(file: &SyntaxNode) -> Vec<Piece> {
    // A comment at the very start begins a line too.
    let mut layout = Layout { line_ends: 1, ..Layout::default() };
    let mut open: Vec<Open> = Vec::new();
    for event in file.preorder_with_tokens() {
        match event {
            WalkEvent::Enter(SyntaxElement::Node(node)) => {
                if let Some(parent) = open.last_mut() {
                    layout.lead_up_to(node.clone().into(), parent);
                }
                open.push(layout.begin(node));
            }
            WalkEvent::Enter(SyntaxElement::Token(token)) => {
                if let Some(parent) = open.last_mut() {
                    layout.token(token, parent);
                }
            }
            WalkEvent::Leave(SyntaxElement::Node(node)) => {
                if node.kind() == SyntaxKind::File {
                    layout.end_file();
                }
                layout.repeat(open.pop().map_or(0, |it| it.groups), || Piece::End);
            }
            WalkEvent::Leave(SyntaxElement::Token(_)) => {}
        }
    }
    layout.pieces
}

impl Layout {
    fn repeat(&mut self, count: usize, piece: fn() -> Piece) {
        self.pieces.extend(std::iter::repeat_with(piece).take(count));
    }

    fn begin(&mut self, node: SyntaxNode) -> Open {
        let mut precedences =
            Vec::from_iter(node.children_with_tokens().filter_map(|it| precedence(&it)));
        precedences.sort();
        precedences.dedup();
        let groups = precedences.len().max(1);
        match node.kind() {
            SyntaxKind::Block | SyntaxKind::Members => self.pieces.push(Piece::BeginBlock),
            _ => self.repeat(groups, || Piece::Begin),
        }
        Open { node, previous: None, groups, precedences }
    }

    fn token(&mut self, token: SyntaxToken, parent: &mut Open) {
        let element = SyntaxElement::from(token.clone());
        if token.kind() == SyntaxKind::Space {
            self.line_ends = self.line_ends.max(token.text().matches('\n').count());
        } else if token.kind().is_trivia() {
            self.comments.push((mem::take(&mut self.line_ends), token));
        } else if !self.drops(&token, parent) {
            let tighter = parent.tighter_than(&element);
            self.repeat(tighter, || Piece::End);
            self.lead_up_to(element, parent);
            // In `list<int>= [1]` the bracket and the equals sign are one token.
            let is_fused = parent.node.kind() == SyntaxKind::Type && token.text() == ">=";
            self.pieces.push(if is_fused { Piece::Text("> =") } else { Piece::Token(token) });
            self.repeat(tighter, || Piece::Begin);
        }
    }

    /// Whether `token` is a separator that gives way to the style's own. One after a comment stays,
    /// or the comment would pass to the next item.
    fn drops(&self, token: &SyntaxToken, parent: &Open) -> bool {
        spacing::has_items(parent.node.kind())
            && spacing::is_separator(&token.clone().into())
            && self.comments.is_empty()
            && !spacing::is_needed(token)
    }

    /// Adds all that goes before `right`, the next child of `parent`.
    fn lead_up_to(&mut self, right: SyntaxElement, parent: &mut Open) {
        let Some(left) = &parent.previous.replace(right.clone()) else {
            if parent.node.kind() == SyntaxKind::File {
                self.gap(Gap::Break(forced(0, false)), Edges::default());
            }
            return;
        };
        let is_parted = self.line_ends > 0 || self.comments.iter().any(|&(ends, _)| ends > 0);
        let has_comments = !self.comments.is_empty();
        let pair =
            Neighbours { parent: &parent.node, left, right: &right, is_parted, has_comments };
        let edges = Edges {
            is_first: spacing::is_opening(left),
            is_last: spacing::is_closing(&right) || spacing::is_separator(&right),
            is_among_items: spacing::has_items(parent.node.kind()),
        };
        if pair.wants_comma() {
            self.pieces.push(if edges.is_last { Piece::TrailingComma } else { Piece::Text(",") });
        }
        // A value may move to the next line while the parameters before it stay as they are.
        let is_definition = matches!(parent.node.kind(), SyntaxKind::Let | SyntaxKind::Const);
        if is_definition && right.kind() == SyntaxKind::Expr {
            self.pieces.push(Piece::Begin);
            parent.groups += 1;
        }
        self.gap(pair.gap(), edges);
        // The line break after an `@allow` is no reason to break before an `else`.
        if left.kind() == SyntaxKind::Allow && right.kind() != SyntaxKind::Allow {
            self.pieces.push(Piece::Begin);
            parent.groups += 1;
        }
    }

    fn end_file(&mut self) {
        self.gap(Gap::Break(forced(0, false)), Edges { is_last: true, ..Edges::default() });
    }

    /// Adds `gap` with the waiting comments. One that begins or ends a line goes on doing so.
    fn gap(&mut self, gap: Gap, edges: Edges) {
        let (mut comments, line_ends) =
            (mem::take(&mut self.comments), mem::take(&mut self.line_ends));
        // Those on the line of the next token belong to it, unless it only ends something.
        let leading = match comments.iter().rposition(|&(ends, _)| ends > 0) {
            _ if line_ends > 0 || edges.is_last => Vec::new(),
            first => comments.split_off(first.unwrap_or(0)),
        };
        let line_ends = leading.first().map_or(line_ends, |&(ends, _)| ends);
        let has_comments = !comments.is_empty() || !leading.is_empty();
        let (indent, inner) = match gap {
            Gap::Joined { indent, .. } => (indent, indent),
            Gap::Break(it) => {
                (it.indent, it.indent + usize::from(edges.is_last && edges.is_among_items))
            }
        };
        let is_first = edges.is_first && comments.is_empty();
        for (index, (ends, comment)) in comments.into_iter().enumerate() {
            if ends == 0 {
                self.pieces.push(Piece::TrailingComment(comment));
            } else {
                let has_blank_line = ends > 1 && !(edges.is_first && index == 0);
                self.pieces
                    .extend([Piece::Break(forced(inner, has_blank_line)), Piece::Token(comment)]);
            }
        }
        let has_blank_line = line_ends > 1 && !is_first && !edges.is_last;
        self.pieces.push(match gap {
            _ if has_comments && line_ends > 0 => Piece::Break(forced(indent, has_blank_line)),
            Gap::Break(it) => {
                Piece::Break(Break { has_blank_line: has_blank_line && edges.is_among_items, ..it })
            }
            Gap::Joined { .. } if !leading.is_empty() && !edges.is_first => Piece::Text(" "),
            Gap::Joined { space, .. } => Piece::Text(space),
        });
        for (_, comment) in leading {
            self.pieces.extend([Piece::Token(comment), Piece::Text(" ")]);
        }
    }
}

/// Where a gap is among its parent's children.
#[derive(Clone, Copy, Default)]
struct Edges {
    /// After an opening bracket.
    is_first: bool,
    /// Before a closing bracket, a separator or the end of the file.
    is_last: bool,
    /// Among items, which a blank line may set apart.
    is_among_items: bool,
}

impl Open {
    /// How many levels of groups end at `element`, if it is an operator.
    fn tighter_than(&self, element: &SyntaxElement) -> usize {
        let count = |own| self.precedences.iter().filter(|&&other| other > own).count();
        precedence(element).map_or(0, count)
    }
}

fn precedence(element: &SyntaxElement) -> Option<Precedence> {
    let operator = element.as_token().filter(|token| token.kind() == SyntaxKind::Operator)?;
    notation::infix(operator.text()).map(|(_, precedence)| precedence)
}

fn forced(indent: usize, has_blank_line: bool) -> Break {
    Break { indent, is_forced: true, has_blank_line, ..Break::default() }
}
