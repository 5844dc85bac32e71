//! A recording that is handed out as it is made, for a debugger in another process.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Crowd;
use super::recorder::ALL_SLOTS;
use crate::Nanos;
use crate::record::*;

/// The game's end of a feed. An [`Assembler`] puts its messages together again.
///
/// It is apart from any recording that the game has asked for. It is apart from the crowd too, so
/// that it outlasts one that the game replaces. A crowd has one feed at a time.
pub struct Feed {
    /// Its `first_frame` is the first that has not been taken.
    options: RecordOptions,
    /// The crowd that it feeds from points at this, and stops recording for it once this is gone.
    token: Option<Arc<()>>,
    revision: u64,
    /// Each watched slot, with the frame up to which the other end has it.
    watched: BTreeMap<u32, Option<FrameNumber>>,
    serial: u64,
    /// `None` if the other end has nothing to go on from.
    told: Option<Told>,
}

/// The crowd as the latest message had it.
#[derive(Clone, Copy, PartialEq)]
struct Told {
    end: FrameNumber,
    revision: u64,
    population: u64,
    tapes: usize,
}

impl Feed {
    /// The bounds in `options` are on what the crowd keeps between two [`take`](Self::take)s.
    pub fn new(options: RecordOptions) -> Self {
        Self { options, token: None, revision: 0, watched: BTreeMap::new(), serial: 0, told: None }
    }

    /// Has `crowd` record for this feed, if it does not yet. Each method that takes a crowd does so.
    ///
    /// If it is not the crowd of the call before, the frames count on, in a new part after a
    /// [`Load`](LandmarkKind::Load), and the same slots are watched.
    pub fn attach(&mut self, crowd: &mut Crowd) {
        if !self.is_attached(crowd) {
            let part = Part::new(&crowd.world, self.next_frame());
            let part = Part { revision: self.revision + 1, ..part };
            let mut timeline = Timeline::new(self.options, part);
            let is_replacement = self.token.replace(Arc::new(())).is_some();
            if is_replacement {
                timeline.mark(LandmarkKind::Load, Nanos(crowd.world.now));
            }
            crowd.set_timeline(Owner::Feed, Some(timeline));
            crowd
                .recorder
                .iter_mut()
                .for_each(|it| it.feed_token = self.token.as_ref().map(Arc::downgrade));
            self.watched.keys().for_each(|&slot| crowd.record_slot(Owner::Feed, slot as usize));
            if is_replacement {
                // The other end keeps their past, so their new state has to come as facts.
                crowd.begin_part(Owner::Feed);
                crowd.each_log(ALL_SLOTS, |log, agent| {
                    let journal = log.journals[Owner::Feed as usize].iter_mut();
                    journal.for_each(|it| it.arrive(Arrival::Restored, agent.as_deref()));
                });
            }
        }
        self.revision = timeline(crowd).latest().revision;
    }

    fn is_attached(&self, crowd: &Crowd) -> bool {
        let theirs = crowd.recorder.as_ref().and_then(|recorder| recorder.feed_token.as_ref());
        theirs
            .zip(self.token.as_ref())
            .is_some_and(|(theirs, own)| theirs.as_ptr() == Arc::as_ptr(own))
    }

    /// Records a slot from now on, and says whether the crowd has such a slot.
    pub fn watch(&mut self, crowd: &mut Crowd, slot: u32) -> bool {
        self.attach(crowd);
        let exists = (slot as usize) < crowd.slots();
        if exists {
            crowd.record_slot(Owner::Feed, slot as usize);
            self.watched.entry(slot).or_default();
        }
        exists
    }

    /// Stops recording a slot. The other end drops what it has of it.
    pub fn unwatch(&mut self, crowd: &mut Crowd, slot: u32) {
        self.attach(crowd);
        self.watched.remove(&slot);
        crowd.forget_slots(Owner::Feed, |it| it == slot as usize);
    }

    /// The slots that are watched, in order.
    pub fn watched(&self) -> impl ExactSizeIterator<Item = u32> {
        self.watched.keys().copied()
    }

    /// Turns [`RecordOptions::count_crowd`] on or off.
    pub fn count_crowd(&mut self, crowd: &mut Crowd, count_crowd: bool) {
        self.attach(crowd);
        if self.options.count_crowd != count_crowd {
            crowd.gather_counts();
            (self.options.count_crowd, timeline(crowd).options.count_crowd) =
                (count_crowd, count_crowd);
            crowd.retrace();
        }
    }

    /// A message with what is new since the last, if anything is. The crowd then forgets that.
    ///
    /// If the crowd has had to forget frames before they were taken, the message stands alone.
    pub fn take(&mut self, crowd: &mut Crowd) -> Option<Vec<u8>> {
        self.attach(crowd);
        crowd.gather_counts();
        let kept = crowd.timeline(Owner::Feed)?;
        let before = self.told.filter(|told| told.end == kept.first_frame());
        let tapes = Vec::from_iter(crowd.tapes(Owner::Feed).map(|(slot, tape)| {
            let until = before.and_then(|_| *self.watched.get(&slot)?);
            (slot, tape, until != Some(tape.first_frame()))
        }));
        let (end, population) = (kept.end(), crowd.len() as u64);
        let now = Told { end, revision: kept.latest().revision, population, tapes: tapes.len() };
        if before == Some(now) && tapes.iter().all(|&(.., needs_start)| !needs_start) {
            return None;
        }
        self.serial += 1;
        let first_revision = kept.parts().next().map(|(part, _)| part.revision);
        let continues_part = before.is_some_and(|it| Some(it.revision) == first_revision);
        let heading =
            Heading { serial: self.serial, is_fresh: before.is_none(), continues_part, population };
        let message = heading.write(kept, &tapes);

        self.watched = tapes.iter().map(|&(slot, ..)| (slot, Some(end))).collect();
        (self.told, self.options.first_frame) = (Some(now), end.0);
        timeline(crowd).forget_before(end);
        let logs = crowd.recorder.iter_mut().flat_map(|recorder| &mut recorder.logs);
        let journals = logs.flat_map(|log| &mut log.journals[Owner::Feed as usize]);
        journals.for_each(|journal| journal.tape.forget_before(end));
        Some(message)
    }

    /// Has the next message stand alone: for a new listener, or after one that was lost.
    pub fn restart(&mut self) {
        self.told = None;
    }

    /// The first frame that has not been taken.
    pub fn next_frame(&self) -> FrameNumber {
        FrameNumber(self.options.first_frame)
    }

    /// A number that changes whenever the crowd is found to have another program, or to be another.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Has `crowd` record nothing more for this feed, which then watches no slot.
    /// A crowd whose feed is dropped stops by itself, after one more frame.
    pub fn stop(&mut self, crowd: &mut Crowd) {
        if self.is_attached(crowd) {
            crowd.shed_feed();
        }
        *self = Self { revision: self.revision, serial: self.serial, ..Self::new(self.options) };
    }
}

impl Crowd {
    /// Stops all that is done for a debugger.
    pub(super) fn shed_feed(&mut self) {
        self.probing = None;
        self.stop_probing();
        self.recorder.iter_mut().for_each(|recorder| recorder.feed_token = None);
        self.set_timeline(Owner::Feed, None);
    }
}

fn timeline(crowd: &mut Crowd) -> &mut Timeline {
    crowd.timeline_mut(Owner::Feed).expect("the feed is attached")
}
