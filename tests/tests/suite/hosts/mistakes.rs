//! Stale ids, wrong types and late tickets are errors or are ignored, and change nothing.

use treeherd_vm::{AgentId, Call, Crowd, Host, Outcome, Status, Ticket, Value, Variant, Write};

use crate::support::{FRAME, Scene};

const TEXT: &str = "
    enum Mood { Calm, Wild }
    blackboard { health: int = 10, mood: Mood, found: int }
    shared { alarm: bool }
    property speed: float
    event Hit(damage: int)
    action Search(range: float, out result: int)
    action Flinch
    condition Knows cached
    tree Main { reactive selector { on Hit { Flinch } Search(2.0, found) } }
";

#[test]
fn a_stale_id_is_refused_and_never_reaches_the_slots_next_agent() {
    let mut scene = Scene::new(TEXT, 1).settled();
    let (stale, health) = (scene.agents[0], scene.key::<i32>("health"));
    let (hit, knows) = (scene.program.event("Hit").unwrap(), scene.program.leaf("Knows").unwrap());
    let root = scene.program.nodes("Main").unwrap().next().unwrap().id();
    let assert_refused = |crowd: &mut Crowd, agent: AgentId| {
        assert!(!crowd.contains(agent));
        assert!(crowd.get(agent, health).is_err());
        assert!(crowd.node_state(agent, root).is_err());
        let results = [
            crowd.set(agent, health, 1),
            crowd.set_many([Write::new(agent, health, 1)]),
            crowd.send(agent, hit, &[Value::Int(1)]),
            crowd.send_many(hit, [(agent, &[Value::Int(1)][..])]),
            crowd.suspend(agent),
            crowd.resume(agent),
            crowd.restart(agent),
            crowd.set_interval(agent, FRAME),
            crowd.seed(agent, 1),
            crowd.invalidate(agent, knows),
            crowd.despawn(agent),
        ];
        assert!(results.iter().all(Result::is_err), "{results:?}");
    };

    scene.crowd.despawn(stale).unwrap();
    assert_refused(&mut scene.crowd, stale);
    scene.tick();
    assert_eq!(scene.calls(), ["abort Search"]);
    assert_refused(&mut scene.crowd, stale);

    let heir = scene.crowd.spawn();
    assert_eq!(heir.slot(), stale.slot());
    assert_refused(&mut scene.crowd, stale);
    // Ids that were never given: a later generation, a slot of the same page, and a far one.
    for bits in [heir.to_bits() + (2 << 32), 1 << 32 | 9, 1 << 32 | 0xFFFF_FFFF] {
        assert_refused(&mut scene.crowd, AgentId::from_bits(bits).unwrap());
    }
    scene.tick();
    assert_eq!(scene.calls(), ["start Search Float(2.0) Int(0)"]);
    assert_eq!(scene.crowd.get(heir, health).unwrap(), 10);
}

#[test]
fn a_wrong_name_or_type_is_an_error_that_names_it() {
    let Scene { program, .. } = Scene::new(TEXT, 0);
    let errors = [
        (program.key::<i32>("helth").err(), "helth"),
        (program.key::<f32>("health").err(), "health"),
        (program.key::<bool>("alarm").err(), "alarm"),
        (program.key::<f32>("speed").err(), "speed"),
        (program.shared::<i32>("health").err(), "health"),
        (program.property("health").err(), "health"),
        (program.event("Flinch").err(), "Flinch"),
        (program.leaf("Hit").err(), "Hit"),
        (program.variant("Mood", "Sad").err(), "Sad"),
        (Crowd::new(&program, "Mane").err(), "Mane"),
    ];
    for (error, name) in errors {
        let message = error.unwrap_or_else(|| panic!("`{name}` was accepted")).to_string();
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn a_value_of_the_wrong_type_changes_nothing() {
    let mut scene = Scene::new(TEXT, 2).settled();
    let (agent, ticket) = (scene.agents[0], scene.running("Search")[0]);
    let (health, mood) = (scene.key::<Value>("health"), scene.key::<Variant>("mood"));
    let (alarm, hit) =
        (scene.program.shared("alarm").unwrap(), scene.program.event("Hit").unwrap());
    let crowd = &mut scene.crowd;
    let results = [
        crowd.set(agent, health, Value::Float(1.0)),
        crowd.set(agent, mood, Variant(2)),
        crowd.set_many([Write::new(agent, health, Value::Bool(true))]),
        crowd.set_many([Write::new(agent, mood, Variant(2))]),
        crowd.set_column(health, &[Value::Long(1); 2]),
        crowd.set_column(mood, &[Variant(2); 2]),
        crowd.set_column(health, &[Value::Int(1); 3]),
        crowd.read_column(health, &mut [Value::Int(1)]),
        crowd.set_shared(alarm, Value::Int(1)),
        crowd.send(agent, hit, &[]),
        crowd.send(agent, hit, &[Value::Float(1.0)]),
        crowd.broadcast(hit, &[Value::Int(1), Value::Int(2)]),
        crowd.finish_with(ticket, Outcome::Success, &[(0, Value::Float(1.0))]).map(drop),
        crowd.finish_with(ticket, Outcome::Success, &[(1, Value::Float(1.0))]).map(drop),
        crowd.finish_with(ticket, Outcome::Success, &[(2, Value::Int(1))]).map(drop),
    ];
    assert!(results.iter().all(Result::is_err), "{results:?}");
    assert_eq!(crowd.get(agent, health).unwrap(), Value::Int(10));
    assert_eq!(crowd.get(agent, mood).unwrap(), Variant(0));
    assert_eq!(scene.tick().ticks, 0);
    assert_eq!(scene.running("Search")[0], ticket);
}

#[test]
fn a_batch_applies_every_item_that_it_can() {
    let mut scene = Scene::new(TEXT, 3);
    let health = scene.key::<i32>("health");
    scene.crowd.despawn(scene.agents[1]).unwrap();
    assert!(scene.crowd.set_many(scene.agents.iter().map(|&a| Write::new(a, health, 5))).is_err());
    assert_eq!([0, 2].map(|slot| scene.crowd.get(scene.agents[slot], health).unwrap()), [5, 5]);
}

#[test]
fn mistakes_inside_a_call_are_errors() {
    struct Clumsy(Scene, bool);
    impl Host for Clumsy {
        fn start(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
            let hit = self.0.program.event("Hit").unwrap();
            assert!(call.arg::<i32>(0).is_err());
            assert!(call.arg::<f32>(2).is_err());
            assert!(call.list::<f32>(0).is_err());
            assert!(call.set_out(0, 1.0f32).is_err());
            assert!(call.set_out(1, 1.0f32).is_err());
            assert!(call.set(self.0.key("health"), Value::Bool(true)).is_err());
            assert!(call.send(call.agent(), hit, &[]).is_err());
            self.1 = true;
            Status::Running
        }
    }
    let mut host = Clumsy(Scene::new(TEXT, 0), false);
    let mut crowd = Crowd::new(&host.0.program, "Main").unwrap();
    crowd.spawn();
    crowd.tick(FRAME, &mut host);
    assert!(host.1);
}

#[test]
fn a_late_ticket_never_hits_a_later_action() {
    let mut scene = Scene::new(TEXT, 1).settled();
    let mut late = scene.running("Search");
    for round in 0..300 {
        // The action ends by turns with a result, an abort, and its agent's end.
        match round % 3 {
            0 => assert!(scene.crowd.finish(late[round], Outcome::Success)),
            1 => scene.crowd.restart(scene.agents[0]).unwrap(),
            _ => {
                scene.crowd.despawn(scene.agents[0]).unwrap();
                scene.tick();
                scene.agents[0] = scene.crowd.spawn();
            }
        }
        scene = scene.settled();
        let current = scene.running("Search");
        for &ticket in &late {
            assert!(!scene.crowd.finish(ticket, Outcome::Failure));
            let filled = scene.crowd.finish_with(ticket, Outcome::Failure, &[(1, Value::Int(9))]);
            assert!(!filled.unwrap());
        }
        assert_eq!(scene.crowd.get(scene.agents[0], scene.key::<i32>("found")).unwrap(), 0);
        assert_eq!(scene.running("Search"), current);
        late.extend(current);
    }
}
