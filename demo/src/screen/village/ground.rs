//! The village at dusk, with nobody in it. It is dark so that the crowd stands out.

use glam::{Vec2, vec3};

use crate::map::{FURROW, PLOT, ROADS, SITES, Site};
use crate::screen::palette::{self, Paint};
use crate::tree::enums::Place;

const GRASS: Paint = vec3(24.0, 38.0, 30.0);
const ROAD: Paint = vec3(54.0, 48.0, 40.0);
const STONE: Paint = vec3(104.0, 108.0, 120.0);
const PAVING: Paint = vec3(50.0, 50.0, 58.0);
const TIMBER: Paint = vec3(104.0, 70.0, 44.0);
const ROOF: Paint = vec3(96.0, 52.0, 44.0);
const SOIL: Paint = vec3(48.0, 36.0, 22.0);
const CROP: Paint = vec3(84.0, 72.0, 28.0);
const LEAVES: Paint = vec3(14.0, 60.0, 32.0);
const SHALLOWS: Paint = vec3(26.0, 78.0, 124.0);
const DEEPS: Paint = vec3(12.0, 36.0, 84.0);

const ROAD_WIDTH: f32 = 4.6;
const WALL_WIDTH: f32 = 1.6;
/// Where the palisade runs, on either side of the gate.
const PALISADE: std::ops::Range<f32> = 108.0..110.0;

/// The colour of the ground at `point`.
pub fn at(point: Vec2) -> Paint {
    let grain = palette::grain(point);
    let built = SITES.iter().find_map(|site| in_site(site, point, grain));
    let paint = built.unwrap_or_else(|| match point {
        _ if is_road(point) => ROAD,
        _ if PALISADE.contains(&point.y) => TIMBER,
        _ => GRASS,
    });
    paint * (0.92 + 0.16 * grain)
}

fn in_site(site: &Site, point: Vec2, grain: f32) -> Option<Paint> {
    let (out, offset) = (site.remoteness(point), point - site.centre);
    let is_wall = out > 1.0 && (offset.abs() - site.reach).max_element() < WALL_WIDTH;
    Some(match site.place {
        Place::Keep | Place::Gate if is_wall && !is_road(point) => STONE,
        Place::Tavern if is_wall && !is_road(point) => TIMBER,
        Place::Forest if out < 0.9 + 0.35 * grain => LEAVES * (0.6 + 0.7 * (grain * 7.0).fract()),
        _ if out > 1.0 => return None,
        Place::Home if (offset - (offset / PLOT).round() * PLOT).abs().max_element() < 2.0 => ROOF,
        Place::Home | Place::Forest => return None,
        Place::Field if (offset.y / FURROW + 0.25).rem_euclid(1.0) < 0.5 => CROP,
        Place::Field => SOIL,
        Place::Lake => DEEPS.lerp(SHALLOWS, out * out),
        _ => PAVING,
    })
}

fn is_road(point: Vec2) -> bool {
    ROADS.iter().flat_map(|road| road.windows(2)).any(|stretch| {
        let [from, to] = [stretch[0], stretch[1]].map(|bend| Vec2::from(bend.map(f32::from)));
        let along = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0))) < ROAD_WIDTH / 2.0
    })
}
