//! One walker's way along the roads.

use glam::Vec2;

use super::roads::Bend;
use super::{Roads, Site};

pub struct Route {
    position: Vec2,
    /// What the walker makes straight for: the next bend, or at last `spot`.
    target: Vec2,
    spot: Vec2,
    /// The ends of this stretch of road. At a site, both are its centre.
    behind: Bend,
    ahead: Bend,
    goal: Bend,
    /// How far to the right of the road's middle the walker keeps.
    lane: f32,
}

impl Route {
    /// Standing at `spot`, in `site`.
    pub fn new(roads: &Roads, site: &Site, spot: Vec2, lane: f32) -> Self {
        let here = roads.bend_at(site.centre);
        Self { position: spot, target: spot, spot, behind: here, ahead: here, goal: here, lane }
    }

    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Makes for `spot` in `site`, turning round in the road if that is shorter.
    pub fn set_out(&mut self, roads: &Roads, site: &Site, spot: Vec2) {
        (self.goal, self.spot) = (roads.bend_at(site.centre), spot);
        if self.behind == self.ahead || roads.step(self.ahead, self.goal) == self.behind {
            self.pass_bend(roads);
        } else {
            self.aim(roads);
        }
    }

    /// Goes `paces` further, and says whether that ends the walk.
    pub fn advance(&mut self, roads: &Roads, mut paces: f32) -> bool {
        loop {
            let left = self.position.distance(self.target);
            if paces < left {
                self.position = self.position.lerp(self.target, paces / left);
                return false;
            }
            (self.position, paces) = (self.target, paces - left);
            if self.ahead == self.goal {
                self.behind = self.goal;
                return true;
            }
            self.pass_bend(roads);
        }
    }

    fn pass_bend(&mut self, roads: &Roads) {
        (self.behind, self.ahead) = (self.ahead, roads.step(self.ahead, self.goal));
        self.aim(roads);
    }

    fn aim(&mut self, roads: &Roads) {
        let (from, to) = (roads.position(self.behind), roads.position(self.ahead));
        let right = (to - from).normalize_or_zero().perp();
        self.target = if self.ahead == self.goal { self.spot } else { to + right * self.lane };
    }
}
