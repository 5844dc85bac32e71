//! The names of agents and of their actions.

use core::num::NonZeroU32;

/// An agent of one crowd.
///
/// It goes stale when the agent is despawned, and never comes to name the slot's next agent. It
/// means nothing to another crowd, which takes it as stale or as the id of an agent of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    slot: u32,
    /// Odd, as a slot's generation is while it has an agent.
    generation: NonZeroU32,
}

impl AgentId {
    /// `generation` must be odd.
    #[inline(always)]
    pub(crate) fn new(slot: usize, generation: u32) -> Self {
        Self { slot: slot as u32, generation: NonZeroU32::MIN | generation }
    }

    #[inline(always)]
    pub(crate) fn generation(self) -> u32 {
        self.generation.get()
    }

    /// The agent's position in its crowd's columns, from 0. Slots are reused after a despawn.
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    /// The id as a number, which is never zero: the generation, then 32 bits of slot.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.slot)
    }

    /// The id that [`to_bits`](Self::to_bits) gave `bits` for, if there is one.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        let generation = (bits >> 32) as u32;
        (generation % 2 == 1).then(|| Self::new(bits as u32 as usize, generation))
    }
}

/// One run of an action, from its start to its end.
///
/// Once the action has ended the ticket matches nothing, until its agent has started another
/// 2³² actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket {
    pub(crate) agent: AgentId,
    pub(crate) serial: u32,
}

impl Ticket {
    /// The agent that runs the action.
    #[inline(always)]
    pub fn agent(self) -> AgentId {
        self.agent
    }

    /// The ticket as a number below 2⁹⁶, for a game to keep beside a [`save`](crate::Crowd::save).
    #[inline]
    pub fn to_bits(self) -> u128 {
        u128::from(self.serial) << 64 | u128::from(self.agent.to_bits())
    }

    /// The ticket that [`to_bits`](Self::to_bits) gave `bits` for, if there is one.
    #[inline]
    pub fn from_bits(bits: u128) -> Option<Self> {
        Some(Self {
            agent: AgentId::from_bits(bits as u64)?,
            serial: (bits >> 64).try_into().ok()?,
        })
    }
}

const _: () = assert!(size_of::<Option<AgentId>>() == 8 && size_of::<Option<Ticket>>() == 12);
