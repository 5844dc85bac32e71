//! Turns a script into assignments and a last expression that only reads.
//!
//! A script may assign in the middle of an expression. Whatever it had worked out from that key by
//! then is first kept in a key of our own.

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Unary};

use super::{Translator, Value};
use crate::diagnostic::{Code, Stop};
use crate::front::xml::expand::{EntryIndex, Sort};
use crate::front::xml::expanded::{Assignment, Script, Test};
use crate::front::xml::infer::{is_whole, join};
use crate::front::xml::script::{Infix, Program, Step};
use crate::model::{Expr, Literal, Name, Operator, TermKind};
use crate::source::Span;

/// The most terms that are copied. A longer expression that is needed twice is kept in a key.
const LONGEST_COPY: usize = 16;

/// Each choice of a chain moves the terms of those after it, so more than these are kept in a key.
const LONGEST_MOVE: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    Operand,
    /// What follows takes effect only if the value is this.
    Guard(bool),
}

/// A script under translation.
struct Run<'t, 'a, 'o> {
    translator: &'t mut Translator<'a, 'o>,
    stack: Vec<(Value, Held)>,
    assignments: Vec<Assignment>,
}

impl Translator<'_, '_> {
    pub(super) fn script(&mut self, program: &Program) -> Result<Script, Stop> {
        self.run(program).map(|(script, _)| script)
    }

    pub(super) fn test(&mut self, program: &Program) -> Result<Test, Stop> {
        let (script, value) = self.run(program)?;
        let value = self.number(value, Type::Bool)?;
        Ok(Test { script, value: self.counted(value)? })
    }

    fn run(&mut self, Program { steps, text }: &Program) -> Result<(Script, Value), Stop> {
        let mut run = Run { translator: self, stack: Vec::new(), assignments: Vec::new() };
        steps.iter().try_for_each(|(step, span)| run.step(step, *span))?;
        let value = run.pop()?;
        Ok((Script { assignments: run.assignments.into(), text: text.clone() }, value))
    }
}

impl Run<'_, '_, '_> {
    fn pop(&mut self) -> Result<Value, Stop> {
        self.stack.pop().map(|(value, _)| value).ok_or(Stop)
    }

    fn pop_as(&mut self, ty: Type) -> Result<Value, Stop> {
        let value = self.pop()?;
        self.translator.number(value, ty)
    }

    fn step(&mut self, step: &Step, span: Span) -> Result<(), Stop> {
        let value = match *step {
            Step::Literal(ref literal) => Value::literal(literal.clone(), span),
            Step::Spelled(ref text) => Value::text(text, span),
            Step::Read(entry) => self.translator.read(entry, span)?,
            Step::Assign(entry, op) => self.assign(entry, op, span)?,
            Step::Drop => return self.pop().map(drop),
            Step::Negate => {
                let is_whole = self.stack.last().is_some_and(|(value, _)| is_whole(value.ty));
                let ty = if is_whole { Type::Long } else { Type::Double };
                self.pop_as(ty)?.apply(TermKind::Unary(Unary::Negate), ty)
            }
            Step::Not => self.pop_as(Type::Bool)?.not(),
            Step::Complement => {
                let ones = Value::literal(Literal::Whole(-1), span);
                self.pop_as(Type::Long)?.binary(Binary::BitXor, ones, Type::Long)
            }
            Step::Infix(op) => {
                let (right, left) = (self.pop()?, self.pop()?);
                self.translator.infix(op, left, right, span)?
            }
            Step::Link(op) => {
                let (right, left) = (self.pop()?, self.pop()?);
                let right = self.short(right)?;
                let holds = self.translator.compare(op, left, right.clone(), span)?;
                self.stack.extend([(holds, Held::Guard(true)), (right, Held::Operand)]);
                return Ok(());
            }
            Step::Chain => {
                let last = self.pop()?;
                self.pop()?.and(last)
            }
            Step::Then => {
                let test = self.pop_as(Type::Bool)?;
                let test = self.short(test)?;
                self.stack.push((test, Held::Guard(true)));
                return Ok(());
            }
            Step::Else => {
                let guard = self.stack.iter_mut().rev().nth(1).ok_or(Stop)?;
                guard.1 = Held::Guard(false);
                return Ok(());
            }
            Step::Choose => self.choose(span)?,
        };
        self.stack.push((value.at(span), Held::Operand));
        Ok(())
    }

    fn assign(&mut self, entry: EntryIndex, op: Option<Binary>, span: Span) -> Result<Value, Stop> {
        let (mut value, entries) = (self.pop()?, self.translator.entries);
        let (key, ty) = (&entries[entry], self.translator.types[entry].0);
        if matches!(key.sort, Sort::Constant | Sort::Variant(_) | Sort::Ambiguous) {
            let message = format!("`{}` is a constant, so it cannot be assigned to", key.name);
            return Err(self.translator.output.report.error(Code::Type, span, message).stop());
        }
        let read = self.translator.read(entry, span)?;
        if let Some(op) = op {
            value = self.translator.infix(Infix::Arithmetic(op), read.clone(), value, span)?;
        }
        let given = value.ty;
        let Some(value) = self.translator.fit(value, ty) else {
            let what = format!("this writes {}", self.translator.a(given));
            let help = self.translator.enum_help(given).or(self.translator.enum_help(ty));
            let error = self.translator.wrong_entry(entry, &what, span).help_with(|| help);
            return Err(error.help("a key keeps one type: use another key for this").stop());
        };

        let mut guards = Vec::new();
        for (mut held, role) in std::mem::take(&mut self.stack) {
            if held.expr.0.len() > LONGEST_COPY || held.reads(&key.name) {
                held = self.keep(held)?;
            }
            if let Held::Guard(wanted) = role {
                guards.push(if wanted { held.clone() } else { held.clone().not() });
            }
            self.stack.push((held, role));
        }
        self.write(
            guards.into_iter().reduce(Value::and),
            Name { text: key.name.clone(), span },
            value,
        )?;
        Ok(read)
    }

    fn choose(&mut self, span: Span) -> Result<Value, Stop> {
        let (mut second, first, test) = (self.pop()?, self.pop()?, self.pop()?);
        if second.expr.0.len() > LONGEST_MOVE {
            second = self.keep(second)?;
        }
        let Some(ty) = join(first.ty, second.ty) else {
            let (a, b) = (self.translator.a(first.ty), self.translator.a(second.ty));
            let message =
                format!("both sides of a choice need one type, but these are {a} and {b}");
            return Err(self.translator.output.report.error(Code::Type, span, message).stop());
        };
        let sides = [(test.clone(), first), (test.not(), second)];
        if ty == Type::Bool {
            let [first, second] = sides.map(|(test, value)| test.and(value));
            return Ok(first.join(Operator::Or, second, ty));
        }
        // One write either way, so that a choice that comes out as before changes nothing.
        let key = self.translator.scratch_key(ty, None, span)?;
        for (test, value) in sides {
            let value = self.translator.fit(value, ty).ok_or(Stop)?;
            self.write(Some(test), key.clone(), value)?;
        }
        Ok(Value::new(Expr::name(&key), ty))
    }

    /// `value`, in a form that is cheap to copy.
    fn short(&mut self, value: Value) -> Result<Value, Stop> {
        if value.expr.0.len() > LONGEST_COPY { self.keep(value) } else { Ok(value) }
    }

    /// What `value` is now, whatever is assigned later.
    fn keep(&mut self, value: Value) -> Result<Value, Stop> {
        let (key, ty) = (self.translator.scratch_key(value.ty, None, value.span())?, value.ty);
        self.write(None, key.clone(), value)?;
        Ok(Value::new(Expr::name(&key), ty))
    }

    fn write(&mut self, guard: Option<Value>, key: Name, value: Value) -> Result<(), Stop> {
        let guard = guard.map(|guard| self.translator.counted(guard)).transpose()?;
        self.assignments.push(Assignment { guard, key, value: self.translator.counted(value)? });
        Ok(())
    }
}
