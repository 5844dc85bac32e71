//! The values that fit in an expression, and the members after a `.`.

use treeherd_vm::format::{Home, Id, Unary};
use treeherd_vm::{Enum, Type};

use super::calls::{Callee, OpenCall};
use super::cursor::{has_token, parts};
use super::expected::Expected;
use super::scope::{Scope, is_block};
use super::{Completion, CompletionKind, keywords, types};
use crate::analysis::glossary::WordKind;
use crate::check::Sort;
use crate::check::probe::{self, BUILTIN_VALUES, Symbol, Typing};
use crate::model::{self, Expr, Name, notation};
use crate::syntax::{SyntaxElement, SyntaxKind as Kind, SyntaxNode};

/// The functions whose value is not known until the tree runs.
const RUN_TIME_FUNCTIONS: [&str; 3] = ["chance", "changed", "random"];

/// An offer, and where it can stand.
type Value = (Completion, Typing);

fn typing(types: impl IntoIterator<Item = Type>) -> Typing {
    Typing { sorts: types.into_iter().map(Sort::Value).collect(), is_watchable: false }
}

/// The `values` that are as `expected`, and then those that could begin something that is.
fn ranked(values: Vec<Value>, expected: &Expected) -> [Vec<Completion>; 2] {
    let (mut fitting, mut others) = (Vec::new(), Vec::new());
    for (offer, typing) in values {
        if expected.accepts(&typing) {
            fitting.push(offer);
        } else if !expected.is_strict() {
            others.push(offer);
        }
    }
    [fitting, others]
}

impl Scope<'_> {
    /// What can be the last operand of `expr`.
    pub fn values(&mut self, expr: &SyntaxNode) -> Vec<Completion> {
        let is_first = parts(expr).count() == 1;
        let argument = expr.parent().filter(|it| is_first && it.kind() == Kind::Argument);
        let arguments = argument.filter(|it| !has_token(it, Kind::Sign, ":"));
        let call = arguments.and_then(|it| self.open_call(&it.parent()?));
        let labels = call.as_ref().map(|it| self.labels(it)).unwrap_or_default();
        let cursor = &self.draft.cursor;
        let is_label = |it: OpenCall| it.has_named_arguments() || cursor.rest().starts_with(':');
        if call.is_some_and(is_label) {
            return labels;
        }

        let is_constant = expr.ancestors().find_map(|it| match it.kind() {
            Kind::Variable | Kind::Const | Kind::Tree => Some(true),
            Kind::Block | Kind::Let => Some(false),
            _ => None,
        });
        let (is_constant, expected) = (is_constant == Some(true), self.expected(expr));
        let mut values = self.variants(&expected);
        if !is_constant {
            values.extend(self.run_time_values());
        }
        values.extend(self.constants());
        values.extend(self.built_in_values(is_constant));
        values.extend(self.trees(&expected));
        let keyword = cursor.previous().filter(|it| it.kind() == Kind::Keyword);
        let mut first = match keyword.as_ref().map(|it| it.text()) {
            Some("wait") => vec![keywords::clause("until")],
            Some("to") => vec![keywords::word(WordKind::Clause, "group")],
            Some("on") => {
                values.sort_by_key(|(offer, _)| offer.kind != CompletionKind::Event);
                Vec::new()
            }
            _ => Vec::new(),
        };
        let [values, other_values] = ranked(values, &expected);
        let [functions, other_functions] = ranked(self.functions(is_constant), &expected);
        first.extend(
            [values, labels, functions, other_values, other_functions].into_iter().flatten(),
        );
        first
    }

    /// The constants that can be a list's capacity.
    pub fn capacities(&mut self) -> Vec<Completion> {
        let [whole_numbers, _] = ranked(self.constants(), &Expected::types([Type::Int]));
        whole_numbers
    }

    fn named(&mut self, offer: Completion, name: &Name) -> Value {
        (offer, self.probe.expression(&Expr::name(name)))
    }

    /// The variants of the enums that are `expected`, each with its enum's name.
    fn variants(&self, expected: &Expected) -> Vec<Value> {
        let enums = self.draft.model.enums.iter().enumerate();
        let enums = enums.map(|(at, it)| (Type::Enum(Enum::at(at)), it));
        let has_dot = self.draft.cursor.rest().starts_with('.');
        let mut values = Vec::new();
        for (ty, it) in enums.filter(|&(ty, _)| expected.names(ty) && !has_dot) {
            let prefix = format!("{}.", it.header.name.text);
            values.extend(variants(it, &prefix).map(|offer| (offer, typing([ty]))));
        }
        values
    }

    /// The names whose values are not known until the tree runs, the nearest first.
    fn run_time_values(&mut self) -> Vec<Value> {
        let (draft, model, mut values) = (self.draft, &self.draft.model, Vec::new());
        for (item, ty) in self.items.clone().into_iter().rev() {
            let detail = ty.map_or(item.text.clone(), |ty| format!("{}: {ty}", item.text));
            let offer = Completion::new(&item.text, CompletionKind::Parameter, detail, "");
            values.push(self.named(offer, &item));
        }
        for param in self.params() {
            if !is_block(param) && !self.is_item(&param.header.name) {
                let offer = self.variable(CompletionKind::Parameter, "", param);
                values.push(self.named(offer, &param.header.name));
            }
        }
        for (home, key) in self.keys() {
            values.push(self.named(self.key(home, key), &key.header.name));
        }
        for (at, it) in model.lets.iter().enumerate() {
            let header = &it.signature.header;
            if !self.is_owner(header) && !self.is_hidden(&header.name) {
                let mut offer = Callee::definition(&it.signature).call(draft);
                offer.detail += &draft.type_and_value(it.ty.as_ref(), Some(&it.value));
                values.push((offer, self.probe.result(at)));
            }
        }
        let conditions = model.leaves.iter().filter(|(kind, _)| kind.is_condition());
        let conditions = conditions.map(|(kind, it)| Callee::leaf(*kind, it).call(draft));
        let events = model.events.iter().filter(|it| !self.is_hidden(&it.header.name));
        let tests = conditions.chain(events.map(|it| Callee::event(it).name(draft)));
        values.extend(tests.map(|offer| (offer, typing([Type::Bool]))));
        values
    }

    /// The constants and enums.
    fn constants(&mut self) -> Vec<Value> {
        let (model, mut values) = (&self.draft.model, Vec::new());
        let own = self.draft.cursor.inside(Kind::Const).map(|it| self.draft.span(it.text_range()));
        for constant in &model.constants {
            let name = &constant.header.name;
            let is_own = own.is_some_and(|it| it.file == name.span.file && it.to(name.span) == it);
            if !is_own && !self.is_hidden(name) {
                let offer = self.variable(CompletionKind::Constant, "const ", constant);
                values.push(self.named(offer, name));
            }
        }
        let enums = model.enums.iter().enumerate();
        let enums = enums.filter(|(_, it)| !self.is_hidden(&it.header.name));
        values.extend(
            enums.map(|(at, it)| (types::enumeration(it), typing([Type::Enum(Enum::at(at))]))),
        );
        values
    }

    fn built_in_values(&mut self, is_constant: bool) -> Vec<Value> {
        let (span, mut values) = (self.draft.span(self.draft.cursor.word.clone()), Vec::new());
        for word in BUILTIN_VALUES {
            if self.probe.value_symbol(word).is_none() && !(is_constant && word == "self") {
                let name = Name { text: word.to_owned(), span };
                values.push(self.named(keywords::word(WordKind::Value, word), &name));
            }
        }
        values
    }

    /// The trees that are values, if one could be `expected`.
    fn trees(&mut self, expected: &Expected) -> Vec<Value> {
        let (draft, mut values) = (self.draft, Vec::new());
        if expected.accepts(&typing([self.probe.tree_type()])) {
            for tree in draft.model.trees.iter().map(|it| &it.signature) {
                if self.probe.value_symbol(&tree.header.name.text).is_none() {
                    values.push(self.named(Callee::tree(tree).name(draft), &tree.header.name));
                }
            }
        }
        values.retain(|(_, typing)| !typing.sorts.is_empty());
        values
    }

    fn functions(&mut self, is_constant: bool) -> Vec<Value> {
        let span = self.draft.span(self.draft.cursor.word.clone());
        let offer = |name: &str| {
            let is_hidden = self.probe.called(&Name { text: name.to_owned(), span }).is_some();
            if is_hidden || is_constant && RUN_TIME_FUNCTIONS.contains(&name) {
                return None;
            }
            let overloads = probe::function_overloads(name);
            let template = format!("([{}])", overloads.first()?.names.join("], ["));
            let offer = keywords::word(WordKind::Function, name);
            Some((offer.followed_by(&template), typing(overloads.iter().map(|it| it.result))))
        };
        probe::function_names().filter_map(offer).collect()
    }

    /// What can follow the `.` that is last but one in `expr`.
    pub fn members(&mut self, expr: &SyntaxNode) -> Vec<Completion> {
        let parts = Vec::from_iter(parts(expr));
        let before_dot = &parts[..parts.len().saturating_sub(2)];
        let is_sign = |it: &SyntaxElement| matches!(it.kind(), Kind::Operator | Kind::Sign);
        let is_outside = |it: &SyntaxElement| is_sign(it) && it.to_string() != ".";
        let owner = &before_dot[before_dot.iter().rposition(is_outside).map_or(0, |at| at + 1)..];
        let (Some(first), Some(last)) = (owner.first(), owner.last()) else { return Vec::new() };

        let model = &self.draft.model;
        let name = first.as_token().filter(|_| owner.len() == 1);
        let members = match name.and_then(|it| self.probe.value_symbol(it.text())) {
            Some(Symbol::Enum(at)) => return variants(&model.enums[at], "").collect(),
            Some(Symbol::Event(at)) => self.fields(&model.events[at]),
            _ => {
                let owner = self.typing(first.text_range().cover(last.text_range()));
                owner.types().next().map(|ty| self.members_of(ty)).unwrap_or_default()
            }
        };
        let expected = self.expected(expr);
        ranked(members, &expected).into_iter().flatten().collect()
    }

    fn fields(&mut self, event: &model::Signature) -> Vec<Value> {
        let mut fields = Vec::new();
        for field in &event.params {
            let sorts = vec![self.probe.sort(field)];
            let offer = self.variable(CompletionKind::Field, "", field);
            fields.push((offer, Typing { sorts, is_watchable: false }));
        }
        fields.push((keywords::word(WordKind::Member, "count"), typing([Type::Int])));
        fields
    }

    /// A vector's components, or the keys that can be read through an agent.
    fn members_of(&mut self, ty: Type) -> Vec<Value> {
        if ty == Type::Agent {
            let keys = self.draft.model.keys.iter().filter(|(home, _)| *home == Home::Agent);
            let plain = keys.filter_map(|(home, key)| match self.probe.sort(key) {
                Sort::Value(ty) => Some((self.key(*home, key), typing([ty]))),
                _ => None,
            });
            return plain.collect();
        }
        let component = |(name, op): (&str, Unary)| {
            Some((keywords::word(WordKind::Member, name), typing([op.result(ty)?])))
        };
        notation::members().filter_map(component).collect()
    }
}

fn variants<'a>(of: &'a model::Enum, prefix: &'a str) -> impl Iterator<Item = Completion> {
    of.variants.iter().map(move |variant| {
        let (label, detail) = ([prefix, &variant.text].concat(), of.header.name.text.clone());
        Completion::new(&label, CompletionKind::Variant, detail, &of.header.doc)
    })
}
