//! The ready-made host, and the list of the agents that run an action.

use treeherd_vm::{Collector, Outcome, Ticket, Value};

use crate::support::{Diary, FRAME, Scene, WARRIOR};

fn slots(tickets: impl IntoIterator<Item = Ticket>) -> Vec<usize> {
    tickets.into_iter().map(|ticket| ticket.agent().slot()).collect()
}

#[test]
fn it_collects_starts_with_their_arguments_and_aborts() {
    let text = "
        blackboard { fear: int }
        action Idle
        action Flee(fear: int, speed: float)
        tree Main { when fear > 0 { Flee(fear, 2.5) } else { Idle } }";
    let mut scene = Scene::new(text, 5000);
    let [idle, flee] = ["Idle", "Flee"].map(|name| scene.program.leaf(name).unwrap());
    let mut host = Collector::new();
    scene.crowd.tick(FRAME, &mut host);
    assert!(host.starts().iter().all(|start| start.leaf == idle && host.args(start).is_empty()));
    let idling: Vec<Ticket> = host.starts().iter().map(|start| start.ticket).collect();
    assert_eq!((idling.len(), host.aborts().len()), (5000, 0));
    assert_eq!(scene.running("Idle"), idling);

    host.clear();
    scene.set(4500, "fear", 9);
    scene.set(2, "fear", 3);
    scene.crowd.tick(FRAME, &mut host);
    let aborts: Vec<_> = host.aborts().iter().map(|abort| (abort.ticket, abort.leaf)).collect();
    assert_eq!(aborts, [(idling[2], idle), (idling[4500], idle)]);
    let starts: Vec<_> = host.starts().iter().map(|start| (start.leaf, host.args(start))).collect();
    let args = [3, 9].map(|fear| [Value::Int(fear), Value::Float(2.5)]);
    assert_eq!(starts, [(flee, &args[0][..]), (flee, &args[1][..])]);
    assert_eq!(slots(host.starts().iter().map(|start| start.ticket)), [2, 4500]);
}

#[test]
fn it_passes_the_other_calls_to_the_host_that_it_is_around() {
    let text = "condition Sees instant Bark action Aim updates tree Main { Sees; Bark; Aim }";
    let mut scene = Scene::new(text, 1);
    let mut host = Collector::around(Diary::default());
    scene.crowd.tick(FRAME, &mut host);
    scene.crowd.tick(FRAME, &mut host);
    assert_eq!(host.starts().len(), 1);
    scene.diary.lines = host.inner().lines.clone();
    assert_eq!(scene.calls(), ["ask Sees", "call Bark", "update after 10ms Aim"]);
}

#[test]
fn running_lists_only_the_unfinished_actions_of_living_agents() {
    let mut scene = Scene::new(WARRIOR, 5000);
    [4999, 7, 64, 4096].into_iter().for_each(|slot| scene.set(slot, "is_alert", true));
    assert_eq!(scene.running("Alert"), []);
    scene.tick();
    assert_eq!(slots(scene.running("Alert")), [7, 64, 4096, 4999]);
    assert_eq!(scene.running("Patrol").len(), 4996);

    scene.crowd.finish(scene.running("Alert")[0], Outcome::Success);
    scene.crowd.despawn(scene.agents[4096]).unwrap();
    scene.crowd.suspend(scene.agents[64]).unwrap();
    assert_eq!(slots(scene.running("Alert")), [64, 4999]);
}

#[test]
fn running_lists_an_agent_once_for_each_use() {
    let scene = Scene::new("action Hum tree Main { parallel { Hum Hum } }", 2).settled();
    assert_eq!(scene.running("Hum"), scene.diary.tickets);
    assert_eq!(slots(scene.running("Hum")), [0, 0, 1, 1]);
}
