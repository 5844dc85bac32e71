//! A villager's body: where it is, and the task in hand. Its mind is an agent of the crowd.

use std::time::Duration;

use fastrand::Rng;
use glam::Vec2;
use treeherd_vm::{Outcome, Ticket};

use crate::map::{Roads, Route, SITES, Site};
use crate::tree::enums::Place;

/// What an onlooker would say that a villager is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Walking,
    Working,
    Trading,
    Eating,
    Sleeping,
    Relaxing,
    /// No action is running: the tree is at a `wait`.
    Waiting,
    Running,
    Hiding,
    Fighting,
}

impl Activity {
    pub const ALL: [Self; 10] = {
        use Activity::*;
        [Walking, Working, Trading, Eating, Sleeping, Relaxing, Waiting, Running, Hiding, Fighting]
    };

    pub fn is_alarmed(self) -> bool {
        matches!(self, Self::Running | Self::Hiding | Self::Fighting)
    }

    pub fn is_travelling(self) -> bool {
        matches!(self, Self::Walking | Self::Running)
    }
}

/// The world's side of a running action.
#[derive(Clone, Copy)]
pub struct Task {
    pub ticket: Ticket,
    pub activity: Activity,
    pub until: Until,
}

#[derive(Clone, Copy)]
pub enum Until {
    Arrival,
    Time(Duration, Outcome),
    AllClear,
}

pub struct Villager {
    pub(super) task: Option<Task>,
    route: Route,
    /// Where the villager is, or is bound.
    site: &'static Site,
    hamlet: &'static Site,
    bed: Vec2,
    /// Paces a second, at a walk.
    speed: f32,
}

impl Villager {
    pub(super) fn new(roads: &Roads, rng: &mut Rng) -> Self {
        let hamlets: Vec<_> = SITES.iter().filter(|site| site.place == Place::Home).collect();
        let hamlet = hamlets[rng.usize(..hamlets.len())];
        let (bed, lane) = (hamlet.spot(rng), 0.2 + 2.1 * rng.f32());
        let route = Route::new(roads, hamlet, bed, lane);
        Self { task: None, route, site: hamlet, hamlet, bed, speed: 11.0 + 5.0 * rng.f32() }
    }

    pub fn position(&self) -> Vec2 {
        self.route.position()
    }

    /// Where the villager is, or is bound.
    pub fn place(&self) -> Place {
        self.site.place
    }

    pub fn activity(&self) -> Activity {
        self.task.map_or(Activity::Waiting, |task| task.activity)
    }

    pub(super) fn set_out(&mut self, place: Place, roads: &Roads, rng: &mut Rng) {
        let here = self.position();
        let spot = if place == Place::Home {
            self.site = self.hamlet;
            self.bed
        } else if place == self.site.place {
            // On to the next tree, or along the furrow.
            let spots = [(); 4].map(|()| self.site.spot(rng));
            let nearer = |a: Vec2, b: Vec2| if a.distance(here) < b.distance(here) { a } else { b };
            spots.into_iter().fold(spots[0], nearer)
        } else {
            self.site = Site::choose(place, self.bed, rng);
            self.site.spot(rng)
        };
        self.route.set_out(roads, self.site, spot);
    }

    /// Walks or runs for a while, and says whether the villager has arrived.
    pub(super) fn travel(&mut self, roads: &Roads, seconds: f32) -> bool {
        let haste = if self.activity() == Activity::Running { 1.6 } else { 1.0 };
        self.route.advance(roads, self.speed * haste * seconds)
    }

    pub(super) fn abandon(&mut self, ticket: Ticket) {
        self.task.take_if(|task| task.ticket == ticket);
    }
}
