//! `random(a, b)`, which is never worked out by the compiler.

use std::iter::zip;

use treeherd_vm::Type;
use treeherd_vm::format::{Op, Raw};

use super::choice::Choice;
use super::value::is_number;
use super::{Checker, Operand, Value};
use crate::diagnostic::{Advice, Change, Code};
use crate::fold;
use crate::source::Span;

impl Checker<'_> {
    pub(super) fn random(&mut self, least: Operand, most: Operand, call: Span) -> Option<Value> {
        let spans = [least.span, most.span];
        if let (Value::Number(a), Value::Number(b)) = (&least.value, &most.value) {
            let ty = a.wider(*b).widest_type();
            self.require_ascending(ty, a.as_type(ty).zip(b.as_type(ty)), spans)?;
        }
        if let Some(untyped) = Choice::drawn(&least, &most) {
            return Some(untyped);
        }
        let bounds = [least, most];
        if bounds.iter().any(|bound| matches!(bound.value, Value::Unknown)) {
            return None;
        }
        let can_draw =
            |ty: Type| is_number(ty) || matches!(ty, Type::Duration | Type::Vec2 | Type::Vec3);
        let is_fit = |bound: &&Operand| {
            bound.value.number().is_some() || self.evident_type(&bound.value).is_some_and(can_draw)
        };
        if let Some(unfit) = bounds.iter().find(|bound| !is_fit(bound)) {
            let help = match unfit.value {
                Value::Typed(Type::Bool, _) => Some(
                    Advice::new("for a `bool`, write `chance(0.5)`")
                        .by_writing(call, "chance(0.5)"),
                ),
                _ => self.conversion_help(unfit, Type::Duration),
            };
            self.mismatch(unfit, "a number, a duration or a vector").help_with(|| help);
            return None;
        }
        let typed = bounds.iter().find_map(|bound| bound.value.ty());
        let ty =
            typed.or_else(|| bounds.iter().find_map(|bound| self.evident_type(&bound.value)))?;
        let [least, most] = bounds.map(|bound| self.coerce(bound, ty));
        let (mut code, most) = (least?, most?);
        self.require_ascending(ty, fold::constant(&code).zip(fold::constant(&most)), spans)?;
        code.extend(most.into_iter().chain([Op::Random]));
        Some(Value::Typed(ty, code))
    }

    /// Reports the range of `ty`s from `least` to `most`, if its `ends` are constant and in the wrong order.
    pub(super) fn require_ascending(
        &mut self,
        ty: Type,
        ends: Option<(Raw, Raw)>,
        [least, most]: [Span; 2],
    ) -> Option<()> {
        let is_vector = matches!(ty, Type::Vec2 | Type::Vec3);
        let is_reversed = ends.is_some_and(|(least, most)| match ty {
            Type::Int => least.get::<i32>() > most.get(),
            Type::Long | Type::Duration => least.get::<i64>() > most.get(),
            Type::Double => least.get::<f64>() > most.get(),
            Type::Float => least.get::<f32>() > most.get(),
            Type::Vec2 => zip(least.get::<[f32; 2]>(), most.get::<[f32; 2]>()).any(|(a, b)| a > b),
            Type::Vec3 => zip(least.get::<[f32; 3]>(), most.get::<[f32; 3]>()).any(|(a, b)| a > b),
            _ => false,
        });
        if is_reversed {
            let help = match ends.filter(|_| is_vector) {
                Some((a, b)) => {
                    let [a, b] = [a, b].map(|end| match ty {
                        Type::Vec2 => end.get::<[f32; 2]>().to_vec(),
                        _ => end.get::<[f32; 3]>().to_vec(),
                    });
                    let end = |span, choose: fn(f32, f32) -> f32| {
                        let parts =
                            Vec::from_iter(zip(&a, &b).map(|(&a, &b)| choose(a, b).to_string()));
                        Change::Replace(span, format!("{ty}({})", parts.join(", ")))
                    };
                    Advice::new("put the lower value of each component in the first vector").by(
                        "Write the ends out in order",
                        [end(least, f32::min), end(most, f32::max)],
                    )
                }
                None => Advice::new("write the lower value first")
                    .by("Swap the ends", [Change::Swap(least, most)]),
            };
            self.report
                .error(Code::OutOfRange, least.to(most), "this range ends below where it begins")
                .help(help);
        }
        (!is_reversed).then_some(())
    }
}
