//! Showing the host what is running, as after a load.

use super::Crowd;
use crate::agent::Agents;
use crate::tick::Walk;
use crate::unwind::mending;
use crate::{AgentId, FrameStats, Host};

impl Crowd {
    /// Shows `host` each unfinished action of `agents` as a call of [`Host::start`], with its
    /// ticket and its arguments as they now evaluate. A [`Collector`](crate::Collector) lists them.
    ///
    /// Nothing is started, and the host's answers are ignored. Arguments that read a property or a
    /// condition ask the host for it. Stale ids are passed over.
    pub fn list_running(&mut self, agents: &[AgentId], host: &mut impl Host) {
        self.tell_flips();
        let merge = |crowd: &mut Self| crowd.merge(1, &mut FrameStats::default());
        mending(self, |crowd| agents.iter().for_each(|&agent| crowd.list_one(agent, host)), merge);
        merge(self);
    }

    fn list_one(&mut self, agent: AgentId, host: &mut impl Host) {
        let Ok(slot) = self.find(agent) else { return };
        // Reading arguments must leave the random stream and the cached answers as they were.
        let lasting = self.world.plan.layout.after_mail.index()..self.world.plan.layout.stride;
        let kept = self.agent(slot).row.words(lasting.clone()).to_vec();
        let put_back = |crowd: &mut Self| {
            crowd.workers[0].scratch.abandon();
            crowd.change(slot, |agent| agent.row.words(lasting.clone()).copy_from_slice(&kept));
        };
        let list = |Self { world, rows, cells, workers, .. }: &mut Self| {
            let agent = Agents { world, rows, cells, first: 0 }.into_agent(slot);
            Walk::new(agent, host, &mut workers[0].scratch, None).list_running();
        };
        mending(self, list, put_back);
        put_back(self);
    }
}
