//! Text from the bytes that editors save.

use std::fmt;

use encoding_rs::{Encoding, UTF_8};

/// Why some bytes are not text that we can read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodingError(String);

impl fmt::Display for EncodingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; save it as UTF-8", self.0)
    }
}

impl std::error::Error for EncodingError {}

/// Reads UTF-8, or the UTF-16 that a byte-order mark announces. A carriage return that ends a line
/// on its own becomes a line feed.
///
/// # Errors
///
/// If the bytes are not valid in that encoding, or the text holds U+0000.
pub fn decode_text(bytes: &[u8]) -> Result<String, EncodingError> {
    decode_as(bytes, UTF_8)
}

/// [`decode_text`], for a file that is in `encoding` unless it has a byte-order mark.
pub fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> Result<String, EncodingError> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    if text.contains('\0') {
        let cause = "it holds zero bytes, so it is UTF-16 without a byte-order mark, UTF-32, \
                     or not a text file";
        return Err(EncodingError(cause.to_owned()));
    }
    let text = with_line_feeds(&text);
    if is_malformed {
        let line = 1 + text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count();
        return Err(EncodingError(format!(
            "line {line} is not valid {}, so the file is damaged or in another encoding",
            encoding.name()
        )));
    }
    Ok(text)
}

/// `text` with each lone `\r` as `\n`.
pub fn with_line_feeds(text: &str) -> String {
    let mut lines = text.split('\r');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, rest| text + if rest.starts_with('\n') { "\r" } else { "\n" } + rest)
}
