//! The head of a node: everything before its block.

use treeherd_vm::format::{Binary, Kind};

use super::lexer::TokenKind;
use super::marks::SyntaxKind;
use super::parser::{Parsed, Parser};
use crate::diagnostic::{Advice, Change, Code, Stop, nearest};
use crate::front::keyword::{self, Keyword, Shape};
use crate::model::{Assignment, Expr, NodeKind, Notes};
use crate::source::Span;

pub struct Head {
    /// `None` for a call, and for what could not be read.
    pub keyword: Option<&'static Keyword>,
    pub kind: NodeKind,
    pub span: Span,
    /// Where its last token ends.
    pub end: u32,
    pub notes: Notes,
}

const FUSED_ELSE_IF: [&str; 3] = ["elif", "elsif", "elseif"];

/// The one or two words that begin each node.
pub fn node_keywords() -> impl Iterator<Item = &'static str> {
    // The nodes with a handler are named for a word that comes after their body.
    const LATER: [&str; 3] = ["on_abort", "do_finally", "then"];
    Keyword::names().filter(|name| !LATER.contains(name)).chain(["do"])
}

/// The words that a node can begin with.
pub fn first_words() -> impl Iterator<Item = &'static str> {
    node_keywords().map(|name| name.split_once(' ').map_or(name, |(first, _)| first))
}

impl Parser<'_, '_> {
    pub fn head(&mut self) -> Box<Head> {
        let start = self.start();
        let mut notes = self.notes();
        notes.label_span = Some(self.span());
        notes.label = self.label();
        let mut head = self.blank_head(notes);
        let first = self.start();
        if self.read_head(&mut head).is_err() {
            if self.start() == start && !self.at("{") {
                self.bump_as(SyntaxKind::Error);
            }
            self.skip_line(&["{", "}", ";"]);
            // The block may be lost with the rest, or be what the node was missing.
            head.keyword = head.keyword.filter(|it| self.at("{") && it.shape() != Shape::Leaf);
            head.kind = self.unfinished_head(first);
        }
        head.end = self.span_from(head.span).end;
        head
    }

    fn blank_head(&self, notes: Notes) -> Box<Head> {
        Box::new(Head { keyword: None, kind: NodeKind::Broken, span: self.span(), end: 0, notes })
    }

    /// What there is of the head that begins at `start`, and has a syntax error.
    fn unfinished_head(&mut self, start: usize) -> NodeKind {
        let typed = self.again(start, |parser| {
            let mut head = parser.blank_head(Notes::default());
            parser.read_head(&mut head).map(|()| head.kind)
        });
        typed.map_or(NodeKind::Broken, |kind| NodeKind::Unfinished(Box::new(kind)))
    }

    fn label(&mut self) -> String {
        let Some(label) = self.word().filter(|_| self.next_is(":")) else { return String::new() };
        let start = self.start();
        let span = self.bump_as(SyntaxKind::Name);
        self.bump();
        self.mark(SyntaxKind::Label, start);
        if let Some(first) = self.labels.insert(label.to_owned(), span) {
            let message = format!("two nodes of this tree are named `{label}`");
            self.output.report.error(Code::Duplicate, span, message).related(first, "the first");
        }
        label.to_owned()
    }

    fn read_head(&mut self, head: &mut Head) -> Parsed<()> {
        let Some(word) = self.word() else {
            self.expected("a node");
            if self.at("{") && self.next_is("{") {
                self.excuse_next();
            }
            return Err(Stop);
        };
        let first = if self.names.is_node(word) { None } else { self.first_word(word)? };
        let Some(first) = first else {
            head.kind = NodeKind::Call(self.call("a node")?);
            self.end_unknown_call(word);
            return Ok(());
        };
        let span = self.bump();
        let keyword = self.keyword(first, span)?;
        (head.keyword, head.span) = (Some(keyword), self.span_from(head.span));
        head.kind = self.operands(keyword, head.span)?;
        Ok(())
    }

    /// What follows an unknown word on its line is most likely no node, so it is passed over.
    /// A syntax tree keeps it, since the word may be declared in a file that was not read.
    fn end_unknown_call(&mut self, name: &str) {
        let is_node = |word| self.names.is_node(word) || first_words().any(|first| first == word);
        if self.marks.is_none() && !self.names.is_node(name) && !self.word().is_some_and(is_node) {
            self.skip_line(&["{", "}", ";"]);
        }
    }

    /// The keyword that the undeclared `word` is or was meant to be; `None` if it is a call.
    fn first_word(&mut self, word: &str) -> Parsed<Option<&'static str>> {
        let is_clause = word == "finally" && self.next_is("{");
        if let Some(keyword) = first_words().find(|&first| first == word && !is_clause) {
            return Ok(Some(keyword));
        }
        self.refuse_misplaced(word)?;
        // A name with arguments is meant for a leaf, whatever it looks like.
        if self.text[self.token.range.end..].starts_with('(') {
            return Ok(None);
        }
        let Some(meant) = self.names.keyword_for(word, first_words(), self.output.report) else {
            return Ok(None);
        };
        keyword::report_typo(word, meant, self.span(), self.output.report);
        Ok(Some(meant))
    }

    fn refuse_misplaced(&mut self, word: &str) -> Parsed<()> {
        let span = self.span();
        let (message, help) = match word {
            _ if ["=", "+=", "-="].into_iter().any(|sign| self.next_is(sign)) => {
                let error = self.error(span, "writing a key takes `set`");
                return Err(error
                    .help(format!("write `set {word} ...`"))
                    .insert(span.before(), "set ")
                    .stop());
            }
            _ if self.names.is_value(word) => return Ok(()),
            "else" => (
                "this `else` has no `if` or `when` before it".to_owned(),
                "put it straight after the `}` of one; what follows an `on` goes beside it in a \
                 `reactive selector`"
                    .to_owned(),
            ),
            "on_abort" | "finally" => (
                format!("this `{word}` has no `do` before it"),
                format!("write `do {{ body }} {word} {{ clean-up }}`"),
            ),
            "then" if self.text[..self.previous_end].ends_with('}') => (
                "only an action can have a `then`, and this one follows a block".to_owned(),
                "put it on the action inside, as in `uninterruptible { Shoot then { ... } }`"
                    .to_owned(),
            ),
            "then" => (
                "this `then` has no action before it".to_owned(),
                "write it straight after one, as in `Shoot then { set ammo -= 1 }`; after any \
                 other node, just write the next"
                    .to_owned(),
            ),
            "weight" | "score" => {
                let parent = if word == "weight" { "random" } else { "utility" };
                (format!("`{word}` is out of place"), format!("put it directly in a `{parent}`"))
            }
            _ if self.at_declaration() => {
                let place = match word {
                    "blackboard" => "the top of the tree's body, or out of the tree",
                    "let" => "the top level of the file, with parameters for this tree's own names",
                    _ => "the top level of the file",
                };
                self.error(span, format!("`{word}` cannot be declared among nodes"))
                    .help(format!("move it to {place}"))
                    .offer("Move it to the top level", [Change::MoveToTop(span)]);
                self.bump();
                if self.at("{") {
                    self.keys(Default::default())?;
                }
                return Err(Stop);
            }
            _ => return Ok(()),
        };
        let help = self.mend_misplaced(word, Advice::new(help));
        Err(self.error(span, message).help(help).stop())
    }

    /// Takes the second word of the keyword that begins with `first`, if it has one.
    fn keyword(&mut self, first: &str, span: Span) -> Parsed<&'static Keyword> {
        let name = match first {
            "wait" if self.eat_until() => "wait until".to_owned(),
            "reactive" | "shuffle" | "overlapping" => {
                format!("{first} {}", self.second_word(&["sequence", "selector"])?)
            }
            "resumable" => format!("{first} {}", self.second_word(&["sequence"])?),
            "try" => format!("{first} {}", self.claim_after_try(span)?),
            // The word after its body says which node it is.
            "do" => "on_abort".to_owned(),
            _ => return Keyword::named(first).ok_or(Stop),
        };
        Keyword::named(&name).ok_or(Stop)
    }

    /// Takes one of `choices`, or a typo for it.
    pub fn second_word(&mut self, choices: &[&'static str]) -> Parsed<&'static str> {
        let word = self.word().unwrap_or_default();
        if !choices.contains(&word) {
            self.missing(&format!("`{}`", choices.join("` or `")))
                .suggest(word, choices.iter().copied());
        }
        let second = nearest(word, choices.iter().copied()).ok_or(Stop)?;
        self.bump();
        Ok(second)
    }

    fn eat_until(&mut self) -> bool {
        let Some(word) = self.word() else { return false };
        // A key of that name wins, unless what follows could only be the thing to wait for.
        let is_keyword = !self.names.is_value(word) || {
            let next = self.ahead().token();
            let text = &self.text[next.range];
            let is_key = self.names.is_value(text) && !self.names.is_node(text);
            word == "until" && (is_key || matches!(next.kind, TokenKind::Sign("!" | "(")))
        };
        is_keyword && self.eat_keyword("until")
    }

    fn operands(&mut self, keyword: &Keyword, span: Span) -> Parsed<NodeKind> {
        Ok(match *keyword {
            Keyword::Bare(ref kind) => NodeKind::Bare(kind.clone()),
            Keyword::Test(make) => NodeKind::Test(make, self.expr()?),
            Keyword::On => NodeKind::Test(Kind::If, self.expr()?),
            Keyword::Timed(make) => NodeKind::Timed(make, self.expr()?),
            Keyword::Counted(make) if self.at("{") => NodeKind::Bare(make(None)),
            Keyword::Counted(make) => NodeKind::Counted(make, self.expr()?),
            Keyword::Wait => match (self.expr()?, self.eat("..")) {
                (least, true) => NodeKind::WaitBetween(least, self.expr()?),
                (time, false) => NodeKind::Timed(Kind::Wait, time),
            },
            Keyword::Set => self.set()?,
            Keyword::Send => self.send()?,
            Keyword::Broadcast => self.broadcast(span)?,
            Keyword::Claim(make) => NodeKind::Claim(make, self.thing_and_places()?),
            Keyword::Become => NodeKind::Become(self.new_root()?),
            Keyword::Run => NodeKind::Run(self.tree_to_run(span)?),
            Keyword::Random => NodeKind::Random { weights: Vec::new() },
            Keyword::Utility => {
                let margin = self.eat_keyword("margin").then(|| self.expr()).transpose()?;
                NodeKind::Utility { scores: Vec::new(), margin }
            }
            Keyword::Service => {
                let call = self.call("an instant")?;
                if !self.eat_keyword("every") && !self.is_lenient {
                    return Err(self.missing("`every` and a duration").stop());
                }
                match (self.expr()?, self.eat("..")) {
                    (least, true) => {
                        NodeKind::ServiceBetween(call, Box::new([least, self.expr()?]))
                    }
                    (period, false) => NodeKind::Service(call, period),
                }
            }
            Keyword::Finally => NodeKind::Finally(self.call("an instant")?),
            Keyword::For => self.item_and_list(span)?,
        })
    }

    /// Takes what follows `for`.
    fn item_and_list(&mut self, keyword: Span) -> Parsed<NodeKind> {
        const USAGE: &str = "write `for item in list { ... }`";
        if self.word().is_none() {
            return Err(self.missing("a name for the item").help(USAGE).stop());
        }
        let item = self.name("a name")?;
        self.output.spend_declaration(&item)?;
        self.names.add_private_key(&item);
        // The item is declared even if the rest fails, so that its uses are not reported too.
        let (list, parsed) = self.list_of_for(USAGE, keyword);
        if parsed.is_err() {
            self.skip_line(&["{", "}", ";"]);
        }
        Ok(NodeKind::For(Box::new(item), list))
    }

    fn list_of_for(&mut self, usage: &str, keyword: Span) -> (Expr, Parsed<()>) {
        if !self.eat_keyword("in") {
            let (span, is_list) = (self.span(), self.word().map(|it| self.names.is_value(it)));
            let error = self.missing("`in` and a list").help(usage);
            let error = match is_list {
                Some(true) => error.insert(span.before(), "in "),
                Some(false) => error.change(span, "in"),
                None => error,
            };
            return (Expr::broken(keyword), Err(error.stop()));
        }
        let list = self.expr_as_typed();
        if list.1.is_ok() && self.at("..") {
            let help = "to run something `n` times, write `repeat n { ... }`";
            let (dots, is_from_zero) = (self.span(), self.text[..self.start()].ends_with(" 0"));
            let change = is_from_zero.then_some((keyword.to(dots), "repeat "));
            let error = self.error_here(dots, "`for` takes a list, not a range").help(help);
            return (Expr::broken(dots), Err(error.fix("Change to `repeat`", change).stop()));
        }
        list
    }

    fn set(&mut self) -> Parsed<NodeKind> {
        let key = self.name("a key")?;
        let index = self.at("[").then(|| self.index()).transpose()?;
        self.refuse_remote_write(&key)?;
        let operator = match self.token.kind {
            TokenKind::Sign("=") => None,
            TokenKind::Sign("+=") => Some(Binary::Add),
            TokenKind::Sign("-=") => Some(Binary::Subtract),
            _ if self.is_lenient => None,
            ref other => {
                let help = match other {
                    TokenKind::Sign(".") => Some(format!(
                        "a vector is written whole, as in `set {0} = vec2(1, {0}.y)`",
                        key.text
                    )),
                    TokenKind::Sign(sign @ ("*" | "/" | "%")) => {
                        Some(format!("write `set {0} = {0} {sign} ...`", key.text))
                    }
                    _ => None,
                };
                let place = self.missing("`=`, `+=` or `-=`").help_with(|| help).span();
                self.mend_assignment(place, key.span);
                return Err(Stop);
            }
        };
        self.bump();
        Ok(NodeKind::Set(Box::new(Assignment { key, index, operator, value: self.expr()? })))
    }

    /// Takes `weight e` or `score e`, whichever a block of this `shape` has.
    pub fn weight_or_score(&mut self, shape: Shape) -> Option<Expr> {
        let keyword = if shape == Shape::Weighted { "weight" } else { "score" };
        let word = self.word().filter(|_| !self.next_is(":"))?;
        // A node is expected in `random`, so a declared one wins. None is in `utility`.
        if self.names.is_node(word) && (shape == Shape::Weighted || word != keyword) {
            return None;
        }
        if word != keyword {
            nearest(word, [keyword]).filter(|_| !self.next_is("("))?;
            self.names.keyword_for(word, [keyword].into_iter(), self.output.report)?;
            self.misspelt(keyword);
        }
        self.bump();
        Some(self.expr_as_typed().0)
    }

    pub fn eat_else(&mut self) -> bool {
        let Some(word) = self.word().filter(|_| !self.next_is(":")) else { return false };
        let is_node = self.names.is_node(word) && (word != "else" || !self.next_is("{"));
        // A fused word stays, for `else_head` to take as the `if`.
        !is_node && (FUSED_ELSE_IF.contains(&word) || self.eat_keyword("else"))
    }

    /// Takes the head of the `if` or `when` after the `else` at `otherwise`, if there is one. Its chain
    /// begins at `first`.
    pub fn else_head(&mut self, first: Span, otherwise: Span) -> Option<Box<Head>> {
        let (word, span, start) = (self.word()?, self.span(), self.start());
        let name = if FUSED_ELSE_IF.contains(&word) {
            self.misspelt("else if");
            self.bump();
            "if"
        } else if word == "on" && !self.names.is_node(word) {
            self.error(span, "`else` takes a block, an `if` or a `when`, but not an `on`")
                .help("list the choices in a `reactive selector`, without `else`")
                .offer(
                    "List the choices in a `reactive selector`",
                    [
                        Change::before(first, "reactive selector { "),
                        Change::Replace(otherwise, String::new()),
                        Change::Append(span, " }".to_owned()),
                    ],
                );
            self.bump();
            "if"
        } else {
            ["if", "when"].into_iter().find(|keyword| self.eat_keyword(keyword))?
        };
        let keyword = Keyword::named(name)?;
        let kind = self.operands(keyword, span).unwrap_or_else(|Stop| self.unfinished_head(start));
        let end = self.span_from(span).end;
        Some(Box::new(Head { keyword: Some(keyword), kind, span, end, notes: Notes::default() }))
    }
}
