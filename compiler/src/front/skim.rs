//! What an editor must know of each file in a folder to tell which programs there are. It costs
//! the first pass at most.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Format, Output, json, loader, xml};
use crate::diagnostic::{Report, nearest};
use crate::model::Model;
use crate::source::{Resolver, Sources, decode_text, path};

const SCHEMA: &str = "tree.schema.json";

/// The paths that one file imports itself, as a [`Resolver`] would be given them.
pub struct Imports {
    /// Those that the compiler will follow.
    pub found: Vec<String>,
    /// One syntax error costs JSON or XML all its imports. Then these are what it seems to name.
    pub guessed: Vec<String>,
}

/// Those of the file at `path`.
pub fn imports(path: &str, resolver: &mut dyn Resolver) -> Imports {
    let (mut sources, mut report) = (Sources::default(), Report::new(false));
    let (options, mut model) = (xml::Options::default(), Model::default());
    // A file that is past a limit still has the imports that were found.
    _ = loader::load(
        &[path],
        &mut Alone { path, resolver },
        &mut sources,
        &mut model,
        &mut xml::Project::new(&options),
        &mut Output::new(&mut report),
    );
    let found = Vec::from_iter(sources.files().skip(1).map(|file| file.path.clone()));
    let is_lost = found.is_empty() && model.incomplete && Format::of(path) != Ok(Format::Bt);
    let text = sources.files().next().filter(|_| is_lost).map_or("", |file| file.text());
    let is_source = |name: &&str| path::extension(name).is_some() && Format::of(name).is_ok();
    let guessed = text.split('"').filter(is_source).map(|name| beside(path, name, resolver));
    Imports { found, guessed: guessed.collect() }
}

/// The path of the file that the one at `path` calls `name`.
pub fn beside(path: &str, name: &str, resolver: &mut dyn Resolver) -> String {
    path::shorten(path::beside(path, name), resolver)
}

/// Whether a file sets out to be ours, however broken it is. Most JSON and XML is something else.
pub fn is_tree(path: &str, bytes: &[u8]) -> bool {
    const MARKS: [&str; 4] =
        ["<BehaviorTree ", "<BehaviorTree>", "<TreeNodesModel", "BTCPP_format"];
    match Format::of(path) {
        Ok(Format::Bt) => true,
        Ok(Format::Json) => decode_text(bytes).is_ok_and(|text| is_json_tree(&text)),
        Ok(Format::Xml) => {
            let text = xml::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into());
            let has = |mark| text.contains(mark);
            has("<root") && (MARKS.into_iter().any(has) || has("<include path"))
        }
        Err(_) => false,
    }
}

/// It names our schema. Or it has `nodes`, and either declares something or has no member that is
/// foreign to us, as the `edges` of some other graph would be.
fn is_json_tree(text: &str) -> bool {
    if !text.contains("\"nodes\"") && !text.contains(SCHEMA) {
        return false;
    }
    let known = [&json::DECLARATIONS[..], &json::HEADER, &json::TREE].concat();
    let (mut has_nodes, mut declares, mut is_foreign) = (false, false, false);
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut depth, mut last_string, mut member) = (0usize, None, None);
    while let Ok(Some(token)) = scanner.scan() {
        match (token, member.as_deref()) {
            (Token::OpenBracket, Some(name)) if depth == 1 => {
                has_nodes |= name == "nodes";
                declares |= json::DECLARATIONS.contains(&name);
                depth += 1;
            }
            (Token::OpenBrace | Token::OpenBracket, _) => depth += 1,
            (Token::CloseBrace | Token::CloseBracket, _) => depth = depth.saturating_sub(1),
            _ if depth != 1 => {}
            (Token::String(value), Some("$schema")) if value.ends_with(SCHEMA) => return true,
            (Token::String(name), _) => last_string = Some(name),
            (Token::Colon, _) => {
                member = last_string.take();
                let is_ours = |name: &str| nearest(name, known.iter().copied()).is_some();
                is_foreign = is_foreign || !member.as_deref().is_none_or(is_ours);
            }
            _ => {}
        }
    }
    has_nodes && (declares || !is_foreign)
}

/// Gives one file, and makes every other empty.
struct Alone<'a> {
    path: &'a str,
    resolver: &'a mut dyn Resolver,
}

impl Resolver for Alone<'_> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        if path == self.path { self.resolver.read(path) } else { Ok(Vec::new()) }
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        self.resolver.real_folder(path)
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        self.resolver.real_name(path)
    }
}
