//! Walks an expression's terms with a stack, and resolves the names in it.

use treeherd_vm::format::{Binary, EventId, Expr as Bytecode, Id, KeyId, Op, Raw, Unary};
use treeherd_vm::{Enum, Type};

use super::number::Number;
use super::scope::Symbol;
use super::types::Sort;
use super::{Checker, Operand, Value};
use crate::diagnostic::{self, Advice, Change};
use crate::model::{Callee, Expr, Literal, Name, Term, TermKind, notation};
use crate::source::Span;
use crate::template::Local;

pub const BUILTIN_VALUES: [&str; 4] = ["true", "false", "none", "self"];

const HANDLE_HAS_NO_KEYS: &str = "to read the keys of another agent, declare it as an `agent`";

impl Checker<'_> {
    /// The code of `expr`, which must be a `ty`.
    pub(super) fn expr(&mut self, expr: &Expr, ty: Type) -> Option<Bytecode> {
        let operand = self.operand(expr);
        self.coerce(operand, ty)
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        let mut stack: Vec<Operand> = Vec::new();
        let mut terms = expr.0.iter().peekable();
        while let Some(Term { kind, span }) = terms.next() {
            if self.report.is_full() {
                stack.clear();
                break;
            }
            let mut span = *span;
            let mut operands = stack.split_off(stack.len() - operand_count(kind));
            let mut rounding = self.rounding(kind, &operands, span);
            let value = match kind {
                TermKind::Broken => None,
                TermKind::Unfinished(expr) => self.unfinished(|this| this.operand(expr)),
                TermKind::Literal(literal) => self.literal(literal, span),
                TermKind::Name(name) => match (self.find_value(name), terms.peek()) {
                    // An event or an enum is not a value that has members: it is part of a name.
                    (
                        Some(owner @ (Symbol::Event(_) | Symbol::Enum(_))),
                        Some(Term { kind: TermKind::Member(member), span: whole }),
                    ) => {
                        self.observe(owner, name, span);
                        span = *whole;
                        terms.next();
                        self.qualified(owner, member, span)
                    }
                    (symbol, _) => {
                        rounding = self.rounding_of_name(symbol);
                        self.name(symbol, name, span)
                    }
                },
                TermKind::Call(callee) => self.call(callee, operands, span),
                TermKind::List(_) => Some(self.written_list(operands)),
                TermKind::Length => operands.pop().and_then(|list| self.length(list)),
                TermKind::Index => operands
                    .pop()
                    .zip(operands.pop())
                    .and_then(|(at, list)| self.item(list, at, span)),
                TermKind::Member(member) => {
                    operands.pop().and_then(|it| self.component(it, member))
                }
                TermKind::Unary(Unary::Convert(ty)) => {
                    operands.pop().and_then(|it| self.convert(it, *ty))
                }
                TermKind::Unary(op) => self.operate(Op::Unary(*op), operands),
                TermKind::Operator(operator) => self.operate(operator.op(), operands),
            };
            let value = value.unwrap_or(Value::Unknown);
            stack.push(Operand { rounding: rounding.kept_by(&value), value, span });
        }
        stack.pop().unwrap_or(Operand::new(Value::Unknown, expr.span()))
    }

    fn literal(&mut self, literal: &Literal, span: Span) -> Option<Value> {
        Some(match *literal {
            Literal::Bool(value) => Value::constant(Type::Bool, Raw::of(value)),
            Literal::Whole(value) => Value::Number(Number::whole(value)),
            Literal::Real(float, double) => Value::Number(Number::real(float, double)),
            Literal::Duration(nanos) => Value::constant(Type::Duration, Raw::of(nanos)),
            Literal::Text(ref text) => Value::constant(Type::String, self.text(text, span)?),
            Literal::Word(ref word) => Value::Word(word[..].into()),
        })
    }

    /// Reports, if only constants may stand here, that the thing at `span` is not one.
    pub(super) fn at_run_time(&mut self, span: Span) -> Option<()> {
        if self.constant_only {
            self.report
                .error(diagnostic::Code::NotConstant, span, "this is not known until the tree runs")
                .help("only literals and constants can stand here");
        }
        (!self.constant_only).then_some(())
    }

    pub(super) fn name(&mut self, symbol: Option<Symbol>, name: &str, span: Span) -> Option<Value> {
        // An enum alone is no value, and leaves its name to a tree.
        if let Some(symbol) = symbol.filter(|it| !matches!(it, Symbol::Enum(_))) {
            self.observe(symbol, name, span);
        }
        match symbol {
            Some(Symbol::Constant(at)) => {
                self.read_constant = true;
                Some(self.constants[at].clone())
            }
            Some(Symbol::Let(at)) => self.use_let(at, &Callee::bare(name, span), Vec::new(), span),
            Some(Symbol::Key(at)) => {
                self.at_run_time(span)?;
                self.read(KeyId::at(at))
            }
            Some(Symbol::Local(at)) => {
                self.at_run_time(span)?;
                self.read(Local(at).key())
            }
            Some(Symbol::Event(at)) => {
                self.at_run_time(span)?;
                let zero = Op::Const(Type::Int, Raw::ZERO);
                let arrived =
                    vec![Op::Delivered(EventId::at(at)), zero, Op::Binary(Binary::Greater)];
                Some(Value::Typed(Type::Bool, arrived))
            }
            None if self.condition(name).is_some() => {
                self.call(&Callee::bare(name, span), Vec::new(), span)
            }
            None if name == "none" => Some(Value::None),
            None if name == "self" => {
                self.at_run_time(span)?;
                Some(Value::of(Type::Agent, Op::Myself))
            }
            None if BUILTIN_VALUES.contains(&name) => {
                Some(Value::constant(Type::Bool, Raw::of(name == "true")))
            }
            _ => {
                if let Some(Symbol::Tree(at)) = self.scope.nodes.get(name) {
                    self.observe(Symbol::Tree(at), name, span);
                    return self.tree_value(at, span);
                }
                self.unknown_value(name, span);
                None
            }
        }
    }

    fn unknown_value(&mut self, name: &str, span: Span) {
        let enums = self.out.module.enums.iter().zip(&self.variants);
        let is_shown =
            !self.scope.incomplete && self.report.would_show(diagnostic::Code::UnknownName, span);
        let mut enums = enums.take_while(|_| is_shown);
        let help = enums.find_map(|(def, variants)| {
            let variant = if def.name == name { def.variants.first()? } else { name };
            variants.as_ref()?.get(variant)?;
            let whole = format!("{}.{variant}", def.name);
            Some(
                Advice::new(format!("a variant is written with its enum, as in `{whole}`"))
                    .by_writing(span, whole),
            )
        });
        let help = help.or_else(|| match name {
            "null" | "nil" => {
                Some(Advice::new("write `none`").by_renaming(span, Some(name), "none"))
            }
            "this" | "me" => {
                Some(Advice::new("the agent that is being ticked is `self`").by_renaming(
                    span,
                    Some(name),
                    "self",
                ))
            }
            "group" => {
                let change = Change::rename(Span { end: span.end + 1, ..span }, Some("group."), "");
                Some(
                    Advice::new("a group's keys are read by their bare names")
                        .by("Remove `group.`", [change]),
                )
            }
            _ => None,
        });
        let is_value = |checker: &Self, symbol| match symbol {
            Symbol::Leaf(at) => checker.is_condition(at),
            Symbol::Tree(_) => checker.roots.has_type(),
            _ => help.is_none(),
        };
        self.not_found((name, span), "a key or value", &BUILTIN_VALUES, is_value)
            .help_with(|| help);
    }

    /// `Enum.Variant`, `Event.field` or `Event.count`.
    fn qualified(&mut self, owner: Symbol, member: &Name, span: Span) -> Option<Value> {
        let at = match owner {
            Symbol::Event(at) => at,
            Symbol::Enum(at) => {
                let variant = self.variant(Enum::at(at), &member.text, member.span)?;
                return Some(Value::constant(Type::Enum(Enum::at(at)), variant));
            }
            _ => return None,
        };
        self.at_run_time(span)?;
        if member.text == "count" {
            return Some(Value::of(Type::Int, Op::Count(EventId::at(at))));
        }
        let event = &self.events[at];
        let fields = event.params.iter().map(|field| field.name.text.as_str());
        let Some(position) = fields.clone().position(|field| field == member.text) else {
            let message = format!("`{}` has no field called `{}`", event.name.text, member.text);
            if !event.damaged {
                self.report
                    .error(diagnostic::Code::UnknownName, member.span, message)
                    .one_of(&member.text, fields.chain(["count"]));
            }
            return None;
        };
        let (sort, declared) = (event.params[position].sort, event.params[position].name.span);
        self.observe_member(&member.text, member.span, declared);
        let Sort::Value(ty) = sort else { return None };
        Some(Value::of(ty, Op::Field(EventId::at(at), position as u8)))
    }

    /// `v.x`, `v.y` or `v.z`, or `who.key`.
    fn component(&mut self, vector: Operand, member: &Name) -> Option<Value> {
        match vector.value {
            Value::Unknown => return None,
            Value::Typed(Type::Agent, who) => return self.remote(who, vector.span, member),
            _ => {}
        }
        let ty = vector.value.ty();
        let members =
            notation::members().filter(|(_, op)| ty.and_then(|ty| op.result(ty)).is_some());
        if let Some((_, op)) = members.clone().find(|(name, _)| *name == member.text) {
            return self.operate(Op::Unary(op), vec![vector]);
        }
        let asks_length = matches!(vector.value, Value::TypedList(..))
            && ["len", "length", "size", "count"].contains(&&*member.text);
        let rest = vector.span.after().to(member.span);
        let length = [Change::before(vector.span, "len("), Change::Replace(rest, ")".to_owned())];
        let length = length.into_iter().filter(|_| asks_length);
        let declared = vector.value.key().and_then(|key| match Local::of(key) {
            Some(Local(at)) => {
                Some(&self.locals.list[at]).filter(|it| !it.is_item).map(|it| it.declared)
            }
            None => Some(self.out.keys[key.index()].name.span),
        });
        let message = format!("{} has no `{}`", self.describe(&vector.value), member.text);
        self.report
            .error(diagnostic::Code::UnknownName, member.span, message)
            .help_with(|| Some(Advice::new(vector.value.usage()?).by("Wrap in `len(...)`", length)))
            .help_with(|| {
                let change = declared.map(|it| Change::Retype(it, Type::Agent.to_string()));
                let help = Advice::new(HANDLE_HAS_NO_KEYS).by("Declare it as an `agent`", change);
                (ty == Some(Type::Handle)).then_some(help)
            })
            .one_of(&member.text, members.map(|(name, _)| name));
        None
    }
}

/// How many values a term takes from the stack.
fn operand_count(term: &TermKind) -> usize {
    match term {
        TermKind::Broken | TermKind::Unfinished(_) | TermKind::Literal(_) | TermKind::Name(_) => 0,
        TermKind::Member(_) | TermKind::Unary(_) | TermKind::Length => 1,
        TermKind::Operator(_) | TermKind::Index => 2,
        TermKind::Call(callee) => callee.labels.len(),
        TermKind::List(count) => *count,
    }
}
