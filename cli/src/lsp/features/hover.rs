//! What is said about the text: under the pointer, and beside what keeps agents awake.

use gen_lsp_types as lsp;

use crate::lsp::server::Server;

pub fn hover(server: &mut Server, place: lsp::TextDocumentPositionParams) -> Option<lsp::Hover> {
    let (document, offset) = server.documents.at(&place)?;
    let found = server.documents.workspace.hover(&document.path, offset)?;
    let (markup, description) = (server.client.hover_markup, &found.description);
    let code = Some(&description.code).filter(|code| !code.is_empty()).map(|it| markup.code(it));
    let prose = [&description.doc].into_iter().chain(&description.paragraphs);
    let prose = prose.filter(|text| !text.is_empty()).map(|text| markup.prose(text));
    let contents = markup.content(Vec::from_iter(code.into_iter().chain(prose)).join("\n\n"));
    Some(lsp::Hover { contents: contents.into(), range: Some(document.lines.range(&found.range)) })
}

pub fn hints(server: &mut Server, params: lsp::InlayHintParams) -> Option<Vec<lsp::InlayHint>> {
    let document = server.documents.find(&params.text_document.uri)?;
    let shown = document.lines.offsets(params.range);
    let awake = server.documents.workspace.awake(&document.path).into_iter();
    let awake = awake.filter(|it| (shown.start..=shown.end).contains(&it.range.end));
    let markup = server.client.hover_markup;
    let hints = awake.map(|awake| lsp::InlayHint {
        position: document.lines.position(awake.range.end),
        label: awake.label.to_owned().into(),
        tooltip: Some(markup.content(markup.prose(&awake.reason)).into()),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    });
    Some(hints.collect())
}
