//! The places that keep agents awake, for an editor to mark whether or not they are allowed.

use std::collections::{BTreeMap, HashMap};

use treeherd_vm::format::{Id, Kind, LeafKind, TreeId};

use super::polling::Reason;
use super::{awake, lint_templates};
use crate::diagnostic::Report;
use crate::source::{Sources, Span};
use crate::template::Checked;

/// A place that keeps agents awake.
pub struct Cost {
    /// The node, up to its block.
    pub span: Span,
    pub label: &'static str,
    pub reason: String,
}

/// The costs of a program without errors, in the order of the source.
pub fn costs(checked: &Checked, sources: &Sources) -> Vec<Cost> {
    let mut found = BTreeMap::new();
    // Of several causes in one tick only the first is seen, so one that is allowed can hide another.
    for heeds_allows in [true, false] {
        let mut tally = awake::Tally { heeds_allows, places: Vec::new() };
        lint_templates(checked, sources, &mut Report::default(), Some(&mut tally));
        for (span, reason, is_every_frame) in tally.places {
            let what = reason
                .map_or("this runs again".to_owned(), |it: Reason| it.explain(&checked.module).0);
            let (label, when) = match is_every_frame {
                true => ("keeps awake", "in every frame, which keeps agents awake"),
                false => ("polled", "each time that the tree's `every` comes round"),
            };
            found.entry(span).or_insert((label, format!("{what} {when}")));
        }
    }

    let mut heads = HashMap::new();
    for node in checked.templates.iter().flat_map(|template| &template.nodes) {
        heads.extend(node.head_end.map(|end| (node.span, end.get())));
        let Some(Kind::Leaf(call)) = node.kind.plain() else { continue };
        let leaf = &checked.module.leaves[call.leaf];
        if leaf.kind == LeafKind::UpdatingAction {
            let reason = format!("`{}` is updated in every tick while it runs", leaf.name);
            found.entry(node.span).or_insert(("updates", reason));
        }
    }
    let cost = |(span, (label, reason)): (Span, _)| {
        let end = heads.get(&span).copied().unwrap_or(span.end);
        Cost { span: Span { end, ..span }, label, reason }
    };
    found.into_iter().map(cost).collect()
}

/// The trees of the inlined module that are meant for roots, and not just to be used as nodes.
pub fn roots(checked: &Checked) -> impl Iterator<Item = TreeId> {
    let roles = checked.templates.iter().zip(awake::roles(checked));
    let inlined = roles.filter(|(template, _)| template.root_args.is_some()).enumerate();
    inlined.filter(|(_, (_, role))| role.is_root()).map(|(at, _)| TreeId::at(at))
}
