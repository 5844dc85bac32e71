//! Expressions, as postfix code, and the rules that type them.

use alloc::vec::Vec;

use super::{EventId, Home, KeyId, KeyShape, LeafId, ListId, Module, Passing};
use crate::values::{Raw, Type};

/// Postfix code that leaves one value. It is flat, so a long sum costs no recursion.
pub type Expr = Vec<Op>;

/// One operation. It takes its operands from a stack, the last on top, and leaves its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Op {
    /// A constant.
    Const(Type, Raw),
    /// The value of a key or property that is not a list. For a timer, the time that is left.
    Key(KeyId),
    /// `changed(key)`; not for a property or a timer.
    Changed(KeyId),
    /// How many of an event this tick was given: at most 1, if it has fields. The bare event is
    /// this `> 0`, and it is found nowhere else.
    Delivered(EventId),
    /// `Event.count`, an `int`.
    Count(EventId),
    /// The event's field at this position.
    Field(EventId, u8),
    /// Whether a timer has yet to run out.
    Counting(KeyId),
    /// A constant list.
    List(ListId),
    /// A list key, where a list is wanted. It is not an argument of a `finally` or a `cached` condition.
    ListKey(KeyId),
    /// `len(list)`, an `int`.
    Length,
    /// `list[index]`.
    Item,
    /// The argument of an `out` parameter: a key of the agent.
    Out(KeyId),
    /// Asks a condition, with one operand for each parameter.
    Ask(LeafId),
    /// `chance(p)`, of a `double`.
    Chance,
    /// `random(a, b)`, of two numbers, durations or vectors of one type.
    Random,
    /// `who.key`: the value that an agent's blackboard key had when the frame began, or for `none`
    /// the key's default. The key is neither a timer nor a list.
    Remote(KeyId),
    /// `self`: the agent that is being ticked.
    Myself,
    /// An operation on one value.
    Unary(Unary),
    /// An operation on two values.
    Binary(Binary),
    /// An operation on three values.
    Ternary(Ternary),
    /// `a && b`. The code of `b` is skipped when `a` decides.
    And,
    /// `a || b`. The code of `b` is skipped when `a` decides.
    Or,
}

/// An operation on one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unary {
    /// `!x`.
    Not,
    /// `-x`.
    Negate,
    /// `abs(x)`.
    Abs,
    /// `length(v)`. `distance(a, b)` is the length of `a - b`.
    Length,
    /// `v.x`, `v.y` or `v.z`.
    Component(Axis),
    /// A conversion. As a number, a duration is in seconds.
    Convert(Type),
    /// `normalize(v)`.
    Normalize,
    /// `sqrt(x)`.
    Sqrt,
    /// `exp(x)`.
    Exp,
    /// `sin(x)`.
    Sin,
    /// `cos(x)`.
    Cos,
    /// `floor(x)`.
    Floor,
    /// `ceil(x)`.
    Ceil,
    /// `round(x)`.
    Round,
    /// `sign(x)`.
    Sign,
}

/// A component of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    /// The first.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

/// An operation on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Binary {
    /// `+`.
    Add,
    /// `-`.
    Subtract,
    /// `*`.
    Multiply,
    /// `/`.
    Divide,
    /// `%`.
    Remainder,
    /// `min`. `clamp(x, a, b)` is `min(max(x, a), b)`.
    Min,
    /// `max`.
    Max,
    /// `<`.
    Less,
    /// `<=`.
    LessOrEqual,
    /// `>`.
    Greater,
    /// `>=`.
    GreaterOrEqual,
    /// `==`.
    Equal,
    /// `!=`.
    NotEqual,
    /// Builds a vector: two `float`s make a `vec2`, and that with another a `vec3`.
    Join,
    /// The bits that both whole numbers have.
    BitAnd,
    /// The bits that either has.
    BitOr,
    /// The bits that just one has.
    BitXor,
    /// `dot(a, b)`.
    Dot,
    /// `cross(a, b)`.
    Cross,
    /// `pow(x, y)`.
    Pow,
    /// `atan2(y, x)`.
    Atan2,
}

/// An operation on three values. All three are evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ternary {
    /// `lerp(a, b, t)`.
    Lerp,
    /// `smoothstep(low, high, x)`.
    Smoothstep,
    /// `select(test, a, b)`.
    Select,
}

impl Op {
    /// How many operands this operation takes.
    pub fn operands(self, module: &Module) -> usize {
        match self {
            Self::Ask(leaf) => module.leaves.row(leaf).map_or(0, |leaf| leaf.params.len()),
            Self::Chance | Self::Length | Self::Remote(_) | Self::Unary(_) => 1,
            Self::Binary(_) | Self::And | Self::Or | Self::Item | Self::Random => 2,
            Self::Ternary(_) => 3,
            Self::Const(..)
            | Self::Key(_)
            | Self::Changed(_)
            | Self::Delivered(_)
            | Self::Count(_)
            | Self::Field(..)
            | Self::Counting(_)
            | Self::List(_)
            | Self::ListKey(_)
            | Self::Myself
            | Self::Out(_) => 0,
        }
    }

    /// The key that it names.
    pub fn key(self) -> Option<KeyId> {
        if let Self::Key(key)
        | Self::Changed(key)
        | Self::Out(key)
        | Self::Counting(key)
        | Self::Remote(key)
        | Self::ListKey(key) = self
        {
            Some(key)
        } else {
            None
        }
    }

    /// The event that it reads.
    pub fn event(self) -> Option<EventId> {
        if let Self::Delivered(it) | Self::Count(it) | Self::Field(it, _) = self {
            Some(it)
        } else {
            None
        }
    }

    /// What this operation leaves when given `operands`; `None` if it does not apply to them, or
    /// names something that `module` lacks.
    pub fn result(self, module: &Module, operands: &[Typing]) -> Option<Typing> {
        use Passing::Value;
        let ty = match (self, operands) {
            (Self::List(list), []) => return Some((Passing::List, module.lists.row(list)?.ty)),
            (Self::Out(key), []) => {
                let key = module.keys.row(key)?;
                let passing = match key.shape {
                    KeyShape::Single => Passing::Out,
                    KeyShape::List { .. } => Passing::OutList,
                    KeyShape::Timer => return None,
                };
                return key.home.is_per_agent().then_some((passing, key.ty));
            }
            (Self::ListKey(key), []) => {
                let key = module.keys.row(key)?;
                return key.capacity().map(|_| (Passing::List, key.ty));
            }
            (Self::Length, [(Passing::List, _)]) => Type::Int,
            (Self::Item, &[(Passing::List, ty), (Value, Type::Int)]) => ty,
            (Self::Random, &[(Value, ty), (Value, other)]) if ty == other => {
                use Type::*;
                matches!(ty, Int | Long | Float | Double | Duration | Vec2 | Vec3).then_some(ty)?
            }
            (Self::Remote(key), [(Value, Type::Agent)]) => {
                let key = module.keys.row(key)?;
                (key.home == Home::Agent && key.shape == KeyShape::Single).then_some(key.ty)?
            }
            (Self::Myself, []) => Type::Agent,
            (Self::Const(ty, _), []) => ty,
            (Self::Key(key), []) => module.keys.row(key).filter(|it| it.capacity().is_none())?.ty,
            (Self::Counting(key), []) if module.keys.row(key)?.shape == KeyShape::Timer => {
                Type::Bool
            }
            (Self::Changed(key), []) => {
                let key = module.keys.row(key)?;
                (key.home != Home::Host && key.shape != KeyShape::Timer).then_some(Type::Bool)?
            }
            (Self::Delivered(event) | Self::Count(event), []) => {
                module.events.row(event).map(|_| Type::Int)?
            }
            (Self::Field(event, field), []) => {
                module.events.row(event)?.fields.get(usize::from(field))?.ty
            }
            (Self::Ask(leaf), _) => {
                let leaf = module.leaves.row(leaf)?;
                let wanted = leaf.params.iter().map(|param| (param.passing, param.ty));
                let fits = leaf.kind.is_condition() && wanted.eq(operands.iter().copied());
                fits.then_some(Type::Bool)?
            }
            (Self::Chance, [(Value, Type::Double)])
            | (Self::And | Self::Or, [(Value, Type::Bool), (Value, Type::Bool)]) => Type::Bool,
            (Self::Unary(op), &[(Value, operand)]) => op.result(operand)?,
            (Self::Binary(op), &[(Value, left), (Value, right)]) => op.result(left, right)?,
            (Self::Ternary(op), &[(Value, a), (Value, b), (Value, c)]) => op.result([a, b, c])?,
            _ => return None,
        };
        Some((Value, ty))
    }
}

/// What a place on an expression's stack holds.
pub(crate) type Typing = (Passing, Type);
