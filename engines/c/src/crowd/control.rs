//! Steering agents from outside their tree.

use std::num::NonZeroUsize;

use treeherd_vm as vm;

use super::access::between_frames;
use crate::boundary::{Checked, guard};
use crate::frame::span;
use crate::{AgentId, Code, Crowd, Leaf};

fn steer(
    crowd: Crowd,
    agent: AgentId,
    how: impl FnOnce(&mut vm::Crowd, vm::AgentId) -> Result<(), vm::Error>,
) -> Checked {
    between_frames(crowd, |herd| Ok(how(&mut herd.crowd, herd.tag.open_agent(agent)?)?))
}

/// Stops an agent's clock and ticks from the next frame on. It keeps what arrives meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_suspend(crowd: Crowd, agent: AgentId) -> Code {
    guard(|| steer(crowd, agent, vm::Crowd::suspend))
}

/// Undoes `treeherd_suspend`.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_resume(crowd: Crowd, agent: AgentId) -> Code {
    guard(|| steer(crowd, agent, vm::Crowd::resume))
}

/// Aborts an agent's root in the next frame. Its keys and waiting events are kept.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_restart(crowd: Crowd, agent: AgentId) -> Code {
    guard(|| steer(crowd, agent, vm::Crowd::restart))
}

/// Has an agent ticked at most once in each interval. Zero means every frame.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_set_interval(crowd: Crowd, agent: AgentId, nanoseconds: i64) -> Code {
    guard(|| {
        let interval = span(nanoseconds)?;
        steer(crowd, agent, |crowd, agent| crowd.set_interval(agent, interval))
    })
}

/// Gives an agent its tree's interval again.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_clear_interval(crowd: Crowd, agent: AgentId) -> Code {
    guard(|| steer(crowd, agent, vm::Crowd::clear_interval))
}

/// Restarts an agent's random stream.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_seed(crowd: Crowd, agent: AgentId, seed: u64) -> Code {
    guard(|| steer(crowd, agent, |crowd, agent| crowd.seed(agent, seed)))
}

/// Has an agent ask a `cached` condition again the next time that it needs the answer.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_invalidate(crowd: Crowd, agent: AgentId, condition: Leaf) -> Code {
    guard(|| {
        let condition = condition.open()?;
        steer(crowd, agent, |crowd, agent| crowd.invalidate(agent, condition))
    })
}

/// Does `treeherd_invalidate` for every agent.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_invalidate_all(crowd: Crowd, condition: Leaf) -> Code {
    guard(|| between_frames(crowd, |herd| Ok(herd.crowd.invalidate_all(condition.open()?)?)))
}

/// Caps the agents that one frame ticks; the others take their turns later. Zero lifts the cap.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_set_budget(crowd: Crowd, ticks: usize) -> Code {
    guard(|| {
        between_frames(crowd, |herd| {
            herd.crowd.set_budget(NonZeroUsize::new(ticks));
            Ok(())
        })
    })
}
