//! What a call calls, and which of its parameters the cursor is at.

use treeherd_vm::format::LeafKind;

use super::cursor::{has_token, tokens};
use super::draft::Draft;
use super::scope::{Scope, is_block};
use super::{Completion, CompletionKind};
use crate::check::probe::Symbol;
use crate::front::bt;
use crate::model::{Signature, Variable};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode, SyntaxToken, before};

/// A declaration that takes arguments.
#[derive(Clone, Copy)]
pub struct Callee<'a> {
    kind: CompletionKind,
    pub keyword: &'static str,
    pub signature: &'a Signature,
}

impl<'a> Callee<'a> {
    pub fn leaf(kind: LeafKind, signature: &'a Signature) -> Self {
        let keyword = match kind {
            _ if kind.is_action() => "action",
            _ if kind.is_condition() => "condition",
            _ => "instant",
        };
        Self { kind: CompletionKind::Leaf, keyword, signature }
    }

    pub fn tree(signature: &'a Signature) -> Self {
        Self { kind: CompletionKind::Tree, keyword: "tree", signature }
    }

    pub fn event(signature: &'a Signature) -> Self {
        Self { kind: CompletionKind::Event, keyword: "event", signature }
    }

    pub fn definition(signature: &'a Signature) -> Self {
        Self { kind: CompletionKind::Let, keyword: "let", signature }
    }

    /// The parameters that take an argument between the brackets.
    pub fn params(self) -> impl Iterator<Item = &'a Variable> {
        self.signature.params.iter().filter(|it| !is_block(it))
    }

    /// Its bare name.
    pub fn name(self, draft: &Draft) -> Completion {
        let (header, detail) =
            (&self.signature.header, draft.signature(self.keyword, self.signature));
        Completion::new(&header.name.text, self.kind, detail, &header.doc)
    }

    /// A call, with a placeholder for each parameter that has no default.
    pub fn call(self, draft: &Draft) -> Completion {
        let needed = self.params().enumerate().filter(|(_, it)| it.value.is_none());
        let args = Vec::from_iter(needed.enumerate().map(|(place, (at, param))| {
            let name = &param.header.name.text;
            // After one that is left to its default, the others go by name.
            if place == at { format!("[{name}]") } else { format!("{name}: [{name}]") }
        }));
        let call = match args[..] {
            [] => self.name(draft),
            _ => self.name(draft).followed_by(&format!("({})", args.join(", "))),
        };
        let has_block = self.signature.params.iter().any(is_block);
        call.followed_by(if has_block { " {\n\t[]\n}" } else { "" })
    }
}

/// A call whose last argument is being written.
pub struct OpenCall<'a> {
    pub name: SyntaxToken,
    /// `None` for a built-in function, and for an unknown name.
    pub callee: Option<Callee<'a>>,
    /// Whether it is in an expression, where a function can be meant.
    pub is_value: bool,
    /// The arguments before the last.
    pub given: Vec<SyntaxNode>,
    /// The parameter that the last argument names.
    pub label: Option<String>,
}

impl<'a> OpenCall<'a> {
    pub fn has_named_arguments(&self) -> bool {
        self.given.iter().any(|it| label(it).is_some())
    }

    /// The parameters that no earlier argument is for.
    pub fn remaining(&self) -> impl Iterator<Item = &'a Variable> {
        let labels = Vec::from_iter(self.given.iter().filter_map(label));
        let params = self.callee.into_iter().flat_map(Callee::params);
        params
            .skip(self.given.len() - labels.len())
            .filter(move |it| !labels.contains(&it.header.name.text))
    }

    /// The parameter that the last argument is for.
    pub fn parameter(&self) -> Option<&'a Variable> {
        match &self.label {
            Some(label) => self.callee?.params().find(|it| it.header.name.text == *label),
            None => self.remaining().next(),
        }
    }
}

fn label(argument: &SyntaxNode) -> Option<String> {
    let name = tokens(argument, Kind::Name).next();
    name.filter(|_| has_token(argument, Kind::Sign, ":")).map(|it| it.text().to_owned())
}

impl<'a> Scope<'a> {
    /// The call that has these `arguments`, which are not closed yet.
    pub fn open_call(&mut self, arguments: &SyntaxNode) -> Option<OpenCall<'a>> {
        let (call, model) = (arguments.parent()?, &self.draft.model);
        let (name, is_value) = (call.first_token()?, call.parent()?.kind() == Kind::Expr);
        let keyword = before(&name).filter(|it| it.kind() == Kind::Keyword);
        let symbol = match keyword.as_ref().map(SyntaxToken::text) {
            _ if is_value => self.probe.called(&self.draft.name(&name)),
            Some("send" | "broadcast") => self.probe.value_symbol(name.text()),
            _ => self.probe.node_symbol(name.text()),
        };
        let callee = symbol.and_then(|symbol| match symbol {
            Symbol::Leaf(at) => Some(Callee::leaf(model.leaves[at].0, &model.leaves[at].1)),
            Symbol::Tree(at) => Some(Callee::tree(&model.trees[at].signature)),
            Symbol::Event(at) => Some(Callee::event(&model.events[at])),
            Symbol::Let(at) => Some(Callee::definition(&model.lets[at].signature)),
            Symbol::Enum(_) | Symbol::Constant(_) | Symbol::Key(_) | Symbol::Local(_) => None,
        });
        let mut given =
            Vec::from_iter(arguments.children().filter(|it| it.kind() == Kind::Argument));
        let commas = tokens(arguments, Kind::Sign).filter(|it| it.text() == ",").count();
        let last = if given.len() > commas { given.pop() } else { None };
        Some(OpenCall { name, callee, is_value, given, label: last.as_ref().and_then(label) })
    }

    /// The parameters of `call` that no other argument is for, each as `name: `.
    pub fn labels(&self, call: &OpenCall) -> Vec<Completion> {
        let later = call.remaining().next().and_then(|_| self.later_labels()).unwrap_or_default();
        let params = call.remaining().filter(|it| !later.contains(&it.header.name.text));
        params.map(|it| self.variable(CompletionKind::Field, "", it).followed_by(": ")).collect()
    }

    /// The parameters that are named after the cursor. This goes by tokens, since a comma that is
    /// yet to be typed would end the call.
    fn later_labels(&self) -> Option<Vec<String>> {
        let rest = self.draft.cursor.rest();
        let tokens = bt::tokens(rest).filter(|(kind, _)| !kind.is_trivia());
        let (mut labels, mut depth, mut previous) = (Vec::new(), 0, "");
        for token in tokens.map(|(_, range)| &rest[range]) {
            match token {
                "{" | "}" => break,
                "(" => depth += 1,
                ")" if depth == 0 => return Some(labels),
                ")" => depth -= 1,
                ":" if depth == 0 => labels.push(previous.to_owned()),
                _ => {}
            }
            previous = token;
        }
        None
    }
}
