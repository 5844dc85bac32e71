//! What the crowd is given each frame, made before the clock starts.

use fastrand::Rng;
use treeherd_vm::format::{Home, Id, Module, TreeId};
use treeherd_vm::{AgentId, Crowd, Error, Key, Outcome, Program, Ticket, Value, Write};

use super::host::PROPERTY_VALUES;
use super::ledger::Ledger;
use super::values::Values;
use super::{Workload, aims};

pub struct Inputs {
    /// This frame's writes.
    pub writes: Vec<Write>,
    /// The actions that end this frame.
    pub results: Vec<(Ticket, Outcome)>,
    keys: Vec<(Key<Value>, Values)>,
    /// In no order: each frame shuffles those that it needs to the front.
    agents: Vec<AgentId>,
    churn: Share,
    finish: Share,
    rng: Rng,
}

impl Inputs {
    /// Also returns, by key, the values that agents' properties have.
    pub fn new(
        program: &Program,
        tree: TreeId,
        crowd: &mut Crowd,
        agents: Vec<AgentId>,
        workload: Workload,
    ) -> Result<(Self, Vec<Vec<Value>>), Error> {
        let module = program.module();
        let mut rng = Rng::with_seed(workload.seed);
        let stranger = crowd.intern(&unheard_of(module))?;
        let (mut keys, mut properties) = (Vec::new(), vec![Vec::new(); module.keys.len()]);
        for (id, aims) in aims::find(module, &module.trees[tree]) {
            let (key, values) = (&module.keys[id], Values::new(module, id, aims, stranger));
            match key.home {
                Home::Agent => keys.push((program.key(&key.name)?, values)),
                Home::Host => {
                    properties[id.index()].resize_with(PROPERTY_VALUES, || values.draw(&mut rng));
                }
                Home::Private(_) | Home::Shared => {}
            }
        }
        let (churn, finish) = (Share::new(workload.churn), Share::new(workload.finish));
        let (writes, results) = (Vec::new(), Vec::new());
        Ok((Self { writes, results, keys, agents, churn, finish, rng }, properties))
    }

    /// Writes every key of every agent, which is where the writes would lead in the long run.
    pub fn scramble(&mut self, crowd: &mut Crowd) -> Result<(), Error> {
        self.keys.iter().try_for_each(|(key, values)| {
            let write = |&agent| Write::new(agent, *key, values.draw(&mut self.rng));
            crowd.set_many(self.agents.iter().map(write))
        })
    }

    /// Makes the next frame's.
    pub fn advance(&mut self, ledger: &mut Ledger) {
        let rng = &mut self.rng;
        self.results.clear();
        let ending = (0..self.finish.of(ledger.running())).map_while(|_| ledger.take_running(rng));
        self.results.extend(ending.map(|ticket| (ticket, Outcome::Success)));

        self.writes.clear();
        for next in 0..self.churn.of(self.agents.len()) {
            let Some((key, values)) = rng.choice(&self.keys) else { break };
            let picked = rng.usize(next..self.agents.len());
            self.agents.swap(next, picked);
            self.writes.push(Write::new(self.agents[next], *key, values.draw(rng)));
        }
    }
}

/// A string that is none of the program's, being longer than all of them.
fn unheard_of(module: &Module) -> String {
    "?".repeat(module.texts.iter().map(String::len).max().unwrap_or(0) + 1)
}

/// A share that carries its fractions over, so that 1% of 10 is one in every tenth frame.
struct Share {
    share: f64,
    carried: f64,
}

impl Share {
    fn new(share: f64) -> Self {
        // Starting from a half rounds to the nearest, so 0.29 of 100 is not 28.
        Self { share, carried: 0.5 }
    }

    fn of(&mut self, all: usize) -> usize {
        let due = self.share * all as f64 + self.carried;
        self.carried = due.fract();
        (due as usize).min(all)
    }
}
