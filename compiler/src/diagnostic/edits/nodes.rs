//! Edits of the nodes of a `.bt` file.

use std::ops::Range;

use super::lines::indented;
use super::{Change, Edit, File, Item, delete, insert};
use crate::source::Span;

impl File<'_> {
    pub(super) fn in_nodes(self, change: &Change) -> Option<Vec<Edit>> {
        let (span, lines) = (change.span(), self.lines);
        let whole = self.item(span, Item::Node)?;
        let node = lines.above(whole.start, "///")..whole.end;
        Some(match change {
            Change::Keyword(_, keyword) => vec![insert(span.range().start, format!("{keyword} "))],
            Change::Append(_, text) => vec![insert(node.end, text)],
            Change::AddBlock(_, word, child) => {
                let word = word.map(|it| format!(" {it}")).unwrap_or_default();
                vec![insert(node.end, format!("{word} {{ {child} }}"))]
            }
            // The node of an `else if` is its whole chain.
            Change::Wrap(..) if self.else_before(span, &whole).is_some() => return None,
            Change::Wrap(_, heads) => {
                let blocks = lines.in_blocks(lines.dedented(node.clone()), heads);
                vec![(node.clone(), indented(&blocks, lines.indent(node.start)))]
            }
            Change::ForEach(_, name) => {
                let (list, mut item) = (span.range(), (*name).to_owned());
                // The item must not hide a name that the node reads.
                while self.tokens(whole.start..list.start).any(|it| it.0 == item) {
                    item.push('_');
                }
                let head = format!("for {item} in {} {{ ", &self.text[list.clone()]);
                vec![insert(whole.start, head), (list, item), insert(node.end, " }")]
            }
            Change::MakeDo(_) => {
                let Range { start, end } = span.range();
                let open = self.find("{", end..node.end)?.start;
                let call = lines.in_blocks(
                    self.text[end..open].trim().to_owned(),
                    &[("finally", String::new())],
                );
                let clause = format!(" {}", indented(&call, lines.indent(start)));
                vec![(start..open, "do ".to_owned()), insert(node.end, clause)]
            }
            &Change::Remove(nodes) => vec![delete(lines.with_surroundings(self.nodes(nodes)?))],
            &Change::MoveUp(nodes, _) => {
                let bare = [node, self.nodes(nodes)?];
                let [a, b] = match bare.clone().map(|it| lines.with_comments(it)) {
                    [Some(a), Some(b)] => [a, b],
                    _ => bare,
                };
                self.swap(a, b)
            }
            Change::MoveInto(nodes, _, heads) => {
                let bare = self.nodes(*nodes)?;
                let moved = lines.with_comments(bare.clone()).unwrap_or(bare);
                let text = lines.dedented(moved.clone());
                let added = if self.text[..node.end].ends_with('}') {
                    self.add_to_block(node.end - 1, &lines.in_blocks(text, &heads[1..]), " ")
                } else {
                    let block = lines.in_blocks(text, heads);
                    insert(node.end, format!(" {}", indented(&block, lines.indent(node.start))))
                };
                vec![added, delete(lines.with_surroundings(moved))]
            }
            &Change::MoveOut(_, owner) => vec![self.move_out(node, self.item(owner, Item::Node)?)?],
            Change::MoveLink(_, above) => {
                let (start, previous) = (span.range().start, self.else_before(span, &whole)?);
                let end = self.find("}", start..whole.end)?.end;
                let link = format!("{}{}", &self.text[start..end], &self.text[previous..start]);
                vec![insert(above.range().start, link), delete(previous..end)]
            }
            &Change::Prune(_, truth) => vec![self.prune(span, whole, truth)?],
            _ => return None,
        })
    }

    /// The siblings from one to another, with the documentation of the first.
    pub(super) fn nodes(self, [first, last]: [Span; 2]) -> Option<Range<usize>> {
        let start = self.item(first, Item::Node)?.start;
        Some(self.lines.above(start, "///")..self.item(last, Item::Node)?.end)
    }

    /// Adds `text` to the block that ends at `close`. If that is on one line, `separator` goes first.
    pub(super) fn add_to_block(self, close: usize, text: &str, separator: &str) -> Edit {
        let (lines, before) = (self.lines, self.text[..close].trim_end());
        let indent = format!("{}{}", lines.indent(close), lines.level());
        if lines.begins_line(close) {
            let is_first = lines.indent(before.len()) == lines.indent(close);
            let indent = if is_first { &indent } else { lines.indent(before.len()) };
            insert(before.len(), format!("\n{indent}{}", indented(text, indent)))
        } else if text.contains('\n') || text.contains("//") {
            let text = format!("\n{indent}{}\n{}", indented(text, &indent), lines.indent(close));
            (before.len()..close, text)
        } else {
            let separator = if before.ends_with(['{', ',', ';']) { "" } else { separator };
            insert(before.len(), format!("{separator} {text}"))
        }
    }

    /// If the link of `chain` at `span` follows an `else`, where the link before it ends.
    fn else_before(self, span: Span, chain: &Range<usize>) -> Option<usize> {
        match &Vec::from_iter(self.outer_tokens(chain.start..span.range().start))[..] {
            [.., (_, close), ("else", _)] => Some(close.end),
            _ => None,
        }
    }

    /// Removes the branch that never runs, from the link of `chain` at `span`.
    fn prune(self, span: Span, chain: Range<usize>, truth: bool) -> Option<Edit> {
        let start = span.range().start;
        let end = self.find("}", start..chain.end)?.end;
        let otherwise = self.tokens(end..chain.end).nth(1);
        Some(match (truth, self.else_before(span, &chain), otherwise) {
            (true, ..) => delete(end..chain.end),
            (_, None, None) => (start..end, "failure".to_owned()),
            (_, None, Some(("{", open))) => (start..open.start, "sequence ".to_owned()),
            (_, Some(previous), None) => delete(previous..end),
            (_, _, Some((_, next))) => delete(start..next.start),
        })
    }

    /// Moves `first` and what follows it out of the last block of `owner`. A `then` goes with them,
    /// if that leaves it empty.
    fn move_out(self, first: Range<usize>, owner: Range<usize>) -> Option<Edit> {
        let (lines, tokens) = (self.lines, Vec::from_iter(self.outer_tokens(owner.clone())));
        let [.., (_, head), (word, _), ("{", open), ("}", close)] = &tokens[..] else {
            return None;
        };
        // Otherwise it is in some other block, or in a subtree.
        if self.parent(&first)? != owner || first.start < open.start {
            return None;
        }
        let (kept, start) = if self.tokens(open.end..first.start).next().is_some() {
            let start = lines.above(first.start, "//");
            let kept = lines.dedented(owner.start..self.text[..start].trim_end().len());
            let close = if kept.contains('\n') || kept.contains("//") { "\n}" } else { " }" };
            (kept + close, start)
        } else if *word == "then" {
            let comments = self.replace(head.end..open.start, "").1;
            let start = self.text.len() - self.text[open.end..].trim_start().len();
            (lines.dedented(owner.start..head.end) + &comments, start)
        } else {
            return None;
        };
        let moved = lines.dedented(start..self.text[..close.start].trim_end().len());
        let is_alone = lines.with_comments(owner.clone()).is_some();
        let gap = if is_alone || moved.contains('\n') { "\n" } else { "  " };
        let needs_block = !self.is_in_sequence(&owner) || !is_alone && moved.contains("//");
        let heads = Vec::from_iter(needs_block.then(|| ("sequence", String::new())));
        let both = lines.in_blocks(format!("{kept}{gap}{moved}"), &heads);
        Some((owner.clone(), indented(&both, lines.indent(owner.start))))
    }

    /// The node or tree that has `node` in one of its blocks.
    fn parent(self, node: &Range<usize>) -> Option<Range<usize>> {
        let items = self.items.in_file(self.id).map(|it| it.1);
        items.filter(|it| it.start < node.start && node.end <= it.end).last()
    }

    /// Whether a node that is written after `node` would simply run after it.
    fn is_in_sequence(self, node: &Range<usize>) -> bool {
        const OTHERS: [&str; 11] = [
            "selector",
            "reactive",
            "shuffle",
            "overlapping",
            "parallel",
            "race",
            "cycle",
            "random",
            "utility",
            "then",
            "finally",
        ];
        let before = self.parent(node).map_or(node.start, |it| it.start)..node.start;
        !self.outer_tokens(before).any(|it| OTHERS.contains(&it.0))
    }
}
