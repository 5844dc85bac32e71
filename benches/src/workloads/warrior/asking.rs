//! `asking`: the warrior as a tree ported from another library is. Every guard asks the game.

use treeherd_vm::{Call, Crowd, Drive, Host, Status, Ticket};

use super::{ACTIONS, ATTACK, CRAZY_ATTACK, RUN_AWAY};
use crate::engines::vm;
use crate::harness::{DT, Dice, Herd, Journal, NO_ACTION, Script, Work};
use crate::{Contender, Run};

const SOURCE: &str = "
    action Patrol  action Alert  action Attack  action CrazyAttack  action RunAway
    condition HasTarget  condition IsAlert  condition IsAngry  condition IsHurt

    tree Asking {
        reactive selector {
            when HasTarget {
                when IsHurt { RunAway } else when IsAngry { CrazyAttack } else { Attack }
            }
            when IsAlert { Alert }
            Patrol
        }
    }";

/// For each agent, the answers to the conditions in the order of their declarations.
type Answers = [[bool; 4]];

const HAS_TARGET: usize = 0;
const IS_ALERT: usize = 1;
const IS_ANGRY: usize = 2;
const IS_HURT: usize = 3;

pub(in crate::workloads) fn run(agents: usize, contender: Contender) -> Run {
    let herd: Box<dyn Herd<Answers>> = match contender {
        Contender::HandWritten => Box::new(ByHand(vec![NO_ACTION; agents])),
        _ => Box::new(Askers(vm::spawn(&vm::load(SOURCE, &ACTIONS), Drive::Events, agents).0)),
    };
    let mut dice = Dice(19);
    let answers = (0..agents).map(|_| std::array::from_fn(|_| dice.below(2) == 0)).collect();
    Run::new(Flips { dice, answers }, herd)
}

/// Changes one answer for each hundred agents.
struct Flips {
    dice: Dice,
    answers: Vec<[bool; 4]>,
}

impl Script for Flips {
    type Input = Answers;

    fn next(&mut self) -> &Answers {
        let agents = self.answers.len();
        for _ in 0..agents / 100 {
            self.answers[self.dice.below(agents)][self.dice.below(4)] ^= true;
        }
        &self.answers
    }
}

struct ByHand(Vec<u8>);

/// Stands for a function of the game's, which a loop could not see through.
#[inline(never)]
fn ask(answers: &Answers, agent: usize, condition: usize) -> bool {
    answers[agent][condition]
}

impl Herd<Answers> for ByHand {
    fn frame(&mut self, answers: &Answers, journal: &mut Journal) -> Option<Work> {
        for (agent, current) in self.0.iter_mut().enumerate() {
            let new = if !ask(answers, agent, HAS_TARGET) {
                u8::from(ask(answers, agent, IS_ALERT))
            } else if ask(answers, agent, IS_HURT) {
                RUN_AWAY as u8
            } else if ask(answers, agent, IS_ANGRY) {
                CRAZY_ATTACK as u8
            } else {
                ATTACK as u8
            };
            journal.choose(agent, current, new);
        }
        None
    }
}

struct Askers(Crowd);

impl Herd<Answers> for Askers {
    fn frame(&mut self, answers: &Answers, journal: &mut Journal) -> Option<Work> {
        let stats = self.0.tick(DT, &mut Game { answers, journal });
        Some(vm::work(&self.0, stats))
    }
}

struct Game<'a> {
    answers: &'a Answers,
    journal: &'a mut Journal,
}

impl Host for Game<'_> {
    #[inline]
    fn start(&mut self, call: &mut Call<'_>, ticket: Ticket) -> Status {
        Host::start(self.journal, call, ticket)
    }

    #[inline]
    fn abort(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        Host::abort(self.journal, call, ticket);
    }

    #[inline]
    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        self.answers[call.agent().slot()][(call.leaf().index() - ACTIONS.len()) & 3]
    }
}
