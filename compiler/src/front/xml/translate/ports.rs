//! The ports of built-in nodes.

use treeherd_vm::Type;
use treeherd_vm::format::Binary;

use super::{Translator, Value};
use crate::diagnostic::{Code, Stop};
use crate::front::xml::Version;
use crate::front::xml::builtins::SWITCH;
use crate::front::xml::cpp;
use crate::front::xml::expand::{Argument, Binding, Instance};
use crate::front::xml::expanded::{ElementKind, Port, Script, Status, Test};
use crate::front::xml::infer::is_number;
use crate::front::xml::script::Program;
use crate::model::{Expr, Literal, Name};

const STATUSES: [(&str, Status); 4] = [
    ("SUCCESS", Status::Success),
    ("FAILURE", Status::Failure),
    ("RUNNING", Status::Running),
    ("SKIPPED", Status::Skipped),
];

/// The ports of one node.
pub struct Ports<'t, 'a, 'o> {
    pub(super) translator: &'t mut Translator<'a, 'o>,
    pub(super) node: &'t Instance<'t>,
}

impl<'t> Ports<'t, '_, '_> {
    pub fn version(&self) -> Version {
        self.node.file.version
    }

    /// What `port` is given, unless that is nothing or empty.
    fn filled(&self, port: &str) -> Option<&'t Binding> {
        self.node
            .binding(port)
            .filter(|it| !matches!(&it.argument, Argument::Text(text) if text.is_empty()))
    }

    /// The text of `binding`, if that is known before the tree runs.
    fn literal(&self, binding: &'t Binding) -> Option<&'t str> {
        binding.argument.literal(self.translator.entries)
    }

    fn missing(&mut self, port: &str) -> Stop {
        let Name { text, span } = &self.node.id;
        let message = format!("`{text}` needs a value for `{port}`");
        self.translator.output.report.error(Code::Arguments, *span, message).stop()
    }

    fn refuse(&mut self, code: Code, binding: &Binding, problem: &str) -> Stop {
        let message = format!("`{}` {problem}", binding.port.text);
        self.translator.output.report.error(code, binding.span, message).stop()
    }

    /// A port of type `ty`, whose literals `fixed` reads.
    fn port<T>(
        &mut self,
        port: &str,
        ty: Type,
        fixed: fn(&str) -> Option<T>,
        default: Option<T>,
    ) -> Result<Port<T>, Stop> {
        let Some(binding) = self.filled(port) else {
            return default.map(Port::Fixed).ok_or_else(|| self.missing(port));
        };
        if let Some(fixed) = self.literal(binding).and_then(fixed) {
            return Ok(Port::Fixed(fixed));
        }
        let value = self.translator.argument(binding, ty)?;
        self.translator.counted(value).map(Port::Read)
    }

    pub fn int(&mut self, port: &str, default: Option<i32>) -> Result<Port<i32>, Stop> {
        self.port(port, Type::Int, |text| cpp::integer(text)?.try_into().ok(), default)
    }

    pub fn flag(&mut self, port: &str, default: bool) -> Result<Port<bool>, Stop> {
        self.port(port, Type::Bool, cpp::boolean, Some(default))
    }

    pub fn fixed_flag(&mut self, port: &str, default: bool) -> Result<bool, Stop> {
        match (self.word(port)?, self.flag(port, default)?) {
            (_, Port::Fixed(flag)) => Ok(flag),
            (word, _) => Err(self.refuse(
                Code::NotConstant,
                word.ok_or(Stop)?.1,
                "must be `true` or `false`",
            )),
        }
    }

    pub fn msec(&mut self, port: &str) -> Result<Port<i32>, Stop> {
        match (self.int(port, None)?, self.filled(port)) {
            (Port::Fixed(..0), Some(binding)) => {
                Err(self.refuse(Code::OutOfRange, binding, "cannot be negative"))
            }
            (msec, _) => Ok(msec),
        }
    }

    /// A count of children.
    pub fn threshold(&mut self, port: &str, default: Option<i32>) -> Result<Port<i32>, Stop> {
        let children = self.node.children.len();
        match (self.int(port, default)?, self.filled(port)) {
            (Port::Fixed(count), Some(binding)) if i64::from(count) > children as i64 => {
                let problem =
                    format!("is more than the number of nodes inside, which is {children}");
                Err(self.refuse(Code::OutOfRange, binding, &problem))
            }
            (count, _) => Ok(count),
        }
    }

    pub fn old_parallel(&mut self) -> Result<ElementKind, Stop> {
        // The oldest fails only once it cannot succeed.
        let (port, failures) = match self.filled("threshold") {
            Some(_) => ("threshold", -1),
            None => ("success_threshold", 1),
        };
        let success_count = self.threshold(port, None)?;
        let failure_count = self.threshold("failure_threshold", Some(failures))?;
        Ok(ElementKind::Parallel { success_count, failure_count })
    }

    /// The time between two beats of a rate.
    pub fn period(&mut self, port: &str, default: f64) -> Result<Expr, Stop> {
        let span = self.node.id.span;
        let rate = match self.filled(port) {
            Some(binding) => match self.translator.argument(binding, Type::Double)? {
                Value { literal: Some(Literal::Real(_, ..=0.0)), .. } => {
                    return Err(self.refuse(Code::OutOfRange, binding, "must be more than 0"));
                }
                rate => rate,
            },
            None => Value::real(default, span),
        };
        let seconds = Value::real(1.0, rate.span()).arithmetic(Binary::Divide, rate);
        self.translator.counted(seconds.cast(Type::Duration))
    }

    pub fn counter(&mut self, port: &str) -> Result<Name, Stop> {
        let binding = self.filled(port).ok_or_else(|| self.missing(port))?;
        match binding.argument {
            Argument::Entry(entry) => self.translator.written(entry, Type::Int, binding.span),
            _ => Err(self.refuse(Code::Type, binding, "is written too, so it needs a `{key}`")),
        }
    }

    /// A port that takes only a literal.
    fn word(&mut self, port: &str) -> Result<Option<(&'t str, &'t Binding)>, Stop> {
        let Some(binding) = self.filled(port) else { return Ok(None) };
        match self.literal(binding) {
            Some(text) => Ok(Some((text, binding))),
            None => Err(self.refuse(
                Code::NotConstant,
                binding,
                "must be known beforehand, so it takes no key",
            )),
        }
    }

    pub fn status(&mut self, port: &str) -> Result<Status, Stop> {
        let Some((word, binding)) = self.word(port)? else { return Ok(Status::Failure) };
        let known = &STATUSES[..STATUSES.len() - usize::from(self.version() == Version::V3)];
        known.iter().find(|(name, _)| *name == word).map(|&(_, status)| status).ok_or_else(|| {
            let error = self.translator.output.report.error(
                Code::Literal,
                binding.span,
                format!("`{word}` is not a status"),
            );
            error.one_of(word, known.iter().map(|&(name, _)| name)).stop()
        })
    }

    pub(super) fn program(&self, port: &str) -> Option<&'t Program> {
        match &self.node.binding(port)?.argument {
            Argument::Script(program) => Some(program),
            _ => None,
        }
    }

    pub fn script(&mut self, port: &str) -> Result<Script, Stop> {
        let program = self.program(port).ok_or_else(|| self.missing(port))?;
        self.translator.script(program)
    }

    pub fn test(&mut self, port: &str) -> Result<Test, Stop> {
        let program = self.program(port).ok_or_else(|| self.missing(port))?;
        self.translator.test(program)
    }

    pub fn blackboard_check(&mut self, ty: Type) -> Result<ElementKind, Stop> {
        let span = self.node.id.span;
        let side =
            |port| if ty == Type::String { self.node.binding(port) } else { self.filled(port) };
        let equal = match (side("value_A"), side("value_B")) {
            (Some(a), Some(b)) => {
                let (a, b) = (self.translator.argument(a, ty)?, self.translator.argument(b, ty)?);
                self.translator.compare(Binary::Equal, a, b, span)?
            }
            _ => Value::truth(false, span),
        };
        let equal = self.translator.counted(equal)?;
        Ok(ElementKind::BlackboardCheck { equal, otherwise: self.status("return_on_mismatch")? })
    }

    pub fn switch(&mut self) -> Result<ElementKind, Stop> {
        let (node, (variable, _)) = (self.node, SWITCH[0]);
        let case = |&(case, _): &(&str, _)| {
            let equal = match node.binding(variable).zip(node.binding(case)) {
                Some((variable, case)) => self.matches(variable, case)?,
                None => None,
            };
            self.translator.counted(equal.unwrap_or_else(|| Value::truth(false, node.id.span)))
        };
        let cases = SWITCH[1..node.children.len()].iter().map(case).collect::<Result<_, _>>()?;
        Ok(ElementKind::Switch { cases })
    }

    /// Whether a `Switch` takes the two as equal; `None` if it never does.
    fn matches(&mut self, variable: &Binding, case: &Binding) -> Result<Option<Value>, Stop> {
        let (translator, span) = (&mut *self.translator, case.span);
        let (a, b) = match (&variable.argument, &case.argument) {
            (&Argument::Entry(a), &Argument::Entry(b)) => {
                (translator.read(a, span)?, Some(translator.read(b, span)?))
            }
            (&Argument::Entry(entry), Argument::Text(text))
            | (Argument::Text(text), &Argument::Entry(entry)) => {
                let value = translator.read(entry, span)?;
                let other = match value.ty {
                    ty if is_number(ty) => translator.whole_text(text, span),
                    ty => translator.parse(text, ty, span),
                };
                (value, other)
            }
            (Argument::Text(a), Argument::Text(b)) => match translator.whole_text(a, span) {
                Some(number) => (number, translator.whole_text(b, span)),
                None => (Value::text(a, span), Some(Value::text(b, span))),
            },
            _ => return Ok(None),
        };
        b.map(|b| translator.compare(Binary::Equal, a, b, span)).transpose()
    }
}
