//! The places that keep agents awake.

use std::ops::Range;

use super::Analysis;
use crate::lint::{self, Cost};

/// A place for which a waiting agent is ticked again and again, instead of sleeping.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Awake {
    /// The node, up to its block.
    pub range: Range<usize>,
    /// A word or two, to show beside it.
    pub label: &'static str,
    /// Why, in a sentence.
    pub reason: String,
}

impl Analysis {
    /// The places in a file that keep agents awake, in order: those of `keeps-awake` and
    /// `restarts-every-tick` even where they are allowed, those in a tree with `every`, and each
    /// action with `updates`. There are none while the program has errors.
    pub fn awake(&self, path: &str) -> Vec<Awake> {
        let Some(file) = self.file(path).filter(|_| self.inlined.is_some()) else {
            return Vec::new();
        };
        let costs = self.costs.get_or_init(|| lint::costs(&self.checked, self.sources()));
        let hint = |cost: &Cost| Awake {
            range: cost.span.range(),
            label: cost.label,
            reason: cost.reason.clone(),
        };
        costs.iter().filter(|cost| cost.span.file == file).map(hint).collect()
    }
}
