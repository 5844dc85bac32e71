//! Tests on keys, and searches.

use std::time::Duration;

use treeherd_tools::key_test;
use treeherd_vm::format::reseal;
use treeherd_vm::internals::probe::{ProbeError, Search};
use treeherd_vm::{AgentId, Nanos, Variant};

use super::test;
use crate::support::Scene;

const DECLARATIONS: &str = r#"
    enum Mood { Calm, Angry, Afraid }
    blackboard {
        health: int  pos: vec2  target: agent  mood: Mood  name: string  alert: timer
        route: list<int, 4>  job: tree  unread: float = 2
    }
    shared { alarm: bool }
    group { morale: int = 5 }
    property ammo: int
    event Hit(damage: int)
    condition Sees
    action Yes  action No
    let hurt = health < 5
    let gap = distance(pos, target.pos)
    let near(reach: float) = gap < reach
    let armed = ammo > 0
    let idle = health == 99
"#;

const OTHER_TREES: &str = "
    tree Work { Count  Count  when hurt && near(3) && armed { Yes } }
    tree Count { blackboard { at: vec2 = [1, 2] }  set at = at + pos }";

/// A crowd of varied agents, each of which runs `Yes` if `guard` holds for it.
fn varied(guard: &str) -> Scene {
    let tree = format!("tree T {{ when {guard} {{ Yes }} else {{ No }} }}");
    let mut scene = Scene::new(&format!("{DECLARATIONS} {tree} {OTHER_TREES}"), 200);
    let mut dice = fastrand::Rng::with_seed(7);
    let group = scene.crowd.add_group().unwrap();
    scene.crowd.set_group_key(group, scene.program.group_key("morale").unwrap(), 1).unwrap();
    scene.set_shared("alarm", true);
    for (slot, agent) in scene.agents.clone().into_iter().enumerate() {
        let name = scene.crowd.intern(["ann", "bob", ""][dice.usize(..3)]).unwrap();
        let route = Vec::from_iter((0..dice.usize(..4)).map(|_| dice.i32(..3).rem_euclid(3)));
        scene.set(slot, "health", dice.i32(0..10));
        scene.set(slot, "pos", [dice.f32() * 9.0, dice.f32() * 9.0]);
        scene.set(slot, "target", dice.bool().then(|| scene.agents[dice.usize(..200)]));
        scene.set(slot, "mood", Variant(dice.u32(..3)));
        scene.set(slot, "job", Variant(dice.u32(..3)));
        scene.set(slot, "name", name);
        scene.set(slot, "alert", Nanos::from(Duration::from_secs(dice.u64(..3))));
        scene.crowd.set_list(agent, scene.program.list_key("route").unwrap(), &route).unwrap();
        scene.crowd.set_group(agent, dice.bool().then_some(group)).unwrap();
    }
    scene.agents[150..].iter().for_each(|&agent| scene.crowd.despawn(agent).unwrap());
    scene.settled()
}

/// Those that a whole search lists, and its count.
fn find(scene: &Scene, mut search: Search) -> (Vec<AgentId>, u64) {
    while !scene.crowd.search(&mut search).unwrap() {}
    (search.found().to_vec(), search.total())
}

#[test]
fn a_test_holds_for_those_that_the_same_guard_lets_in() {
    for text in [
        "health < 5 && target != none",
        "mood == Mood.Angry || health % 3 == 0",
        r#"name == "ann""#,
        r#"name != "T.at" && name != """#,
        "alarm && morale < 3",
        "alert",
        "duration(alert) > 1500ms",
        "len(route) > 1 && route[1] == 2",
        "target.health > health",
        "!(target.target.pos.x < 4)",
        "target == self || self.health == 3",
        "hurt",
        "gap < 4 && !hurt",
        "job == Work || job == none",
        "select(hurt, sqrt(pos.x), 2.5) * unread > 4",
    ] {
        let scene = varied(text);
        let by_action = find(&scene, Search::new(scene.program.leaf("Yes").ok(), None, 0, 200));
        assert!((1..150).contains(&by_action.1), "{text}: {}", by_action.1);
        assert_eq!(
            find(&scene, Search::new(None, Some(test(&scene, text)), 0, 200)),
            by_action,
            "{text}"
        );
        // This tree reads none of those keys.
        let other = varied("false");
        let found = find(&other, Search::new(None, Some(test(&other, text)), 0, 200)).0;
        assert!(
            found.iter().map(|it| it.slot()).eq(by_action.0.iter().map(|it| it.slot())),
            "{text}"
        );
    }
}

#[test]
fn a_private_key_is_named_by_its_path() {
    let mut scene = Scene::new(&format!("{DECLARATIONS} {OTHER_TREES}"), 1);
    scene.set(0, "Work.Count.2.at", [7.0f32, 0.0]);
    let holds = |text| scene.crowd.passes(scene.agents[0], &test(&scene, text)).unwrap();
    assert!(holds("Work.Count.2.at.x == 7 && (Work.Count.at).y == 2"));
    assert!(!holds("Work.Count.at == Work.Count.2.at"));
}

#[test]
fn a_read_past_the_end_of_a_list_fails_the_test() {
    let scene = Scene::new(&format!("{DECLARATIONS} {OTHER_TREES}"), 1);
    let holds = |text| scene.crowd.passes(scene.agents[0], &test(&scene, text)).unwrap();
    assert!(!holds("route[0] == 0") && !holds("route[0] != 0") && !holds("route[health - 1] == 0"));
    assert!(holds("health == 0 || route[0] == 0"));
}

#[test]
fn a_string_may_be_interned_after_the_test_is_loaded() {
    let mut scene = Scene::new(&format!("{DECLARATIONS} {OTHER_TREES}"), 1);
    let is_zed = test(&scene, r#"name == "zed""#);
    assert_eq!(scene.crowd.passes(scene.agents[0], &is_zed), Ok(false));
    let zed = scene.crowd.intern("zed").unwrap();
    scene.set(0, "name", zed);
    assert_eq!(scene.crowd.passes(scene.agents[0], &is_zed), Ok(true));
}

#[test]
fn a_mistake_is_told_with_its_place() {
    let program = treeherd_tests::compile(&format!("{DECLARATIONS} {OTHER_TREES}"));
    let (long, many) = ("x".repeat(20_000), vec!["health"; 600].join("+") + "> 0");
    for (text, wanted) in [
        ("helth < 5", "did you mean `health`?"),
        ("Work.Count.att.x > 0", "there is no key or value called `Work.Count.att.x`"),
        ("Work.Cuont.at == pos", "did you mean `Work.Count.at`?"),
        ("mood == Angry", "`Mood.Angry`"),
        ("health", "`bool`"),
        ("health = 5", "=="),
        ("health <", "expected"),
        ("", "expected"),
        ("true } tree X { Yes", "expected an operator"),
        ("health < 5 && ammo > 0", "test:1:15"),
        ("ammo > 0", "a test cannot use `ammo`: only the game knows it"),
        ("armed", "a test cannot use `armed`: only the game knows it"),
        ("Sees", "a test cannot use `Sees`: only the game knows it"),
        ("chance(0.5)", "it draws a number"),
        ("changed(health)", "only inside a tick"),
        ("Hit.damage > 1", "only inside a tick"),
        ("near(2)", "a `let` with parameters"),
        ("idle", "no use of this `let`"),
        ("target.ammo > 0", "property"),
        (&long, "at most 16384 bytes"),
        (&many, "at most 1024 values"),
    ] {
        let told = key_test::compile(&program, text).expect_err(text);
        assert!(told.contains(wanted), "{told}");
    }
}

#[test]
fn garbled_bytes_are_refused_or_harmless() {
    let scene = varied("hurt");
    let text = r#"target.health > route[health] && name == "x" || alert && mood == Mood.Calm"#;
    let (bytes, mut dice) =
        (key_test::compile(&scene.program, text).unwrap(), fastrand::Rng::with_seed(1));
    let mut loaded = 0;
    for _ in 0..3_000 {
        let mut bytes = bytes.clone();
        let at = dice.usize(..bytes.len() / 4) * 4;
        bytes[at] = dice.u8(..24);
        reseal(&mut bytes);
        if let Ok(test) = scene.crowd.load_test(&bytes) {
            scene.agents[..8].iter().for_each(|&it| _ = scene.crowd.passes(it, &test).unwrap());
            loaded += 1;
        }
    }
    assert!((100..2_900).contains(&loaded), "{loaded}");
    assert!(matches!(scene.crowd.load_test(&bytes[..40]), Err(ProbeError::Unreadable(_))));
    let asks = treeherd_compiler::compile_text("t.bt", "tree T { check chance(0.5) }");
    assert_eq!(scene.crowd.load_test(asks.bytes().unwrap()).err(), Some(ProbeError::NotATest));
}

#[test]
fn a_test_is_for_one_program() {
    let mut scene = Scene::new("blackboard { hp: int } action A tree T { A }", 1);
    let (bytes, loaded) =
        (key_test::compile(&scene.program, "hp > 0").unwrap(), test(&scene, "hp > 0"));
    scene.reload("blackboard { hp: float } action A tree T { A }");
    assert_eq!(scene.crowd.passes(scene.agents[0], &loaded), Err(ProbeError::Stale));
    assert_eq!(
        scene.crowd.search(&mut Search::new(None, Some(loaded), 0, 1)),
        Err(ProbeError::Stale)
    );
    assert_eq!(scene.crowd.load_test(&bytes).err(), Some(ProbeError::NoSuchKey("hp".into())));
}

#[test]
fn a_large_crowd_is_searched_in_slices() {
    let mut scene = Scene::new(
        "blackboard { hp: int } action A action B tree T { when hp > 0 { A } else { B } }",
        30_000,
    );
    (0..30_000).step_by(1_000).for_each(|slot| scene.set(slot, "hp", slot as i32));
    scene.tick();
    scene.crowd.despawn(scene.agents[6_000]).unwrap();
    let mut search =
        Search::new(scene.program.leaf("A").ok(), Some(test(&scene, "hp < 20000")), 5_000, 2);
    assert_eq!(scene.crowd.search(&mut search), Ok(false));
    assert_eq!(find(&scene, search), (vec![scene.agents[5_000], scene.agents[7_000]], 18));
    assert_eq!(
        [5_000, 6_000, 30_000].map(|it| scene.crowd.agent_in(it)),
        [Some(scene.agents[5_000]), None, None]
    );
}
