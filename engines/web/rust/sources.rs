//! Compiling texts, and saying where in them something is, as JavaScript counts: in UTF-16.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value as Json, json};
use treeherd_compiler::{Compiler, Diagnostic, Location, Resolver, format};
use wasm_bindgen::prelude::*;

/// A file, with the means to turn the compiler's offsets into JavaScript's.
pub struct Text {
    whole: String,
    /// The compiler's offset and JavaScript's at the start, and after each character beyond ASCII.
    marks: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(whole: String) -> Self {
        let mut text = Self { whole, marks: Vec::new() };
        let mut units = usize::from(text.source().len() < text.whole.len());
        let mut marks = vec![(0, units)];
        for (at, character) in text.source().char_indices() {
            units += character.len_utf16();
            marks.extend((!character.is_ascii()).then(|| (at + character.len_utf8(), units)));
        }
        text.marks = marks;
        text
    }

    /// What the compiler reads, which lacks a byte order mark.
    pub fn source(&self) -> &str {
        self.whole.strip_prefix('\u{feff}').unwrap_or(&self.whole)
    }

    /// The compiler's offset of the character that has JavaScript's `offset`.
    pub fn byte(&self, offset: usize) -> usize {
        let (byte, units) = self.marks[self.marks.partition_point(|it| it.1 <= offset).max(1) - 1];
        let near = byte.saturating_add(offset.saturating_sub(units)).min(self.source().len());
        (0..=near).rfind(|&at| self.source().is_char_boundary(at)).unwrap_or(0)
    }

    /// The object `fields`, with `range` as its `from` and `to`.
    pub fn spanning(&self, range: &Range<usize>, mut fields: Json) -> Json {
        for (name, at) in [("from", range.start), ("to", range.end)] {
            let (byte, units) = self.marks[self.marks.partition_point(|it| it.0 <= at) - 1];
            fields[name] = (units + at - byte).into();
        }
        fields
    }
}

#[wasm_bindgen]
pub struct Sources {
    pub(crate) files: BTreeMap<String, Text>,
    pub(crate) entries: Vec<String>,
    pub(crate) compiler: Compiler,
}

#[wasm_bindgen]
impl Sources {
    #[wasm_bindgen(constructor)]
    pub fn new(entries: Vec<String>, strip: bool, deny_warnings: bool) -> Self {
        let compiler = Compiler::new().strip(strip).deny_warnings(deny_warnings);
        Self { files: BTreeMap::new(), entries, compiler }
    }

    pub fn add(&mut self, path: String, text: String) {
        self.files.insert(path, Text::new(text));
    }

    pub fn compile(self) -> Outcome {
        self.outcome(&self.compiler.compile(&self.entries, &mut self.resolver()))
    }

    /// The bytes are the formatted text of the first entry.
    pub fn format(self) -> Outcome {
        let path = self.entries.first().map_or("", String::as_str);
        let text = self.files.get(path).map_or("", Text::source);
        match format::format(path, text, &mut self.resolver()) {
            Ok(text) => self.report(Some(text.as_bytes()), &[], String::new()),
            Err(error) => self.report(None, error.diagnostics(), error.to_string()),
        }
    }
}

#[wasm_bindgen(getter_with_clone)]
pub struct Outcome {
    pub bytes: Option<Vec<u8>>,
    /// The JSON of `Diagnostic[]`, in `src/compile.ts`.
    pub diagnostics: String,
    pub rendered: String,
}

impl Sources {
    pub(crate) fn resolver(&self) -> impl Resolver {
        |path: &str| match self.files.get(path) {
            Some(text) => Ok(text.whole.clone().into_bytes()),
            None => Err("it is not among the sources".to_owned()),
        }
    }

    pub(crate) fn outcome(&self, compilation: &treeherd_compiler::Compilation) -> Outcome {
        self.report(compilation.bytes(), compilation.diagnostics(), compilation.render(false))
    }

    fn report(&self, bytes: Option<&[u8]>, all: &[Diagnostic], rendered: String) -> Outcome {
        let diagnostics = Json::from_iter(all.iter().map(|it| self.diagnostic(it))).to_string();
        Outcome { bytes: bytes.map(Vec::from), diagnostics, rendered }
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) -> Json {
        let related = diagnostic.related.iter();
        let related = related
            .map(|it| json!({ "message": it.message, "location": self.location(&it.location) }));
        let fixes = diagnostic.fixes.iter().map(|fix| {
            let edits = fix.edits.iter().map(|edit| {
                let mut json = self.location(&edit.location);
                json["text"] = edit.text.as_str().into();
                json
            });
            json!({ "title": fix.title, "edits": Json::from_iter(edits) })
        });
        json!({
            "severity": diagnostic.severity.to_string(),
            "code": diagnostic.code,
            "message": diagnostic.message,
            "help": diagnostic.help,
            "location": diagnostic.location.as_ref().map(|it| self.location(it)),
            "related": Json::from_iter(related),
            "fixes": Json::from_iter(fixes),
        })
    }

    fn location(&self, at: &Location) -> Json {
        let fields = json!({ "file": at.file, "line": at.line, "column": at.column });
        let empty = Text::new(String::new());
        self.files.get(&at.file).unwrap_or(&empty).spanning(&at.range, fields)
    }
}
