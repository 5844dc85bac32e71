//! The parameters of the call that the cursor is in.

use std::ops::Range;

use treeherd_vm::Type;

use super::calls::{Callee, OpenCall};
use super::cursor::is_open_call;
use super::draft::Draft;
use super::expected::takes;
use super::scope::Scope;
use crate::analysis::Analysis;
use crate::analysis::glossary::{self, WordKind};
use crate::check::probe::{self, Overload};
use crate::diagnostic::Report;

/// The ways to write the call that the cursor is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    /// One, or for a built-in function one for each list of types that it takes.
    pub signatures: Vec<Signature>,
    /// The position of the first that suits the arguments before the cursor.
    pub active: usize,
}

/// One way to write a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// As in `action MoveTo(to: vec2, speed: float = 1.0)`.
    pub label: String,
    /// What it does, as plain text that may be the author's own. It may be empty.
    pub documentation: String,
    /// Its parameters, in order.
    pub parameters: Vec<SignatureParameter>,
    /// The position of the one that the cursor's argument is for. `None` if that is for none.
    pub active_parameter: Option<usize>,
}

/// A parameter of a [`Signature`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureParameter {
    /// Its bytes in the label.
    pub range: Range<usize>,
    /// What its author says of it. It may be empty.
    pub documentation: String,
}

impl Signature {
    /// `head(parameters)`. Each of those is its text and its documentation.
    fn new<'a>(head: &str, doc: &str, params: impl Iterator<Item = (String, &'a str)>) -> Self {
        let (mut label, mut parameters) = (format!("{head}("), Vec::new());
        for (text, doc) in params {
            label += if parameters.is_empty() { "" } else { ", " };
            let range = label.len()..label.len() + text.len();
            parameters.push(SignatureParameter { range, documentation: doc.to_owned() });
            label += &text;
        }
        label.push(')');
        Self { label, documentation: doc.to_owned(), parameters, active_parameter: None }
    }
}

impl Analysis {
    /// The parameters of the innermost call around `offset` of `text`, which is as for
    /// [`completions`](Self::completions).
    pub fn signature(&self, path: &str, text: &str, offset: usize) -> Option<SignatureHelp> {
        let (draft, mut report) = (Draft::new(self, path, text, offset)?, Report::default());
        let cursor = &draft.cursor;
        // After a whole argument the marker is a mistake, which the parser leaves out of the call.
        let arguments = cursor.previous()?.parent_ancestors().find(is_open_call)?;
        let is_outside = !cursor.token.parent_ancestors().any(|it| it == arguments);
        if is_outside && cursor.starts_line() && !cursor.rest().trim_start().starts_with([')', ','])
        {
            return None;
        }
        let mut scope = Scope::new(&draft, &mut report);
        let mut call = scope.open_call(&arguments)?;
        if cursor.rest().starts_with(':') {
            call.label = Some(text[cursor.word.clone()].to_owned());
        }
        match call.callee {
            Some(callee) => {
                Some(SignatureHelp { signatures: vec![declared(&draft, callee, &call)], active: 0 })
            }
            None => built_in(&mut scope, &call).filter(|_| call.is_value),
        }
    }
}

fn declared(draft: &Draft, callee: Callee, call: &OpenCall) -> Signature {
    let (header, params) = (&callee.signature.header, &callee.signature.params);
    let head = format!("{} {}", callee.keyword, header.name.text);
    let texts = params.iter().map(|it| (draft.variable(it), it.header.doc.as_str()));
    let active = call.parameter().map(|it| it.header.name.span);
    let active_parameter = params.iter().position(|it| Some(it.header.name.span) == active);
    Signature { active_parameter, ..Signature::new(&head, &header.doc, texts) }
}

fn built_in(scope: &mut Scope, call: &OpenCall) -> Option<SignatureHelp> {
    let (name, given) = (call.name.text(), scope.given(call));
    let overloads = Some(probe::function_overloads(name)).filter(|it| !it.is_empty())?;
    let meaning = glossary::find(WordKind::Function, name).map_or("", |it| it.meaning);
    let type_name = |ty: Type| match ty {
        Type::Enum(_) => "enum".to_owned(),
        _ => ty.to_string(),
    };
    let signature = |Overload { names, operands, result }: &Overload| {
        let params = names.iter().enumerate().map(|(at, name)| match operands.get(at) {
            Some(&ty) => (format!("{name}: {}", type_name(ty)), ""),
            None => (name.to_string(), ""),
        });
        let mut signature = Signature::new(name, meaning, params);
        signature.label += &format!(": {}", type_name(*result));
        Signature {
            active_parameter: Some(given.len()).filter(|&at| at < names.len()),
            ..signature
        }
    };
    let active = overloads.iter().position(|it| takes(it, &given)).unwrap_or(0);
    Some(SignatureHelp { signatures: overloads.iter().map(signature).collect(), active })
}
