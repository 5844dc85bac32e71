//! `wide`: one reactive selector of many branches, each guarded by a key of its own.

use std::fmt::Write as _;

use treeherd_vm::Program;

use crate::engines::Keys;
use crate::engines::bonsai::{self, BonsaiHerd, Guards};
use crate::engines::boxed::{self, BoxedHerd};
use crate::engines::vm::{self, VmHerd};
use crate::harness::{Herd, KeyWrite, Lottery, Random, Script};
use crate::{Contender, Run};

/// Branch `i` is guarded by key `i` and runs action `i`. One more action comes last, unguarded.
pub(super) fn run(agents: usize, branches: usize, contender: Contender) -> Run {
    let keys = Flags(vec![false; branches].into());
    let branches = u16::try_from(branches).expect("each branch has a key");
    let herd: Box<dyn Herd<[KeyWrite]>> = match contender {
        Contender::Boxed => Box::new(BoxedHerd::alike(agents, keys, || {
            let branch = |i| boxed::when(move |keys: &Flags| keys.holds(i), boxed::action(i));
            let children = (0..branches).map(branch).chain([boxed::action(branches)]);
            boxed::reactive_selector(children.collect::<Vec<_>>())
        })),
        Contender::BonsaiMemoryless => {
            let children = (0..branches).map(|i| bonsai::guarded(i, bonsai::act(i)));
            let children = children.chain([bonsai::act(branches)]).collect();
            Box::new(BonsaiHerd::new(agents, keys, bonsai::reactive_selector(children)))
        }
        _ => {
            let keys: Vec<String> = (0..branches).map(|i| format!("guard{i}")).collect();
            Box::new(VmHerd::new(&program(branches), contender.drive(), agents, &keys))
        }
    };
    Run::new(Flips::new(agents, branches), herd)
}

fn program(branches: u16) -> Program {
    let actions: Vec<String> = (0..=branches).map(|i| format!("Act{i}")).collect();
    let (mut keys, mut children) = (String::new(), String::new());
    for i in 0..branches {
        _ = writeln!(keys, "guard{i}: bool");
        _ = writeln!(children, "when guard{i} {{ Act{i} }}");
    }
    let source = format!(
        "blackboard {{ {keys} }}
        action {}
        tree Wide {{ reactive selector {{ {children} Act{branches} }} }}",
        actions.join("\naction "),
    );
    vm::load(&source, &actions)
}

#[derive(Clone)]
struct Flags(Box<[bool]>);

impl Keys for Flags {
    fn write(&mut self, key: u16, value: u16) {
        self.0[usize::from(key)] = value != 0;
    }
}

impl Guards for Flags {
    type Guard = u16;

    fn holds(&self, key: u16) -> bool {
        self.0[usize::from(key)]
    }
}

/// Flips one guard of one agent in a hundred.
///
/// Were half the guards true, the first true one would always be near the top, however wide the
/// tree. So an agent has at most three, anywhere: when the running branch loses its guard, the
/// next is typically a third of the tree away, or there is none.
struct Flips {
    /// The true guards of each agent.
    raised: Vec<[Option<u16>; 3]>,
    branches: u16,
    lottery: Lottery,
    random: Random,
    writes: Vec<KeyWrite>,
    begun: bool,
}

impl Flips {
    fn new(agents: usize, branches: u16) -> Self {
        assert!(branches > 3, "there is always a guard left to raise");
        Self {
            raised: vec![[None; 3]; agents],
            branches,
            lottery: Lottery::new(agents, 3),
            random: Random(4),
            writes: Vec::new(),
            begun: false,
        }
    }

    /// Lowers the guard that the agent has in `place`, or else raises one there.
    fn flip(&mut self, agent: u32, place: usize) {
        let raised = &mut self.raised[agent as usize];
        if let Some(key) = raised[place].take() {
            return self.writes.push(KeyWrite { agent, key, value: 0 });
        }
        let key = loop {
            let key = self.random.below(self.branches.into()) as u16;
            if !raised.contains(&Some(key)) {
                break key;
            }
        };
        raised[place] = Some(key);
        self.writes.push(KeyWrite { agent, key, value: 1 });
    }
}

impl Script for Flips {
    type Input = [KeyWrite];

    fn next(&mut self) -> &[KeyWrite] {
        let agents = self.raised.len();
        self.writes.clear();
        if std::mem::replace(&mut self.begun, true) {
            for agent in self.lottery.draw().take(agents.div_ceil(100)).collect::<Vec<_>>() {
                let place = self.random.below(3) as usize;
                self.flip(agent, place);
            }
        } else {
            // In the steady state each place is full half the time.
            for (agent, place) in (0..agents as u32).flat_map(|a| (0..3).map(move |p| (a, p))) {
                if self.random.below(2) == 0 {
                    self.flip(agent, place);
                }
            }
        }
        &self.writes
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_write_flips_a_guard_and_many_wakes_look_far() {
        let (agents, branches) = (200, 2000);
        let mut script = Flips::new(agents, branches);
        let mut raised = vec![BTreeSet::new(); agents];
        let (mut writes, mut far) = (0, 0);
        for _ in 0..1000 {
            for write in script.next() {
                let raised = &mut raised[write.agent as usize];
                let before = raised.first().copied();
                let flipped = match write.value {
                    0 => raised.remove(&write.key),
                    _ => raised.insert(write.key),
                };
                assert!(flipped);
                writes += 1;
                far += usize::from(before.zip(raised.first()).is_some_and(|(a, &b)| b > a + 200));
            }
        }
        assert!(far > writes / 10, "only {far} of {writes} writes find a guard 200 branches on");
    }
}
