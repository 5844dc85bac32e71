//! Time is Bevy's.

use bevy_app::{FixedPreUpdate, PostUpdate};
use bevy_time::{Fixed, Time, Virtual};
use treeherd_bevy::prelude::*;

use crate::support::{FRAME, Game, NOTHING, Work, succeed};

const NAP: &str = "action Work action Idle tree T { race { Work wait 200ms } Idle }";

/// How many frames the rest of a nap takes.
fn frames_asleep(game: &mut Game) -> usize {
    (1..100).find(|_| !game.frame().is_empty()).unwrap()
}

#[test]
fn the_virtual_clock_sets_the_speed() {
    for (speed, frames) in [(1.0, 20), (2.0, 10), (0.5, 40)] {
        let mut game = Game::new();
        game.world().resource_mut::<Time<Virtual>>().set_relative_speed(speed);
        game.spawn(NAP, ());
        assert_eq!(game.frame(), ["start Work"]);
        assert_eq!(frames_asleep(&mut game), frames);
    }
}

#[test]
fn the_fixed_clock_ticks_by_its_steps() {
    // At 30 ms, the seventh step is the first that is past 200 ms.
    for (step, frames) in [(FRAME * 3, 21), (FRAME / 4, 20)] {
        let mut game = Game::with(TreeherdPlugin::new(FixedPreUpdate), false);
        game.app.insert_resource(Time::<Fixed>::from_duration(step));
        game.spawn(NAP, ());
        assert_eq!(game.eventually(), ["start Work"]);
        assert_eq!(frames_asleep(&mut game), frames);
    }
}

#[test]
fn a_pause_stops_both_clocks_and_loses_nothing() {
    for plugin in [TreeherdPlugin::default(), TreeherdPlugin::new(FixedPreUpdate)] {
        let mut game = Game::with(plugin, false);
        game.app.insert_resource(Time::<Fixed>::from_duration(FRAME));
        let [_, finisher, leaver] = [(); 3].map(|()| game.spawn(NAP, ()));
        assert_eq!(game.frames(5), ["start Work"; 3]);

        game.world().resource_mut::<Time<Virtual>>().pause();
        game.run(move |mut work: Action<Work>| {
            work.running().filter(|run| run.entity() == finisher).for_each(|run| run.succeed());
        });
        game.world().despawn(leaver);
        assert_eq!(game.frames(50), NOTHING);

        game.world().resource_mut::<Time<Virtual>>().unpause();
        assert_eq!(game.frame(), ["abort Work", "start Idle"]);
        assert_eq!(frames_asleep(&mut game), 15);
    }
}

#[test]
fn an_interval_replaces_the_trees_until_it_is_removed() {
    let mut game = Game::new();
    game.app.add_systems(PostUpdate, succeed::<Work>);
    let agent =
        game.spawn("action Work tree T every 100ms { repeat { Work } }", Interval(FRAME * 2));
    assert_eq!(game.frames(40).len(), 20);
    game.remove::<Interval>(agent);
    assert_eq!(game.frames(40).len(), 4);
}

#[test]
fn the_seed_decides_the_draws() {
    let draws = |seed| {
        let mut game = Game::with(TreeherdPlugin::default().with_seed(seed), false);
        let tree = game.load("dice.bt", "action Work action Idle tree T { random { Work Idle } }");
        let agents = [(); 64].map(|()| game.world().spawn(Behavior::new(tree.clone())).id());
        let entries = game.entries(1);
        agents.map(|agent| entries.contains(&(agent, "start Work".into())))
    };
    assert_eq!(draws(1), draws(1));
    assert_ne!(draws(1), draws(2));
}

#[test]
fn the_draws_do_not_depend_on_which_file_loads_first() {
    const DICE: &str = "action Work action Idle tree T { random { Work Idle } }";
    let draws = |files: [&'static str; 2]| {
        let mut game = Game::new();
        files.map(|file| {
            let tree = game.load(file, DICE);
            let agents = [(); 64].map(|()| game.world().spawn(Behavior::new(tree.clone())).id());
            let entries = game.entries(1);
            agents.map(|agent| entries.contains(&(agent, "start Work".into())))
        })
    };
    let [red, blue] = draws(["red.bt", "blue.bt"]);
    assert_ne!(red, blue);
    assert_eq!(draws(["blue.bt", "red.bt"]), [blue, red]);
}
