//! Every sort of declaration, before and after a reload that moves them all.

use treeherd_bindings_suite::scout::enums::Mood;
use treeherd_bindings_suite::scout::{self, Action, Adapter, events, keys, leaves, shared, trees};
use treeherd_bindings_suite::stripped;
use treeherd_vm::{Collector, Crowd, Host, Outcome, Write};

use crate::game::{DT, Game, Stage, edited, on_each_program};

#[test]
fn constants_are_the_handles_that_the_program_gives() {
    let program = scout::program();
    assert_eq!(keys::MOOD.to_bits(), program.key::<Mood>("mood").unwrap().to_bits());
    assert_eq!(keys::SCOUT_STEPS.to_bits(), program.key::<i32>("Scout.steps").unwrap().to_bits());
    assert_eq!(shared::WEATHER.to_bits(), program.shared::<Mood>("weather").unwrap().to_bits());
    assert_eq!(leaves::CARRY.to_bits(), program.leaf("Carry").unwrap().to_bits());
}

#[test]
fn arguments_arrive_with_their_types() {
    on_each_program(|mut stage| {
        stage.crowd.set(stage.agent, keys::FOUND, [0.5, 1.5]).unwrap();
        let all = r#"carry (true, 7, 3, 4.5, 5.5, 6ms, "seven", 0, [0.5, 1.5], [1.0, 2.0, 3.0])"#;
        assert_eq!(stage.order(1), [all]);
        assert_eq!(stage.order(3), ["abort Carry", r#"tour [Angry, Calm] ["north"]"#]);
    });
}

#[test]
fn enum_keys_are_written_and_read_in_every_way() {
    on_each_program(|mut stage| {
        let (agent, program) = (stage.agent, stage.crowd.program().clone());
        for mood in Mood::ALL {
            let variant = program.variant("Mood", mood.name()).unwrap().into();
            let ways: [&dyn Fn(&mut Crowd) -> _; 4] = [
                &|crowd| crowd.set(agent, keys::MOOD, mood),
                &|crowd| crowd.set_column(keys::MOOD, &[mood]),
                &|crowd| crowd.set_many([Write::new(agent, keys::MOOD, mood)]),
                &|crowd| crowd.set_many([Write::new(agent, keys::MOOD, mood); 20]),
            ];
            for write in ways {
                stage.crowd.set(agent, keys::MOOD, Mood::ALL[(mood as usize + 1) % 3]).unwrap();
                write(&mut stage.crowd).unwrap();
                assert_eq!(stage.crowd.get(agent, keys::MOOD.untyped()), Ok(variant));
            }
            let mut column = [Mood::Calm];
            stage.crowd.read_column(keys::MOOD, &mut column).unwrap();
            assert_eq!((column[0], stage.crowd.get(agent, keys::MOOD)), (mood, Ok(mood)));
        }
        assert_eq!(stage.order(2), ["show Angry"]);
    });
}

#[test]
fn events_and_shared_keys_carry_enums() {
    on_each_program(|mut stage| {
        stage.crowd.set_shared(shared::WEATHER, Mood::Angry).unwrap();
        assert_eq!(stage.crowd.get_shared(shared::WEATHER), Ok(Mood::Angry));
        stage.crowd.broadcast_message(events::Bell).unwrap();
        assert_eq!(stage.tick(), ["show Angry"]);
        stage.crowd.send_message(stage.agent, events::Hit { damage: 6, by: Mood::Wary }).unwrap();
        assert_eq!(stage.tick(), ["abort Show", "show Wary"]);
    });
}

#[test]
fn out_parameters_are_written_in_a_call_and_at_the_finish() {
    on_each_program(|mut stage| {
        assert_eq!(stage.order(4), ["search (Wary, Wary)"]);
        assert_eq!(stage.crowd.get(stage.agent, keys::FOUND), Ok([8.0, 9.0]));
        let seen = stage.game.sought.unwrap().with(stage.crowd.program(), Mood::Angry).unwrap();
        stage.crowd.finish_with(stage.game.ticket.unwrap(), Outcome::Success, &[seen]).unwrap();
        assert_eq!(stage.tick(), ["show Angry"]);
    });
}

#[test]
fn an_action_is_updated_suspended_and_resumed() {
    on_each_program(|mut stage| {
        stage.crowd.set(stage.agent, keys::MOOD, Mood::Wary).unwrap();
        assert_eq!(stage.order(5), ["chase Wary"]);
        assert_eq!(stage.tick(), ["update 10ms Wary"]);
        stage.crowd.suspend(stage.agent).unwrap();
        assert_eq!(stage.tick(), ["suspend Chase"]);
        stage.crowd.resume(stage.agent).unwrap();
        stage.crowd.set(stage.agent, keys::MOOD, Mood::Calm).unwrap();
        assert_eq!(stage.tick(), ["resume Chase", "update 10ms Calm"]);
        assert_eq!(stage.tick(), ["abort Chase", "show Angry"], "the update sent an event");
    });
}

#[test]
fn conditions_and_instants_are_called() {
    on_each_program(|mut stage| {
        stage.crowd.set(stage.agent, keys::MOOD, Mood::Angry).unwrap();
        assert_eq!(stage.order(6), ["likes Angry", "shout Angry", "idle"]);
        stage.crowd.finish(stage.game.ticket.unwrap(), Outcome::Success);
        assert_eq!(stage.tick(), ["done Success"]);
        stage.crowd.set(stage.agent, keys::MOOD, Mood::Calm).unwrap();
        assert_eq!(stage.tick(), ["likes Calm", "shout Wary", "idle"]);
    });
}

#[test]
fn properties_are_read_and_written() {
    on_each_program(|mut stage| {
        (stage.game.fuel, stage.game.stance) = (3.0, Mood::Angry);
        assert_eq!(stage.order(7), ["show Angry"]);
        stage.crowd.finish(stage.game.ticket.unwrap(), Outcome::Success);
        assert_eq!(stage.tick(), ["idle"]);
        assert_eq!((stage.game.fuel, stage.game.stance), (2.0, Mood::Calm));
    });
}

#[test]
fn a_collector_s_lists_can_be_read_with_types() {
    on_each_program(|mut stage| {
        let mut collector = Collector::around(Adapter(Game::default()));
        stage.crowd.send_message(stage.agent, events::Hit { damage: 6, by: Mood::Wary }).unwrap();
        stage.crowd.tick(DT, &mut collector);
        let start = &collector.starts()[0];
        assert_eq!(Action::of(start.leaf), Some(Action::Show));
        assert_eq!(stage.crowd.program().decode(collector.args(start)[0]), Ok(Mood::Wary));
        assert_eq!(Action::of(leaves::SHOUT), None);
    });
}

#[test]
fn another_root_tree_ticks_on_several_threads() {
    let mut crowd = Crowd::new(&scout::program(), trees::SENTRY).unwrap();
    crowd.spawn_many(20_000);
    let mut hosts = [Adapter(Game::default()), Adapter(Game::default())];
    crowd.par_tick(DT, &mut hosts);
    let [first, second] = hosts.map(|Adapter(game)| game.notes);
    assert!(!first.is_empty() && !second.is_empty());
    assert_eq!([first, second].concat(), ["show Wary"; 20_000]);
}

#[test]
fn stripping_leaves_out_only_descriptions() {
    let doc = |program: treeherd_vm::Program| program.enums().next().unwrap().doc().to_owned();
    assert_eq!(doc(scout::program()), "How a scout feels.");
    assert_eq!(doc(stripped::program()), "");
    assert_eq!(stripped::check(&scout::program()), Ok(()));
    assert!(include_str!(concat!(env!("OUT_DIR"), "/stripped.rs")).contains("How a scout feels."));
}

#[test]
fn a_skipped_root_is_a_failure_by_default() {
    let agent = Stage::new().agent;
    let mut game = Game::default();
    Adapter(&mut game).root_skipped(agent);
    assert_eq!(game.notes, ["done Failure"]);
}

#[test]
fn the_game_hears_of_a_key_that_the_tree_sets() {
    let mut stage = Stage::new();
    stage.crowd.reload(&edited(&[("set fuel -= 1", "set order = 0")])).unwrap();
    stage.order(7);
    assert_eq!(stage.game.changed, [keys::ORDER.untyped()]);
}
