//! The operators of scripts.

use treeherd_vm::Type;
use treeherd_vm::format::Binary;

use super::{Translator, Value};
use crate::diagnostic::{Code, Stop};
use crate::front::xml::cpp;
use crate::front::xml::infer::is_number;
use crate::front::xml::script::Infix;
use crate::model::{Literal, Operator};
use crate::source::Span;

impl Translator<'_, '_> {
    /// `value`, which must be a number, as a `ty`.
    pub(super) fn number(&mut self, value: Value, ty: Type) -> Result<Value, Stop> {
        Ok(self.any_number(value)?.into_number(ty))
    }

    pub(super) fn any_number(&mut self, value: Value) -> Result<Value, Stop> {
        if is_number(value.ty) {
            return Ok(value);
        }
        let message =
            format!("expected a number or a truth value, but this is {}", self.a(value.ty));
        let help = self.enum_help(value.ty);
        Err(self.output.report.error(Code::Type, value.span(), message).help_with(|| help).stop())
    }

    /// What to do where a value of type `ty` was taken for a number, if it is an enum.
    pub(super) fn enum_help(&self, ty: Type) -> Option<String> {
        let Type::Enum(_) = ty else { return None };
        let help = if self.declared.is_guessed(ty) {
            "a capitalised name that nothing writes is taken for a variant; \
             declare it in a `.bt` file, as a `const` or as a key"
        } else {
            "a variant can only be assigned and compared; a `const` can be a number"
        };
        Some(help.to_owned())
    }

    pub(super) fn infix(
        &mut self,
        op: Infix,
        left: Value,
        right: Value,
        span: Span,
    ) -> Result<Value, Stop> {
        let has_text = left.ty == Type::String || right.ty == Type::String;
        let (op, ty) = match op {
            Infix::Join => return self.join_text(&left, &right, true, span),
            Infix::Arithmetic(Binary::Add) if has_text => {
                return self.join_text(&left, &right, false, span);
            }
            Infix::Arithmetic(op) => {
                return Ok(self.any_number(left)?.arithmetic(op, self.any_number(right)?));
            }
            Infix::Compare(op) => return self.compare(op, left, right, span),
            // Their assignments have been made by now, so it does not show if one side is not read.
            Infix::And => (Operator::And, Type::Bool),
            Infix::Or => (Operator::Or, Type::Bool),
            Infix::Bits(op) => (Operator::Binary(op), Type::Long),
        };
        Ok(self.number(left, ty)?.join(op, self.number(right, ty)?, ty))
    }

    fn join_text(
        &mut self,
        left: &Value,
        right: &Value,
        prints: bool,
        span: Span,
    ) -> Result<Value, Stop> {
        let text = |value: &Value| match value.literal.as_ref()? {
            Literal::Text(text) => Some(text.to_string()),
            number => cpp::printed(number).filter(|_| prints),
        };
        match text(left).zip(text(right)) {
            Some((a, b)) if left.ty == Type::String || right.ty == Type::String => {
                self.spend_text(a.len() + b.len(), span)?;
                Ok(Value::text(&(a + &b), span))
            }
            _ => Err(self
                .output
                .report
                .error(Code::Unsupported, span, "text cannot be joined while a tree runs")
                .help("a key holds only text that exists already: pass the parts to a leaf")
                .stop()),
        }
    }

    pub(super) fn compare(
        &mut self,
        op: Binary,
        left: Value,
        right: Value,
        span: Span,
    ) -> Result<Value, Stop> {
        let is_equality = matches!(op, Binary::Equal | Binary::NotEqual);
        if is_number(left.ty)
            && is_number(right.ty)
            && !(is_equality && left.ty == Type::Bool && right.ty == Type::Bool)
        {
            return Ok(left.compare(op, right));
        }
        if let (Some(Literal::Text(a)), Some(Literal::Text(b))) = (&left.literal, &right.literal) {
            let order = Value::literal(Literal::Whole(a.cmp(b) as i64), span);
            return Ok(order.compare(op, Value::literal(Literal::Whole(0), span)));
        }
        if is_equality && left.ty == right.ty {
            return Ok(left.binary(op, right, Type::Bool));
        }
        let is_text = |it: &Value| it.ty == Type::String;
        let (a, b) = (self.a(left.ty), self.a(right.ty));
        let (code, message, help) = if left.ty == right.ty {
            let help =
                self.enum_help(left.ty).unwrap_or("only `==` and `!=` can compare them".into());
            (Code::Unsupported, format!("cannot tell which is less of {a} and {b}"), Some(help))
        } else if is_text(&left) && is_number(right.ty) || is_number(left.ty) && is_text(&right) {
            let help = "text is not parsed while a tree runs: make both numbers, or both text";
            (
                Code::Unsupported,
                "cannot compare text with a number".to_owned(),
                Some(help.to_owned()),
            )
        } else {
            let help = self.enum_help(left.ty).or(self.enum_help(right.ty));
            (Code::Type, format!("cannot compare {a} with {b}"), help)
        };
        Err(self.output.report.error(code, span, message).help_with(|| help).stop())
    }
}
