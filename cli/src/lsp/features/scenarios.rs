//! Running and blessing a scenario from its file.

use gen_lsp_types::{self as lsp, MessageType, Uri};
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};
use treeherd_tools::editor::{Run, is_scenario};

use super::edits;
use crate::lsp::capabilities::Client;
use crate::lsp::dispatch::Refusal;
use crate::lsp::documents::Document;
use crate::lsp::server::Server;

pub const RUN: &str = "treeherd.runScenario";
pub const BLESS: &str = "treeherd.blessScenario";

/// Those that can be given for `document`.
pub fn commands(client: &Client, document: &Document) -> Vec<lsp::Command> {
    let bless = client.applies_edits.then_some((BLESS, "Bless scenario"));
    let all = [(RUN, "Run scenario")].into_iter().chain(bless);
    let commands = all.filter(|_| is_scenario(&document.path)).map(|(name, title)| lsp::Command {
        title: title.to_owned(),
        command: name.to_owned(),
        arguments: Some(vec![json!(document.uri)]),
        tooltip: None,
    });
    commands.collect()
}

pub fn lenses(server: &mut Server, params: lsp::CodeLensParams) -> Option<Vec<lsp::CodeLens>> {
    let document = server.documents.find(&params.text_document.uri)?;
    let commands = commands(&server.client, &document).into_iter();
    Some(commands.map(|it| lsp::CodeLens { command: Some(it), ..Default::default() }).collect())
}

/// `ExecuteCommandParams`, with the one argument that our commands take.
#[derive(Deserialize)]
pub struct Params {
    command: String,
    arguments: [Uri; 1],
}

pub fn execute(server: &mut Server, params: Params) -> Result<Value, Refusal> {
    let Params { command, arguments: [uri] } = params;
    server.look_at_disk();
    let document = server.documents.find(&uri).filter(|document| is_scenario(&document.path));
    let document =
        document.ok_or_else(|| Refusal::failed(format!("`{}` is not a scenario", uri.0)))?;
    match command.as_str() {
        RUN => Ok(run(server, &document)),
        BLESS => bless(server, &document).map(|()| Value::Null),
        _ => Err(Refusal::new(ErrorCode::InvalidParams, format!("no command is `{command}`"))),
    }
}

fn run(server: &mut Server, document: &Document) -> Value {
    let Run { passed, report } = server.documents.workspace.run(&document.path);
    let name = document.path.rsplit('/').next().unwrap_or_default();
    let summary = format!("{name}: {}", report.lines().next().unwrap_or_default());
    server.show(if passed { MessageType::Info } else { MessageType::Error }, summary);
    json!({ "passed": passed, "report": report })
}

fn bless(server: &mut Server, document: &Document) -> Result<(), Refusal> {
    if !server.client.applies_edits {
        return Err(Refusal::failed("this editor takes no edits; use `treeherd test --bless`"));
    }
    let blessed = server.documents.workspace.bless(&document.path).map_err(Refusal::failed)?;
    let Some((bytes, text)) = document.lines.change_to(&blessed) else {
        server.show(MessageType::Info, "The scenario passes as it is.".to_owned());
        return Ok(());
    };
    let edit = edits::across_files(server, [(document.path.clone(), bytes, text)])?;
    let label = Some("Bless scenario".to_owned());
    let params = lsp::ApplyWorkspaceEditParams { label, edit, metadata: None };
    server.request::<lsp::ApplyWorkspaceEditRequest>(params);
    Ok(())
}
