//! Scaffolding: the nodes that a front end adds to make something work, which are not shown.

use treeherd_vm::format::{Appearance, NodeId};
use treeherd_vm::internals::recording::{Phase, Picture};

use super::{Outline, legible};
use crate::protocol::NodeOrder;

impl Outline<'_> {
    /// Whether `node` is just what its author wrote, so that its kind says what it is to them.
    pub(crate) fn is_as_written(&self, node: NodeId) -> bool {
        self.appearances[node] == Appearance::Itself
    }

    /// The test of `node` in its author's words, if those are not the language's.
    pub(crate) fn written_test(&self, node: NodeId) -> Option<String> {
        match &self.appearances[node] {
            Appearance::Written { test, .. } | Appearance::Test(test) => {
                (!test.is_empty()).then(|| legible(test))
            }
            Appearance::Itself | Appearance::Scaffolding | Appearance::Skip | Appearance::Copy => {
                None
            }
        }
    }

    /// Whether the author knows of the test of `node`.
    pub(crate) fn shows_test(&self, node: NodeId) -> bool {
        self.is_as_written(node) || self.written_test(node).is_some()
    }

    /// Whether the shown node `node` ended its latest run by skipping itself.
    pub(crate) fn was_skipped(&self, node: NodeId, picture: &Picture) -> bool {
        matches!(picture.nodes[node].phase, Phase::Ended(_)) && self.is_skipping(node, picture)
    }

    /// Whether the latest run of the shown node `node` has come to a skip. It may not have ended yet.
    pub(crate) fn is_skipping(&self, node: NodeId, picture: &Picture) -> bool {
        let mark = picture.nodes[node];
        let has_ended = |&skip: &NodeId| {
            matches!(picture.nodes[skip].phase, Phase::Ended(_))
                && picture.nodes[skip].run > mark.run
        };
        let is_ordered_to = self[node].host.as_ref().is_some_and(|host| {
            host.order(picture) == Some(NodeOrder::Skipped) && has_ended(&host.dispatcher)
        });
        is_ordered_to || self[node].skips.iter().any(has_ended)
    }

    /// Adds `node` to the `tests` or the `skips` of the shown node that it belongs to.
    pub(super) fn note_part(&mut self, node: NodeId, has_test: bool) {
        let is_test = has_test && self.shows_test(node);
        let shown = &mut self.shown[self.indexes[node]];
        shown.tests.extend(is_test.then_some(node));
        shown.skips.extend((self.appearances[node] == Appearance::Skip).then_some(node));
    }
}
