//! What reaches other agents: `who.key`, `send ... to` and `claim`; and the type of `none`.

use treeherd_vm::Type;
use treeherd_vm::format::{Expr as Bytecode, Home, Id, KeyId, KeyShape, Kind, Op, Raw};

use super::scope::Symbol;
use super::types::Sort;
use super::{Checker, Operand, Value};
use crate::diagnostic::{Advice, Change, Code};
use crate::model::{Call, Expr, Literal, Name, Term, TermKind};
use crate::source::Span;
use crate::template::count_problem;

const GROUP: &str = "group";

impl Checker<'_> {
    /// Whether `none` is one of the values of `ty`.
    pub(super) fn has_none(&self, ty: Type) -> bool {
        matches!(ty, Type::Handle | Type::Agent) || self.roots.is_type(ty)
    }

    /// Gives each `none` among an operator's `operands` the type of the others.
    pub(super) fn settle_nones(&self, operands: &mut [Operand]) {
        let ty = operands.iter().filter_map(|it| it.value.ty()).find(|&ty| self.has_none(ty));
        for operand in operands.iter_mut().filter(|it| matches!(it.value, Value::None)) {
            operand.value = Value::constant(ty.unwrap_or(Type::Handle), Raw::ZERO);
        }
    }

    /// `who.name`, where `who` is written at `span`.
    pub(super) fn remote(&mut self, mut who: Bytecode, span: Span, name: &Name) -> Option<Value> {
        self.at_run_time(span.to(name.span))?;
        let key = self.remote_key(name, span)?;
        let Sort::Out(ty) = self.sort_of_key(key) else { return None };
        who.push(Op::Remote(key));
        Some(Value::Typed(ty, who))
    }

    /// The key called `name`, if it can be read through the agent at `who`.
    fn remote_key(&mut self, Name { text, span }: &Name, who: Span) -> Option<KeyId> {
        let is_private = |at: usize| self.locals.list[at].sort.is_out();
        let make_key =
            |at| (format!("Make `{text}` a top-level `blackboard` key"), Change::MakeKey(at));
        let mut fix = None;
        let (what, help) = match self.scope.values.get(text) {
            Some(symbol @ Symbol::Key(at)) => {
                self.scope.used.insert(symbol);
                self.observe(symbol, text, *span);
                let key = &self.out.module.keys[KeyId::at(at)];
                let help = match (key.home, key.shape) {
                    (Home::Agent, KeyShape::Single) => return Some(KeyId::at(at)),
                    (Home::Shared, _) => {
                        format!("all agents have the same, so write just `{text}`")
                    }
                    (Home::Group, _) => {
                        format!("write just `{text}` for that of this agent's group")
                    }
                    (Home::Host, _) => "make it a `blackboard` key that the host writes".to_owned(),
                    _ => "have each agent `set` a plain key to what the others need".to_owned(),
                };
                fix = match key.home {
                    Home::Shared | Home::Group => Some((
                        format!("Change to `{text}`"),
                        Change::Replace(who.to(*span), text.clone()),
                    )),
                    Home::Host => self.scope.values.span(text).map(make_key),
                    _ => None,
                };
                match key.shape {
                    KeyShape::Single => (self.describe_symbol(symbol), help),
                    KeyShape::Timer => ("a timer", help),
                    _ => ("a list", help),
                }
            }
            Some(symbol @ Symbol::Let(_)) => {
                self.scope.used.insert(symbol);
                let help = "give it a parameter, as in `let hurt(who: agent) = who.hp < 10`";
                ("a `let`", help.to_owned())
            }
            None if self.locals.names.get(text).is_some_and(is_private) => {
                let is_key = |at: usize| !self.locals.list[at].is_parameter;
                let declared = self.locals.names.span(text);
                fix = declared
                    .filter(|_| self.locals.names.get(text).is_some_and(is_key))
                    .map(make_key);
                ("a key of this tree alone", "declare it in a top-level `blackboard`".to_owned())
            }
            _ => {
                let is_key = |_: &Self, symbol| matches!(symbol, Symbol::Key(_));
                self.not_found((text, *span), "a blackboard key", &[], is_key);
                return None;
            }
        };
        let message = format!("`{text}` is {what}, which cannot be read through an agent");
        let help =
            fix.into_iter().fold(Advice::new(help), |it, (title, change)| it.by(title, [change]));
        self.report.error(Code::Type, *span, message).help(help);
        None
    }

    pub(super) fn send_to(&mut self, call: &Call, to: &Expr) -> Option<Kind> {
        let is_named_group = match &to.0[..] {
            [Term { kind: TermKind::Literal(Literal::Word(word)), .. }] if **word == *GROUP => {
                return self.event(call, Kind::SendToGroup);
            }
            [Term { kind: TermKind::Name(name), .. }] => **name == *GROUP,
            _ => false,
        };
        let is_hidden = |it| !matches!(it, Symbol::Enum(_) | Symbol::Event(_));
        if is_named_group && !self.find_value(GROUP).is_some_and(is_hidden) {
            return self.event(call, Kind::SendToGroup);
        }
        let (kind, to) = (self.event(call, Kind::SendTo), self.operand(to));
        let help = match to.value {
            Value::TypedList(Type::Agent, _) => {
                let help =
                    format!("write `for who in ... {{ send {} to who }}`", call.callee.name.text);
                Some(
                    Advice::new(help)
                        .by("Send to each, in a `for`", [Change::ForEach(to.span, "who")]),
                )
            }
            Value::Typed(ty, _) if is_named_group && ty != Type::Agent => {
                Some("the declared `group` hides the keyword; give it another name".into())
            }
            _ => None,
        };
        if let Some(help) = help {
            self.mismatch(&to, "an `agent`").help(help);
            return None;
        }
        let who = self.coerce(to, Type::Agent);
        let Kind::SendTo(event, mut exprs) = kind? else { return None };
        exprs.push(who?);
        Some(Kind::SendTo(event, exprs))
    }

    pub(super) fn claim(
        &mut self,
        make: fn([Bytecode; 2]) -> Kind,
        [thing, places]: &[Expr; 2],
    ) -> Option<Kind> {
        let (thing, count) = (self.thing(thing), self.expr(places, Type::Int));
        let kind = make([thing?, count?]);
        if let Some(problem) = count_problem(&kind, 1) {
            self.report.error(Code::OutOfRange, places.span(), problem);
        }
        Some(kind)
    }

    fn thing(&mut self, thing: &Expr) -> Option<Bytecode> {
        let thing = self.operand(thing);
        match thing.value {
            Value::Typed(ty @ (Type::Agent | Type::Handle | Type::Enum(_)), code)
                if !self.roots.is_type(ty) =>
            {
                Some(code)
            }
            Value::None | Value::Unknown => self.coerce(thing, Type::Handle),
            _ => {
                let help = match thing.value {
                    Value::Typed(Type::Int | Type::Long, _) => {
                        "make a handle of the number, with `handle(...)`; zero is `none`"
                    }
                    Value::Word(_) => "give it under `dynamic`, as in \"Post.Gate\"",
                    _ => {
                        "name it in an enum, as in `enum Post { Gate }` and `claim Post.Gate { ... }`"
                    }
                };
                let mut help = Advice::new(help);
                if let Value::Typed(Type::Int | Type::Long, _) = thing.value {
                    help = help.by_calling(Type::Handle, thing.span);
                } else if matches!(&thing.value, Value::Word(word) if word.split('.').all(Name::is_legal))
                {
                    help = help.by("Give it under `dynamic`", [Change::MakeDynamic(thing.span)]);
                }
                self.mismatch(&thing, "an `agent`, a `handle` or an enum's value").help(help);
                None
            }
        }
    }
}
