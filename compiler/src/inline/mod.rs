//! Expands each tree that can be a root into the VM's nodes, with every use of a tree in place.
//!
//! A few lines of source can stand for billions of nodes, so all that is made here is counted.

mod blocks;
mod code;
mod frames;
mod lists;
mod run;
mod through_none;
mod tree;

use treeherd_vm::format::{Declared, Descriptions, Lets, Module, NodeId, NodeSource, Table};

use crate::diagnostic::{Advice, Code, Lints, Report};
use crate::limits::{self, Budget};
use crate::model::Header;
use crate::source::{FileId, Sources, Span, path};
use crate::template::Checked;

/// A program with every use of a tree in place.
pub struct Inlined {
    pub module: Module,
    pub descriptions: Descriptions,
    /// For each of the module's trees, those of its nodes.
    pub origins: Vec<Table<NodeId, Origin>>,
}

/// Where an inlined node was written.
#[derive(Clone, Copy)]
pub struct Origin {
    pub span: Span,
    /// The lints that it allows, in itself and in all below it.
    pub allowed: Lints,
}

/// The program; `None` if it has no root or is too large.
pub fn inline(checked: &Checked, sources: &Sources, report: &mut Report) -> Option<Inlined> {
    let docs = |headers: &[Header]| headers.iter().map(|header| header.doc.clone()).collect();
    let places =
        |headers: &[Header]| headers.iter().map(|it| source(sources, it.name.span, "")).collect();
    let base = sources.files().next().map_or("", |first| &first.path);
    let descriptions = Descriptions {
        files: sources.files().map(|file| path::relative(base, &file.path)).collect(),
        nodes: Vec::new(),
        appearances: Vec::new(),
        key_docs: docs(&checked.keys),
        event_docs: docs(&checked.events),
        leaf_docs: docs(&checked.leaves),
        enum_docs: docs(&checked.enums),
        lets: Lets { defs: checked.lets.clone(), trees: Vec::new() },
        declared: Declared { keys: places(&checked.keys), events: places(&checked.events) },
    };
    let mut inliner = Inliner {
        checked,
        sources,
        report,
        module: checked.module.clone(),
        descriptions,
        origins: Vec::new(),
        frames: Vec::new(),
        last_run: None,
        nodes: Budget::new(limits::PROGRAM_NODES),
        operations: Budget::new(limits::OPERATIONS),
        text: Budget::new(limits::TEXT),
        list_items: Budget::new(limits::ALL_LIST_ITEMS),
    };
    for (key, header) in checked.module.keys.iter().zip(&checked.keys) {
        inliner.spend_items(key, header.name.span).ok()?;
    }
    for template in &checked.templates {
        if let Some(args) = &template.root_args {
            inliner.root(template, args).inspect_err(|_| inliner.explain_copies()).ok()?;
        }
    }
    if inliner.module.trees.is_empty() {
        no_root(checked, sources, inliner.report);
        return None;
    }
    let Inliner { module, descriptions, origins, .. } = inliner;
    Some(Inlined { module, descriptions, origins })
}

fn source(sources: &Sources, span: Span, doc: &str) -> NodeSource {
    let (line, column) = sources.position(span);
    NodeSource { file: span.file.0, line, column, doc: doc.to_owned() }
}

fn no_root(checked: &Checked, sources: &Sources, report: &mut Report) {
    let entry = match checked.templates.first() {
        Some(first) => report
            .error(Code::NoTree, first.header.name.span, "no tree can be the root of an agent")
            .help("a root has no parameters, or a default for each; add such a tree"),
        None => report
            .general(Code::NoTree, None, "there is no tree to compile".to_owned())
            .help("add one, as in `tree Main { success }`"),
    };
    if let Some(text) = sources.files().next().map(|file| file.text()) {
        let is_free = checked
            .templates
            .iter()
            .map(|it| &it.header)
            .chain(&checked.leaves)
            .all(|it| it.name.text != "Main");
        let gap = if text.is_empty() {
            ""
        } else if text.ends_with('\n') {
            "\n"
        } else {
            "\n\n"
        };
        let end = Span::new(FileId(0), text.len()..text.len());
        entry.fix(
            "Add a tree `Main`",
            is_free.then(|| (end, format!("{gap}tree Main {{ success }}\n"))),
        );
    }
}

/// What is wrong with a node.
struct Problem {
    code: Code,
    message: String,
    help: Advice,
}

struct Inliner<'a> {
    checked: &'a Checked,
    sources: &'a Sources,
    report: &'a mut Report,
    module: Module,
    descriptions: Descriptions,
    origins: Vec<Table<NodeId, Origin>>,
    /// The uses of trees that lead to the node at hand, the root's first.
    frames: Vec<frames::Frame<'a>>,
    /// The latest `run` that has been given a copy of each tree.
    last_run: Option<Span>,
    nodes: Budget,
    operations: Budget,
    text: Budget,
    list_items: Budget,
}
