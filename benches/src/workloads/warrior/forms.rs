//! The warrior one step off its fastest path: written by `set`, or with more nodes around it.
//!
//! Every form chooses as the plain warrior does. The rival is a plain loop over a row of keys for
//! each agent.

use std::fmt;

use treeherd_vm::{AgentId, Crowd, Drive, Key, Write};

use super::{ALERT, ATTACK, FULL_HEALTH, HEALTH, KEYS, LOW_HEALTH, PATROL, RUN_AWAY};
use crate::engines::vm;
use crate::harness::{DT, Dice, Herd, Journal, KeyWrite, NO_ACTION, Script, Work};
use crate::{Contender, Run};

/// How a warrior differs from the plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarriorForm {
    /// One agent in a hundred is written, by `set` in a loop.
    Set,
    /// The tree has gained an `on`, a `timeout` and a `repeat`.
    Grown {
        /// How many writes a frame has for each hundred agents.
        percent: usize,
    },
    /// The grown tree is under a `parallel`, and one agent in a hundred is written.
    Laned,
}

impl fmt::Display for WarriorForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set => f.write_str("warrior-1-set"),
            Self::Grown { percent } => write!(f, "grown-{percent}"),
            Self::Laned => f.write_str("laned-1"),
        }
    }
}

impl WarriorForm {
    pub(crate) fn percent(self) -> usize {
        match self {
            Self::Grown { percent } => percent,
            Self::Set | Self::Laned => 1,
        }
    }

    pub(in crate::workloads) fn run(self, agents: usize, contender: Contender) -> Run {
        let herd: Box<dyn Herd<[KeyWrite]>> = match contender {
            Contender::HandWritten => Box::new(ByHand {
                keys: vec![[0; 4]; agents],
                current: vec![NO_ACTION; agents],
                always_sweeps: self.percent() > 30,
                begun: false,
            }),
            _ => Box::new(Warriors::new(self, agents)),
        };
        let per_frame = agents * self.percent() / 100;
        Run::new(Churn { dice: Dice(7), agents, per_frame, writes: vec![], begun: false }, herd)
    }

    fn source(self) -> String {
        let selector = |top, attack, patrol| {
            format!(
                "reactive selector {{
                    {top}
                    when has_target {{
                        when health < 500 {{ RunAway }}
                        else when is_angry {{ CrazyAttack }}
                        else {{ {attack} }}
                    }}
                    when is_alert {{ Alert }}
                    {patrol}
                }}"
            )
        };
        let grown = selector(
            "on Hit { Flinch }",
            "timeout 1h { Attack }  Rest",
            "repeat { Patrol  wait 2s  Look }",
        );
        let body = match self {
            Self::Set => selector("", "Attack", "Patrol"),
            Self::Grown { .. } => grown,
            Self::Laned => format!("parallel {{ {grown}  repeat {{ wait 1h  Look }} }}"),
        };
        format!(
            "blackboard {{ has_target: bool  is_alert: bool  is_angry: bool  health: int }}
            action Patrol  action Alert  action Attack  action CrazyAttack  action RunAway
            action Flinch  action Rest  action Look
            event Hit(damage: int)
            tree Warrior {{ {body} }}"
        )
    }
}

/// Writes a random key of a random agent, so an agent may be written twice in a frame.
struct Churn {
    dice: Dice,
    agents: usize,
    per_frame: usize,
    writes: Vec<KeyWrite>,
    begun: bool,
}

impl Script for Churn {
    type Input = [KeyWrite];

    fn next(&mut self) -> &[KeyWrite] {
        let Self { dice, agents, writes, .. } = self;
        // A flood at first puts the crowd where endless churn would.
        let begun = std::mem::replace(&mut self.begun, true);
        let count = if begun { self.per_frame } else { 8 * *agents };
        writes.clear();
        writes.extend((0..count).map(|_| {
            let key = dice.below(4) as u16;
            let values = if key == HEALTH { FULL_HEALTH as usize } else { 2 };
            KeyWrite { agent: dice.below(*agents) as u32, key, value: dice.below(values) as u16 }
        }));
        writes
    }
}

struct ByHand {
    keys: Vec<[i32; 4]>,
    current: Vec<u8>,
    always_sweeps: bool,
    begun: bool,
}

#[inline(always)]
fn choice([target, alert, angry, health]: [i32; 4]) -> u8 {
    const _: () = assert!(PATROL == 0 && ALERT == 1);
    let attacks = ATTACK as u8 + u8::from(angry != 0);
    let fights = if health < LOW_HEALTH { RUN_AWAY as u8 } else { attacks };
    if target != 0 { fights } else { u8::from(alert != 0) }
}

impl Herd<[KeyWrite]> for ByHand {
    fn frame(&mut self, writes: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        let (keys, current) = (&mut self.keys[..], &mut self.current[..]);
        for write in writes {
            keys[write.agent as usize][usize::from(write.key) & 3] = write.value.into();
        }
        let mut look = |agent| journal.choose(agent, &mut current[agent], choice(keys[agent]));
        if !std::mem::replace(&mut self.begun, true) || self.always_sweeps {
            (0..keys.len()).for_each(look);
        } else {
            writes.iter().for_each(|write| look(write.agent as usize));
        }
        None
    }
}

/// A crowd that is written as a game first would: by typed keys, and ids from a table.
struct Warriors {
    form: WarriorForm,
    crowd: Crowd,
    ids: Vec<AgentId>,
    flags: [Key<bool>; 3],
    health: Key<i32>,
}

impl Warriors {
    fn new(form: WarriorForm, agents: usize) -> Self {
        let program = vm::load(&form.source(), &super::ACTIONS);
        let (crowd, ids) = vm::spawn(&program, Drive::Events, agents);
        let [flags @ .., health] = KEYS;
        let flags = flags.map(|name| vm::key(&program, name));
        Self { form, crowd, ids, flags, health: vm::key(&program, health) }
    }
}

impl Herd<[KeyWrite]> for Warriors {
    fn frame(&mut self, writes: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        let Self { form, ref mut crowd, ref ids, flags, health } = *self;
        if form == WarriorForm::Set {
            for &KeyWrite { agent, key, value } in writes {
                let id = ids[agent as usize];
                let written = match key {
                    HEALTH => crowd.set(id, health, value.into()),
                    _ => crowd.set(id, flags[usize::from(key)], value != 0),
                };
                written.expect("the agent is alive");
            }
        } else {
            let write = |&KeyWrite { agent, key, value }| match key {
                HEALTH => Write::new(ids[agent as usize], health, value.into()),
                _ => Write::new(ids[agent as usize], flags[usize::from(key)], value != 0),
            };
            crowd.set_many(writes.iter().map(write)).expect("the agents are alive");
        }
        let stats = crowd.tick(DT, journal);
        Some(vm::work(crowd, stats))
    }
}
