//! The dirty list: a layered bitmap of the agents that the next frame has to look at.

use alloc::vec::Vec;

use super::{PAGE, Places};
use crate::bits::{list_ones, ones};

const PAGE_WORDS: usize = PAGE / 64;

/// One page of the list.
#[derive(Clone, Copy)]
pub struct DirtyPage {
    /// A bit for each word that may not be zero.
    summary: u64,
    /// A bit for each slot.
    words: [u64; PAGE_WORDS],
}

impl DirtyPage {
    pub const CLEAN: Self = Self { summary: 0, words: [0; PAGE_WORDS] };

    /// Marks `slot`, which is in this page, if `wanted`.
    #[inline(always)]
    pub fn mark_if(&mut self, wanted: bool, slot: usize) {
        let word = slot / 64 % PAGE_WORDS;
        self.words[word] |= u64::from(wanted) << (slot % 64);
        self.summary |= u64::from(wanted) << word;
    }

    #[inline(always)]
    pub fn contains(&self, slot: usize) -> bool {
        self.words[slot / 64 % PAGE_WORDS] >> (slot % 64) & 1 != 0
    }

    #[inline]
    pub fn is_clean(&self) -> bool {
        self.summary == 0
    }

    /// How many slots are marked.
    #[inline(always)]
    pub fn count(&self) -> usize {
        ones(self.summary).map(|word| self.words[word].count_ones() as usize).sum()
    }

    /// A lower bound on `count` that costs one instruction.
    #[inline]
    pub fn estimate(&self) -> usize {
        self.summary.count_ones() as usize
    }

    /// Clears the page, and writes the marked places to the start of `places`, in order. Returns
    /// how many there were.
    #[inline(always)]
    pub fn drain(&mut self, places: &mut Places) -> usize {
        let mut count = 0;
        for index in ones(core::mem::take(&mut self.summary)) {
            let word = core::mem::take(&mut self.words[index % PAGE_WORDS]);
            count = list_ones(word, 64 * index as u32, places, count);
        }
        count
    }
}

#[derive(Default)]
pub struct Dirty {
    pub pages: Vec<DirtyPage>,
    /// The top layer: false if every page is clean, so an idle frame reads nothing else.
    pub any: bool,
}

impl Dirty {
    #[inline(always)]
    pub fn mark_if(&mut self, wanted: bool, slot: usize) {
        self.pages[slot / PAGE].mark_if(wanted, slot);
        self.any |= wanted;
    }

    #[inline(always)]
    pub fn mark(&mut self, slot: usize) {
        self.mark_if(true, slot);
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.pages[slot / PAGE].contains(slot)
    }

    /// Unmarks and returns the first marked slot from `from` on.
    pub fn take_next(&mut self, from: usize) -> Option<usize> {
        for (index, page) in self.pages.iter_mut().enumerate().skip(from / PAGE) {
            let from = from.saturating_sub(index * PAGE);
            for word in ones(page.summary >> (from / 64) << (from / 64)) {
                let skipped = from.saturating_sub(word * 64);
                if let Some(bit) = ones(page.words[word] >> skipped << skipped).next() {
                    page.words[word] ^= 1 << bit;
                    page.summary ^= u64::from(page.words[word] == 0) << word;
                    return Some(index * PAGE + word * 64 + bit);
                }
            }
        }
        None
    }

    /// The marked slots, in order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.pages.iter().zip((0..).step_by(PAGE)).flat_map(|(page, first)| {
            let word = move |word| ones(page.words[word]).map(move |bit| first + word * 64 + bit);
            ones(page.summary).flat_map(word)
        })
    }

    /// Moves every mark of `other` here.
    pub fn absorb(&mut self, other: &mut Self) {
        for (page, theirs) in self.pages.iter_mut().zip(&mut other.pages) {
            page.summary |= theirs.summary;
            for word in ones(core::mem::take(&mut theirs.summary)) {
                page.words[word] |= core::mem::take(&mut theirs.words[word]);
            }
        }
        self.any |= core::mem::take(&mut other.any);
    }
}
