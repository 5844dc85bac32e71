//! The `warrior` workload: its seeded writes, and the record that every contender must keep.

use bevy_ecs::component::Component;
use bevy_reflect::Reflect;

use crate::random::{Lottery, Random, mix};

const FULL_HEALTH: i32 = 1000;

#[derive(Component, Reflect, Clone, Copy)]
pub struct Warrior {
    pub has_target: bool,
    pub is_alert: bool,
    pub is_angry: bool,
    pub health: i32,
}

impl Warrior {
    pub const NEW: Self =
        Self { has_target: false, is_alert: false, is_angry: false, health: FULL_HEALTH };

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::HasTarget(value) => self.has_target = value,
            Change::IsAlert(value) => self.is_alert = value,
            Change::IsAngry(value) => self.is_angry = value,
            Change::Health(value) => self.health = value,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Change {
    HasTarget(bool),
    IsAlert(bool),
    IsAngry(bool),
    Health(i32),
}

impl Change {
    fn draw(key: u64, random: &mut Random) -> Self {
        match key {
            0 => Self::HasTarget(random.below(2) == 1),
            1 => Self::IsAlert(random.below(2) == 1),
            2 => Self::IsAngry(random.below(2) == 1),
            _ => Self::Health(random.below(FULL_HEALTH as u64) as i32),
        }
    }
}

/// A change to the warrior of this number.
pub type Write = (u32, Change);

/// The writes of each frame, as in `benches/`. The first writes every key of every warrior.
pub fn script(agents: usize, per_frame: usize) -> impl Iterator<Item = Vec<Write>> {
    let (mut lottery, mut random) = (Lottery::new(agents, 1), Random(2));
    let every_key = lottery.draw().flat_map(|agent| (0..4).map(move |key| (agent, key)));
    let first = every_key.map(|(agent, key)| (agent, Change::draw(key, &mut random))).collect();
    std::iter::once(first).chain(std::iter::repeat_with(move || {
        let write = |agent| (agent, Change::draw(random.below(4), &mut random));
        lottery.draw().take(per_frame).map(write).collect()
    }))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Patrol,
    Alert,
    Attack,
    CrazyAttack,
    RunAway,
}

#[derive(Clone, Copy)]
pub enum Report {
    Start,
    Abort,
}

/// A game's side of a frame. `E` is an entity, of either version of Bevy.
pub struct Stage<E> {
    /// By the warrior's number.
    warriors: Vec<E>,
    pub writes: Vec<(E, Change)>,
    pub journal: Vec<(E, Deed, Report)>,
}

impl<E: Copy + Ord> Stage<E> {
    pub fn new(mut warriors: Vec<E>) -> Self {
        warriors.sort();
        Self { warriors, writes: Vec::new(), journal: Vec::new() }
    }

    /// Looks up each write's entity, which a game would have at hand.
    pub fn prepare(&mut self, writes: &[Write]) {
        let with_entity = |&(number, change): &Write| (self.warriors[number as usize], change);
        self.writes = writes.iter().map(with_entity).collect();
    }

    /// Empties the journal, and gives a hash of it that ignores order.
    pub fn take_checksum(&mut self) -> u64 {
        let hashes = self.journal.drain(..).map(|(entity, deed, report)| {
            let number = self.warriors.binary_search(&entity).expect("only warriors act") as u64;
            mix((number + 1) << 16 | (deed as u64) << 8 | report as u64)
        });
        hashes.fold(0, u64::wrapping_add)
    }
}

/// An app of warriors.
pub trait Contender {
    /// Off the clock: hands over the writes, which a system makes.
    fn prepare(&mut self, writes: &[Write]);
    /// On the clock: `App::update`.
    fn update(&mut self);
    /// Off the clock: a hash of the actions that the frame started and aborted.
    fn checksum(&mut self) -> u64;
}
