//! Adding, removing and listing agents.

use std::mem::MaybeUninit;

use super::access::{Access, Herd, at_any_time, between_frames, reading};
use crate::boundary::{guard, list, places, required};
use crate::{AgentId, Code, Crowd};

/// Adds an agent with every key at its default. Its root is entered in the next frame.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_spawn(crowd: Crowd, agent: Option<&mut MaybeUninit<AgentId>>) -> Code {
    guard(|| {
        let agent = required("agent", agent)?.write(AgentId::default());
        between_frames(crowd, |Herd { crowd, tag, .. }| {
            *agent = tag.agent(crowd.try_spawn()?);
            Ok(())
        })
    })
}

/// Does `treeherd_spawn` for `count` agents, faster. If there is no room for all, none is added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_spawn_many(
    crowd: Crowd,
    agents: *mut AgentId,
    count: usize,
) -> Code {
    guard(|| {
        between_frames(crowd, |Herd { crowd, tag, .. }| {
            // SAFETY: the crate's contract.
            let places = unsafe { places("agents", agents, count)? };
            for (place, agent) in places.iter_mut().zip(crowd.try_spawn_many(count)?) {
                place.write(tag.agent(agent));
            }
            Ok(())
        })
    })
}

/// Makes room for `count` more agents.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_reserve(crowd: Crowd, count: usize) -> Code {
    guard(|| between_frames(crowd, |herd| Ok(herd.crowd.reserve(count)?)))
}

/// Removes an agent. Its id is stale at once, and its actions are aborted in the next frame.
///
/// In a leaf's callback it waits for the frame's end.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_despawn(crowd: Crowd, agent: AgentId) -> Code {
    guard(|| {
        at_any_time(crowd, |access, tag| match access {
            Access::Between(crowd) => Ok(crowd.despawn(tag.open_agent(agent)?)?),
            Access::Inside(call) => tag.open_agent(agent).map(|agent| call.despawn(agent)),
        })
    })
}

/// Says whether `agent` is one of this crowd's, and not despawned.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_contains(
    crowd: Crowd,
    agent: AgentId,
    is_there: Option<&mut MaybeUninit<bool>>,
) -> Code {
    guard(|| {
        reading(crowd, |Herd { crowd, tag, .. }| {
            let found = tag.try_agent(agent).is_some_and(|agent| crowd.contains(agent));
            required("is_there", is_there).map(|place| _ = place.write(found))
        })
    })
}

/// Lists every agent, in slot order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_agents(
    crowd: Crowd,
    agents: *mut AgentId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Code {
    guard(|| {
        // SAFETY: the crate's contract.
        let agents = unsafe { places("agents", agents, capacity)? };
        reading(crowd, |herd| list(herd.crowd.agents().map(|id| herd.tag.agent(id)), agents, count))
    })
}
