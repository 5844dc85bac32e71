//! A run without a terminal.

use std::fmt;

use treeherd_vm::Error;

use crate::tree::enums::Place;
use crate::village::{Activity, Census, Cost, FRAME, Village};

/// How a run ended, and its mean frame.
pub struct Summary {
    census: Census,
    mean: Cost,
}

pub fn run(mut village: Village, frames: u32, alarm_at: Option<u32>) -> Result<Summary, Error> {
    let mut total = Cost::default();
    for frame in 0..frames {
        if alarm_at == Some(frame) {
            village.ring_alarm()?;
        }
        total = total + village.step(FRAME)?;
    }
    Ok(Summary { census: Census::of(village.villagers()), mean: total / frames })
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for activity in Activity::ALL {
            writeln!(f, "{:<11}{:>10}", format!("{activity:?}"), self.census.doing(activity))?;
        }
        writeln!(f, "\n{:>21}{:>10}", "coming", "there")?;
        for place in Place::ALL {
            let traffic = self.census.at(place);
            writeln!(f, "{:<11}{:>10}{:>10}", place.name(), traffic.coming, traffic.there)?;
        }
        let Cost { tree, simulation, woken } = self.mean;
        writeln!(f, "\nA mean frame: {woken} woken, tree {tree:.2?}, simulation {simulation:.2?}")
    }
}
