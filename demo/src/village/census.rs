//! Who is doing what, and where.

use super::{Activity, Villager};
use crate::tree::enums::Place;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Census {
    activities: [usize; Activity::ALL.len()],
    places: [Traffic; Place::ALL.len()],
}

/// The villagers of one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub coming: usize,
    pub there: usize,
}

impl Census {
    pub fn of(villagers: &[Villager]) -> Self {
        let mut census = Self::default();
        for villager in villagers {
            let activity = villager.activity();
            census.activities[activity as usize] += 1;
            let traffic = &mut census.places[villager.place() as usize];
            traffic.coming += usize::from(activity.is_travelling());
            traffic.there += usize::from(!activity.is_travelling());
        }
        census
    }

    pub fn doing(&self, activity: Activity) -> usize {
        self.activities[activity as usize]
    }

    pub fn at(&self, place: Place) -> Traffic {
        self.places[place as usize]
    }
}
