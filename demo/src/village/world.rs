//! The simulation: feet, stomachs and the clock. It decides nothing.

use std::time::Duration;

use fastrand::Rng;
use treeherd_vm::{Outcome, Status, Ticket};

use super::villager::{Activity, Task, Until, Villager};
use crate::map::Roads;
use crate::tree::enums::Place;

/// From a meal to starvation.
const FAST: Duration = Duration::from_secs(90);
/// From the bell to the all-clear.
pub const RAID: Duration = Duration::from_secs(10);

pub struct World {
    /// Indexed by `AgentId::slot`, as `hunger` is.
    pub villagers: Vec<Villager>,
    /// Kept as a column, so that the crowd can take it whole.
    pub hunger: Vec<f32>,
    /// The actions that have ended, for the crowd to hear of.
    pub results: Vec<(Ticket, Outcome)>,
    roads: Roads,
    rng: Rng,
    now: Duration,
    all_clear: Duration,
}

impl World {
    pub fn new(population: usize, mut rng: Rng) -> Self {
        let roads = Roads::new();
        Self {
            villagers: (0..population).map(|_| Villager::new(&roads, &mut rng)).collect(),
            hunger: (0..population).map(|_| 0.8 * rng.f32()).collect(),
            results: Vec::new(),
            roads,
            rng,
            now: Duration::ZERO,
            all_clear: Duration::ZERO,
        }
    }

    /// Has everyone get on with their task, and adds those that end to `results`.
    pub fn advance(&mut self, dt: Duration) {
        self.now += dt;
        let (seconds, appetite) = (dt.as_secs_f32(), dt.div_duration_f32(FAST));
        let is_raided = self.is_raided();
        for (villager, hunger) in self.villagers.iter_mut().zip(&mut self.hunger) {
            *hunger = (*hunger + appetite).min(1.0);
            let Some(task) = villager.task else { continue };
            let outcome = match task.until {
                Until::Arrival if villager.travel(&self.roads, seconds) => Outcome::Success,
                Until::Time(end, outcome) if end <= self.now => outcome,
                Until::AllClear if !is_raided => Outcome::Success,
                _ => continue,
            };
            if task.activity == Activity::Eating {
                *hunger = 0.0;
            }
            villager.task = None;
            self.results.push((task.ticket, outcome));
        }
    }

    pub fn begin_raid(&mut self) {
        self.all_clear = self.now + RAID;
    }

    pub fn is_raided(&self) -> bool {
        self.now < self.all_clear
    }

    /// A task that ends at `place`.
    pub fn travel(&mut self, ticket: Ticket, activity: Activity, place: Place) -> Status {
        self.villagers[ticket.agent().slot()].set_out(place, &self.roads, &mut self.rng);
        self.assign(Task { ticket, activity, until: Until::Arrival })
    }

    /// A task that succeeds after about so many `seconds`.
    pub fn spend(&mut self, ticket: Ticket, activity: Activity, seconds: f32) -> Status {
        self.attempt(ticket, activity, seconds, 1.0)
    }

    /// A task that takes about so many `seconds`, and has a `chance` of success.
    pub fn attempt(
        &mut self,
        ticket: Ticket,
        activity: Activity,
        seconds: f32,
        chance: f32,
    ) -> Status {
        let end = self.now + Duration::from_secs_f32(seconds * (0.5 + self.rng.f32()));
        let until = Until::Time(end, (self.rng.f32() < chance).into());
        self.assign(Task { ticket, activity, until })
    }

    /// A task that ends with the raid.
    pub fn outlast_raid(&mut self, ticket: Ticket, activity: Activity) -> Status {
        self.assign(Task { ticket, activity, until: Until::AllClear })
    }

    fn assign(&mut self, task: Task) -> Status {
        // A villager does one thing at a time. Should an edit put two actions in a `parallel`, the
        // first fails, rather than run for ever.
        if let Some(ousted) = self.villagers[task.ticket.agent().slot()].task.replace(task) {
            self.results.push((ousted.ticket, Outcome::Failure));
        }
        Status::Running
    }
}
