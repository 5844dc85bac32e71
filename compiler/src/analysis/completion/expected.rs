//! What sort of value is wanted at the end of an expression.

use treeherd_vm::format::{Id, Op};
use treeherd_vm::{Enum, Type};

use super::calls::OpenCall;
use super::cursor::{child, has_token, parts, tokens};
use super::scope::Scope;
use crate::check::Sort;
use crate::check::probe::{self, NUMBERS, Overload, Typing};
use crate::model::{Header, TypeName, Variable, notation};
use crate::syntax::{SyntaxElement, SyntaxKind as Kind, SyntaxNode, before};

pub enum Expected {
    Anything,
    OneOf(Vec<Sort>),
    AnyList,
    /// A key that `changed` takes.
    Watchable,
}

impl Expected {
    pub fn types(types: impl IntoIterator<Item = Type>) -> Self {
        let sorts = Vec::from_iter(types.into_iter().map(Sort::Value));
        if sorts.is_empty() { Self::Anything } else { Self::OneOf(sorts) }
    }

    fn sort(sort: Sort) -> Self {
        if sort == Sort::Unknown { Self::Anything } else { Self::OneOf(vec![sort]) }
    }

    pub fn accepts(&self, value: &Typing) -> bool {
        match self {
            Self::Anything => true,
            Self::OneOf(sorts) => value.sorts.iter().any(|it| sorts.contains(it)),
            Self::AnyList => value.item().is_some(),
            Self::Watchable => value.is_watchable,
        }
    }

    /// Whether `ty` in particular is wanted.
    pub fn names(&self, ty: Type) -> bool {
        matches!(self, Self::OneOf(sorts) if sorts.contains(&Sort::Value(ty)))
    }

    /// Whether it must be a bare name, so that what does not fit cannot begin something that does.
    pub fn is_strict(&self) -> bool {
        match self {
            Self::OneOf(sorts) => sorts.iter().all(|it| it.is_out() || it.is_timer()),
            Self::Watchable => true,
            Self::Anything | Self::AnyList => false,
        }
    }
}

/// Whether `overload` takes `given` as its first operands. One with an error suits any.
pub fn takes(overload: &Overload, given: &[Typing]) -> bool {
    let is_same = |a, b| a == b || matches!((a, b), (Type::Enum(_), Type::Enum(_)));
    let suits = |(value, &ty): (&Typing, &Type)| {
        value.sorts.is_empty() || value.types().any(|it| is_same(it, ty))
    };
    given.iter().zip(&overload.operands).all(suits)
}

impl Scope<'_> {
    /// What the last operand of `expr` should be.
    pub fn expected(&mut self, expr: &SyntaxNode) -> Expected {
        let parts = Vec::from_iter(parts(expr));
        let infix = |part: &SyntaxElement| {
            notation::infix(part.as_token().filter(|it| it.kind() == Kind::Operator)?.text())
        };
        let last = parts.iter().enumerate().rev().find_map(|(at, it)| Some((at, infix(it)?)));
        let operand = parts.get(last.map_or(0, |(at, _)| at + 1));
        if operand.and_then(|it| it.as_token()).is_some_and(|it| it.text() == "!") {
            return Expected::types([Type::Bool]);
        }
        let Some((at @ 1.., (operator, strength))) = last else { return self.expected_of(expr) };

        let is_looser = |part| infix(part).is_some_and(|(_, other)| other < strength);
        let first = parts[..at].iter().rposition(is_looser).map_or(0, |at| at + 1);
        let left = self.typing(parts[first].text_range().cover(parts[at - 1].text_range()));
        let whole = if first == 0 { self.expected_of(expr) } else { Expected::Anything };
        if left.sorts.is_empty() && !matches!(operator.op(), Op::And | Op::Or) {
            return Expected::Anything;
        }
        self.next_operand(probe::operator_overloads(operator.op()), &[left], &whole)
    }

    /// What the whole of `expr` should be.
    fn expected_of(&mut self, expr: &SyntaxNode) -> Expected {
        let Some(parent) = expr.parent() else { return Expected::Anything };
        let expected = match parent.kind() {
            Kind::Group => parent.parent().map(|outer| self.expected(&outer)),
            Kind::Index => Some(Expected::types([Type::Int])),
            Kind::List => parent.parent().map(|outer| self.expected_item(&outer)),
            Kind::Argument => self.expected_argument(&parent),
            Kind::Node | Kind::Choice | Kind::Tree => self.expected_in_head(&parent, expr),
            _ => self.declared(&parent),
        };
        expected.unwrap_or(Expected::Anything)
    }

    /// What the list or vector that ends `expr` holds.
    fn expected_item(&mut self, expr: &SyntaxNode) -> Expected {
        let Expected::OneOf(sorts) = self.expected(expr) else { return Expected::Anything };
        Expected::types(sorts.into_iter().filter_map(|sort| match sort {
            Sort::List(ty) => Some(ty),
            Sort::Value(Type::Vec2 | Type::Vec3) => Some(Type::Float),
            _ => None,
        }))
    }

    fn expected_argument(&mut self, argument: &SyntaxNode) -> Option<Expected> {
        let call = self.open_call(&argument.parent()?)?;
        if call.callee.is_some() || !call.is_value {
            return Some(Expected::sort(self.probe.sort(call.parameter()?)));
        }
        Some(match call.name.text() {
            "len" => Expected::AnyList,
            "changed" => Expected::Watchable,
            "chance" => Expected::types(NUMBERS),
            "duration" => {
                Expected::OneOf(NUMBERS.map(Sort::Value).into_iter().chain([Sort::Timer]).collect())
            }
            name => {
                let expr = argument.ancestors().find(|it| it.kind() == Kind::Expr)?;
                let (given, whole) = (self.given(&call), self.expected(&expr));
                self.next_operand(probe::function_overloads(name), &given, &whole)
            }
        })
    }

    /// The arguments of `call` so far.
    pub fn given(&mut self, call: &OpenCall) -> Vec<Typing> {
        call.given.iter().map(|it| self.typing(it.text_range())).collect()
    }

    /// What can follow the `given` operands, if possible so that the result is as `whole` wants.
    fn next_operand(&self, mut all: Vec<Overload>, given: &[Typing], whole: &Expected) -> Expected {
        all.retain(|it| takes(it, given));
        let is_enum = |ty: &Type| matches!(ty, Type::Enum(_));
        let given_enum = given.iter().flat_map(Typing::types).find(is_enum);
        let the_enum = given_enum.or_else(|| self.enum_types().find(|&it| whole.names(it)));
        let actual = |ty: Type| if is_enum(&ty) { the_enum } else { Some(ty) };
        let gives_wanted = |it: &Overload| actual(it.result).is_some_and(|ty| whole.names(ty));
        if all.iter().any(gives_wanted) {
            all.retain(gives_wanted);
        }
        let next = |it: &Overload| match it.operands.get(given.len()) {
            Some(Type::Double) if probe::is_scaling(&it.operands) => NUMBERS.to_vec(),
            next => Vec::from_iter(next.copied().and_then(actual)),
        };
        Expected::types(all.iter().flat_map(next))
    }

    /// The declared enums, and `tree`.
    fn enum_types(&self) -> impl Iterator<Item = Type> + use<> {
        (0..=self.draft.model.enums.len()).map(|at| Type::Enum(Enum::at(at)))
    }

    fn expected_in_head(&mut self, head: &SyntaxNode, expr: &SyntaxNode) -> Option<Expected> {
        let ty = match before(&expr.first_token()?)?.text() {
            "check" | "until" | "if" | "when" | "on" | "restart_on" | "pause_while" => Type::Bool,
            "wait" | "timeout" | "cooldown" | "every" | ".." => Type::Duration,
            "parallel" | "repeat" | "retry" | "," => Type::Int,
            "to" => Type::Agent,
            "run" => self.probe.tree_type(),
            "weight" | "score" | "margin" => return Some(Expected::types(NUMBERS)),
            "in" => return Some(Expected::AnyList),
            "claim" => {
                let enums = self.enum_types().filter(|&it| it != self.probe.tree_type());
                return Some(Expected::types(enums.chain([Type::Agent, Type::Handle])));
            }
            _ => return self.assigned(head),
        };
        Some(Expected::types([ty]))
    }

    /// What the `set` at `node` writes.
    fn assigned(&mut self, node: &SyntaxNode) -> Option<Expected> {
        let key = self.typing(tokens(node, Kind::Name).next()?.text_range());
        let is_whole = child(node, Kind::Index).is_none() && has_token(node, Kind::Sign, "=");
        Some(Expected::sort(match *key.sorts.first()? {
            Sort::Timer => Sort::Value(Type::Duration),
            Sort::List(item) if !is_whole => Sort::Value(item),
            sort => sort,
        }))
    }

    /// The type that a key, a parameter, a constant or a `let` is declared with.
    fn declared(&mut self, declaration: &SyntaxNode) -> Option<Expected> {
        let mut names = tokens(&child(declaration, Kind::Type)?, Kind::Name);
        let mut next = || names.next().map(|it| self.draft.name(&it));
        let ty = TypeName { name: next()?, item: next(), capacity: None };
        let header = Header::generated(ty.name.clone(), String::new());
        let variable = Variable { header, is_out: false, ty: Some(ty), value: None };
        Some(match self.probe.sort(&variable) {
            Sort::Timer => Expected::types([Type::Duration]),
            sort => Expected::sort(sort),
        })
    }
}
