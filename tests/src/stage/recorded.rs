//! Plays one script on a crowd that records, and holds the recording to what really happened.

use std::collections::BTreeMap;

use treeherd_vm::format::{Home, KeyId, KeyShape, Kind, NodeId, Raw, TreeDef, TreeId};
use treeherd_vm::internals::recording::{
    Cause, Delay, Fact, FrameNumber, History, Phase, Recording,
};
use treeherd_vm::{AgentId, Crowd, Drive, Nanos, NodeState, Program, RecordOptions, Type, Value};

use super::keeping::{Run, agree, each_step};
use super::{Checked, Entry, Setup};
use crate::generate::Dice;
use crate::script::Step;
use crate::walker::tree_named;
use crate::{Call, Moment, Order};

/// The slots that are recorded.
const CHOSEN: usize = 3;

/// An agent at the end of a frame, and the actions that it started in it.
#[derive(Debug, PartialEq)]
struct Truth {
    tree: TreeId,
    /// The items of each key: one, but for a list.
    keys: Vec<Vec<Raw>>,
    running: Vec<NodeId>,
    started: Vec<usize>,
}

/// Requires that recording does not show, even as it is turned on and off and the crowd is rolled
/// back, loaded or reloaded, and that each recording replays to the crowd's own state. Returns the causes.
pub fn faithful(program: &Program, script: &[Step], setup: Setup) -> Checked<Vec<Cause>> {
    let mut dice = Dice::new(setup.settings.seed);
    let drive =
        if dice.percent(10) && !setup.settings.hybrid { Drive::Polling } else { setup.drive() };
    let [mut plain, mut recorded] =
        [(); 2].map(|()| Run::new(program, script, drive, setup.bulk, setup));
    let options = RecordOptions::new().frames(dice.pick(&[4, 1000, 1000]));
    let options = options.bytes_per_agent(dice.pick(&[0, 900, 1 << 20, 1 << 20]));
    let options = options.count_crowd(dice.percent(50));
    let (mut truths, mut causes, mut frame) = (BTreeMap::new(), Vec::new(), None);
    each_step(script, |step| {
        let crowd = recorded.machine.crowd();
        match frame {
            None if !crowd.is_empty() && dice.percent(40) => {
                crowd.start_recording(options);
                let chosen: Vec<_> = crowd.agents().filter(|it| it.slot() < CHOSEN).collect();
                chosen.into_iter().for_each(|agent| crowd.record_agent(agent).unwrap());
                (frame, truths) = (Some(FrameNumber(0)), BTreeMap::new());
            }
            Some(_) if dice.percent(1) => {
                causes.extend(replay(crowd, &truths)?);
                crowd.stop_recording();
                frame = None;
            }
            Some(_) if dice.percent(1) => _ = crowd.load(&crowd.save()).unwrap(),
            Some(_) if dice.percent(1) => _ = crowd.reload(&embedded(&crowd.save())).unwrap(),
            Some(_) if dice.percent(1) => {
                let bookmark = recorded.machine.bookmark();
                recorded.machine.roll_back(&bookmark);
            }
            _ => {}
        }
        let trace = recorded.play(step);
        agree(program.module(), &plain.play(step), "the crowd that records", &trace)?;
        if let (Step::Tick(_), Some(frame)) = (step, &mut frame) {
            *frame = frame.plus(1);
            let crowd = recorded.machine.crowd();
            let is_comparable = |&agent: &AgentId| !is_given_a_tree(agent, &trace.0);
            for agent in crowd.agents().filter(|it| it.slot() < CHOSEN).filter(is_comparable) {
                let truth = truth(crowd, agent, &trace.0);
                let has_bad_index = trace.0.contains(&Entry::BadIndex);
                truths.insert((agent.slot(), *frame), (truth, despawned(&trace.0), has_bad_index));
            }
        }
        Ok(())
    })?;
    if frame.is_some() {
        causes.extend(replay(recorded.machine.crowd(), &truths)?);
    }
    Ok(causes)
}

/// The copy of the program that is in a save, which to a crowd is another program.
fn embedded(save: &[u8]) -> Program {
    Program::load(&save[crate::hostile::embedded_file(save).unwrap()]).unwrap()
}

/// Plays `script` under `drive`, and records the first slots once `unrecorded` steps have passed.
pub fn record(
    program: &Program,
    script: &[Step],
    setup: Setup,
    drive: Drive,
    options: RecordOptions,
    unrecorded: usize,
) -> Recording {
    let mut run = Run::new(program, script, drive, setup.bulk, setup);
    run.machine.crowd().start_recording(options);
    run.machine.crowd().set_budget(setup.budget);
    script.iter().take(unrecorded).for_each(|step| _ = run.play(step));
    for step in script.iter().skip(unrecorded) {
        run.play(step);
        let crowd = run.machine.crowd();
        let chosen: Vec<_> = crowd.agents().take_while(|it| it.slot() < CHOSEN).collect();
        chosen.into_iter().for_each(|agent| crowd.record_agent(agent).unwrap());
    }
    let recording = Recording::from_bytes(&run.machine.crowd().recording().unwrap()).unwrap();
    let mut facts = recording.agents.iter().flat_map(|agent| &agent.facts);
    let blamed = facts.find(|(_, fact)| *fact == Fact::Deferred(Delay::Host));
    assert_eq!(blamed, None, "the host ticked every range");
    recording
}

/// The agent's own keys. Shared ones may change as the frame ends.
fn own_keys(program: &Program, tree: TreeId) -> impl Iterator<Item = KeyId> {
    let keys = program.module().keys.rows();
    keys.filter(move |(_, key)| [Home::Agent, Home::Private(tree)].contains(&key.home))
        .map(|it| it.0)
}

/// What calls left to be done as a frame ended. A recording has it as input to the next.
fn queued(log: &[Entry]) -> impl Iterator<Item = &Order> {
    log.iter().flat_map(|entry| match entry {
        Entry::Called(.., reply) => &reply.queued[..],
        _ => &[],
    })
}

/// If so, the crowd shows the tree that the agent is about to run, and a recording the one that it ran.
fn is_given_a_tree(agent: AgentId, log: &[Entry]) -> bool {
    queued(log).any(|order| matches!(*order, Order::SetTree(who, _) if AgentId::from(who) == agent))
}

/// A recording has the references to these until the next frame begins.
fn despawned(log: &[Entry]) -> Vec<Raw> {
    let despawns = queued(log).filter_map(|order| match *order {
        Order::Despawn(agent) => Some(Raw::of(Some(AgentId::from(agent)))),
        _ => None,
    });
    despawns.collect()
}

fn truth(crowd: &Crowd, agent: AgentId, log: &[Entry]) -> Truth {
    let (program, module) = (crowd.program(), crowd.program().module());
    let read = |key: KeyId| match program.key::<Value>(&module.keys[key].name) {
        Ok(key) => vec![Raw::of(crowd.get(agent, key).unwrap())],
        Err(_) => {
            let list = program.list_key::<Value>(&module.keys[key].name).unwrap();
            crowd.get_list(agent, list).unwrap().map(Raw::of).collect()
        }
    };
    let tree = tree_named(module, crowd.tree_of(agent).unwrap());
    let nodes = &module.trees[tree].nodes;
    let is_leaf = |node: NodeId| matches!(nodes[node].kind, Kind::Leaf(_));
    let runs =
        |&node: &NodeId| !is_leaf(node) && crowd.node_state(agent, node) == Ok(NodeState::Running);
    let started = log.iter().filter_map(|entry| match entry {
        Entry::Called(who, Call::Leaf { moment: Moment::Start, leaf, .. }, _)
            if who.slot as usize == agent.slot() =>
        {
            Some(leaf.0 as usize)
        }
        _ => None,
    });
    Truth {
        tree,
        keys: own_keys(program, tree).map(read).collect(),
        running: nodes.ids().filter(runs).collect(),
        started: started.collect(),
    }
}

/// For each slot and frame, the truth, the agents that were [`despawned`], and whether a tick gave up.
type Truths = BTreeMap<(usize, FrameNumber), (Truth, Vec<Raw>, bool)>;

fn replay(crowd: &Crowd, truths: &Truths) -> Checked<Vec<Cause>> {
    let bytes = crowd.recording().ok_or("the recording has stopped")?;
    let recording = Recording::from_bytes(&bytes).map_err(|error| error.to_string())?;
    if recording.to_bytes() != bytes {
        return Err("the recording is not written as it was read".into());
    }
    for (part, history) in recording.parts().flat_map(|it| it.agents.iter().map(move |h| (it, h))) {
        let slot = history.slot as usize;
        let known = (slot, history.first_frame)..(slot, part.end());
        for (&(_, frame), (truth, despawned, has_bad_index)) in truths.range(known) {
            let mut replayed = replayed(part, history, frame);
            for (key, items) in own_keys(crowd.program(), replayed.tree).zip(&mut replayed.keys) {
                if crowd.program().module().keys[key].ty == Type::Agent {
                    items
                        .iter_mut()
                        .filter(|it| despawned.contains(it))
                        .for_each(|it| *it = Raw::default());
                }
            }
            // An action whose argument is past the end of a list is entered, but gets no call.
            if *has_bad_index {
                let mut started = truth.started.iter().peekable();
                replayed.started.retain(|it| started.next_if_eq(&it).is_some());
            }
            if replayed != *truth {
                return Err(format!("slot {slot}, frame {frame}: {replayed:?} is not {truth:?}"));
            }
        }
        is_well_formed(history)?;
    }
    Ok(recording.parts().flat_map(|part| part.counts.wakes.keys().copied()).collect())
}

fn replayed(recording: &Recording, history: &History, frame: FrameNumber) -> Truth {
    let program = &recording.program;
    let (module, picture) = (program.module(), history.after(frame));
    let nodes = &module.trees[recording.tree].nodes;
    let own = recording.tree_of(&picture).expect("an agent has a tree");
    let started = called(&module.trees[recording.tree], history.during(frame)).into_iter();
    let started = started.filter_map(|node| match &nodes[node].kind {
        Kind::Leaf(call) if module.leaves[call.leaf].kind.is_action() => Some(call.leaf.0 as usize),
        _ => None,
    });
    let is_running = |node: NodeId| picture.nodes[node].phase == Phase::Running;
    // The crowd shows the result of a leaf or a released hold at once, and a recording when it is read.
    let runs = |&node: &NodeId| match nodes[node].kind {
        Kind::Leaf(_) => false,
        Kind::Uninterruptible => is_running(node) && is_running(node.next()),
        _ => is_running(node),
    };
    let read = |key: KeyId| match module.keys[key].shape {
        KeyShape::List { .. } => {
            let item = |index| picture.items.get(&(key, index)).copied().unwrap_or_default();
            (0..picture.keys[key].word()).map(item).collect()
        }
        // A timer that is counting is recorded as when it runs out.
        KeyShape::Timer => {
            let (end, now) =
                (picture.keys[key].get::<Nanos>(), recording.frame(frame).unwrap().clock);
            let left = if picture.suspended { end.0 } else { end.0.saturating_sub(now.0) };
            vec![Raw::of(Nanos(left.clamp(0, i64::MAX - now.0)))]
        }
        _ => vec![picture.keys[key]],
    };
    Truth {
        tree: own.tree,
        keys: own_keys(program, own.tree).map(read).collect(),
        running: nodes.ids().filter(runs).filter_map(|node| own.own(node)).collect(),
        started: started.collect(),
    }
}

/// The leaves that were called in a frame with these `facts`, in order. A challenger is entered before
/// the handlers of the branch that it displaces, and is called after them, unless it is given up.
fn called(tree: &TreeDef, facts: impl Iterator<Item = Fact>) -> Vec<NodeId> {
    let has = |top: NodeId, node: NodeId| (top..tree.nodes[top].end).contains(&node);
    // Whether `leaf` would have had `owner` abort `later` before it was called.
    let displaces = |leaf: NodeId, owner: NodeId, later: NodeId| {
        let waits = match tree.nodes[owner].kind {
            Kind::Sequence(order) | Kind::Selector(order) => order.is_reactive(),
            ref kind => matches!(kind, Kind::Utility { .. }),
        };
        let in_handler = |node: NodeId| {
            tree.nodes[node].kind.has_handler() && has(node, leaf) && !has(node.next(), leaf)
        };
        waits
            && tree.children(owner).any(|child| has(child, leaf) && !has(child, later))
            && !(owner.0..leaf.0).map(NodeId).any(in_handler)
    };
    // Each with whether it has yet to stop.
    let mut entered: Vec<(NodeId, bool)> = Vec::new();
    for fact in facts {
        match fact {
            Fact::Entered(node) if matches!(tree.nodes[node].kind, Kind::Leaf(_)) => {
                entered.push((node, true));
            }
            Fact::Ended(node, _) | Fact::Aborted(node) => {
                entered.iter_mut().for_each(|(leaf, runs)| *runs &= *leaf != node);
                if fact == Fact::Aborted(node) && matches!(tree.nodes[node].kind, Kind::SlowAbort) {
                    let above = || (0..node.0).map(NodeId).filter(|&it| has(it, node));
                    entered.sort_by_key(|&(leaf, runs)| {
                        runs && above().any(|owner| displaces(leaf, owner, node))
                    });
                }
            }
            Fact::Aborting { node, by } => {
                entered.retain(|&(leaf, runs)| !(runs && displaces(leaf, by, node)));
            }
            _ => {}
        }
    }
    entered.into_iter().map(|(leaf, _)| leaf).collect()
}

/// A node is entered only in a frame with a cause, and only if it is not running. It stops only if
/// it is.
fn is_well_formed(history: &History) -> Checked {
    let (mut picture, mut woke) = (history.start.clone(), None);
    for &(frame, fact) in &history.facts {
        let runs = |node: NodeId| picture.nodes[node].phase == Phase::Running;
        let fits = match fact {
            Fact::Woke(_) => {
                woke = Some(frame);
                picture.present && !picture.suspended
            }
            // Each may run an abort's handler.
            Fact::Despawned | Fact::Restarted | Fact::Became(_) => {
                woke = Some(frame);
                true
            }
            Fact::Entered(node) => woke == Some(frame) && !runs(node),
            Fact::Tested(node, _)
            | Fact::Ended(node, _)
            | Fact::Dropped(node, _)
            | Fact::Aborted(node) => runs(node),
            _ => true,
        };
        if !fits {
            return Err(format!("slot {}, frame {frame}: {fact:?} cannot come here", history.slot));
        }
        picture.apply(frame, fact);
    }
    Ok(())
}
