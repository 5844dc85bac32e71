//! Reaching a crowd: between frames, or from inside one of its callbacks.

use treeherd_vm as vm;

use super::KeyTable;
use super::kept::Kept;

use super::numbering::Claim;
use super::packed::Target;
use super::tree_table::TreeTable;
use crate::boundary::{Checked, Failure, Registry, Sort, fail};
use crate::frame::{Log, inside};
use crate::types::{Living, Tag};
use crate::{AgentId, Code, Crowd};

pub(super) static CROWDS: Registry<Herd> = Registry::new(Sort::Crowd);

/// A crowd, and the memory that it lends to the host.
pub(crate) struct Herd {
    pub crowd: vm::Crowd,
    pub tag: Tag,
    pub(super) claim: Claim,
    pub keys: KeyTable,
    /// One for each range. The first ends up with the whole frame.
    pub logs: Vec<Log>,
    /// The first of the crowd's trees.
    pub(super) tree: String,
    pub(super) trees: TreeTable,
    pub kept: Kept,

    /// The keys of the latest packed batch, kept for their memory.
    pub(super) targets: Vec<Target>,
}

/// What a function that is allowed in callbacks has to work with.
pub(super) enum Access<'a, 'c, H> {
    Between(H),
    Inside(&'a mut vm::Call<'c>),
}

impl Living for Access<'_, '_, &mut vm::Crowd> {
    fn has(&self, agent: vm::AgentId) -> bool {
        match self {
            Self::Between(crowd) => crowd.has(agent),
            Self::Inside(call) => call.has(agent),
        }
    }
}

/// Changes a crowd, unless a frame is under way.
#[inline]
pub(crate) fn between_frames(crowd: Crowd, work: impl FnOnce(&mut Herd) -> Checked) -> Checked {
    work(&mut *CROWDS.write(crowd.bits).map_err(|failure| explain(crowd, failure))?)
}

/// Reads a crowd, unless a frame is under way. Many threads can at once.
pub(super) fn reading(crowd: Crowd, work: impl FnOnce(&Herd) -> Checked) -> Checked {
    work(&*CROWDS.read(crowd.bits).map_err(|failure| explain(crowd, failure))?)
}

/// Changes a crowd, or goes through the call of the leaf whose callback this thread is in.
#[inline]
pub(super) fn at_any_time(
    crowd: Crowd,
    work: impl FnOnce(Access<'_, '_, &mut vm::Crowd>, Tag) -> Checked,
) -> Checked {
    if inside::is_calling(crowd) {
        return inside::with_call(|call, tag| work(Access::Inside(call), tag));
    }
    between_frames(crowd, |herd| work(Access::Between(&mut herd.crowd), herd.tag))
}

/// As [`at_any_time`], to read.
#[inline]
pub(super) fn reading_at_any_time(
    crowd: Crowd,
    work: impl FnOnce(Access<'_, '_, &vm::Crowd>, Tag) -> Checked,
) -> Checked {
    if inside::is_calling(crowd) {
        return inside::with_call(|call, tag| work(Access::Inside(call), tag));
    }
    reading(crowd, |herd| work(Access::Between(&herd.crowd), herd.tag))
}

/// A callback can reach no agent's keys but those of its own.
pub(super) fn check_own(call: &vm::Call<'_>, tag: Tag, agent: AgentId) -> Checked {
    if tag.open_agent(agent)? != call.agent() {
        fail!(IN_CALLBACK, "a callback of `{}` can reach only its own agent's keys", call.name());
    }
    Ok(())
}

/// Says so if what keeps the crowd busy is this thread's own callback.
#[cold]
pub(super) fn explain(crowd: Crowd, failure: Failure) -> Failure {
    match inside::is_calling(crowd) {
        true => Failure::new(Code::IN_CALLBACK, "not allowed inside a callback of the same crowd"),
        false => failure,
    }
}
