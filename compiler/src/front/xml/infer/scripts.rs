//! What a script tells of the types of its entries.

use treeherd_vm::Type;
use treeherd_vm::format::Binary;

use super::graph::{Graph, SlotIndex, is_whole, join};
use crate::front::xml::cpp;
use crate::front::xml::script::{Infix, Program, Step};
use crate::model::Literal;
use crate::source::Span;

/// A value on a script's stack.
#[derive(Clone, Copy)]
struct Operand {
    slot: SlotIndex,
    /// Its type, if it reads no entry.
    constant: Option<Type>,
}

pub fn type_of(literal: &Literal) -> Type {
    match literal {
        Literal::Bool(_) => Type::Bool,
        Literal::Whole(_) => Type::Long,
        Literal::Real(..) => Type::Double,
        Literal::Duration(_) => Type::Duration,
        Literal::Text(_) | Literal::Word(_) => Type::String,
    }
}

impl Graph {
    /// Adds `script`, and gives the slot of its value. An entry's slot has the entry's index.
    pub(super) fn script(&mut self, script: &Program) -> Option<SlotIndex> {
        let (mut stack, mut spelled) = (Vec::<Operand>::new(), None);
        for &(ref step, span) in &script.steps {
            let value = match *step {
                Step::Literal(ref literal) => Operand {
                    constant: Some(type_of(literal)),
                    ..self.typed(type_of(literal), span)
                },
                Step::Spelled(ref text) => {
                    spelled = Some(cpp::spelled_type(text));
                    continue;
                }
                Step::Read(slot) => Operand { slot, constant: None },
                Step::Assign(slot, op) => {
                    let entry = Operand { slot, constant: None };
                    match (spelled.take(), op) {
                        (Some(ty), _) => self.spell(slot, (ty, span)),
                        (None, None) => self.copy(stack.pop()?.slot, slot, span),
                        (None, Some(op)) => {
                            let result = self.arithmetic(op, entry, stack.pop()?, span);
                            self.copy(result.slot, slot, span);
                        }
                    }
                    entry
                }
                Step::Drop | Step::Then => {
                    let value = stack.pop()?;
                    if matches!(step, Step::Then) {
                        self.hint(value.slot, (Type::Bool, span));
                    }
                    continue;
                }
                Step::Chain | Step::Else => continue,
                Step::Negate => {
                    let value = stack.pop()?;
                    self.arithmetic(Binary::Subtract, value, value, span)
                }
                Step::Not => self.all_of(Type::Bool, &[stack.pop()?], span),
                Step::Complement => self.all_of(Type::Long, &[stack.pop()?], span),
                Step::Infix(op) => {
                    let (right, left) = (stack.pop()?, stack.pop()?);
                    self.infix(op, left, right, span)
                }
                Step::Link(op) => {
                    let (right, left) = (stack.pop()?, stack.pop()?);
                    self.infix(Infix::Compare(op), left, right, span);
                    right
                }
                Step::Choose => {
                    let (slot, second, first) = (self.add(None), stack.pop()?, stack.pop()?);
                    [first, second].iter().for_each(|side| self.copy(side.slot, slot, span));
                    Operand { slot, constant: None }
                }
            };
            stack.push(value);
        }
        stack.pop().map(|value| value.slot)
    }

    fn typed(&mut self, ty: Type, span: Span) -> Operand {
        Operand { slot: self.add(Some((ty, span))), constant: None }
    }

    /// An operation whose operands and result are all of one type.
    fn all_of(&mut self, ty: Type, operands: &[Operand], span: Span) -> Operand {
        operands.iter().for_each(|operand| self.hint(operand.slot, (ty, span)));
        self.typed(ty, span)
    }

    fn infix(&mut self, op: Infix, left: Operand, right: Operand, span: Span) -> Operand {
        match op {
            Infix::And | Infix::Or => return self.all_of(Type::Bool, &[left, right], span),
            Infix::Bits(_) => return self.all_of(Type::Long, &[left, right], span),
            Infix::Join => return self.all_of(Type::String, &[left, right], span),
            Infix::Arithmetic(op) => return self.arithmetic(op, left, right, span),
            Infix::Compare(Binary::Equal | Binary::NotEqual) => {
                match (left.constant, right.constant) {
                    (Some(ty), _) | (_, Some(ty)) => {
                        // What is compared with 1 may well be 1.5.
                        self.all_of(
                            if ty == Type::Long { Type::Double } else { ty },
                            &[left, right],
                            span,
                        );
                    }
                    (None, None) => self.compare(left.slot, right.slot, span),
                }
            }
            Infix::Compare(_) => _ = self.all_of(Type::Double, &[left, right], span),
        }
        self.typed(Type::Bool, span)
    }

    fn arithmetic(&mut self, op: Binary, left: Operand, right: Operand, span: Span) -> Operand {
        let slot = self.add((op == Binary::Divide).then_some((Type::Double, span)));
        let constant = left.constant.zip(right.constant).map(|(a, b)| match join(a, b) {
            Some(ty) if is_whole(ty) && op != Binary::Divide => Type::Long,
            Some(Type::String) => Type::String,
            _ => Type::Double,
        });
        for side in [left, right] {
            self.hint(side.slot, (Type::Double, span));
            // The 1 of `x -= 1` does not make `x` whole.
            if constant.is_some() || side.constant != Some(Type::Long) {
                self.compute(side.slot, slot, span);
            }
        }
        Operand { slot, constant }
    }
}
