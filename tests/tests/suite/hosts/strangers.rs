//! Ids, handles and the like that another crowd or program gave.

use treeherd_vm::{Error, Outcome, Snapshot, StateError, Value, Write};

use crate::support::Scene;

const OURS: &str = "blackboard { name: string, health: int, speed: float } event Hit(by: int)
    action Walk tree Main { Walk }";
const THEIRS: &str = "blackboard { gold: int, speed: int, health: int } shared { name: string }
    event Hit action Run tree Main { Run; Run; Run }";

#[test]
fn a_handle_stands_for_the_same_declaration_or_is_stale() {
    let (mut ours, theirs) = (Scene::new(OURS, 1), Scene::new(THEIRS, 0));
    let (agent, program) = (ours.agents[0], &theirs.program);
    ours.crowd.set(agent, theirs.key("health"), 7).unwrap();
    assert_eq!(ours.get::<i32>(0, "health"), 7);

    let (hash, crowd) = (ours.crowd.state_hash(), &mut ours.crowd);
    for key in ["gold", "speed"].map(|name| theirs.key::<i32>(name)) {
        assert_eq!(crowd.get(agent, key), Err(Error::StaleHandle));
        assert_eq!(crowd.set(agent, key, 1), Err(Error::StaleHandle));
        assert_eq!(crowd.set_column(key, &[1]), Err(Error::StaleHandle));
        for count in [1, 100, 5000] {
            assert!(crowd.set_many(vec![Write::new(agent, key, 1); count]).is_err());
        }
    }
    let shared = program.shared::<Value>("name").unwrap();
    assert_eq!(crowd.get_shared(shared), Err(Error::StaleHandle));
    assert_eq!(crowd.broadcast(program.event("Hit").unwrap(), &[]), Err(Error::StaleHandle));
    assert_eq!(crowd.invalidate_all(program.leaf("Run").unwrap()), Err(Error::StaleHandle));
    let node = program.nodes("Main").unwrap().last().unwrap().id();
    assert_eq!(crowd.node_state(agent, node), Err(Error::StaleHandle));
    assert_eq!(crowd.state_hash(), hash);
}

#[test]
fn an_id_is_refused_unless_this_crowd_has_given_the_same() {
    let (mut ours, mut theirs) =
        (Scene::new(OURS, 1).settled(), Scene::new(THEIRS, 5000).settled());
    let (health, hash) = (ours.key::<i32>("health"), ours.crowd.state_hash());
    let results = theirs.running("Run").into_iter().map(|ticket| (ticket, Outcome::Success));
    assert_eq!(ours.crowd.finish_many(results.clone().skip(1)), 0);
    for &agent in &theirs.agents[1..] {
        assert_eq!(ours.crowd.set(agent, health, 1), Err(Error::StaleAgent(agent)));
    }
    let writes = theirs.agents[1..].iter().map(|&agent| Write::new(agent, health, 1));
    assert!(ours.crowd.set_many(writes.clone().take(100)).is_err());
    assert!(ours.crowd.set_many(writes).is_err());
    let word = theirs.crowd.intern("word").unwrap();
    assert_eq!(ours.crowd.set(ours.agents[0], ours.key("name"), word), Err(Error::StaleString));
    let mut snapshot = Snapshot::new();
    theirs.crowd.snapshot(&mut snapshot);
    assert_eq!(ours.crowd.restore(&snapshot), Err(StateError::ForeignSnapshot));
    assert_eq!(ours.crowd.state_hash(), hash);

    assert_eq!(theirs.agents[0], ours.agents[0]);
    assert_eq!(ours.crowd.finish_many(results), 1);
}
