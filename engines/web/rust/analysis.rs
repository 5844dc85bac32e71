//! What an editor asks. Each answer is the JSON of a type in `src/analysis.ts`.

use serde_json::{Value as Json, json};
use treeherd_compiler::analysis::{self, Completions, Part, SymbolKind, TokenKind};
use treeherd_compiler::syntax::{self, SyntaxKind};
use wasm_bindgen::prelude::*;

use crate::refusal::{Refusal, Result, whole};
use crate::sources::{Outcome, Sources, Text};

#[wasm_bindgen]
pub struct Analysis {
    sources: Sources,
    analysis: analysis::Analysis,
}

#[wasm_bindgen]
impl Analysis {
    #[wasm_bindgen(constructor)]
    pub fn new(sources: Sources) -> Self {
        let analysis = sources.compiler.analyse(&sources.entries, &mut sources.resolver());
        Self { sources, analysis }
    }

    pub fn outcome(&self) -> Outcome {
        self.sources.outcome(self.analysis.compilation())
    }

    pub fn tokens(&self, path: &str) -> Result<String> {
        let text = self.text(path)?;
        let words = self.analysis.tokens(path).into_iter().map(|it| (it.range, word_kind(it.kind)));
        let is_bt = path.rsplit_once('.').is_none_or(|(_, extension)| extension == "bt");
        let root = syntax::parse(if is_bt { text.source() } else { "" });
        let literals = root.descendants_with_tokens().filter_map(|it| {
            let kind = match it.kind() {
                SyntaxKind::Comment | SyntaxKind::DocComment => "comment",
                SyntaxKind::Number => "number",
                SyntaxKind::Text => "string",
                _ => return None,
            };
            Some((it.text_range().into(), kind))
        });
        let mut tokens = Vec::from_iter(words.chain(literals));
        tokens.sort_by_key(|(range, _)| range.start);
        tokens.dedup_by(|next, kept| next.0.start < kept.0.end);
        let tokens =
            tokens.iter().map(|(range, kind)| text.spanning(range, json!({ "kind": kind })));
        Ok(Json::from_iter(tokens).to_string())
    }

    pub fn completions(&self, path: &str, offset: f64, newer: Option<String>) -> Result<String> {
        let newer = newer.map(Text::new);
        let text = newer.as_ref().unwrap_or(self.text(path)?);
        let offset = text.byte(whole("an offset", offset)?);
        let items = match self.analysis.completions(path, text.source(), offset) {
            Completions::Items(items) => items,
            Completions::ImportPath(_) => Vec::new(),
        };
        let items = items.iter().map(|item| {
            let parts = item.insertion.iter().map(|part| match part {
                Part::Text(text) => json!({ "text": text }),
                Part::Placeholder(word) => json!({ "placeholder": word }),
            });
            let fields = json!({
                "label": item.label,
                "kind": format!("{:?}", item.kind).to_lowercase(),
                "detail": item.detail,
                "documentation": item.documentation,
                "text": item.plain_text(),
                "parts": Json::from_iter(parts),
            });
            text.spanning(&item.range, fields)
        });
        Ok(Json::from_iter(items).to_string())
    }

    pub fn hover(&self, path: &str, offset: f64) -> Result<Option<String>> {
        let text = self.text(path)?;
        Ok(self.analysis.hover(path, text.byte(whole("an offset", offset)?)).map(|hover| {
            let analysis::Description { code, paragraphs, doc } = hover.description;
            let fields = json!({ "code": code, "paragraphs": paragraphs, "doc": doc });
            text.spanning(&hover.range, fields).to_string()
        }))
    }

    fn text(&self, path: &str) -> Result<&Text> {
        let text = self.sources.files.get(path);
        text.ok_or_else(|| Refusal(format!("`{path}` is not among the sources")))
    }
}

fn word_kind(kind: TokenKind) -> &'static str {
    use SymbolKind::*;
    match kind {
        TokenKind::Keyword => "keyword",
        TokenKind::Function => "function",
        TokenKind::Type | TokenKind::Symbol(Enum) => "type",
        TokenKind::Value => "value",
        TokenKind::Symbol(Key | SharedKey | GroupKey | Property | PrivateKey) => "key",
        TokenKind::Symbol(Action | Instant | Condition) => "leaf",
        TokenKind::Symbol(Tree | Block | Label) => "tree",
        TokenKind::Symbol(Event) => "event",
        TokenKind::Symbol(Constant | Variant) => "constant",
        TokenKind::Symbol(Let | Parameter | Item) => "variable",
        TokenKind::Symbol(Field) => "field",
    }
}
