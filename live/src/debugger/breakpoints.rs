//! The client's breakpoints, kept so that a crowd which takes another's place can be given them.

use std::collections::BTreeMap;

use treeherd_vm::format::TreeId;
use treeherd_vm::internals::probe;
use treeherd_vm::{Crowd, NodeId, Program};

use super::Failure;
use crate::protocol::{Breakpoint, BreakpointId, MAX_BREAKPOINTS, Moment};

#[derive(Clone, Default)]
pub struct Breakpoints(BTreeMap<BreakpointId, Breakpoint>);

impl Breakpoints {
    pub fn ids(&self) -> Vec<BreakpointId> {
        self.0.keys().copied().collect()
    }

    /// Sets a breakpoint, or with `None` clears it. Nothing changes if that fails.
    pub fn set(
        &mut self,
        crowd: &mut Crowd,
        id: BreakpointId,
        breakpoint: Option<Breakpoint>,
    ) -> Result<(), Failure> {
        let mut changed = self.clone();
        match breakpoint {
            Some(breakpoint) => changed.0.insert(id, breakpoint),
            None => changed.0.remove(&id),
        };
        if changed.0.len() > MAX_BREAKPOINTS {
            return Err(format!("at most {MAX_BREAKPOINTS} breakpoints can be set").into());
        }
        changed.install(crowd)?;
        *self = changed;
        Ok(())
    }

    /// Also drops any that an earlier client has left in the crowd, and their hits.
    pub fn clear(&mut self, crowd: &mut Crowd) {
        self.0.clear();
        _ = crowd.set_breakpoints(Vec::new());
        crowd.take_hits();
    }

    /// Moves each from the `old` tree to the same node of the crowd's, and drops those that do not fit that.
    pub fn carry(&mut self, old: (&Program, TreeId), crowd: &Crowd) {
        self.0.retain(|&id, it| {
            let carried = probe::carry_node(old, crowd.planned(), NodeId(it.node));
            carried.inspect(|node| it.node = node.0).is_some() && load(crowd, id, it).is_ok()
        });
    }

    pub fn install(&self, crowd: &mut Crowd) -> Result<(), Failure> {
        let loaded: Result<_, _> = self.0.iter().map(|(&id, it)| load(crowd, id, it)).collect();
        Ok(crowd.set_breakpoints(loaded?)?)
    }
}

fn load(
    crowd: &Crowd,
    BreakpointId(id): BreakpointId,
    breakpoint: &Breakpoint,
) -> Result<probe::Breakpoint, probe::ProbeError> {
    let Breakpoint { node, on, slot, test } = breakpoint;
    Ok(probe::Breakpoint {
        id,
        node: NodeId(*node),
        on: match on {
            Moment::Enter => probe::Moment::Enter,
            Moment::End => probe::Moment::End,
            Moment::Success => probe::Moment::Success,
            Moment::Failure => probe::Moment::Failure,
            Moment::Abort => probe::Moment::Abort,
        },
        slot: slot.map(|slot| slot as usize),
        test: test.as_ref().map(|test| crowd.load_test(&test.0)).transpose()?,
    })
}
