//! Skipping a test for the agents that do not watch it, and making it up to them.
//!
//! In `when alert && distance(a, b) < 5`, an agent that is not alert has no use for the distance,
//! so it is noted as *lagging* and keeps its old answer. It can only come to watch the distance by
//! being woken, here by `alert`, and every skipped test is made for it before it is ticked.

use super::{Retest, Tester, Tile};
use crate::arena::{Cover, DirtyPage, PLANE_WORDS, Plane, PlaneId, Planes};
use crate::bits::ones;
use crate::format::Id;
use crate::plan::{BatchId, Interest, Test, Tests};

impl Retest<'_> {
    /// Moves the agents that do not watch a test from those who want it to the lagging, and says
    /// whether there were any.
    #[inline(always)]
    pub(super) fn leave_lagging(&mut self, test: &Test, index: usize, cover: Cover) -> bool {
        if test.is_always_watched() {
            return false;
        }
        let Tester { wanted, unwatching: left, .. } = &mut *self.tester;
        let (wanted, left) = (&mut wanted.0[index], &mut left.0);
        unwatching(&self.planes, self.dirty, &test.interests, cover, wanted, left);
        let words = cover.summarise(left);
        if words != 0 {
            let lagging = &mut self.planes[PlaneId::LAGGING];
            cover.narrowed(words).each(|word| {
                wanted[word] ^= left[word];
                lagging[word] |= left[word];
            });
            self.planes.summaries[PlaneId::LAGGING.index()] |= words;
        }
        words != 0
    }

    /// Makes every lagging test for the lagging agents that are about to be visited.
    #[inline(always)]
    pub(super) fn catch_up(&mut self) {
        let plan = &self.world.plan;
        let (mut visited, mut words) = (*self.dirty.words(), self.dirty.summary());
        let news = &self.tester.news;
        let tiles = news.flips.iter().chain(&news.changes).map(|it| it.0);
        for Tile { word, bits } in tiles.chain(news.mail.iter().map(|it| it.0)) {
            visited[word % PLANE_WORDS] |= bits;
            words |= 1 << word;
        }
        let cover = Cover::of(words & self.planes.summaries[PlaneId::LAGGING.index()]);
        let lagging = &mut self.planes[PlaneId::LAGGING];
        cover.each(|word| visited[word] &= lagging[word]);
        if cover.summarise(&visited) == 0 {
            return;
        }
        cover.each(|word| lagging[word] ^= visited[word]);
        let still = Cover::of(u64::MAX).summarise(lagging);
        self.planes.summaries[PlaneId::LAGGING.index()] = still;

        let groups = self.planes.head.lagging;
        plan.layout.planes.batches.each(
            groups,
            #[inline(always)]
            |batch| {
                let tests = self.planes.lagging[batch] as Tests;
                for index in ones(tests) {
                    let wanted = &mut self.tester.wanted.0[index];
                    cover.each(|word| wanted[word] = visited[word]);
                }
                if tests != 0 {
                    self.evaluate(BatchId::at(batch), tests, cover);
                }
            },
        );
        if still == 0 {
            plan.layout.planes.batches.each(groups, |batch| self.planes.lagging[batch] = 0);
            self.planes.head.lagging = 0;
        }
    }
}

/// Has `left` be those of `among` that have none of `interests`. A dirty agent's classes may be
/// out of date, and it is about to need every answer anyway.
#[inline(always)]
pub fn unwatching(
    planes: &Planes<'_>,
    dirty: &DirtyPage,
    interests: &[Interest],
    cover: Cover,
    among: &Plane,
    left: &mut Plane,
) {
    cover.each(|word| left[word] = among[word] & !dirty.word(word));
    for interest in interests.iter().filter(|it| u64::from(it.class) & !planes.head.classes == 0) {
        let term =
            |&(plane, value): &(PlaneId, bool)| (&planes[plane], u64::from(value).wrapping_neg());
        match &interest.terms[..] {
            [only] => {
                let (plane, value) = term(only);
                cover.each(|word| left[word] &= plane[word] ^ value);
            }
            terms => {
                let mut fails = [0; PLANE_WORDS];
                for (plane, value) in terms.iter().map(term) {
                    cover.each(|word| fails[word] |= plane[word] ^ value);
                }
                cover.each(|word| left[word] &= fails[word]);
            }
        }
    }
}
