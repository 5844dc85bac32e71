//! Text from the bytes that editors save.

use std::fmt;

/// Why some bytes are not text that we can read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodingError(String);

impl fmt::Display for EncodingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for EncodingError {}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. A carriage return that ends a line
/// on its own becomes a line feed.
pub fn decode_text(bytes: &[u8]) -> Result<String, EncodingError> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(refuse("it is saved as UTF-32")),
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Every format of ours begins with an ASCII character, so a zero shows the byte order.
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }?;
    if text.contains('\0') {
        return Err(not_text());
    }
    if !text.contains('\r') {
        return Ok(text);
    }
    let mut lines = text.split('\r');
    let first = lines.next().unwrap_or_default().to_owned();
    Ok(lines
        .fold(first, |text, rest| text + if rest.starts_with('\n') { "\r" } else { "\n" } + rest))
}

fn refuse(cause: impl fmt::Display) -> EncodingError {
    EncodingError(format!("{cause}; save it as UTF-8"))
}

fn not_text() -> EncodingError {
    EncodingError("it holds zero bytes, so it is not a text file in UTF-8 or UTF-16".to_owned())
}

fn utf8(bytes: &[u8]) -> Result<String, EncodingError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        if bytes.contains(&0) {
            return not_text();
        }
        let (before, after) = bytes.split_at(error.valid_up_to());
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        refuse(format_args!(
            "line {line} has the byte 0x{:02X}, so it is in another encoding, such as Windows-1252",
            after[0]
        ))
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, EncodingError> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect();
    match text {
        Ok(text) if rest.is_empty() => Ok(text),
        _ => Err(refuse("it begins as UTF-16, but is cut short or damaged")),
    }
}
