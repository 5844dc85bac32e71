//! The battlefield at night, with nobody on it. It is dark so that the crowd stands out.

use glam::{Vec2, vec3};
use treeherd_battle::{Map, Town};

use crate::screen::palette::{self, Paint};

const MOOR: Paint = vec3(19.0, 25.0, 31.0);
const ROAD: Paint = vec3(50.0, 46.0, 44.0);
const WALL: Paint = vec3(128.0, 130.0, 142.0);
const STREET: Paint = vec3(40.0, 38.0, 50.0);
const ROOF: Paint = vec3(92.0, 62.0, 58.0);
const GRAVES: Paint = vec3(44.0, 34.0, 52.0);
const HEADSTONE: Paint = vec3(110.0, 110.0, 124.0);

/// The colour of the ground at `point`.
pub fn at(map: &Map, point: Vec2) -> Paint {
    let grain = palette::grain(point);
    let is_in_graveyard = map.graveyards.iter().any(|it| point.distance(it.centre) < it.radius);
    let built = map.towns.iter().find_map(|town| in_town(town, point, grain));
    let paint = built.unwrap_or_else(|| match is_in_graveyard {
        true if grain > 0.7 => HEADSTONE,
        true => GRAVES,
        false if is_road(map, point) => ROAD,
        false => MOOR,
    });
    paint * (0.88 + 0.24 * grain)
}

fn in_town(town: &Town, point: Vec2, grain: f32) -> Option<Paint> {
    match point.distance(town.centre) / town.radius {
        1.0.. => None,
        0.88.. => Some(WALL),
        _ => Some(if grain > 0.6 { ROOF } else { STREET }),
    }
}

/// A straight road joins each town to the next.
fn is_road(map: &Map, point: Vec2) -> bool {
    map.towns.iter().zip(map.towns.iter().cycle().skip(1)).any(|(from, to)| {
        let (from, to) = (from.centre, to.centre);
        let along = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0))) < map.size.x / 128.0
    })
}
