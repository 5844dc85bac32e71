//! What the page says many times, stored once.

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Serialize, Serializer};

use super::track::FrameIndex;

/// A place in a [`Pool`]. The default one holds the default value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Pooled(u32);

impl From<Pooled> for u32 {
    fn from(Pooled(index): Pooled) -> Self {
        index
    }
}

/// Distinct values, which are written as a list in the order that they came in.
pub struct Pool<T>(HashMap<T, Pooled>);

impl<T: Default + Eq + Hash> Default for Pool<T> {
    fn default() -> Self {
        Self(HashMap::from([(T::default(), Pooled::default())]))
    }
}

impl<T: Eq + Hash> Pool<T> {
    pub fn add(&mut self, value: impl Into<T>) -> Pooled {
        let next = Pooled(self.0.len() as u32);
        *self.0.entry(value.into()).or_insert(next)
    }
}

impl<T: Serialize> Serialize for Pool<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries = Vec::from_iter(&self.0);
        entries.sort_unstable_by_key(|&(_, place)| place);
        serializer.collect_seq(entries.into_iter().map(|(value, _)| value))
    }
}

/// A line of an explanation: its topic, text and position, the row that it speaks of, and its links.
#[derive(Default, PartialEq, Eq, Hash, Serialize)]
pub struct Line(pub Pooled, pub Pooled, pub Pooled, pub Option<usize>, pub Vec<Link>);

/// A link to another agent: its text, its slot, and a frame unless that is the line's own.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Link(pub Pooled, pub u32, pub Option<FrameIndex>);

/// The explanation of a frame: the text of its headline, and its lines.
#[derive(Default, PartialEq, Eq, Hash, Serialize)]
pub struct Explanation(pub Pooled, pub Vec<Pooled>);

/// The pools that all agents share.
#[derive(Default, Serialize)]
pub struct Pools {
    pub texts: Pool<String>,
    pub lines: Pool<Line>,
    pub explanations: Pool<Explanation>,
}
