//! Reads a value of a known type. Numbers are spelled as in a tree, so the compiler reads those.

use treeherd_compiler::Literal as Number;
use treeherd_vm::format::EnumDef;
use treeherd_vm::{Handle, Nanos, Type, Value};

use super::given::Given;
use super::lexer::{Kind, Token};
use super::mistake::{Checked, Mistake};
use super::names::Names;
use super::role::Role;
use super::roster::{Member, Roster};
use super::tokens::Tokens;
use crate::notation::type_name;
use crate::wording::counted;

/// A value as written. A string or an agent has no id until there is a crowd to hold it.
pub enum Literal {
    Value(Value),
    Text(String),
    Agent(String),
}

/// A value of type `ty` or, if there is a `capacity`, a list of up to so many.
pub fn given(
    tokens: &mut Tokens<'_>,
    names: &Names,
    roster: &Roster,
    ty: Type,
    capacity: Option<usize>,
) -> Checked<Given<Literal>> {
    let Some(capacity) = capacity else { return read(tokens, names, roster, ty).map(Given::One) };
    let example = "a list is written in brackets: `[1, 2]`, `[]`".to_owned();
    tokens.expect('[').map_err(|mistake| tokens.enclose(mistake.help(example), "[", "]"))?;
    let mut items = Vec::new();
    while !tokens.accept(']') {
        if let Some(extra) = tokens.rest().first().filter(|_| items.len() == capacity) {
            let room = counted(capacity, "item");
            let mistake = extra.mistake(format!("one item too many: there is room for {room}"));
            return Err(tokens.with_comma_advice(mistake));
        }
        items.push(read(tokens, names, roster, ty)?);
        if !tokens.accept(',') && !tokens.sees(0, ']') {
            return Err(tokens.expected("`,` or `]`"));
        }
    }
    Ok(Given::List(items))
}

pub fn read(tokens: &mut Tokens<'_>, names: &Names, roster: &Roster, ty: Type) -> Checked<Literal> {
    let module = &names.module;
    tokens.want(Role::Value(ty));
    let value = match ty {
        Type::Vec2 => Value::Vec2(vector(tokens, ty)?),
        Type::Vec3 => Value::Vec3(vector(tokens, ty)?),
        Type::Duration => Value::Duration(duration(tokens)?),
        Type::Handle => Value::Handle(handle(tokens)?),
        Type::Bool => Value::Bool(tokens.choose("a `bool`", [("true", true), ("false", false)])?),
        Type::Int => Value::Int(whole(&word(tokens, ty)?, ty)?),
        Type::Long => Value::Long(whole(&word(tokens, ty)?, ty)?),
        Type::Float => Value::Float(real(&word(tokens, ty)?, ty)?.0),
        Type::Double => Value::Double(real(&word(tokens, ty)?, ty)?.1),
        Type::String => {
            if tokens.rest().first().is_none_or(|token| token.kind != Kind::Text) {
                return Err(tokens.expected("a string in quotes"));
            }
            return Ok(Literal::Text(tokens.take("a string")?.text));
        }
        Type::Agent => {
            let token = tokens.take("an agent's name or `none`")?;
            if token.text != "none" {
                roster.find(&token, "an agent", &[Member::Agent, Member::Despawned])?;
                return Ok(Literal::Agent(token.text));
            }
            Value::Agent(None)
        }
        Type::Enum(id) => {
            let def = &module.enums[id];
            let what = match def.name == EnumDef::TREES {
                true => "a tree that `run` can run".to_owned(),
                false => format!("a value of `{}`", def.name),
            };
            let mut token = tokens.take(&what)?;
            if let Some(variant) = token.text.strip_prefix(&format!("{}.", def.name)) {
                token.text = variant.to_owned();
            }
            Value::Enum(names.variant(&token, &what, id)?)
        }
        _ => {
            let name = type_name(module, ty);
            return Err(tokens.take("a value")?.mistake(format!("a `{name}` cannot be written")));
        }
    };
    Ok(Literal::Value(value))
}

/// What a `claim` can be of, whose type shows in how it is written.
pub fn thing(tokens: &mut Tokens<'_>, names: &Names, roster: &Roster) -> Checked<(Type, Literal)> {
    const WHAT: &str = "an agent, a handle or an enum's value";
    tokens.want(Role::Thing);
    let token = tokens.rest().first().cloned().ok_or_else(|| tokens.expected(WHAT))?;
    let ty = if roster.get(&token.text).is_some() {
        Type::Agent
    } else if tokens.sees(1, '(') || token.text.starts_with(|c: char| c.is_ascii_digit()) {
        Type::Handle
    } else {
        Type::Enum(names.enum_of(&token).unwrap_or_else(|| {
            let help = "write an agent's name, a handle's number, or a value as `Enum.Value`";
            Err(token.mistake(format!("`{}` is not {WHAT}", token.text)).help(help.to_owned()))
        })?)
    };
    match read(tokens, names, roster, ty)? {
        Literal::Value(Value::Handle(Handle::NONE)) => {
            Err(token.mistake("nobody can claim `none`"))
        }
        thing => Ok((ty, thing)),
    }
}

/// Takes the word that should hold a number of type `ty`.
fn word(tokens: &mut Tokens<'_>, ty: Type) -> Checked<Token> {
    let what = format!("a value of type `{ty}`");
    match tokens.rest() {
        [Token { kind: Kind::Text, .. }, ..] => Err(tokens.expected(&what)),
        _ => tokens.take(&what),
    }
}

fn number(token: &Token, ty: Type) -> Checked<Number> {
    let unsigned = token.text.strip_prefix('-').unwrap_or(&token.text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        let mistake = not_of_type(token, ty);
        return Err(match token.text.strip_prefix(['−', '–', '—']) {
            Some(digits) => mistake
                .help("that is a typographic dash: write `-`".to_owned())
                .fix(token.span.clone(), format!("-{digits}")),
            None => mistake,
        });
    }
    Number::number(&token.text).map_err(|bad| {
        let meant = Number::respelt(&token.text).into_iter();
        meant.fold(token.mistake(bad.message).help(bad.help), |it, meant| {
            it.fix(token.span.clone(), meant)
        })
    })
}

fn not_of_type(token: &Token, ty: Type) -> Mistake {
    token.mistake(format!("expected a value of type `{ty}`, found `{}`", token.text))
}

fn out_of_range(token: &Token, ty: Type) -> Mistake {
    token.mistake(format!("`{}` is out of range for type `{ty}`", token.text))
}

fn whole<T: TryFrom<i64>>(token: &Token, ty: Type) -> Checked<T> {
    match number(token, ty)? {
        Number::Whole(whole) => whole.try_into().map_err(|_| out_of_range(token, ty)),
        _ => Err(not_of_type(token, ty)),
    }
}

/// The number as a `float` and as a `double`. It is in range for `ty`.
fn real(token: &Token, ty: Type) -> Checked<(f32, f64)> {
    // A tree cannot write these, but a host can.
    if let "inf" | "-inf" | "NaN" = token.text.as_str()
        && let Ok(odd) = token.text.parse::<f32>()
    {
        return Ok((odd, odd.into()));
    }
    match number(token, ty)? {
        Number::Whole(whole) => Ok((whole as f32, whole as f64)),
        Number::Real(float, _) if ty == Type::Float && float.is_infinite() => {
            Err(out_of_range(token, ty))
        }
        Number::Real(float, double) => Ok((float, double)),
        _ => Err(not_of_type(token, ty)),
    }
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
    let token = word(tokens, Type::Handle)?;
    let id = match token.text.as_str() {
        "none" => 0,
        // Half of all handles are too large for a tree to write.
        digits => digits.replace('_', "").parse().or_else(|_| whole(&token, Type::Handle))?,
    };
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
        tokens.expect(before).map_err(|mistake| match before {
            '(' => tokens.enclose(mistake.help(example()), &format!("{ty}("), ")"),
            _ => mistake.help(example()),
        })?;
        *component = real(&word(tokens, Type::Float)?, Type::Float)?.0;
    }

    tokens.expect(')').map_err(|mistake| tokens.with_comma_advice(mistake.help(example())))?;
    Ok(components)
}

pub fn duration(tokens: &mut Tokens<'_>) -> Checked<Nanos> {
    let token = word(tokens, Type::Duration)?;
    match number(&token, Type::Duration)? {
        Number::Duration(nanos) => Ok(Nanos(nanos)),
        // Zero is the same in every unit, as in a tree.
        Number::Whole(0) => Ok(Nanos(0)),
        _ => {
            let help = "a duration is a number joined to its unit: `250ms`, `1.5s`";
            let mistake = not_of_type(&token, Type::Duration).help(help.to_owned());
            let with = |unit| format!("{}{unit}", token.text);
            let apart = tokens
                .rest()
                .first()
                .and_then(|it| Some((Number::unit_like(&it.text)?, it.span.end)));
            Err(match apart {
                Some((unit, end)) => mistake.fix(token.span.start..end, with(unit)),
                None => {
                    mistake.fix(token.span.clone(), with("ms")).fix(token.span.clone(), with("s"))
                }
            })
        }
    }
}

/// The seed of a crowd's draws.
pub fn seed(tokens: &mut Tokens<'_>) -> Checked<u64> {
    tokens.refuse_comma_in_number()?;
    let token = tokens.take("a seed")?;
    let wrong = |_| token.mistake(format!("a seed is a whole number from 0 to {}", u64::MAX));
    token.text.replace('_', "").parse().map_err(wrong)
}
