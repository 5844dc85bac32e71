//! The heads of the nodes that reach other agents and other trees.

use super::lexer::TokenKind;
use super::nodes::first_words;
use super::parser::{Parsed, Parser};
use crate::diagnostic::{Code, nearest};
use crate::model::{Expr, Name, NodeKind, notation};
use crate::source::Span;

impl Parser<'_, '_> {
    /// Takes what follows `send`.
    pub fn send(&mut self) -> Parsed<NodeKind> {
        let call = self.call("an event")?;
        if !self.at_to() {
            return Ok(NodeKind::Send(call));
        }
        self.bump();
        if self.at("}") {
            return Err(self.missing("an agent or `group`").stop());
        }
        Ok(NodeKind::SendTo(call, self.expr()?))
    }

    /// Takes what follows `broadcast`, the `keyword`.
    pub fn broadcast(&mut self, keyword: Span) -> Parsed<NodeKind> {
        let call = self.call("an event")?;
        if self.at_to() {
            let help = format!("write `send {} to ...`", call.callee.name.text);
            let message = "`broadcast` reaches every agent, so it takes no `to`";
            return Err(self
                .error_here(self.span(), message)
                .help(help)
                .change(keyword, "send")
                .stop());
        }
        Ok(NodeKind::Broadcast(call))
    }

    /// Whether the `to` of a `send` is here. A leaf or tree called `to` keeps the word wherever it
    /// could be meant, as in `send Ping  to  Walk`.
    fn at_to(&self) -> bool {
        if self.word() != Some("to") || self.next_is(":") {
            return false;
        }
        let mut ahead = self.ahead();
        let next = ahead.token();
        let word = &self.text[next.range];
        let can_follow_node = next.kind != TokenKind::Word
            || self.names.is_node(word)
            || first_words().any(|first| first == word)
            || ["then", "weight"].contains(&word)
            || ahead.token().kind == TokenKind::Sign(":");
        !self.names.is_node("to") || !(self.starts_line() || can_follow_node)
    }

    pub fn claim_after_try(&mut self, keyword: Span) -> Parsed<&'static str> {
        if self.word().is_some_and(|word| nearest(word, ["claim"]).is_some()) {
            return self.second_word(&["claim"]);
        }
        let help = "`try` only begins `try claim`; to go on after a failure, write \
                    `force_success { ... }` or a `selector`";
        let has_block = self.at("{");
        let error = self.missing("`claim`").help(help);
        Err(match has_block {
            true => error.change(keyword, "force_success").change(keyword, "selector"),
            false => error.insert(keyword.after(), " claim"),
        }
        .stop())
    }

    /// Takes what follows `claim`.
    pub fn thing_and_places(&mut self) -> Parsed<Box<[Expr; 2]>> {
        if self.at("{") {
            let help = "write `claim target { ... }`, or `claim target, 2 { ... }` for two places";
            return Err(self.missing("the thing to claim").help(help).stop());
        }
        let thing = self.expr()?;
        if self.token.kind == TokenKind::Number {
            let help = format!("write `claim ..., {} {{ ... }}`", self.written());
            return Err(self.missing_sign(",").help(help).stop());
        }
        let places = if self.eat(",") { self.expr()? } else { Expr::whole(1, thing.span()) };
        Ok(Box::new([thing, places]))
    }

    /// Takes what follows `become`.
    pub fn new_root(&mut self) -> Parsed<Box<Name>> {
        if self.word().is_none() {
            return Err(self.missing("the name of a tree").stop());
        }
        let name = self.name("the name of a tree")?;
        if self.at("(") {
            let help = format!("`set` a `blackboard` key first, then write `become {}`", name.text);
            let message = "`become` takes no arguments, since a root has none";
            return Err(self.error_here(self.span(), message).help(help).stop());
        }
        Ok(Box::new(name))
    }

    /// Takes what follows `run`.
    pub fn tree_to_run(&mut self, keyword: Span) -> Parsed<Expr> {
        if self.at("}") || self.at("{") {
            let help = "write `run job`, where `job` is a key of the type `tree`; a node that \
                        never ends is `running`";
            let is_bare = self.at("}");
            let error = self.missing("a tree to run").help(help);
            return Err(if is_bare { error.change(keyword, "running") } else { error }.stop());
        }
        self.expr()
    }

    /// Reports `set who.key`, if that is here. `who` has been taken.
    pub fn refuse_remote_write(&mut self, who: &Name) -> Parsed<()> {
        let member = self.ahead().token();
        let key = &self.text[member.range.clone()];
        let is_component = notation::members().any(|(name, _)| name == key);
        if !self.at(".") || !self.names.is_value(key) || is_component {
            return Ok(());
        }
        let help = match who.text.as_str() {
            "self" => format!("write `set {key} ...`"),
            _ => {
                let before = self.span_from(who.span).range().len();
                let who = &self.text[self.previous_end - before..self.previous_end];
                format!(
                    "tell it with an event, as in `send Change to {who}`, and have its own tree \
                     write the key: `on Change {{ set {key} = ... }}`"
                )
            }
        };
        let span = who.span.to(self.span_of(member.range));
        let message = "a key that is read through an agent cannot be written";
        let error = self.output.report.error(Code::Type, span, message).help(help);
        Err(if who.text == "self" { error.change(span, key) } else { error }.stop())
    }
}
