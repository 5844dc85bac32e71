//! Where each node and declaration begins and ends, for the fixes that take one whole.

use std::cmp::Reverse;
use std::ops::Range;

use crate::source::{FileId, Span};

/// Something that a fix can take whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    /// In a `.bt` file, with its `@allow`s, its name, its blocks and its `else`s.
    Node,
    /// In a `.bt` file, one of those between braces.
    Key,
    /// At the top level of a `.bt` file.
    Declaration,
    /// A node or a declaration in JSON.
    Object,
    /// In XML.
    Element,
    /// An XML file, and where the name of its root ends or the value of its `_allow` begins.
    Root { at: u32, has_allow: bool },
}

/// The items that the front ends have read.
#[derive(Default)]
pub struct Items(Vec<Vec<(Item, Range<u32>)>>);

impl Items {
    pub fn add(&mut self, item: Item, span: Span) {
        let file = span.file.0 as usize;
        self.0.resize_with(self.0.len().max(file + 1), Vec::new);
        self.0[file].push((item, span.start..span.end));
    }

    /// Puts each item before those that begin later, and before those inside it.
    pub(super) fn sort(&mut self) {
        self.0
            .iter_mut()
            .for_each(|items| items.sort_by_key(|(_, it)| (it.start, Reverse(it.end))));
    }

    pub(super) fn in_file(&self, file: FileId) -> impl Iterator<Item = (Item, Range<usize>)> {
        let items = self.0.get(file.0 as usize).into_iter().flatten();
        items.map(|(item, range)| (*item, range.start as usize..range.end as usize))
    }

    /// The innermost item that `span` begins in. They must be sorted.
    pub(super) fn at(&self, span: Span) -> Option<(Item, Range<usize>)> {
        let items = self.0.get(span.file.0 as usize)?;
        let begun = &items[..items.partition_point(|(_, it)| it.start <= span.start)];
        let (item, range) = begun.iter().rfind(|(_, it)| span.start < it.end)?;
        Some((*item, range.start as usize..range.end as usize))
    }
}
