//! Actions as systems.

use std::time::Duration;

use bevy::math::Vec3;
use bevy_app::{PostUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use treeherd_bevy::prelude::*;

use crate::support::{Diary, FRAME, Game, Idle, NOTHING, Work, note, succeed};

#[derive(Component, Reflect)]
struct Level {
    level: i32,
}

#[derive(Reflect, Debug)]
struct Aim {
    at: i32,
}

#[derive(Reflect, Debug)]
enum Gait {
    Run,
    Walk,
}

#[test]
fn arguments_of_every_type_arrive_by_name() {
    #[derive(Reflect, Debug)]
    struct Go {
        gait: Gait,
        to: Vec3,
        flag: bool,
        int: i32,
        long: i64,
        float: f32,
        double: f64,
        time: Duration,
        text: String,
        whom: Option<Entity>,
        words: Vec<String>,
        gaits: Vec<Gait>,
        #[reflect(ignore)]
        _own: u8,
    }
    let mut game = Game::new().watch::<Go>();
    let text = r#"
        enum Gait { Walk, Run }
        action Go(unread: int, flag: bool, int: int, long: long, float: float, double: double,
            time: duration, text: string, whom: handle, to: vec3, gait: Gait,
            words: list<string>, gaits: list<Gait>)
        tree T {
            Go(9, true, -1, 5000000000, 1.5, 2.5, 250ms, "héllo", none, vec3(1, 2, 3), Gait.Walk,
                ["a", "b"], [Gait.Run, Gait.Walk])
        }"#;
    game.spawn(text, ());
    let expected = "start Go { gait: Walk, to: Vec3(1.0, 2.0, 3.0), flag: true, \
        int: -1, long: 5000000000, float: 1.5, double: 2.5, time: 250ms, text: \"héllo\", \
        whom: None, words: [\"a\", \"b\"], gaits: [Run, Walk], _own: 0 }";
    assert_eq!(game.frame(), [expected]);
}

#[test]
fn a_type_can_take_a_name_that_rust_would_not() {
    #[derive(Reflect, Debug)]
    #[type_path = "game"]
    #[type_name = "go_home"]
    struct GoHome;
    let mut game = Game::new().watch::<GoHome>();
    game.spawn("action go_home tree T { go_home }", ());
    assert_eq!(game.frame(), ["start GoHome"]);
}

#[test]
fn the_outcome_steers_the_tree_and_is_no_abort() {
    let mut game = Game::new().watch::<Aim>();
    let text = "action Work action Idle action Aim(at: int)
        tree T { selector { sequence { Work Aim(1) } Idle } }";
    game.spawn(text, ());
    assert_eq!(game.frames(3), ["start Work"]);
    game.run(succeed::<Work>);
    assert_eq!(game.run(|mut work: Action<Work>| work.running().count()), 0);
    assert_eq!(game.frame(), ["start Aim { at: 1 }"]);
    game.run(|mut aim: Action<Aim>| aim.running().for_each(|run| run.fail()));
    assert_eq!(game.frame(), ["start Idle"]);
}

#[test]
fn out_fields_reach_keys_and_components() {
    #[derive(Reflect)]
    struct Find {
        found: i32,
    }
    let mut game = Game::new().watch::<Aim>();
    game.app.add_action::<Find>().bind::<Level>().add_systems(Update, |mut find: Action<Find>| {
        for mut run in find.started() {
            run.found += 5;
            run.succeed();
        }
    });
    let text = "blackboard { level: int } action Find(out found: int) action Aim(at: int)
        tree T { Find(level) Aim(level) }";
    let agent = game.spawn(text, Level { level: 2 });
    assert_eq!(game.frames(2), ["start Aim { at: 7 }"]);
    assert_eq!(game.get::<Level>(agent).level, 7);
}

#[test]
fn an_updating_action_gets_new_arguments_and_its_agents_time() {
    #[derive(Resource, Default)]
    struct Updates(Vec<(i32, Duration)>);
    let record = |mut aim: Action<Aim>, mut updates: ResMut<Updates>| {
        updates.0.extend(aim.updated().map(|run| (run.at, run.delta())));
    };
    let mut game = Game::new().watch::<Aim>();
    game.app.bind::<Level>().init_resource::<Updates>().add_systems(Update, record);
    let text = "blackboard { level: int } action Aim(at: int) updates tree T { Aim(level) }";
    let agent = game.spawn(text, Level { level: 1 });
    game.frames(2);
    game.insert(agent, Level { level: 2 });
    game.frame();
    assert_eq!(game.world().resource_mut::<Updates>().0.split_off(0), [(1, FRAME), (2, FRAME)]);

    game.insert(agent, Interval(FRAME * 5));
    game.frames(20);
    assert_eq!(game.world().resource::<Updates>().0[1..], [(2, FRAME * 5); 3]);
}

#[test]
fn one_agent_runs_an_action_twice_at_once() {
    let mut game = Game::new().watch::<Aim>();
    game.spawn("action Aim(at: int) action Idle tree T { race { Aim(1) Aim(2) } Idle }", ());
    assert_eq!(game.frame(), ["start Aim { at: 1 }", "start Aim { at: 2 }"]);
    game.run(|mut aim: Action<Aim>| {
        aim.running().filter(|run| run.at == 2).for_each(|run| run.succeed());
    });
    assert_eq!(game.frame(), ["abort Aim { at: 1 }", "start Idle"]);
}

#[test]
fn each_system_sees_what_is_new_to_it_however_seldom_it_runs() {
    #[derive(Resource)]
    struct Awake;
    let mut game = Game::new();
    game.app.add_action::<Aim>().bind::<Level>();
    game.app.add_systems(PostUpdate, note::<Aim>.run_if(resource_exists::<Awake>));
    let text = "blackboard { level: int } action Aim(at: int)
        tree T { restart_on changed(level) { Aim(level) } }";
    let agent = game.spawn(text, Level { level: 0 });
    for (first, expected) in
        [(1, &["start Aim { at: 9 }"][..]), (11, &["abort Aim { at: 9 }", "start Aim { at: 19 }"])]
    {
        game.world().remove_resource::<Awake>();
        for level in first..first + 9 {
            game.insert(agent, Level { level });
            assert_eq!(game.frames(2), NOTHING);
        }
        game.world().insert_resource(Awake);
        assert_eq!(game.frames(3), expected);
    }
}

#[test]
fn a_crowd_stays_in_step_through_churn_and_spawns_no_entities() {
    let mut game = Game::new();
    game.app.bind::<Level>();
    let text = "blackboard { level: int } action Work action Idle
        tree T { when level % 2 == 1 { Work } else { Idle } }";
    let behavior = Behavior::new(game.load("crowd.bt", text));
    let spawn =
        |game: &mut Game, level| game.world().spawn((behavior.clone(), Level { level })).id();
    let mut agents: Vec<Entity> = (0..300).map(|level| spawn(&mut game, level)).collect();
    let entities = game.world().entities().count_spawned();
    let mut working = std::collections::BTreeSet::new();
    for frame in 0..40 {
        for step in 0..20 {
            game.insert(agents[(frame * 31 + step * 17) % 300], Level { level: step as i32 });
        }
        let replacement = spawn(&mut game, frame as i32);
        game.world().despawn(std::mem::replace(&mut agents[frame * 7], replacement));
        for (entity, line) in game.entries(1) {
            match &line[..] {
                "start Work" => assert!(working.insert(entity)),
                "abort Work" => assert!(working.remove(&entity)),
                _ => {}
            }
        }
        let odd = agents.iter().filter(|&&agent| game.get::<Level>(agent).level % 2 == 1);
        assert_eq!(working, odd.copied().collect());
        assert_eq!(game.run(|mut idle: Action<Idle>| idle.running().count()), 300 - working.len());
    }
    assert_eq!(game.world().entities().count_spawned(), entities);
}

#[test]
fn a_system_that_bevy_skips_misses_nothing() {
    #[derive(Resource)]
    struct Awake;
    let mut game = Game::new();
    game.app.add_action::<Aim>().bind::<Level>();
    game.app.add_systems(
        PostUpdate,
        |aim: Action<Aim>, diary: ResMut<Diary>, _: If<Res<Awake>>| {
            note(aim, diary);
        },
    );
    let text = "blackboard { level: int } action Aim(at: int)
        tree T { restart_on changed(level) { Aim(level) } }";
    let agent = game.spawn(text, ());
    for (level, expected) in
        [(1, &["start Aim { at: 1 }"][..]), (2, &["abort Aim { at: 1 }", "start Aim { at: 2 }"])]
    {
        game.world().remove_resource::<Awake>();
        game.insert(agent, Level { level });
        assert_eq!(game.frames(3), NOTHING);
        game.world().insert_resource(Awake);
        assert_eq!(game.frames(3), expected);
    }
}

#[test]
fn a_run_that_its_own_tick_aborts_is_never_shown() {
    let mut game = Game::new();
    game.spawn("action Work action Idle tree T { race { Work success } Idle }", ());
    assert_eq!(game.frames(2), ["start Idle"]);
    assert_eq!(game.run(|mut work: Action<Work>| work.running().count()), 0);
}
