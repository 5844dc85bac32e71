//! Saving a file while Bevy watches it.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use treeherd_bevy::prelude::*;

use crate::support::{Diary, Game, NOTHING, Work, logged, succeed};

#[derive(Reflect, Debug, PartialEq)]
enum Mood {
    Calm,
    Angry,
}

#[derive(Component, Reflect)]
struct Mind {
    mood: Mood,
    age: i32,
}

#[derive(Reflect, Debug)]
struct Show {
    sum: i32,
    mood: Mood,
}

#[test]
fn agents_keep_their_keys_and_running_actions() {
    let mut game = Game::watching().watch::<Show>();
    game.app.bind::<Mind>();
    let before = "enum Mood { Calm, Angry } blackboard { mood: Mood, count: int }
        action Work action Idle
        tree T { set count += 5  parallel { Work } }";
    let after = "enum Mood { Angry, Calm } blackboard { age: int, count: int, mood: Mood }
        action Show(mood: Mood, sum: int) action Idle action Work
        tree T { set count += 5  parallel { Work Show(mood, count + age) } }";
    let agent = game.spawn(before, Mind { mood: Mood::Angry, age: 30 });
    assert_eq!(game.frame(), ["start Work"]);
    game.save("tree.bt", after);
    assert_eq!(game.eventually(), ["start Show { sum: 35, mood: Angry }"]);
    assert_eq!(game.get::<Mind>(agent).mood, Mood::Angry);

    game.run(succeed::<Work>);
    game.run(succeed::<Show>);
    assert_eq!(game.frames(2), ["start Show { sum: 40, mood: Angry }", "start Work"]);
}

#[test]
fn what_an_edit_removes_is_aborted_and_finalised() {
    #[derive(Reflect)]
    struct Tidy {
        what: String,
    }
    let mut game = Game::watching();
    game.app.add_instant(|call: Call<Tidy>, mut diary: ResMut<Diary>| {
        diary.0.push((call.entity(), format!("tidy {}", call.what)));
        Outcome::Success
    });
    let text = r#"action Work instant Tidy(what: string) tree T { finally Tidy("up") { Work } }"#;
    game.spawn(text, ());
    game.frame();
    game.save("tree.bt", "action Idle tree T { Idle }");
    assert_eq!(game.eventually(), ["abort Work", "start Idle", "tidy up"]);
}

#[test]
fn editing_an_import_reloads() {
    let mut game = Game::watching();
    game.save("job.bt", "action Work tree Job { Work }");
    game.spawn(r#"import "job.bt" tree T { Job }"#, ());
    game.frame();
    game.save("job.bt", "action Idle tree Job { Idle }");
    assert_eq!(game.eventually(), ["abort Work", "start Idle"]);
}

#[test]
fn a_broken_edit_leaves_the_old_tree_running() {
    let mut game = Game::watching();
    let tree = game.load("edited.bt", "action Work tree T { Work }");
    game.world().spawn(Behavior::new(tree.clone()));
    game.frame();

    game.save("edited.bt", "action Work tree T { Wrok }");
    game.until(|_| !logged("edited.bt:1:22").is_empty());
    game.save("edited.bt", "action Work tree Renamed { Work }");
    game.until(|_| !logged("edited.bt, tree `T`: the old version keeps running").is_empty());
    assert_eq!(game.frame(), NOTHING);
    game.run(succeed::<Work>);
    assert_eq!(game.frames(2), ["start Work"]);

    game.save("edited.bt", "action Idle tree T { Idle }");
    assert_eq!(game.eventually(), ["abort Work", "start Idle"]);
}

#[test]
fn mending_or_creating_an_import_loads_a_tree_that_never_has() {
    for broken in [Some("tree Job { Wrok }"), None] {
        let mut game = Game::watching();
        broken.inspect(|text| game.save("job.bt", text));
        game.save("main.bt", r#"import "job.bt" tree T { Job }"#);
        // The watcher reports in order, so after this it has nothing left to say of those files.
        game.spawn("action Idle tree T { running }", ());
        game.save("tree.bt", "action Idle tree T { Idle }");
        assert_eq!(game.eventually(), ["start Idle"]);

        let tree: Handle<BehaviorTree> = game.server().load("main.bt");
        game.world().spawn(Behavior::new(tree.clone()));
        game.until(|game| game.server().load_state(&tree).is_failed());
        game.save("job.bt", "action Work tree Job { Work }");
        assert_eq!(game.eventually(), ["start Work"]);
    }
}

#[test]
fn an_xml_tree_loads_and_follows_what_it_includes() {
    let job = |leaf: &str| {
        format!(
            r#"<root BTCPP_format="4">
                <BehaviorTree ID="Job"><{leaf}/></BehaviorTree>
                <TreeNodesModel><Action ID="{leaf}"/></TreeNodesModel>
            </root>"#
        )
    };
    let main = r#"<root BTCPP_format="4" main_tree_to_execute="Main">
        <include path="jobs/job.xml"/>
        <BehaviorTree ID="Main"><SubTree ID="Job"/></BehaviorTree>
    </root>"#;
    let mut game = Game::watching();
    game.save("ai/jobs/job.xml", job("Work"));
    let tree = game.load("ai/main.xml", main);
    game.world().spawn(Behavior::new(tree));
    assert_eq!(game.frame(), ["start Work"]);
    game.save("ai/jobs/job.xml", job("Idle"));
    assert_eq!(game.eventually(), ["abort Work", "start Idle"]);
}

#[test]
fn a_removed_instant_gets_its_variant_though_the_edit_has_moved_that() {
    #[derive(Reflect)]
    struct Feel {
        mood: Mood,
    }
    let mut game = Game::watching();
    game.app.add_instant(|call: Call<Feel>, mut diary: ResMut<Diary>| {
        diary.0.push((call.entity(), format!("feel {:?}", call.mood)));
        Outcome::Success
    });
    let before = "enum Mood { Calm, Angry } action Work instant Feel(mood: Mood)
        tree T { finally Feel(Mood.Angry) { Work } }";
    game.spawn(before, ());
    game.frame();
    let after = "enum Mood { Angry, Calm } blackboard { mood: Mood } action Idle
        tree T { if mood == Mood.Angry { Idle } }";
    game.save("tree.bt", after);
    assert_eq!(game.eventually(), ["abort Work", "feel Angry", "start Idle"]);
}
