//! Events and broadcasts.

use bevy_reflect::Reflect;
use treeherd_bevy::prelude::*;

use crate::support::{Game, logged};

#[derive(Reflect)]
struct Hit {
    with: String,
    damage: i32,
}

#[derive(Reflect, Debug)]
struct Flinch {
    sum: i32,
    at: String,
}

const DUMMY: &str = "event Hit(damage: int, bonus: int, with: string)
    action Flinch(sum: int, at: string)
    tree T { on Hit { Flinch(Hit.count * 100 + Hit.damage + Hit.bonus, Hit.with) } }";

#[test]
fn an_event_reaches_one_agent_with_its_fields() {
    let mut game = Game::new().watch::<Flinch>();
    let [_, agent] = [(); 2].map(|()| game.spawn(DUMMY, ()));
    let crate_ = game.world().spawn_empty().id();
    game.agents().send(agent, Hit { with: "a fist".into(), damage: 1 });
    game.agents().send(agent, Hit { with: "an axe".into(), damage: 7 });
    game.agents().send(crate_, Hit { with: "a boot".into(), damage: 2 });
    assert_eq!(game.entries(2), [(agent, r#"start Flinch { sum: 207, at: "an axe" }"#.into())]);
}

#[test]
fn a_broadcast_reaches_every_tree_that_declares_it() {
    let mut game = Game::new().watch::<Flinch>();
    let files = [("a.bt", DUMMY), ("b.bt", DUMMY), ("deaf.bt", "tree T { running }")];
    for tree in files.map(|(name, text)| game.load(name, text)) {
        game.world().spawn_batch(vec![Behavior::new(tree); 2]);
    }
    game.agents().broadcast(Hit { with: "hail".into(), damage: 1 });
    assert_eq!(game.frame(), [r#"start Flinch { sum: 101, at: "hail" }"#; 4]);
    assert!(logged("deaf.bt").is_empty());
}
