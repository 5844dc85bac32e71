//! A text file, which can be written back as it was saved.

use std::path::Path;

use crate::failure::Failure;

pub struct TextFile {
    /// With the line ends that it was saved with, and no byte-order mark.
    pub text: String,
    mark: &'static str,
    encoding: Encoding,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

const MARK: &str = "\u{feff}";

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let bytes = super::read(path).map_err(|error| Failure::file("read", path, &error))?;
        Self::decode(path, &bytes)
    }

    /// The file at `path`, whose `bytes` have been read.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, Failure> {
        let text = treeherd_compiler::decode_text(bytes)
            .map_err(|error| Failure::new(format!("cannot read `{}`: {error}", path.display())))?;
        // Decoding does not tell what it found, and turns a lone CR into LF.
        let plain = |byte| if byte == b'\r' { b'\n' } else { byte };
        let saved_as = |encoding: Encoding| {
            let body = bytes.strip_prefix(encoding.encode(MARK).as_slice());
            let mark = if body.is_some() { MARK } else { "" };
            let saved = encoding.decode(body.unwrap_or(bytes))?;
            let is_same = saved.bytes().map(plain).eq(text.bytes().map(plain));
            is_same.then_some(Self { text: saved, mark, encoding })
        };
        let found =
            [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be].into_iter().find_map(saved_as);
        Ok(found.unwrap_or(Self { text, mark: "", encoding: Encoding::Utf8 }))
    }

    /// `text`, encoded as this file is.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        [self.mark, text].map(|part| self.encoding.encode(part)).concat()
    }
}

impl Encoding {
    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    fn decode(self, bytes: &[u8]) -> Option<String> {
        let unit = match self {
            Self::Utf8 => return String::from_utf8(bytes.to_vec()).ok(),
            Self::Utf16Le => u16::from_le_bytes,
            Self::Utf16Be => u16::from_be_bytes,
        };
        char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit))
            .collect::<Result<_, _>>()
            .ok()
    }
}
