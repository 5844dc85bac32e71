//! The village, run for a while with a small crowd.

use std::fs;

use super::world::RAID;
use super::*;
use crate::map::{ROADS, SITES};
use crate::reload::Notice;
use crate::scene::FRAME;
use crate::watched::Watched;

const POPULATION: usize = 200;
const TREE: &str = include_str!("../../../examples/village.bt");

fn village() -> Village {
    Village::new(POPULATION, 1).unwrap()
}

impl Village {
    /// Runs for `seconds`, and shows `watch` the village after each frame.
    fn watch(&mut self, seconds: u64, mut watch: impl FnMut(&Self, Cost)) {
        for _ in 0..seconds * 30 {
            let cost = self.step(FRAME).unwrap();
            watch(self, cost);
        }
    }

    fn run(&mut self, seconds: u64) -> Census {
        self.watch(seconds, |_, _| ());
        Census::of(self.villagers())
    }

    fn jobs(&self) -> Vec<Job> {
        self.crowd.agents().map(|agent| self.crowd.get(agent, keys::JOB).unwrap()).collect()
    }
}

fn is_at(villager: &Villager, place: Place) -> bool {
    SITES.iter().any(|site| site.place == place && site.remoteness(villager.position()) < 1.55)
}

#[test]
fn every_site_is_on_a_road() {
    let bends = ROADS.concat();
    for site in &SITES {
        assert!(bends.iter().any(|bend| bend.map(f32::from) == site.centre.to_array()), "{site:?}");
    }
}

#[test]
fn everyone_walks_to_their_own_work_without_a_jump() {
    let mut village = village();
    let jobs = village.jobs();
    let mut positions: Vec<_> = village.villagers().iter().map(Villager::position).collect();
    let mut has_worked = [false; POPULATION];
    village.watch(75, |village, _| {
        for (index, villager) in village.villagers().iter().enumerate() {
            let stride = villager.position().distance(positions[index]);
            assert!(stride < 0.6, "{index} went {stride} paces in a frame");
            positions[index] = villager.position();
            let workplace = match jobs[index] {
                Job::Farmer => Place::Field,
                Job::Woodcutter => Place::Forest,
                Job::Fisher => Place::Lake,
                Job::Guard => Place::Gate,
            };
            has_worked[index] |=
                villager.activity() == Activity::Working && is_at(villager, workplace);
            assert!(villager.activity() != Activity::Sleeping || is_at(villager, Place::Home));
        }
    });
    assert_eq!(has_worked, [true; POPULATION]);
}

#[test]
fn the_hungry_eat_and_nobody_else_does() {
    let mut village = village();
    village.world.hunger.fill(0.0);
    village.world.hunger[..50].fill(0.9);
    let mut has_eaten = [false; POPULATION];
    village.watch(60, |village, _| {
        for (has_eaten, villager) in has_eaten.iter_mut().zip(village.villagers()) {
            *has_eaten |= villager.activity() == Activity::Eating;
        }
    });
    assert_eq!(has_eaten, std::array::from_fn(|index| index < 50));
    assert!(village.world.hunger.iter().all(|&hunger| hunger < 0.7));
}

#[test]
fn the_alarm_sends_everyone_to_shelter_until_the_raid_is_over() {
    let mut village = village();
    village.run(20);
    village.ring_alarm().unwrap();
    assert_eq!(village.step(FRAME).unwrap().woken, POPULATION as u64);
    assert_eq!(Census::of(village.villagers()).doing(Activity::Running), POPULATION);

    let mut has_fought = [false; POPULATION];
    village.watch(RAID.as_secs() - 1, |village, _| {
        for (has_fought, villager) in has_fought.iter_mut().zip(village.villagers()) {
            *has_fought |=
                villager.activity() == Activity::Fighting && is_at(villager, Place::Gate);
        }
    });
    for ((villager, job), has_fought) in
        village.villagers().iter().zip(village.jobs()).zip(has_fought)
    {
        let is_hiding = villager.activity() == Activity::Hiding && is_at(villager, Place::Keep);
        assert_eq!((has_fought, is_hiding), (job == Job::Guard, job != Job::Guard));
    }

    let later = village.run(14);
    assert!(!village.villagers().iter().any(|villager| villager.activity().is_alarmed()));
    assert!(later.doing(Activity::Working) > POPULATION / 3, "{later:?}");
}

#[test]
fn most_agents_sleep_through_a_frame() {
    let mut woken = 0;
    village().watch(30, |_, cost| woken += cost.woken);
    assert!((1..POPULATION as u64 / 20).contains(&(woken / 900)), "{woken} in 900 frames");
}

/// A village that has run for a while, and watches a copy of its tree.
fn watched() -> Watched<Village> {
    let mut watched = Watched::new(village());
    watched.scene.run(10);
    watched
}

impl Watched<Village> {
    /// Asserts that the village goes on exactly as one whose tree was never touched.
    fn assert_undisturbed(&mut self) {
        let positions = |village: &Village| -> Vec<_> {
            village.villagers().iter().map(Villager::position).collect()
        };
        let mut twin = village();
        assert_eq!(self.scene.run(10), twin.run(20));
        assert_eq!(positions(&self.scene), positions(&twin));
    }
}

#[test]
fn a_reload_keeps_everyone_where_they_were() {
    let mut watched = watched();
    let reordered = TREE.replace("{ Home, Field,", "{ Field, Home,");
    assert_ne!(reordered, TREE);
    assert_eq!(watched.save(&reordered), Notice::Reloaded(String::new()));
    watched.assert_undisturbed();
}

#[test]
fn a_saved_edit_changes_what_villagers_do() {
    let mut watched = watched();
    let notice = watched.save(&TREE.replace("RunTo(Place.Keep)", "RunTo(Place.Tavern)"));
    assert!(matches!(notice, Notice::Reloaded(_)), "{notice}");
    watched.scene.ring_alarm().unwrap();
    let census = watched.scene.run(1);
    assert!(census.at(Place::Tavern).coming > POPULATION / 2, "{census:?}");
    assert_eq!(census.at(Place::Keep).coming, 0);
}

#[test]
fn a_bad_edit_is_refused_with_its_cause_and_the_old_tree_goes_on() {
    let mut watched = watched();
    let edits = [
        (TREE.replace("Eat(Meal.Stew)", "Eat(Meal.Soup)"), "Soup"),
        (TREE.replace("Grumble", "Sing"), "Sing"),
        (TREE.replace("hunger", "appetite"), "hunger"),
        (TREE.replace("tree Villager", "tree Peasant"), "Villager"),
    ];
    for (text, cause) in edits {
        let notice = watched.save(&text);
        assert!(matches!(&notice, Notice::Refused(why) if why.contains(cause)), "{notice}");
    }
    fs::remove_file(&watched.path).unwrap();
    assert!(matches!(watched.settle(), Notice::Refused(why) if why.contains("village.bt")));
    watched.assert_undisturbed();
    assert_eq!(watched.save(TREE), Notice::Reloaded(String::new()));
}

#[test]
fn imports_are_watched_too() {
    let mut watched = watched();
    let import = watched.path.with_file_name("prices.bt");
    let text = format!("import \"prices.bt\"\n{}", TREE.replace("const STEW_PRICE = 4", ""));
    assert!(matches!(watched.save(&text), Notice::Refused(_)));
    fs::write(import, "const STEW_PRICE = 2").unwrap();
    assert!(matches!(watched.settle(), Notice::Reloaded(_)));
}
