//! Reads a value of a known type.

use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

use treeherd_vm::format::Module;
use treeherd_vm::{Handle, Nanos, Type, Value, Variant};

use super::mistake::{Checked, Mistake};
use super::tokens::{Kind, Token, Tokens};
use crate::notation::{DURATION_UNITS, type_name};

/// A value as written. A string has no id until there is a crowd to hold it.
pub enum Literal {
    Value(Value),
    Text(String),
}

pub fn read(tokens: &mut Tokens<'_>, module: &Module, ty: Type) -> Checked<Literal> {
    let value = match ty {
        Type::Vec2 => Value::Vec2(vector(tokens, ty)?),
        Type::Vec3 => Value::Vec3(vector(tokens, ty)?),
        Type::Duration => Value::Duration(duration(tokens)?),
        Type::Handle => Value::Handle(handle(tokens)?),
        Type::Bool => Value::Bool(tokens.choose("a `bool`", [("true", true), ("false", false)])?),
        Type::Int => Value::Int(whole(&number(tokens, ty)?, ty)?),
        Type::Long => Value::Long(whole(&number(tokens, ty)?, ty)?),
        Type::Float => Value::Float(real(&number(tokens, ty)?, ty)?),
        Type::Double => Value::Double(real(&number(tokens, ty)?, ty)?),
        Type::String => {
            if tokens.rest().first().is_none_or(|token| token.kind != Kind::Text) {
                return Err(tokens.expected("a string in quotes"));
            }
            return Ok(Literal::Text(tokens.take("a string")?.text));
        }
        Type::Enum(id) => {
            let def = &module.enums[id];
            let what = format!("a value of `{}`", def.name);
            let mut token = tokens.take(&what)?;
            if let Some(variant) = token.text.strip_prefix(&format!("{}.", def.name)) {
                token.text = variant.to_owned();
            }
            let variants = def.variants.iter().map(String::as_str).zip(0..);
            Value::Enum(Variant(token.choose(&what, variants)?))
        }
        _ => {
            let name = type_name(module, ty);
            return Err(tokens.take("a value")?.mistake(format!("a `{name}` cannot be written")));
        }
    };
    Ok(Literal::Value(value))
}

/// Takes the word that should hold a number of type `ty`.
fn number(tokens: &mut Tokens<'_>, ty: Type) -> Checked<Token> {
    let what = format!("a value of type `{ty}`");
    match tokens.rest() {
        [Token { kind: Kind::Text, .. }, ..] => Err(tokens.expected(&what)),
        // Only the last thing on a line: anywhere else a comma parts two values.
        [whole, _, fraction] if tokens.sees(1, ',') && starts_with_digit(&fraction.text) => {
            let help = "write a point before a fraction, and nothing between thousands";
            let span = whole.span.start..fraction.span.end;
            Err(Mistake::new(span, "a comma in a number").help(help.to_owned()))
        }
        _ => tokens.take(&what),
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn not_of_type(token: &Token, ty: Type) -> Mistake {
    token.mistake(format!("expected a value of type `{ty}`, found `{}`", token.text))
}

fn out_of_range(token: &Token, ty: Type) -> Mistake {
    token.mistake(format!("`{}` is out of range for type `{ty}`", token.text))
}

fn whole<T: FromStr<Err = ParseIntError>>(token: &Token, ty: Type) -> Checked<T> {
    token.text.replace('_', "").parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => out_of_range(token, ty),
        _ => not_of_type(token, ty),
    })
}

fn real<T: FromStr + Copy + Into<f64>>(token: &Token, ty: Type) -> Checked<T> {
    let number: T = token.text.replace('_', "").parse().map_err(|_| not_of_type(token, ty))?;
    let overflowed = number.into().is_infinite() && token.text.contains(|c: char| c.is_numeric());
    if overflowed { Err(out_of_range(token, ty)) } else { Ok(number) }
}

/// Takes the type's name if it stands before a parenthesis.
fn skip_constructor(tokens: &mut Tokens<'_>, ty: Type) -> Checked<()> {
    if tokens.sees(1, '(') {
        let token = tokens.take("a value")?;
        if token.text != ty.to_string() {
            return Err(not_of_type(&token, ty));
        }
    }
    Ok(())
}

/// `none`, `7` or `handle(7)`.
fn handle(tokens: &mut Tokens<'_>) -> Checked<Handle> {
    skip_constructor(tokens, Type::Handle)?;
    let enclosed = tokens.accept('(');
    let token = number(tokens, Type::Handle)?;
    let id = if token.text == "none" { 0 } else { whole(&token, Type::Handle)? };
    if enclosed {
        tokens.expect(')')?;
    }
    Ok(Handle(id))
}

/// `vec2(1, 2)` or `(1, 2)`.
fn vector<const N: usize>(tokens: &mut Tokens<'_>, ty: Type) -> Checked<[f32; N]> {
    let example = || format!("a `{ty}` is written `{ty}({})`", ["x", "y", "z"][..N].join(", "));
    let mut components = [0.0; N];
    skip_constructor(tokens, ty)?;
    for (component, before) in components.iter_mut().zip(['(', ',', ',']) {
        tokens.expect(before).map_err(|mistake| mistake.help(example()))?;
        *component = real(&number(tokens, Type::Float)?, Type::Float)?;
    }
    if tokens.sees(1, ')') {
        tokens.accept(',');
    }
    tokens.expect(')').map_err(|mistake| mistake.help(example()))?;
    Ok(components)
}

pub fn duration(tokens: &mut Tokens<'_>) -> Checked<Nanos> {
    let token = number(tokens, Type::Duration)?;
    // Zero is the same in every unit, as in a tree.
    let zero = (token.text == "0").then_some(0);
    let nanos = zero.or_else(|| nanoseconds(&token.text)).ok_or_else(|| {
        let help = "a duration is a number joined to its unit: `250ms`, `1.5s`";
        not_of_type(&token, Type::Duration).help(help.to_owned())
    })?;
    nanos.try_into().map(Nanos).map_err(|_| out_of_range(&token, Type::Duration))
}

/// The duration that `word` spells, to the nearest nanosecond. Floats would lose the last digits.
pub fn nanoseconds(word: &str) -> Option<i128> {
    const FRACTION_DIGITS: usize = 18;
    let (number, unit) = word.split_at(word.find(char::is_alphabetic)?);
    let (_, unit) = DURATION_UNITS.into_iter().find(|(name, _)| *name == unit)?;
    let (sign, number) = number.strip_prefix('-').map_or((1, number), |number| (-1, number));
    let number = number.replace('_', "");
    let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let value = |digits: &str| {
        let shift = |sum: i128, digit| sum.saturating_mul(10).saturating_add(i128::from(digit));
        digits.bytes().map(|digit| digit - b'0').fold(0, shift)
    };
    let fraction = &fraction[..fraction.len().min(FRACTION_DIGITS)];
    let (unit, scale) = (i128::from(unit), 10_i128.pow(fraction.len() as u32));
    let part = (value(fraction) * unit + scale / 2) / scale;
    Some(sign * value(whole).saturating_mul(unit).saturating_add(part))
}
