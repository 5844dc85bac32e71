//! The game around the villagers: it makes them hungry, ends their actions and rings the bell.

use treeherd_vm::Outcome;

use super::names::{Action, FULL_BASKET, HUNGRY, Job, RESTED};
use crate::harness::{ActionId, Change, ChangeKind, Lottery, Random, Script};

/// Five seconds, after which the villagers are spread over the whole tree.
pub(crate) const SETTLING_FRAMES: usize = 300;
/// The bell rings after ten seconds, and then every fifteen.
const FIRST_ALARM: usize = 600;
const ALARM_INTERVAL: usize = 900;
/// From fed to starving in half a minute.
const HUNGER_PER_FRAME: f32 = 1.0 / 1800.0;
/// One villager in this many has an action end in each frame.
const ENDS_ONE_IN: usize = 50;
/// One action in this many ends in failure.
const FAILS_ONE_IN: u64 = 8;

/// How a villager starts out.
pub(super) struct Newcomer {
    pub job: Job,
    pub energy: i16,
    pub coins: i32,
    pub goods: i16,
    pub random: Random,
}

impl Newcomer {
    pub fn all(agents: usize) -> Vec<Self> {
        let jobs = [Job::Farmer, Job::Woodcutter, Job::Fisher, Job::Guard];
        let mut random = Random(6);
        let newcomer = |_| Self {
            job: jobs[random.below(4) as usize],
            energy: random.between(0, RESTED as u64) as i16,
            coins: random.between(0, 8) as i32,
            goods: random.between(0, FULL_BASKET as u64) as i16,
            random: Random(random.next()),
        };
        (0..agents).map(newcomer).collect()
    }
}

/// One frame's input.
pub(super) struct News {
    /// Everyone's hunger.
    pub hunger: Vec<f32>,
    /// The agents whose action has ended, in random order.
    pub results: Vec<(u32, Outcome)>,
    pub alarm: bool,
}

pub(super) struct World {
    news: News,
    /// Each agent's unfinished action.
    running: Vec<Option<ActionId>>,
    /// Who ate in the last frame, and how much of their hunger is left.
    fed: Vec<(u32, f32)>,
    lottery: Lottery,
    random: Random,
    frame: usize,
}

impl World {
    pub fn new(agents: usize) -> Self {
        let mut random = Random(7);
        let hunger = (0..agents).map(|_| random.unit() as f32 * (HUNGRY + 0.05)).collect();
        Self {
            news: News { hunger, results: Vec::new(), alarm: false },
            running: vec![None; agents],
            fed: Vec::new(),
            lottery: Lottery::new(agents, 8),
            random,
            frame: 0,
        }
    }

    fn end_actions(&mut self) {
        let wanted = self.running.len().div_ceil(ENDS_ONE_IN);
        let ended = self
            .lottery
            .draw()
            .filter_map(|agent| self.running[agent as usize].take().map(|action| (agent, action)));
        self.news.results.clear();
        for (agent, action) in ended.take(wanted) {
            if self.random.below(FAILS_ONE_IN) == 0 {
                self.news.results.push((agent, Outcome::Failure));
                continue;
            }
            self.news.results.push((agent, Outcome::Success));
            if action == ActionId::from(Action::Eat) {
                self.fed.push((agent, 0.0));
            } else if action == ActionId::from(Action::Forage) {
                // Nibbling can be enough to call the meal off.
                self.fed.push((agent, 0.85));
            }
        }
    }
}

impl Script for World {
    type Input = News;

    fn next(&mut self) -> &News {
        self.frame += 1;
        self.news.alarm = self.frame % ALARM_INTERVAL == FIRST_ALARM;
        for (agent, left) in self.fed.drain(..) {
            self.news.hunger[agent as usize] *= left;
        }
        self.end_actions();
        for hunger in &mut self.news.hunger {
            *hunger = (*hunger + HUNGER_PER_FRAME).min(1.0);
        }
        &self.news
    }

    fn observe(&mut self, changes: &[Change]) {
        for change in changes {
            self.running[change.agent as usize] =
                (change.kind == ChangeKind::Start).then_some(change.action);
        }
    }
}
