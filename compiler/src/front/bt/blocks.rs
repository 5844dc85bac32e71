//! Blocks of nodes. This is the only place where nodes recurse, so its frames are kept small.

use treeherd_vm::format::Kind;

use super::lexer::TokenKind::{End, Sign};
use super::marks::SyntaxKind;
use super::nodes::Head;
use super::parser::Parser;
use crate::diagnostic::{Change, Item, nearest};
use crate::front::keyword::{Keyword, Shape};
use crate::limits;
use crate::model::{Expr, NodeIndex, NodeKind, Notes, Tree};
use crate::source::Span;

/// The nodes between two braces.
struct Block {
    open: Span,
    nodes: Vec<NodeIndex>,
    /// The weight or score of each node, in a block that has them.
    values: Vec<Expr>,
}

impl Parser<'_, '_> {
    pub fn tree_body(mut self, tree: &mut Tree) {
        let open = self.bump();
        self.blocks = 1;
        while self.at_private_keys() {
            let start = self.start();
            let notes = self.notes();
            self.bump();
            tree.keys.extend(self.keys(notes.allowed).unwrap_or_default());
            self.mark(SyntaxKind::Keys, start);
            self.eat(";");
        }
        tree.keys.iter().for_each(|key| self.names.add_private_key(&key.header.name));
        let block = self.rest_of_block(open, 0, Shape::Body);
        self.mark(SyntaxKind::Block, 0);
        self.builder.body(block.nodes, open, self.output);
        tree.body = self.builder.nodes;
    }

    fn at_private_keys(&self) -> bool {
        let (mut ahead, mut token) = (self.ahead(), self.token.clone());
        while token.kind == Sign("@") {
            while !matches!(ahead.token().kind, Sign(")" | "}") | End) {}
            token = ahead.token();
        }
        &self.text[token.range] == "blackboard" && !self.names.is_node("blackboard")
    }

    /// Takes a block, or reports that there is none.
    fn block(&mut self, shape: Shape) -> Block {
        let (open, indent) = (self.span(), self.indent);
        let Some(start) = self.open_block() else {
            return Block { open, nodes: Vec::new(), values: Vec::new() };
        };
        self.blocks += 1;
        let block = self.rest_of_block(open, indent, shape);
        self.blocks -= 1;
        self.mark(SyntaxKind::Block, start);
        block
    }

    /// Takes the `{`, and gives where it is.
    fn open_block(&mut self) -> Option<usize> {
        if !self.at("{") {
            self.missing("`{`");
            self.skip_line(&["{", "}", ";"]);
        }
        let is_open = self.at("{");
        // The tree's own body is not counted, and this block is not yet.
        if is_open && limits::NESTING.check(self.blocks, self.span(), self.output.report).is_err() {
            self.give_up();
        }
        let start = self.start();
        self.eat("{").then_some(start)
    }

    fn rest_of_block(&mut self, open: Span, indent: usize, shape: Shape) -> Block {
        let mut block = Block { open, nodes: Vec::new(), values: Vec::new() };
        while !self.at("}") && !self.at_end() {
            let start = self.start();
            let (node, kind) = match shape {
                Shape::Weighted | Shape::Scored => self.valued_node(shape, &mut block.values),
                Shape::Leaf | Shape::Body | Shape::Choice | Shape::Handled | Shape::Children => {
                    (self.node(), SyntaxKind::Node)
                }
            };
            self.mark(kind, start);
            if kind == SyntaxKind::Node {
                self.note_item(Item::Node, start);
            }
            block.nodes.push(node);
            self.end_node();
        }
        self.close_block(&block, indent);
        block
    }

    fn end_node(&mut self) {
        if self.at(",") {
            let help = "put a space, a line break or `;` between them";
            let (span, is_tight) =
                (self.span(), self.ahead().token().range.start == self.token.range.end);
            self.error_here(span, "nodes are not separated by commas")
                .help(help)
                .fix("Remove `,`", [(span, if is_tight { " " } else { "" })]);
            self.bump();
        }
        self.eat(";");
    }

    fn close_block(&mut self, block: &Block, indent: usize) {
        if self.at_end() {
            let open = self.suspect.unwrap_or(block.open);
            // Every block around this one ends here too, and is passed over in silence.
            if self.is_quiet() {
                return;
            }
            let (place, brace) = self.closing_brace(open);
            self.error_here(open, "this `{` is never closed")
                .help("add a `}` where its block ends")
                .insert(place, &brace);
            return;
        }
        if self.starts_line() && self.indent < indent {
            self.suspect.get_or_insert(block.open);
        }
        if block.nodes.is_empty() {
            self.error_here(block.open.to(self.span()), "this block is empty")
                .help("put a node in it; `success` does nothing")
                .insert(block.open.after(), " success");
        }
        self.bump();
    }

    /// A block as one node.
    fn body(&mut self) -> NodeIndex {
        let block = self.block(Shape::Body);
        self.builder.body(block.nodes, block.open, self.output)
    }

    /// The block of a `then` or a `finally`, as one node.
    fn brief_block(&mut self) -> NodeIndex {
        let block = self.block(Shape::Body);
        self.builder.brief_block(block.nodes, block.open, self.output)
    }

    /// The body of a `do`, and each clause around all that comes before it.
    fn clauses(&mut self, head: Box<Head>) -> NodeIndex {
        let body = self.body();
        let mut node = body;
        while let Some(kind) = self.eat_clause(node == body) {
            let children =
                vec![node, if kind == Kind::DoFinally { self.brief_block() } else { self.body() }];
            node = self.builder.add(NodeKind::Bare(kind), head.span, children, self.output);
        }
        if node == body {
            if !self.refuse_clause_without_block(&["on_abort", "finally"]) {
                self.missing("`on_abort { }` or `finally { }`")
                    .help("to group nodes with no clean-up, write `sequence { ... }`")
                    .change(head.span, "sequence");
            }
            let children = [body].into_iter().chain(self.at("{").then(|| self.body())).collect();
            node = self.builder.add(NodeKind::Broken, head.span, children, self.output);
        }
        self.builder.annotate(node, head.notes);
        node
    }

    /// Takes the word that begins a clause. With no `{` after it, it begins the next node instead.
    fn eat_clause(&mut self, is_first: bool) -> Option<Kind> {
        let word = self.word().filter(|_| self.next_is("{"))?;
        let clauses = [("on_abort", Kind::SlowAbort), ("finally", Kind::DoFinally)];
        let is_meant = |name: &str| word == name || is_first && nearest(word, [name]).is_some();
        let (name, kind) = clauses.into_iter().find(|(name, _)| is_meant(name))?;
        if word != name {
            self.misspelt(name);
        }
        self.bump();
        Some(kind)
    }

    /// Reports and takes one of `words`, if it is here with a bare node after it, as in `A then B`.
    fn refuse_clause_without_block(&mut self, words: &[&str]) -> bool {
        let is_clause = |word: &&str| words.contains(word) && !self.names.is_node(word);
        let Some(word) = self.word().filter(is_clause).filter(|_| !self.next_is(":")) else {
            return false;
        };
        let span = self.bump();
        let node = self.word().filter(|it| self.names.is_node(it)).unwrap_or("...");
        let braces = self.word().map(|_| Change::wrap(self.span(), &[""]));
        self.error(span, format!("this `{word}` needs a block"))
            .help(format!("write `{word} {{ {node} }}`"))
            .offer("Put the next node in a block", braces);
        true
    }

    fn at_then(&self) -> bool {
        self.word() == Some("then") && self.next_is("{") && !self.names.is_node("then")
    }

    /// `Action then { }`. The name and the documentation stay with the action.
    fn then(&mut self, head: Box<Head>) -> NodeIndex {
        let (span, allowed) = (head.span, head.notes.allowed);
        let action = self.finish(*head, Vec::new());
        self.bump();
        let children = vec![action, self.brief_block()];
        let node = self.builder.add(NodeKind::Bare(Kind::Then), span, children, self.output);
        self.builder.annotate(node, Notes { allowed, ..Notes::default() });
        node
    }

    /// A child of `random` or `utility`. Its weight or score goes to `values`.
    fn valued_node(&mut self, shape: Shape, values: &mut Vec<Expr>) -> (NodeIndex, SyntaxKind) {
        let span = self.span();
        if let Some(value) = self.weight_or_score(shape) {
            values.push(value);
            return (self.body(), SyntaxKind::Choice);
        }
        let unwritten = if shape == Shape::Weighted {
            Expr::whole(1, span)
        } else {
            self.expected("`score`")
                .help("write each choice as `score value { ... }`")
                .offer("Give it `score 1`", [Change::wrap(span, &["score 1"])]);
            Expr::broken(span)
        };
        values.push(unwritten);
        (self.node(), SyntaxKind::Node)
    }

    fn node(&mut self) -> NodeIndex {
        let mut head = self.head();
        let children = match head.keyword.map(Keyword::shape) {
            Some(Shape::Choice) => return self.chain(head),
            Some(Shape::Body) => vec![self.body()],
            Some(Shape::Handled) => return self.clauses(head),
            None if self.at_then() => return self.then(head),
            None if self.at("{") => vec![self.body()],
            None => {
                self.refuse_clause_without_block(&["then"]);
                Vec::new()
            }
            Some(Shape::Leaf) if self.at("{") => {
                self.refuse_block(&mut head);
                vec![self.body()]
            }
            Some(Shape::Leaf) => Vec::new(),
            Some(shape) => {
                let block = self.block(shape);
                if let NodeKind::Random { weights: values }
                | NodeKind::Utility { scores: values, .. } = &mut head.kind
                {
                    *values = block.values;
                }
                block.nodes
            }
        };
        self.finish(*head, children)
    }

    fn refuse_block(&mut self, head: &mut Head) {
        let help = "to run nodes only while something holds, write `when test { ... }`";
        let error =
            self.error_here(self.span(), "the node before this block does not take one").help(help);
        if let NodeKind::Test(..) = head.kind {
            error.change(head.span, "when");
        }
        head.kind = NodeKind::Broken;
    }

    /// An `if` or `when` with all of its `else`s, in a loop: a chain is not nesting.
    fn chain(&mut self, first: Box<Head>) -> NodeIndex {
        let mut links = vec![(first, self.body())];
        let mut otherwise = None;
        while let (word, true) = (self.span(), self.eat_else()) {
            let Some(head) = self.else_head(links[0].0.span, word) else {
                otherwise = Some(self.body());
                break;
            };
            links.push((head, self.body()));
        }
        for (head, then) in links.into_iter().rev() {
            otherwise = Some(self.finish(*head, [then].into_iter().chain(otherwise).collect()));
        }
        self.builder.nodes.len() - 1
    }

    fn finish(&mut self, head: Head, children: Vec<NodeIndex>) -> NodeIndex {
        let Head { keyword, kind, span, end, notes } = head;
        let node = match keyword {
            Some(keyword) => self.builder.add_keyword(keyword, kind, span, children, self.output),
            None => self.builder.add(kind, span, children, self.output),
        };
        self.builder.nodes[node].head_end = end.try_into().ok();
        self.builder.annotate(node, notes);
        node
    }
}
