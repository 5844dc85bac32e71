//! Semantic tokens, in the protocol's own types so that every theme has colours for them.

use gen_lsp_types::{self as lsp, SemanticTokenModifiers as Modifier, SemanticTokenTypes as Type};
use treeherd_compiler::analysis::{SymbolKind, Token, TokenKind};

use crate::lsp::server::Server;

const TYPES: [Type; 11] = [
    Type::Keyword,
    Type::Type,
    Type::Enum,
    Type::EnumMember,
    Type::Variable,
    Type::Property,
    Type::Parameter,
    Type::Event,
    Type::Function,
    Type::Class,
    Type::Label,
];
const MODIFIERS: [Modifier; 4] =
    [Modifier::Declaration, Modifier::Readonly, Modifier::Static, Modifier::DefaultLibrary];

pub fn legend() -> lsp::SemanticTokensLegend {
    lsp::SemanticTokensLegend {
        token_types: TYPES.iter().map(ToString::to_string).collect(),
        token_modifiers: MODIFIERS.iter().map(ToString::to_string).collect(),
    }
}

pub fn full(server: &mut Server, params: lsp::SemanticTokensParams) -> Option<lsp::SemanticTokens> {
    let document = server.documents.find(&params.text_document.uri)?;
    let mut before = lsp::Position::default();
    let data = server.documents.workspace.tokens(&document.path).into_iter().filter_map(|token| {
        let lsp::Range { start, end } = document.lines.range(&token.range);
        let (token_type, token_modifiers_bitset) = encode(&token)?;
        let column = if start.line == before.line { before.character } else { 0 };
        let encoded = lsp::SemanticToken {
            delta_line: start.line.checked_sub(before.line)?,
            delta_start: start.character.checked_sub(column)?,
            length: end.character.checked_sub(start.character)?,
            token_type,
            token_modifiers_bitset,
        };
        before = start;
        Some(encoded)
    });
    Some(lsp::SemanticTokens { result_id: None, data: data.collect() })
}

/// The index of its type in the legend, and a bit for each of its modifiers.
fn encode(token: &Token) -> Option<(u32, u32)> {
    let (ty, modifier) = classify(token.kind);
    let modifiers = [modifier, token.is_declaration.then_some(Modifier::Declaration)];
    let bits =
        (0..).zip(MODIFIERS).filter(|(_, it)| modifiers.iter().flatten().any(|has| has == it));
    let (index, _) = (0..).zip(TYPES).find(|(_, it)| *it == ty)?;
    Some((index, bits.map(|(bit, _)| 1 << bit).sum()))
}

fn classify(kind: TokenKind) -> (Type, Option<Modifier>) {
    use SymbolKind::*;

    match kind {
        TokenKind::Keyword => (Type::Keyword, None),
        TokenKind::Function => (Type::Function, Some(Modifier::DefaultLibrary)),
        TokenKind::Type => (Type::Type, Some(Modifier::DefaultLibrary)),
        TokenKind::Value => (Type::Keyword, Some(Modifier::Readonly)),
        TokenKind::Symbol(symbol) => match symbol {
            Enum => (Type::Enum, None),
            Variant => (Type::EnumMember, None),
            Constant | Let | Item => (Type::Variable, Some(Modifier::Readonly)),
            Key | PrivateKey => (Type::Variable, None),
            SharedKey | GroupKey => (Type::Variable, Some(Modifier::Static)),
            Property | Field => (Type::Property, None),
            Event => (Type::Event, None),
            Action | Instant | Condition => (Type::Function, None),
            Tree => (Type::Class, None),
            Parameter | Block => (Type::Parameter, None),
            Label => (Type::Label, None),
        },
    }
}
