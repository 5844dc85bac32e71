//! Literal values, and the spelling of numbers and escapes that all formats share.

use std::num::IntErrorKind;

use crate::diagnostic::{Code, Entry, Report};
use crate::source::Span;

/// A value that is written out.
#[derive(Clone)]
pub enum Literal {
    /// `true` or `false`.
    Bool(bool),
    /// A number without a point.
    Whole(i64),
    /// A decimal number, rounded straight to each type that it may get.
    Real(f32, f64),
    /// Nanoseconds.
    Duration(i64),
    /// A string.
    Text(Box<str>),
    /// Text from a format that has no other way to write a variant, a duration or `none`. The type
    /// that is wanted decides what it means.
    Word(Box<str>),
}

/// Why some text is not a literal.
pub struct BadLiteral {
    /// What is wrong.
    pub message: String,
    /// How to put it right.
    pub help: String,
}

impl BadLiteral {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }

    pub(crate) fn report(self, span: Span, report: &mut Report) -> Entry<'_> {
        report.error(Code::Literal, span, self.message).help(self.help)
    }
}

/// Each unit of time, its nanoseconds, and what people write for it by mistake.
const UNITS: [(&str, i128, &[&str]); 6] = [
    ("ns", 1, &["nanoseconds"]),
    ("us", 1_000, &["µs", "μs", "microseconds"]),
    ("ms", 1_000_000, &["msec", "millis", "milliseconds"]),
    ("s", 1_000_000_000, &["sec", "secs", "second", "seconds"]),
    ("min", 60_000_000_000, &["m", "mins", "minute", "minutes"]),
    ("h", 3_600_000_000_000, &["hr", "hrs", "hour", "hours"]),
];

/// What other languages write after a number, for its type.
const TYPE_SUFFIXES: [&str; 6] = ["f", "F", "d", "l", "L", "u"];

impl Literal {
    /// The unit of time that `word` is, or is meant to be.
    pub fn unit_like(word: &str) -> Option<&'static str> {
        let word = word.to_lowercase();
        let unit =
            UNITS.iter().find(|(unit, _, aliases)| *unit == word || aliases.contains(&&*word));
        unit.map(|&(unit, ..)| unit)
    }

    /// Reads a number, with its sign and its unit of time if it has them.
    pub fn number(written: &str) -> Result<Self, BadLiteral> {
        let text = written.replace('_', "");
        let (sign, unsigned) = text.split_at(usize::from(text.starts_with('-')));
        if let Some(digits) = unsigned.strip_prefix("0x") {
            return whole(&format!("{sign}{digits}"), 16);
        }
        let (number, suffix) = text.split_at(sign.len() + Self::numeral_length(unsigned));
        let digit_at = |at: usize| number.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        if number.find('.').is_some_and(|at| at == sign.len() || !digit_at(at + 1)) {
            let message = "a decimal point needs a digit on each side";
            return Err(BadLiteral::new(message, "write numbers as in `0.5` and `2.0`"));
        }
        let (Ok(float), Ok(double)) = (number.parse::<f32>(), number.parse::<f64>()) else {
            return Err(malformed());
        };
        if !suffix.is_empty() {
            duration(number, double, suffix)
        } else if !number.contains(['.', 'e', 'E']) {
            whole(number, 10)
        } else if double.is_finite() {
            Ok(Self::Real(float, double))
        } else {
            Err(BadLiteral::new("this number is too large", "a `double` goes up to about 1.8e308"))
        }
    }

    /// The number that `.5`, `2.`, `1.5f` or `5sec` is meant to be, or one too large to be whole.
    pub fn respelt(written: &str) -> Option<String> {
        let (sign, rest) = written.split_at(usize::from(written.starts_with('-')));
        let (numeral, suffix) = rest.split_at(Self::numeral_length(rest));
        let unit = match suffix.trim() {
            "" if !numeral.contains('.') => ".0",
            suffix if suffix.is_empty() || TYPE_SUFFIXES.contains(&suffix) => "",
            suffix => Self::unit_like(suffix)?,
        };
        let zero = |is_missing| if is_missing { "0" } else { "" };
        let (before, after) = (zero(numeral.starts_with('.')), zero(numeral.ends_with('.')));
        Some(format!("{sign}{before}{numeral}{after}{unit}")).filter(|it| Self::number(it).is_ok())
    }

    /// How many bytes at the start of `text` are digits, a fraction and an exponent.
    pub fn numeral_length(text: &str) -> usize {
        let bytes = text.as_bytes();
        let digits = |from: usize| {
            from + bytes[from..].iter().take_while(|b| matches!(b, b'0'..=b'9' | b'_')).count()
        };
        let mut end = digits(0);
        // Two dots make a range.
        if bytes[end..].starts_with(b".") && !bytes[end..].starts_with(b"..") {
            end = digits(end + 1);
        }
        match bytes[end..] {
            [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
            _ => end,
        }
    }
}

fn malformed() -> BadLiteral {
    BadLiteral::new("this is not a number", "write numbers as in `42`, `0.5`, `0xFF` and `250ms`")
}

fn whole(digits: &str, radix: u32) -> Result<Literal, BadLiteral> {
    i64::from_str_radix(digits, radix).map(Literal::Whole).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => BadLiteral::new(
            "this whole number does not fit in a `long`",
            "add `.0` to make it a `float` or a `double`",
        ),
        _ => malformed(),
    })
}

fn duration(number: &str, value: f64, suffix: &str) -> Result<Literal, BadLiteral> {
    let Some(&(_, unit, _)) = UNITS.iter().find(|(unit, ..)| *unit == suffix) else {
        let help = match Literal::unit_like(suffix.trim()) {
            Some(unit) => format!("write `{number}{unit}`"),
            None if TYPE_SUFFIXES.contains(&suffix) => {
                let help = format!("write `{number}`: it takes the type that is wanted of it");
                return Err(BadLiteral::new("a number needs no suffix for its type", help));
            }
            None => {
                "the units are `ns`, `us`, `ms`, `s`, `min` and `h`, one to a number".to_owned()
            }
        };
        return Err(BadLiteral::new(format!("`{suffix}` is not a unit of time"), help));
    };
    // Whole numbers keep every nanosecond of a long duration, which a `double` would not.
    let exact = || {
        let (units, fraction) = number.split_once('.').unwrap_or((number, ""));
        let scaled = format!("{units}{fraction}").parse::<i128>().ok()?.checked_mul(unit)?;
        let scale = 10i128.checked_pow(fraction.len().try_into().ok()?)?;
        Some(scaled.checked_add(scaled.signum() * scale / 2)? / scale)
    };
    let nanos = exact().unwrap_or((value * unit as f64).round() as i128);
    let too_long = |_| BadLiteral::new("this duration is too long", "the longest is 292 years");
    nanos.try_into().map(Literal::Duration).map_err(too_long)
}

/// The character for the escape that `text` begins with, after its backslash, and its length.
pub fn unescape(text: &str) -> Option<(char, usize)> {
    let c = match text.chars().next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        c @ ('"' | '\\') => c,
        _ => {
            let (digits, _) = text.strip_prefix("u{")?.split_once('}')?;
            let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
            return Some((c, digits.len() + "u{}".len()));
        }
    };
    Some((c, 1))
}
