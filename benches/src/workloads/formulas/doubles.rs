//! `doubles`: everyone's gold drifts, and is weighed against its debt in 64 bits.

use treeherd_vm::{Crowd, Program};

use super::sparse::Scattered;
use super::{Feed, World, fix};
use crate::engines::vm;
use crate::harness::Dice;

pub(super) struct Traders {
    gold: Vec<f64>,
    debt: Vec<f64>,
}

#[inline(always)]
fn choice(gold: f64, debt: f64) -> u8 {
    let (poor, rich) = (gold < debt * 0.5, gold * 1.05 - debt > 400.0);
    if poor { 0 } else { 2 - u8::from(rich) }
}

impl World for Traders {
    const SOURCE: &str = "
        blackboard { gold: double  debt: double }
        action Beg  action Invest  action Work

        tree Trader {
            reactive selector {
                when gold < debt * 0.5 { Beg }
                when gold * 1.05 - debt > 400 { Invest }
                Work
            }
        }";

    fn new(agents: usize) -> Self {
        let mut dice = Dice(31);
        let mut column = |most| (0..agents).map(|_| f64::from(dice.unit()) * most).collect();
        Self { gold: column(1000.0), debt: column(500.0) }
    }

    fn advance(&mut self) {
        (0..self.gold.len()).for_each(|agent| self.gold[agent] = self.stepped(agent));
    }

    fn decide(&self, _: &[u8], next: &mut [u8]) {
        for ((next, &gold), &debt) in next.iter_mut().zip(&self.gold).zip(&self.debt) {
            *next = choice(gold, debt);
        }
    }

    fn connect(&self, program: &Program, crowd: &mut Crowd) -> Feed<Self> {
        fix(program, crowd, "debt", &self.debt);
        let gold = vm::key(program, Self::KEY);
        Box::new(move |world, crowd| crowd.set_column(gold, &world.gold))
    }
}

impl Scattered for Traders {
    type Value = f64;
    const KEY: &str = "gold";

    fn column(&mut self) -> &mut [f64] {
        &mut self.gold
    }

    fn stepped(&self, agent: usize) -> f64 {
        let gold = self.gold[agent] + 1.5;
        if gold < 1000.0 { gold } else { gold - 1000.0 }
    }

    #[inline(always)]
    fn decide_one(&self, agent: usize) -> u8 {
        choice(self.gold[agent], self.debt[agent])
    }
}
