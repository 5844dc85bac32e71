//! Loading files.

use bevy_asset::Handle;
use treeherd_bevy::prelude::*;

use crate::support::{Game, logged};

#[test]
fn every_format_loads() {
    let compiled = treeherd_compiler::compile_text("t.bt", "action Work tree T { Work }");
    let mut game = Game::new();
    game.save("work.btc", compiled.into_bytes().unwrap());
    let tree = game.server().load("work.btc");
    game.world().spawn(Behavior::new(tree));
    assert_eq!(game.eventually(), ["start Work"]);

    let turret = game.load("turret.json", include_str!("../../../../examples/turret.json"));
    let assets = game.world().resource::<bevy_asset::Assets<BehaviorTree>>();
    assert_eq!(assets.get(&turret).unwrap().program().default_tree(), "Turret");
}

#[test]
fn imports_are_relative_and_may_be_deep() {
    let mut game = Game::new();
    game.save("ai/jobs/work #1.bt", r#"import "../../leaves.bt" tree Job { Work }"#);
    game.save("leaves.bt", "action Work");
    let tree = game.load("ai/main.bt", r#"import "jobs/work #1.bt" tree Main { Job }"#);
    game.world().spawn(Behavior::new(tree));
    assert_eq!(game.frame(), ["start Work"]);
}

#[test]
fn a_bad_file_fails_with_its_cause() {
    for (file, text, cause) in [
        ("typo.bt", "action Work\ntree T { Wrok }", "typo.bt:2:10"),
        ("lost.bt", r#"import "nowhere.bt" tree T { running }"#, "nowhere.bt"),
        ("out.bt", r#"import "../up.bt" tree T { running }"#, "it is outside the assets"),
        ("self.bt", r#"import "self.bt" tree T { running }"#, "cycle"),
        ("text.btc", "tree T { running }", "not a compiled"),
    ] {
        let mut game = Game::new();
        game.save(file, text);
        let tree: Handle<BehaviorTree> = game.server().load(file);
        game.world().spawn(Behavior::new(tree.clone()));
        game.until(|game| game.server().load_state(&tree).is_failed() && !logged(file).is_empty());
        assert!(logged(file)[0].contains(cause), "{:?}", logged(file));
    }
}
