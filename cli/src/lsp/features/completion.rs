//! Help while typing: completions and signatures.

use gen_lsp_types::{self as lsp, CompletionItemKind, ParameterInformationLabel};
use treeherd_compiler::analysis::{Completion, CompletionKind, Part, Signature};

use crate::lsp::capabilities::Client;
use crate::lsp::lines::Lines;
use crate::lsp::server::Server;

pub fn complete(
    server: &mut Server,
    place: lsp::TextDocumentPositionParams,
) -> Option<Vec<lsp::CompletionItem>> {
    let (document, offset) = server.documents.at(&place)?;
    let found = server.documents.workspace.completions(&document.path, offset);
    let digits = found.len().to_string().len();
    let items = found.into_iter().enumerate().map(|(rank, completion)| lsp::CompletionItem {
        sort_text: Some(format!("{rank:0digits$}")),
        ..item(&server.client, &document.lines, completion)
    });
    Some(items.collect())
}

fn item(client: &Client, lines: &Lines, completion: Completion) -> lsp::CompletionItem {
    let is_word = matches!(&completion.insertion[..], [Part::Text(text)] if !text.contains('\n'));
    let is_snippet = client.has_snippets && !is_word;
    let text = if is_snippet { snippet(&completion.insertion) } else { completion.plain_text() };
    lsp::CompletionItem {
        kind: Some(kind(completion.kind)),
        documentation: client.completion_markup.documentation(&completion.documentation),
        insert_text_format: is_snippet.then_some(lsp::InsertTextFormat::Snippet),
        text_edit: Some(lines.edit(&completion.range, text).into()),
        detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
        label: completion.label,
        ..Default::default()
    }
}

fn snippet(parts: &[Part]) -> String {
    let escape = |text: &str| text.replace('\\', r"\\").replace('$', r"\$");
    let mut stop = 0;
    String::from_iter(parts.iter().map(|part| match part {
        Part::Text(text) => escape(text),
        Part::Placeholder(text) => {
            stop += 1;
            match text.as_str() {
                "" => format!("${{{stop}}}"),
                _ => format!("${{{stop}:{}}}", escape(text).replace('}', r"\}")),
            }
        }
    }))
}

fn kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Keyword => CompletionItemKind::Keyword,
        CompletionKind::Type => CompletionItemKind::Struct,
        CompletionKind::Enum => CompletionItemKind::Enum,
        CompletionKind::Variant => CompletionItemKind::EnumMember,
        CompletionKind::Key | CompletionKind::Let | CompletionKind::Parameter => {
            CompletionItemKind::Variable
        }
        CompletionKind::Constant => CompletionItemKind::Constant,
        CompletionKind::Event => CompletionItemKind::Event,
        CompletionKind::Field => CompletionItemKind::Field,
        CompletionKind::Leaf | CompletionKind::Function => CompletionItemKind::Function,
        CompletionKind::Tree => CompletionItemKind::Class,
        CompletionKind::Lint => CompletionItemKind::Value,
        CompletionKind::File => CompletionItemKind::File,
    }
}

pub fn signature(
    server: &mut Server,
    place: lsp::TextDocumentPositionParams,
) -> Option<lsp::SignatureHelp> {
    let (document, offset) = server.documents.at(&place)?;
    let help = server.documents.workspace.signature(&document.path, offset)?;
    let signatures = Vec::from_iter(help.signatures.iter().map(|it| describe(&server.client, it)));
    Some(lsp::SignatureHelp {
        active_signature: help.active.try_into().ok(),
        active_parameter: signatures.get(help.active)?.active_parameter,
        signatures,
    })
}

fn describe(client: &Client, signature: &Signature) -> lsp::SignatureInformation {
    let Signature { label, documentation, parameters, active_parameter } = signature;
    // These are in UTF-16 whatever columns are in.
    let units = |bytes: usize| label[..bytes].encode_utf16().count() as u32;
    // Clients take none for the first, but highlight nothing for one past the last.
    let active = active_parameter.unwrap_or(parameters.len());
    let parameters = parameters.iter().map(|it| lsp::ParameterInformation {
        label: match client.has_label_offsets {
            true => ParameterInformationLabel::Tuple((units(it.range.start), units(it.range.end))),
            false => label[it.range.clone()].to_owned().into(),
        },
        documentation: client.signature_markup.documentation(&it.documentation),
    });
    lsp::SignatureInformation {
        label: label.clone(),
        documentation: client.signature_markup.documentation(documentation),
        parameters: Some(parameters.collect()),
        active_parameter: Some((active as u32).into()),
    }
}
