//! A whole recording, as tools read it.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Counts, Fact, FrameNumber, Landmark, Picture};
use crate::format::{Member, TreeId};
use crate::{AgentId, Drive, Nanos, Program};

/// What a crowd recorded under one program, of which every id in it is. A reload begins another
/// such part, and the latest has the [`earlier`](Self::earlier) ones.
#[derive(Clone, Debug)]
pub struct Recording {
    /// The program that the crowd ran.
    pub program: Program,
    /// Its tree. If it had several, or a `become`, this is a [joined](crate::format::Joined) one that
    /// has been added to the program.
    pub tree: TreeId,
    /// Its drive.
    pub drive: Drive,
    /// How many agents it had at the end.
    pub population: u64,
    /// The text of the strings in the facts, but for those that had been released already.
    pub strings: BTreeMap<u32, String>,
    /// The number of the first of `frames`.
    pub first_frame: FrameNumber,
    /// The frames that were kept.
    pub frames: Vec<FrameRecord>,
    /// The chosen agents, in slot order.
    pub agents: Vec<History>,
    /// The whole crowd's totals.
    pub counts: Counts,
    /// What a scenario called its agents and groups. A crowd knows no names. All the parts share these.
    pub names: Arc<[Name]>,
    /// Those before its `frames`, in order.
    pub landmarks: Vec<Landmark>,
    /// The parts before it, oldest first. Each has frames, ends where the next begins, and has no
    /// `earlier` of its own.
    pub earlier: Vec<Recording>,
}

/// The name of an agent or a group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// Whose it is.
    pub of: Named,
    /// The first frame in which it is.
    pub since: FrameNumber,
    /// The name.
    pub text: String,
}

/// What has a [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    /// This agent.
    Agent(AgentId),
    /// The group with this index.
    Group(u32),
}

/// One frame of the whole crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRecord {
    /// The crowd's clock in it.
    pub clock: Nanos,
    /// How many agents were ticked.
    pub ticks: u64,
}

/// What happened in one slot.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    /// The slot.
    pub slot: u32,
    /// The first frame that is known. It is later than the recording's if the agent was chosen
    /// later, or did more than its memory holds; it may be the one after the last.
    pub first_frame: FrameNumber,
    /// The agent before that frame.
    pub start: Picture,
    /// All that happened from then on, in order.
    pub facts: Vec<(FrameNumber, Fact)>,
    /// The [`Cue`](super::Cue)s of each of those frames that has any, unread. Those of the oldest frames
    /// may have been dropped, and format version 1 has none.
    pub transcript: Vec<(FrameNumber, Box<[u8]>)>,
}

impl Recording {
    /// All of its parts, oldest first, of which it is the last.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &Self> + Clone {
        self.earlier.iter().chain([self])
    }

    /// The part that has `frame`.
    pub fn part_at(&self, frame: FrameNumber) -> Option<&Self> {
        self.parts().find(|part| part.frame(frame).is_some())
    }

    /// Those of this part that came just before `frame`.
    pub fn landmarks_in(&self, frame: FrameNumber) -> &[Landmark] {
        let first = self.landmarks.partition_point(|it| it.frame < frame);
        &self.landmarks[first..self.landmarks.partition_point(|it| it.frame <= frame)]
    }

    /// The frame after the last.
    pub fn end(&self) -> FrameNumber {
        self.first_frame.plus(self.frames.len() as u64)
    }

    /// The tree that the agent in `picture` runs.
    pub fn tree_of(&self, picture: &Picture) -> Option<Member> {
        let module = self.program.module();
        match module.joined(self.tree) {
            Some(joined) => joined.member_of(*picture.keys.row(joined.key)?),
            None => module.member(self.tree, self.tree),
        }
    }

    /// One of the frames that were kept.
    pub fn frame(&self, number: FrameNumber) -> Option<&FrameRecord> {
        self.frames.get(usize::try_from(number.0.checked_sub(self.first_frame.0)?).ok()?)
    }
}

impl History {
    /// The agent at the end of `frame`.
    pub fn after(&self, frame: FrameNumber) -> Picture {
        let mut picture = self.start.clone();
        let so_far = self.facts.iter().take_while(|&&(then, _)| then <= frame);
        so_far.for_each(|&(then, fact)| picture.apply(then, fact));
        picture
    }

    /// What happened in `frame`.
    pub fn during(&self, frame: FrameNumber) -> impl DoubleEndedIterator<Item = Fact> + Clone {
        let first = self.facts.partition_point(|&(then, _)| then < frame);
        let end = self.facts.partition_point(|&(then, _)| then <= frame);
        self.facts[first..end].iter().map(|&(_, fact)| fact)
    }
}
