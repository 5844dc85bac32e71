//! The horde as a scene. The game itself is the crate `treeherd-battle`.

#[cfg(test)]
mod tests;

use std::fmt;
use std::time::{Duration, Instant};

use treeherd_battle::{Activity, Battle, Kind, tree};
use treeherd_vm::{Crowd, Error, FrameStats, Program, Ticket};

use crate::cost::Cost;
use crate::scene::Scene;

impl Scene for Battle {
    const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/horde.bt");

    fn population(&self) -> usize {
        Kind::ALL.iter().map(|&kind| self.units().population(kind)).sum()
    }

    fn step(&mut self, dt: Duration) -> Result<Cost, Error> {
        let began = Instant::now();
        self.advance(dt);
        let simulation = began.elapsed();
        let FrameStats { tests, flips, ticks: woken, .. } = self.think(dt)?;
        Ok(Cost { tree: began.elapsed() - simulation, simulation, tests, flips, woken })
    }

    fn crowd_mut(&mut self) -> &mut Crowd {
        Battle::crowd_mut(self)
    }

    fn abandon(&mut self, ticket: Ticket) {
        Battle::abandon(self, ticket);
    }

    fn ring_alarm(&mut self) -> Result<(), Error> {
        self.resupply()
    }

    fn reload(&mut self, program: &Program) -> anyhow::Result<String> {
        tree::check(program)?;
        Ok(Battle::reload(self, program)?.to_string())
    }

    fn write_counts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (census, toll) = (self.census(), self.toll());
        for activity in Activity::ALL {
            writeln!(f, "{:<11}{:>10}", format!("{activity:?}"), census.doing(activity))?;
        }
        writeln!(f, "\n{:>21}{:>10}", "alive", "fallen")?;
        for kind in Kind::ALL {
            let (name, alive) = (format!("{kind:?}s"), self.units().population(kind));
            writeln!(f, "{name:<11}{alive:>10}{:>10}", toll.fallen(kind))?;
        }
        writeln!(f, "{:<21}{:>10}", "Turned", toll.turned)
    }
}
