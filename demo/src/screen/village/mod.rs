//! How the village looks.

mod ground;

use glam::{Vec2, vec2, vec3};

use super::palette::{PANIC, Paint};
use super::panel::{heading, row};
use super::subject::{Doing, Subject, Tally};
use crate::map::{SITES, SIZE, Site};
use crate::tree::enums::Place;
use crate::village::{Activity, Census, Village};

impl Subject for Village {
    const AGENTS: &str = "villagers";
    const ALARM: &str = "ring the alarm";
    const SAVE: (&str, &str) = ("save the tree", "reload");

    fn size(&self) -> Vec2 {
        SIZE
    }

    fn ground(&self, point: Vec2) -> Paint {
        ground::at(point)
    }

    fn plot(&self, mut plot: impl FnMut(usize, Vec2, Paint)) {
        for (slot, villager) in self.villagers().iter().enumerate() {
            let is_alarmed = villager.activity().is_alarmed();
            let paint = if is_alarmed { PANIC } else { paint(villager.place()) };
            plot(slot, villager.position(), paint);
        }
    }

    fn labels(&self) -> Vec<(Vec2, &'static str)> {
        let above = |site: &Site| site.centre - vec2(0.0, site.reach.y + 2.0);
        SITES.iter().map(|site| (above(site), site.place.name())).collect()
    }

    fn tally(&self) -> Tally {
        let census = Census::of(self.villagers());
        let places = Place::ALL.map(|place| {
            let traffic = census.at(place);
            row(paint(place), place.name(), traffic.coming as u64, traffic.there as u64)
        });
        let doing = Activity::ALL.map(|activity| Doing {
            name: format!("{activity:?}"),
            count: census.doing(activity),
            paint: activity.is_alarmed().then_some(PANIC),
        });
        let table = [heading("Where", "coming     there")].into_iter().chain(places).collect();
        Tally { table, doing: doing.into() }
    }

    fn banner(&self) -> Option<&'static str> {
        self.is_raided().then_some("RAIDERS!")
    }
}

/// The colour of those who are at `place`, or on their way there.
fn paint(place: Place) -> Paint {
    match place {
        Place::Home => vec3(170.0, 130.0, 255.0),
        Place::Field => vec3(255.0, 220.0, 70.0),
        Place::Forest => vec3(110.0, 235.0, 100.0),
        Place::Lake => vec3(70.0, 210.0, 255.0),
        Place::Well => vec3(110.0, 255.0, 215.0),
        Place::Market => vec3(255.0, 150.0, 50.0),
        Place::Tavern => vec3(255.0, 110.0, 190.0),
        Place::Gate | Place::Keep => vec3(215.0, 225.0, 245.0),
    }
}
