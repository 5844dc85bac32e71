//! Instants and conditions.

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use treeherd_bevy::prelude::*;

use crate::support::{Diary, Game, NOTHING, Work, succeed};

#[derive(Component)]
struct Distance(f32);

#[derive(Reflect)]
struct IsWithin {
    range: f32,
}

fn is_within(call: Call<IsWithin>, distances: Query<&Distance>) -> bool {
    distances.get(call.entity()).is_ok_and(|distance| distance.0 < call.range)
}

#[test]
fn a_condition_is_asked_in_every_frame_unless_it_is_cached() {
    for cached in ["", "cached"] {
        let mut game = Game::new();
        game.app.add_condition(is_within);
        let text = format!(
            "condition IsWithin(range: float) {cached} action Work action Idle
            tree T {{ when IsWithin(5) {{ Work }} else {{ Idle }} }}"
        );
        let agent = game.spawn(&text, Distance(9.0));
        assert_eq!(game.frames(2), ["start Idle"]);
        game.insert(agent, Distance(1.0));
        if cached == "cached" {
            assert_eq!(game.frames(2), NOTHING);
            game.agents().invalidate::<IsWithin>(agent);
        }
        assert_eq!(game.frame(), ["abort Idle", "start Work"]);
        game.insert(agent, Distance(9.0));
        game.agents().invalidate_all::<IsWithin>();
        assert_eq!(game.frame(), ["abort Work", "start Idle"]);
    }
}

#[test]
fn an_instant_answers_within_the_tick_with_its_out_fields() {
    #[derive(Reflect)]
    struct Find {
        found: Option<Entity>,
    }
    #[derive(Reflect, Debug)]
    struct Chase {
        whom: Entity,
    }
    #[derive(Component, Reflect)]
    struct Target(Option<Entity>);
    let mut game = Game::new().watch::<Chase>();
    game.app.bind_field::<Target>("0", "target");
    game.app.add_instant(|mut call: Call<Find>, prey: Query<Entity, With<Distance>>| {
        call.found = prey.iter().next();
        Outcome::from(call.found.is_some())
    });
    let text = "blackboard { target: handle } instant Find(out found: handle)
        action Chase(whom: handle) tree T { Find(target) Chase(target) }";
    let agent = game.spawn(text, Target(None));
    assert_eq!(game.frames(2), NOTHING);
    let prey = game.world().spawn(Distance(1.0)).id();
    assert_eq!(game.frame(), [format!("start Chase {{ whom: {prey:?} }}")]);
    assert_eq!(game.get::<Target>(agent).0, Some(prey));
}

#[test]
fn an_instant_may_despawn_its_agent_and_finally_still_runs() {
    #[derive(Reflect)]
    struct Die;
    #[derive(Reflect)]
    struct Say {
        words: String,
    }
    let mut game = Game::new();
    game.app.add_instant(|call: Call<Die>, mut commands: Commands| {
        commands.entity(call.entity()).despawn();
        Outcome::Success
    });
    game.app.add_instant(|call: Call<Say>, mut diary: ResMut<Diary>| {
        diary.0.push((call.entity(), call.words.clone()));
        Outcome::Success
    });
    let text = r#"instant Die instant Say(words: string) action Idle
        tree T { finally Say("bye") { Die Idle } }"#;
    let agent = game.spawn(text, ());
    assert_eq!(game.frame(), ["start Idle"]);
    assert_eq!(game.entries(2), [(agent, "bye".into()), (agent, "abort Idle".into())]);
}

#[test]
fn an_instant_sees_the_runs_that_its_own_tick_has_started() {
    #[derive(Reflect)]
    struct Look;
    let mut game = Game::new();
    game.app.add_instant(|_: Call<Look>, mut work: Action<Work>, mut diary: ResMut<Diary>| {
        diary.0.extend(work.running().map(|run| (run.entity(), "seen".into())));
        Outcome::Success
    });
    let agent = game.spawn("action Work instant Look tree T { parallel { Work Look } }", ());
    assert_eq!(game.entries(1), [(agent, "seen".into()), (agent, "start Work".into())]);
}

#[test]
fn an_instant_does_not_see_the_runs_that_its_own_tick_has_aborted() {
    #[derive(Reflect)]
    struct Count;
    let mut game = Game::new();
    game.app.add_instant(|call: Call<Count>, mut work: Action<Work>, mut diary: ResMut<Diary>| {
        diary.0.push((call.entity(), format!("{} running", work.running().count())));
        Outcome::Success
    });
    let agent = game.spawn("action Work instant Count tree T { finally Count { Work } }", ());
    game.frame();
    game.world().despawn(agent);
    assert_eq!(game.frame(), ["0 running", "abort Work"]);
}

#[test]
fn a_run_that_an_instant_finishes_is_not_also_aborted() {
    #[derive(Reflect)]
    struct Stop;
    let mut game = Game::new();
    game.app.add_instant(|_: Call<Stop>, work: Action<Work>| {
        succeed(work);
        Outcome::Success
    });
    let text = "action Work action Idle instant Stop
        tree T { race { Work sequence { wait 20ms Stop } } Idle }";
    game.spawn(text, ());
    assert_eq!(game.frames(9), ["start Idle", "start Work"]);
}

#[test]
#[should_panic(expected = "the game's own bug")]
fn a_panic_in_an_instant_reaches_the_game_as_it_is() {
    #[derive(Reflect)]
    struct Crash;
    let mut game = Game::new();
    game.app.add_instant(|_: Call<Crash>| -> Outcome { panic!("the game's own bug") });
    game.spawn("action Work instant Crash tree T { parallel { Work Crash } }", ());
    game.frame();
}
