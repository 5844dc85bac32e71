//! Plays one script on crowds that have breakpoints, and holds their hits to a recording.

use treeherd_vm::format::{Kind, NodeId};
use treeherd_vm::internals::probe::{Breakpoint, Hits, Moment};
use treeherd_vm::internals::recording::{Fact, FrameNumber, History, Recording};
use treeherd_vm::{Crowd, Drive, Program, RecordOptions};

use super::keeping::{Run, agree, each_step};
use super::{Checked, Setup};
use crate::generate::Dice;
use crate::script::Step;

/// The slots whose hits are checked.
const CHOSEN: usize = 6;

/// A breakpoint's id, a slot, and what happened.
type Caught = (u32, usize, Moment);

/// Requires that breakpoints and samples do not show, even under a budget, that they catch all that a
/// recording has, and that the tick of a first hit is recorded. Returns how many hits were checked.
pub fn caught(program: &Program, script: &[Step], setup: Setup) -> Checked<usize> {
    let mut dice = Dice::new(setup.settings.seed);
    let drive =
        if dice.percent(15) && !setup.settings.hybrid { Drive::Polling } else { setup.drive() };
    let [mut plain, mut budgeted, mut probed, mut recorded] =
        [(); 4].map(|()| Run::new(program, script, drive, setup.bulk, setup));
    recorded.machine.crowd().start_recording(RecordOptions::new().bytes_per_agent(1 << 28));
    // How often a node with no effect is run hangs on how often its agent is woken, which recording
    // changes. So those are held only to the recording of the same crowd.
    let blank = recording(recorded.machine.crowd());
    let [on_actions, on_all] = [true, false].map(|only| breakpoints(&blank, only, &mut dice));
    for (run, list) in
        [(&mut budgeted, &on_all), (&mut probed, &on_actions), (&mut recorded, &on_all)]
    {
        run.machine.crowd().set_breakpoints(list.clone()).unwrap();
        run.machine.crowd().sample_crowd(true);
    }
    for run in [&mut plain, &mut budgeted] {
        run.machine.crowd().set_budget(setup.budget);
    }
    let (mut frames, mut frame) = (Vec::new(), FrameNumber(0));
    each_step(script, |step| {
        let (module, crowd) = (program.module(), probed.machine.crowd());
        if dice.percent(1) {
            crowd.load(&crowd.save()).unwrap();
        }
        // This forgets the agent of the last hit.
        crowd.start_recording(RecordOptions::new().first_frame(frame.0 + 1));
        agree(module, &plain.play(step), "the crowd with a budget", &budgeted.play(step))?;
        agree(module, &recorded.play(step), "the crowd with breakpoints", &probed.play(step))?;
        let crowd = recorded.machine.crowd();
        let chosen = Vec::from_iter(crowd.agents().take_while(|it| it.slot() < CHOSEN));
        chosen.into_iter().for_each(|agent| crowd.record_agent(agent).unwrap());
        if let Step::Tick(_) = step {
            let crowd = probed.machine.crowd();
            let hits = crowd.take_hits();
            frame = frame.plus(1);
            let history = (hits.total > 0).then(|| recording(crowd).agents.remove(0));
            frames.push((&on_actions, frame, hits, history));
            frames.push((&on_all, frame, recorded.machine.crowd().take_hits(), None));
        }
        Ok(())
    })?;
    let truth = recording(recorded.machine.crowd());
    let counts = frames.into_iter().map(|(list, frame, hits, history)| {
        check(&truth, list, frame, &hits, history.as_ref())
            .map_err(|it| format!("frame {frame}: {it}"))
    });
    counts.sum()
}

fn recording(crowd: &Crowd) -> Recording {
    Recording::from_bytes(&crowd.recording().unwrap()).unwrap()
}

/// At most one breakpoint for each node of the tree of `recording`, or for each of its actions.
fn breakpoints(recording: &Recording, only_actions: bool, dice: &mut Dice) -> Vec<Breakpoint> {
    use Moment::*;
    let module = recording.program.module();
    let (share, is_for_all) = (dice.pick(&[30, 100]), dice.percent(70));
    let mut list = Vec::new();
    for (node, def) in module.trees[recording.tree].nodes.rows().take(200) {
        let is_action =
            matches!(&def.kind, Kind::Leaf(it) if module.leaves[it.leaf].kind.is_action());
        if (is_action || !only_actions) && dice.percent(share) {
            let on = dice.pick(&[Enter, End, Success, Failure, Abort, Abort]);
            let slot = (!is_for_all).then(|| dice.pick(&[0, 1, 2]));
            list.push(Breakpoint { id: node.0, node, on, slot, test: None });
        }
    }
    list
}

/// What the breakpoints should catch of an agent with this `history`.
fn expected(list: &[Breakpoint], history: &History, frame: FrameNumber) -> Vec<Caught> {
    let slot = history.slot as usize;
    let moments = history.during(frame).filter_map(|fact| match fact {
        Fact::Entered(node) => Some((node, Moment::Enter)),
        Fact::Ended(node, outcome) => Some((node, outcome.into())),
        Fact::Aborted(node) => Some((node, Moment::Abort)),
        _ => None,
    });
    let catch = |(node, what): (NodeId, Moment)| {
        let it =
            list.iter().find(|it| it.node == node && it.slot.is_none_or(|only| only == slot))?;
        let is_end = matches!(what, Moment::Success | Moment::Failure);
        (it.on == what || it.on == Moment::End && is_end).then_some((it.id, slot, what))
    };
    moments.filter_map(catch).collect()
}

/// Checks the `hits` of one frame, and the `history` that the first has begun.
fn check(
    truth: &Recording,
    list: &[Breakpoint],
    frame: FrameNumber,
    hits: &Hits,
    history: Option<&History>,
) -> Checked<usize> {
    let chosen = truth.agents.iter().filter(|it| (it.slot as usize) < CHOSEN);
    let wanted = chosen.flat_map(|it| expected(list, it, frame)).take(64);
    let found = hits.first.iter().map(|hit| (hit.breakpoint, hit.agent.slot(), hit.what));
    let (wanted, found) =
        (Vec::from_iter(wanted), Vec::from_iter(found.filter(|it| it.1 < CHOSEN)));
    if found != wanted {
        return Err(format!("the hits are {found:?}, but the recording has {wanted:?}"));
    }
    let Some((history, &(_, slot, _))) = history.zip(found.first()) else { return Ok(found.len()) };
    let whole = truth.agents.iter().find(|it| it.slot as usize == slot).unwrap();
    // The numbers of strings differ from one file to the next.
    let writes = |history: &History| {
        Vec::from_iter(history.during(frame).filter_map(|fact| match fact {
            Fact::Wrote { key, by: Some(by), .. } => Some((key, by)),
            _ => None,
        }))
    };
    let [told, real] = [history, whole].map(|it| (expected(list, it, frame), writes(it)));
    if told != real {
        return Err(format!("the tick of the hit is recorded as {told:?}, but was {real:?}"));
    }
    Ok(found.len())
}
