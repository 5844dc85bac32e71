//! Finds whether the block of a `finally` or a `then` ends at once. That is known
//! only here, since a block may hold uses of trees and of a `node` parameter.

use treeherd_vm::format::Kind;

use super::Inliner;
use crate::diagnostic::{Change, Code};
use crate::outcomes::Outcomes;
use crate::source::Span;

/// How a subtree ends, in a block that gets one tick.
#[derive(Clone, Copy)]
pub struct Ending {
    can: Outcomes,
    /// The innermost node that makes it give running, if it can.
    runs_at: Span,
    /// Whether that node is a `become`.
    is_become: bool,
}

impl Inliner<'_> {
    /// The ending of the node `kind` at `span`, whose `children` are complete.
    pub(super) fn close(&mut self, kind: &Kind, span: Span, children: &[Ending]) -> Ending {
        if let (true, [_, block]) = (kind.has_handler(), children) {
            match kind {
                Kind::DoFinally if block.can.run => self.refuse_lasting("finally", span, block),
                Kind::Then if block.can.run => self.refuse_lasting("then", span, block),
                _ => {}
            }
        }

        let can = Outcomes::of(kind, children.iter().map(|child| child.can), &self.module);
        let own = (span, matches!(kind, Kind::Become(_)));
        let (runs_at, is_become) = children
            .iter()
            .find(|child| child.can.run)
            .map_or(own, |it| (it.runs_at, it.is_become));
        // In such a block no abort waits, so `fail_if_running` always ends.
        Ending { can: Outcomes { hold: false, ..can }, runs_at, is_become }
    }

    fn refuse_lasting(&mut self, keyword: &str, span: Span, block: &Ending) {
        if block.is_become {
            let message =
                format!("`become` gives running, but the block of a `{keyword}` must end at once");
            self.report
                .error(Code::Structure, block.runs_at, message)
                .related(span, "the block belongs to this")
                .help("move it after the block, as in `Action  become Tree`")
                .offer(
                    "Move it, and what follows it, after the block",
                    [Change::MoveOut(block.runs_at, span)],
                );
            return;
        }
        let message =
            format!("this can take frames, but the block of a `{keyword}` must end at once");
        let one_tick = Change::wrap(block.runs_at, &["fail_if_running"]);
        let after = (keyword == "then").then_some(Change::MoveOut(block.runs_at, span));
        let elsewhere = match keyword {
            "then" => "move it after the block",
            _ => "move it to an `on_abort`, which may take frames",
        };
        self.report
            .error(Code::Structure, block.runs_at, message)
            .related(span, "the block belongs to this")
            .help(format!("{elsewhere}, or give it one tick with `fail_if_running {{ ... }}`"))
            .offer("Give it one tick, with `fail_if_running`", [one_tick])
            .offer("Move it, and what follows it, after the block", after);
    }
}
