//! Runs the examples of the plugin's README and manual. Each module has one, which `build.rs` has cut out.

#![cfg(test)]

mod stage;

macro_rules! code {
    ($file:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $file));
    };
}

macro_rules! trees {
    ($file:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

mod readme {
    use crate::stage::{Stage, count};
    code!("treeherd_bevy.rs");

    #[test]
    fn the_warrior_attacks() {
        let mut stage = Stage::new("warrior.bt", trees!("treeherd_bevy.bt"));
        stage.add_plugins(warriors);
        stage.until(|world| count::<Attack>(world) == 1);
    }
}

mod introduction {
    use crate::stage::{Stage, count};
    code!("bevy.rs");

    #[test]
    fn the_guard_rests_and_walks_on() {
        let mut stage = Stage::new("guard.bt", trees!("bevy.bt"));
        stage.add_plugins(guards);
        stage.until(|world| count::<Rest>(world) == 1);
        stage.until(|world| count::<Walk>(world) == 1);
    }
}

mod actions {
    use crate::stage::{Stage, runs};
    code!("actions.rs");

    #[test]
    fn a_forager_crouches_until_it_has_found_something() {
        let trees =
            "blackboard { food: int } action Forage(out found: int) tree T { Forage(food) }";
        let mut stage = Stage::ticking("forager.bt", trees);
        stage.add_action::<Forage>().add_systems(Update, forage);
        let agent = stage.spawn(());
        stage.until(|world| world.get::<Crouching>(agent).is_some());
        stage.until(|world| world.get::<Crouching>(agent).is_none());
        stage.until(|world| runs(world, |run: &Forage| run.found) == [1]);
    }
}

mod columns {
    use crate::stage::{Stage, count};
    code!("columns.rs");

    #[derive(Reflect)]
    struct Sound;

    #[test]
    fn the_wire_sounds_near_the_middle() {
        let mut stage = Stage::ticking("tripwire.bt", trees!("columns.bt"));
        stage.add_plugins(places).add_action::<Sound>();
        let agent = stage.spawn(());
        for (x, sounds) in [(30.0, 0), (10.0, 1)] {
            stage.world_mut().entity_mut(agent).insert(Transform::from_xyz(x, 0.0, 0.0));
            stage.update();
            assert_eq!(count::<Sound>(stage.world_mut()), sounds);
        }
    }
}

mod conditions_instants_and_events {
    use crate::stage::{Stage, runs};
    code!("conditions_instants_and_events.rs");

    #[derive(Reflect)]
    struct Chase {
        whom: Entity,
    }

    #[test]
    fn the_alarm_sends_a_lookout_after_the_player() {
        let trees = "blackboard { foe: handle } event Alarm(at: vec3) action Chase(whom: handle)
            condition IsAbove(height: float) instant FindPlayer(out player: handle)
            tree T { on Alarm { IsAbove(1) FindPlayer(foe) Chase(foe) } }";
        let mut stage = Stage::ticking("lookout.bt", trees);
        stage.add_plugins(senses).add_action::<Chase>();
        stage.spawn(Transform::from_xyz(0.0, 2.0, 0.0));
        let player = stage.world_mut().spawn((Player, Transform::default())).id();
        stage.until(|world| runs(world, |run: &Chase| run.whom) == [player]);
    }
}

mod agents_together {
    use crate::stage::{Stage, count};
    code!("agents_together.rs");

    #[derive(Reflect)]
    struct Fight;

    #[test]
    fn three_soldiers_fight_the_zombie() {
        let trees = "blackboard { target: agent } group { is_retreating: bool } event Rally
            action Fight tree Zombie { running } tree Soldier { claim target, 3 { Fight } }";
        let mut stage = Stage::ticking("battle.bt", trees);
        stage.add_plugins(battle).add_action::<Fight>();
        stage.until(|world| count::<Fight>(world) == 3);
    }
}

mod threads {
    use crate::stage::{Stage, count};
    code!("threads.rs");

    #[derive(Reflect)]
    struct Flap;

    #[test]
    fn only_the_airborne_flap() {
        let trees = "condition IsAirborne action Flap tree T { when IsAirborne { Flap } }";
        let mut stage = Stage::ticking("bird.bt", trees);
        stage.add_plugins(flock).add_action::<Flap>();
        for y in [0.0, 1.0, 2.0] {
            stage.spawn(Transform::from_xyz(0.0, y, 0.0));
        }
        stage.update();
        assert_eq!(count::<Flap>(stage.world_mut()), 2);
    }
}

mod the_live_debugger {
    use treeherd_bevy::LiveOptions;

    use crate::stage::Stage;
    code!("the_live_debugger.rs");

    #[test]
    fn the_systems_find_what_the_plugin_adds() {
        // As it stands, it would leave its address in the home folder of whoever runs the tests.
        _ = debugging;
        let mut stage = Stage::ticking("idler.bt", "tree T { running }");
        stage.add_plugins(TreeherdLivePlugin::new(LiveOptions::new().discoverable(false)));
        stage.add_systems(Update, (show, select)).update();
        assert!(stage.world().resource::<Live>().address().is_some());
    }
}

mod saves {
    use crate::stage::{Stage, count};
    code!("saves.rs");

    #[derive(Reflect)]
    struct Rest;

    #[test]
    fn a_guard_rests_on_in_another_app() {
        let trees =
            "blackboard { stamina: float } action Rest tree T { when stamina < 1 { Rest } }";
        let [mut first, mut second] = [(); 2].map(|()| Stage::ticking("guard.bt", trees));
        for stage in [&mut first, &mut second] {
            stage.bind::<Guard>().add_action::<Rest>();
        }
        first.spawn(Guard { stamina: 0.0 });
        first.update();
        load(second.world_mut(), &save(first.world_mut()).unwrap()).unwrap();
        assert_eq!(count::<Rest>(second.world_mut()), 1);
        second.until(|world| !world.are_behaviors_loading());
        let world = second.world_mut();
        world.query::<&mut Guard>().single_mut(world).unwrap().stamina = 2.0;
        second.until(|world| count::<Rest>(world) == 0);
    }
}

mod runs_in_a_save {
    use bevy::ecs::entity::EntityHashMap;

    use crate::stage::{Stage, runs};
    code!("runs_in_a_save.rs");

    #[test]
    fn a_hidden_field_is_kept() {
        let trees =
            "blackboard { food: int } action Forage(out found: int) tree T { Forage(food) }";
        let mut stage = Stage::ticking("forager.bt", trees);
        stage.add_plugins(foragers).add_systems(Update, |mut forage: Action<Forage>| {
            forage.running().for_each(|mut run| run.seconds += 1.0);
        });
        let agent = stage.spawn(());
        stage.update();
        let save = stage.world_mut().save_behaviors().unwrap();
        stage.update();
        stage.world_mut().load_behaviors(&save, &EntityHashMap::from([(agent, agent)])).unwrap();
        assert_eq!(runs(stage.world_mut(), |run: &Forage| run.seconds), [1.0]);
    }
}

mod rollback {
    use crate::stage::Stage;
    code!("rollback.rs");

    #[test]
    fn the_steps_go_the_same_way_again() {
        let mut stage = Stage::new("idler.bt", "tree T { wait 0ms..100ms }");
        stage.add_plugins(plugin());
        let [_, mortal] = [(); 2].map(|()| stage.spawn(Transform::default()));
        let (world, mut checkpoint) = (stage.world_mut(), Checkpoint::default());
        let play = |world: &mut World| [(); 9].map(|()| step(world).unwrap());
        let before = play(world);
        keep(world, &mut checkpoint).unwrap();
        let hashes = play(world);
        assert_ne!(hashes, before);
        world.despawn(mortal);
        play(world);
        go_back(world, &checkpoint).unwrap();
        assert_eq!(play(world), hashes);
    }
}

mod assets_and_hot_reload {
    use crate::stage::{Stage, count};
    code!("assets_and_hot_reload.rs");

    #[derive(Reflect)]
    struct Plug;

    #[test]
    fn the_robot_docks() {
        let trees = r#"<root BTCPP_format="4" main_tree_to_execute="Main">
            <BehaviorTree ID="Main"><AlwaysSuccess/></BehaviorTree>
            <BehaviorTree ID="Dock"><Action ID="Plug"/></BehaviorTree>
        </root>"#;
        let mut stage = Stage::ticking("robot.xml", trees);
        stage.add_action::<Plug>();
        let behavior = docking(stage.world().resource());
        stage.world_mut().spawn(behavior);
        stage.until(|world| count::<Plug>(world) == 1);
    }
}
