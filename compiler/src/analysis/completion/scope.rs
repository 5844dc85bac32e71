//! The names that can be seen from the cursor.

use std::ops::Range;

use treeherd_vm::format::Home;

use super::cursor::{begins_with, child, tokens};
use super::draft::Draft;
use super::{Completion, CompletionKind};
use crate::check::probe::{Probe, Typing};
use crate::diagnostic::Report;
use crate::model::{Header, Name, Signature, TypeName, Variable};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

pub struct Scope<'a> {
    pub draft: &'a Draft<'a>,
    pub probe: Probe<'a>,
    /// The tree or `let` that the cursor is in.
    owner: Option<&'a Signature>,
    pub private_keys: &'a [Variable],
    /// The items of the `for`s around the cursor, outermost first, each with its type's name.
    pub items: Vec<(Name, Option<String>)>,
}

impl<'a> Scope<'a> {
    pub fn new(draft: &'a Draft<'a>, report: &'a mut Report) -> Self {
        let (cursor, model) = (&draft.cursor, &draft.model);
        let declaration = cursor.inside(Kind::Tree).or_else(|| cursor.inside(Kind::Let));
        let name = declaration.and_then(|it| tokens(&it, Kind::Name).next());
        let span = name.map(|it| draft.span(it.text_range()));
        let trees = model.trees.iter().map(|it| (&it.signature, &it.keys[..]));
        let mut owners = trees.chain(model.lets.iter().map(|it| (&it.signature, &[][..])));
        let (owner, keys) = owners.find(|(it, _)| Some(it.header.name.span) == span).unzip();

        let probe = Probe::new(model, draft.span(cursor.word.clone()), report);
        let private_keys = keys.unwrap_or_default();
        let mut scope = Self { draft, probe, owner, private_keys, items: Vec::new() };
        scope.probe.enter(scope.params(), private_keys);
        let blocks = cursor.token.parent_ancestors().filter(|it| it.kind() == Kind::Block);
        let loops = blocks.filter_map(|it| it.parent()).filter(|it| begins_with(it, "for"));
        Vec::from_iter(loops).iter().rev().for_each(|it| scope.enter_loop(it));
        scope
    }

    fn enter_loop(&mut self, node: &SyntaxNode) {
        let Some(item) = tokens(node, Kind::Name).next() else { return };
        let item = self.draft.name(&item);
        let ty = child(node, Kind::Expr).and_then(|list| self.typing(list.text_range()).item());
        self.probe.enter_loop(&item, ty);
        self.items.retain(|(outer, _)| outer.text != item.text);
        self.items.push((item, ty.map(|ty| self.probe.type_name(ty))));
    }

    /// The parameters of the tree or `let` that the cursor is in.
    pub fn params(&self) -> &'a [Variable] {
        self.owner.map_or(&[], |it| &it.params)
    }

    /// Whether `header` is that of the tree or `let` that the cursor is in, which cannot use itself.
    pub fn is_owner(&self, header: &Header) -> bool {
        self.owner.is_some_and(|it| it.header.name.span == header.name.span)
    }

    /// Whether a parameter, a private key or an item hides the program's `name`.
    pub fn is_hidden(&self, name: &Name) -> bool {
        let locals = self.params().iter().filter(|it| !is_block(it)).chain(self.private_keys);
        self.is_item(name) || locals.into_iter().any(|it| it.header.name.text == name.text)
    }

    pub fn is_item(&self, name: &Name) -> bool {
        self.items.iter().any(|(item, _)| item.text == name.text)
    }

    /// Where the expression in this range of the file can stand.
    pub fn typing(&mut self, range: impl Into<Range<usize>>) -> Typing {
        self.draft.expression(range).map(|it| self.probe.expression(&it)).unwrap_or_default()
    }

    /// `variable`, whose declaration begins with `prefix`.
    pub fn variable(&self, kind: CompletionKind, prefix: &str, variable: &Variable) -> Completion {
        let (header, detail) =
            (&variable.header, prefix.to_owned() + &self.draft.variable(variable));
        Completion::new(&header.name.text, kind, detail, &header.doc)
    }

    pub fn key(&self, home: Home, key: &Variable) -> Completion {
        let prefix = match home {
            Home::Agent | Home::Private(_) => "",
            Home::Shared => "shared ",
            Home::Group => "group ",
            Home::Host => "property ",
        };
        self.variable(CompletionKind::Key, prefix, key)
    }

    /// The keys in scope, the tree's own first.
    pub fn keys(&self) -> Vec<(Home, &'a Variable)> {
        let private = self.private_keys.iter().filter(|it| !self.is_item(&it.header.name));
        let keys = self.draft.model.keys.iter().filter(|(_, it)| !self.is_hidden(&it.header.name));
        private.map(|it| (Home::Agent, it)).chain(keys.map(|(home, it)| (*home, it))).collect()
    }
}

/// Whether `param` takes the block after a call.
pub fn is_block(param: &Variable) -> bool {
    param.ty.as_ref().is_some_and(|ty| ty.name.text == TypeName::NODE)
}
