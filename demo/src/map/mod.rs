//! Where everything is. The map is [`SIZE`] paces across, and `y` runs down it.

mod roads;
mod route;

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, vec2};

pub use roads::{ROADS, Roads};
pub use route::Route;

use crate::tree::enums::Place;

pub const SIZE: Vec2 = vec2(160.0, 112.0);

/// Houses stand on a grid of this size.
pub const PLOT: f32 = 6.0;
/// From one furrow of a field to the next.
pub const FURROW: f32 = 4.0;

/// A piece of ground that serves as one of the tree's places. A place may have several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub place: Place,
    /// Where its road ends.
    pub centre: Vec2,
    /// Half its width and height.
    pub reach: Vec2,
}

const fn site(place: Place, centre: Vec2, reach: Vec2) -> Site {
    Site { place, centre, reach }
}

pub static SITES: [Site; 14] = [
    site(Place::Keep, vec2(80.0, 15.0), vec2(12.0, 9.0)),
    site(Place::Market, vec2(80.0, 58.0), vec2(9.0, 7.0)),
    site(Place::Gate, vec2(80.0, 105.0), vec2(8.0, 3.0)),
    site(Place::Tavern, vec2(110.0, 24.0), vec2(7.0, 5.0)),
    site(Place::Well, vec2(52.0, 18.0), vec2(5.0, 5.0)),
    site(Place::Lake, vec2(141.0, 19.0), vec2(17.0, 14.0)),
    site(Place::Forest, vec2(19.0, 19.0), vec2(19.0, 17.0)),
    site(Place::Forest, vec2(146.0, 92.0), vec2(13.0, 14.0)),
    site(Place::Field, vec2(17.0, 92.0), vec2(14.0, 10.0)),
    site(Place::Field, vec2(112.0, 96.0), vec2(16.0, 10.0)),
    site(Place::Field, vec2(12.0, 52.0), vec2(9.0, 10.0)),
    site(Place::Home, vec2(36.0, 66.0), vec2(9.0, 9.0)),
    site(Place::Home, vec2(138.0, 60.0), vec2(15.0, 9.0)),
    site(Place::Home, vec2(54.0, 96.0), vec2(15.0, 9.0)),
];

impl Site {
    /// One of the sites of `place`, the more likely the nearer it is to `home`.
    pub fn choose(place: Place, home: Vec2, rng: &mut Rng) -> &'static Self {
        let sites = SITES.iter().filter(|site| site.place == place);
        let costs = sites.map(|site| (site, site.centre.distance(home) * (0.5 + rng.f32())));
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).expect("every place has a site").0
    }

    /// Somewhere to stand.
    pub fn spot(&self, rng: &mut Rng) -> Vec2 {
        let square = vec2(rng.f32(), rng.f32()) * 2.0 - 1.0;
        let (compass, depth) = (Vec2::from_angle(rng.f32() * TAU), rng.f32());
        let anywhere = square * self.reach;
        let offset = match self.place {
            Place::Home => (anywhere / PLOT).round() * PLOT + compass * depth * 1.5,
            Place::Field => vec2(anywhere.x, (anywhere.y / FURROW).round() * FURROW),
            Place::Lake => compass * self.reach * (1.0 - depth * depth * 0.15),
            _ if self.is_round() => compass * self.reach * depth.sqrt(),
            _ => anywhere,
        };
        self.centre + offset
    }

    /// How far out `point` is: 0 at the centre, and 1 at the edge.
    pub fn remoteness(&self, point: Vec2) -> f32 {
        let offset = (point - self.centre) / self.reach;
        if self.is_round() { offset.length() } else { offset.abs().max_element() }
    }

    fn is_round(&self) -> bool {
        matches!(self.place, Place::Forest | Place::Lake | Place::Well | Place::Market)
    }
}
