//! Where everything is, in metres. `y` runs down the map.

use fastrand::Rng;
use glam::{Vec2, vec2};

/// The places of the battle.
pub struct Map {
    /// Its width and height.
    pub size: Vec2,
    /// Where people live.
    pub towns: [Town; 3],
    /// Where zombies rise.
    pub graveyards: [Graveyard; 7],
    /// The corners of the player's route.
    pub(crate) circuit: [Vec2; 6],
    /// How many times as wide it is as the map of 100,000 units.
    pub(crate) scale: f32,
}

/// A round town, whose soldiers patrol outside its wall.
#[derive(Clone, Copy)]
pub struct Town {
    /// What it is called.
    pub name: &'static str,
    /// Its middle, where recruits and bandages come from.
    pub centre: Vec2,
    /// From the middle to the wall.
    pub radius: f32,
}

/// The source of three streams of zombies.
#[derive(Clone, Copy)]
pub struct Graveyard {
    /// Its middle.
    pub centre: Vec2,
    /// From the middle to the edge.
    pub radius: f32,
    /// The centre of the town that its zombies march on.
    prey: Vec2,
}

impl Map {
    /// A map on which `population` units are as crowded as any other number would be, unless they
    /// are so few that they would see across it.
    pub(crate) fn new(population: usize) -> Self {
        let scale = (population as f32 / 100_000.0).sqrt().max(0.25);
        let at = |x, y| vec2(x, y) * scale;
        let town = |name, centre, radius: f32| Town { name, centre, radius: radius * scale };
        let towns = [
            town("Ashby", at(205.0, 175.0), 46.0),
            town("Kirkwall", at(455.0, 150.0), 40.0),
            town("Marlow", at(355.0, 325.0), 44.0),
        ];
        let graveyard = |centre, town: usize| Graveyard {
            centre,
            radius: 17.0 * scale,
            prey: towns[town].centre,
        };
        let graveyards = [
            graveyard(at(34.0, 44.0), 0),
            graveyard(at(36.0, 330.0), 0),
            graveyard(at(335.0, 28.0), 0),
            graveyard(at(606.0, 34.0), 1),
            graveyard(at(608.0, 300.0), 1),
            graveyard(at(590.0, 416.0), 2),
            graveyard(at(130.0, 416.0), 2),
        ];
        let circuit = [
            at(90.0, 90.0),
            at(320.0, 60.0),
            at(560.0, 70.0),
            at(570.0, 340.0),
            at(330.0, 420.0),
            at(80.0, 340.0),
        ];
        Self { size: at(640.0, 448.0), towns, graveyards, circuit, scale }
    }

    /// The point of the map that is nearest to `point`.
    pub(crate) fn confine(&self, point: Vec2) -> Vec2 {
        point.max(Vec2::ZERO).min(self.size)
    }
}

/// One of the ways from a graveyard to its town.
#[derive(Clone, Copy)]
pub(crate) struct Trail {
    graveyard: u8,
    /// To the left, straight on, or to the right: -1, 0 or 1.
    turn: i8,
}

impl Trail {
    /// How far an outer trail veers to the side for each metre forward.
    const BEND: f32 = 0.7;

    pub fn random(map: &Map, rng: &mut Rng) -> Self {
        Self { graveyard: rng.u8(..map.graveyards.len() as u8), turn: rng.i8(-1..=1) }
    }

    pub fn source(self, map: &Map) -> &Graveyard {
        &map.graveyards[usize::from(self.graveyard)]
    }

    /// The way that it leads from `pos`: a spiral into the town.
    pub fn flow(self, map: &Map, pos: Vec2) -> Vec2 {
        let ahead = self.source(map).prey - pos;
        (ahead + ahead.perp() * Self::BEND * f32::from(self.turn)).normalize_or_zero()
    }
}

/// A point drawn evenly from the disc of radius 1. It needs no sines, which differ by platform.
pub(crate) fn in_disc(rng: &mut Rng) -> Vec2 {
    loop {
        let point = vec2(rng.f32(), rng.f32()) * 2.0 - 1.0;
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}

/// A random direction.
pub(crate) fn bearing(rng: &mut Rng) -> Vec2 {
    in_disc(rng).normalize_or(Vec2::X)
}
