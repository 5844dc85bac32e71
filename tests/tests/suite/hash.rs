//! The state hash sees all of the logical state, and only that. `keeping` and `ranges` compare it
//! across drives, calls, saves and threads.

use std::time::Duration;

use treeherd_vm::{Nanos, Options, Outcome, Value};

use crate::support::Scene;

type Deed = fn(&mut Scene);

#[test]
fn whatever_the_host_changes_changes_the_hash() {
    const TEXT: &str = "
        blackboard { n: int } shared { all: int } event Ping(x: int)
        action A condition Knows cached
        tree Main { if chance(1) && Knows { A } }";
    let deeds: [Deed; 18] = [
        |_| {},
        |it| it.set(0, "n", 1),
        |it| it.set(1, "n", 1),
        |it| it.set_shared("all", 1),
        |it| it.send(0, "Ping", &[Value::Int(0)]),
        |it| it.send(0, "Ping", &[Value::Int(1)]),
        |it| (0..2).for_each(|_| it.send(0, "Ping", &[Value::Int(1)])),
        |it| _ = it.crowd.finish(it.diary.tickets[0], Outcome::Success),
        |it| _ = it.crowd.finish(it.diary.tickets[0], Outcome::Failure),
        |it| it.crowd.suspend(it.agents[0]).unwrap(),
        |it| it.crowd.restart(it.agents[0]).unwrap(),
        |it| it.crowd.despawn(it.agents[0]).unwrap(),
        |it| it.crowd.seed(it.agents[0], 5).unwrap(),
        |it| it.crowd.set_interval(it.agents[0], Duration::from_secs(1)).unwrap(),
        |it| it.crowd.invalidate_all(it.program.leaf("Knows").unwrap()).unwrap(),
        |it| _ = it.crowd.intern("word").unwrap(),
        |it| _ = it.crowd.spawn(),
        |it| _ = it.tick(),
    ];
    let mut scenes = vec![Scene::with_options(TEXT, 2, Options::new().seed(1)).settled()];
    scenes.extend(deeds.map(|deed| {
        let mut scene = Scene::new(TEXT, 2).settled();
        deed(&mut scene);
        scene
    }));
    let hashes = Vec::from_iter(scenes.iter().map(|scene| scene.crowd.state_hash()));
    for (index, hash) in hashes.iter().enumerate() {
        assert_eq!(hashes.iter().position(|other| other == hash), Some(index));
    }
}

/// Whether two agents that ran `body` with different values of `n` hash alike once `n` is the same.
fn forgets(body: &str) -> bool {
    let text = format!(
        "blackboard {{ n: int, d: duration }} event Ping(x: int)
         action A action B updates instant Do(x: int) condition Knows(x: int) cached
         tree Main {{ {body} }}"
    );
    let [first, second] = [1, 2].map(|n| {
        let mut scene = Scene::new(&text, 1);
        scene.set(0, "n", n);
        scene.set(0, "d", Nanos(i64::from(n) * 1_000_000_000));
        scene = scene.settled();
        scene.set(0, "n", 0);
        scene.set(0, "d", Nanos(0));
        scene.crowd.state_hash()
    });
    first == second
}

#[test]
fn whatever_a_node_remembers_changes_the_hash() {
    let bodies = [
        "if n == 1 { A } else { A }",
        "wait d",
        "timeout d { A }",
        "service Do(0) every d { A }",
        "repeat n { A }",
        "parallel n { A; B }",
        "parallel 2 { if n == 1 { success } else { failure } A; B }",
        "finally Do(n) { A }",
        "if Knows(n) { A }",
        "restart_on changed(n) { running }",
        "send Ping(n); running",
        "force_success { if n == 1 { cooldown 9s { Do(0) } } } running",
        "force_success { if n == 1 { cycle { success; success } } } running",
        "force_success { if n == 1 { fail_if_running { A } } } running",
        "check n == 1",
    ];
    bodies.into_iter().for_each(|body| assert!(!forgets(body), "{body}"));
}

#[test]
fn dead_state_does_not() {
    assert!(forgets("timeout d { success } finally Do(n) { success } when n < 5 { A }"));

    let [positive, negative] = [f32::NAN, -f32::NAN].map(|nan| {
        let mut scene = Scene::new("blackboard { x: float } tree Main { wait until x > 0 }", 1);
        scene.set(0, "x", nan);
        scene.crowd.state_hash()
    });
    assert_eq!(positive, negative);
}
