//! Plays one script on a crowd that both records and feeds, and holds the two to each other.

use treeherd_vm::internals::recording::{Assembler, Feed, LandmarkKind, Recording};
use treeherd_vm::{Crowd, Program, RecordOptions, Snapshot};

use super::keeping::{Run, each_step};
use super::{Checked, Setup};
use crate::generate::Dice;
use crate::script::Step;

/// Requires that a feed, put together again, is the crowd's own recording, byte for byte. Agents
/// are chosen and forgotten on the way, and the crowd is loaded, rolled back, replaced, and reloaded
/// to either of `programs`, which differ only in their layout. Gives the most parts that it had.
pub fn assembled(programs: [&Program; 2], script: &[Step], setup: Setup) -> Checked<usize> {
    let mut dice = Dice::new(setup.settings.seed);
    let mut run = Run::new(programs[0], script, setup.drive(), setup.bulk, setup);
    let options = RecordOptions::new().count_crowd(dice.percent(50));
    let kept = options.frames(dice.pick(&[4, 1000]));
    let (mut feed, mut assembler, mut parts) = (Feed::new(options), Assembler::new(kept), 0);
    let crowd = run.machine.crowd();
    crowd.set_budget(setup.budget);
    crowd.start_recording(kept);
    feed.attach(crowd);
    each_step(script, |step| {
        run.play(step);
        let crowd = run.machine.crowd();
        let someone = crowd.agents().nth(dice.below(3));
        match (dice.below(30), someone) {
            (0..8, Some(agent)) => {
                crowd.record_agent(agent).unwrap();
                feed.watch(crowd, agent.slot() as u32);
            }
            (8, Some(agent)) => {
                crowd.forget_agent(agent);
                feed.unwatch(crowd, agent.slot() as u32);
            }
            (9 | 10, _) => _ = crowd.reload(dice.pick(&programs)).unwrap(),
            (11, _) => _ = crowd.load(&crowd.save()).unwrap(),
            (12, _) => {
                let mut snapshot = Snapshot::new();
                crowd.snapshot(&mut snapshot);
                let mut other = Crowd::from_snapshot(&snapshot).unwrap();
                other.set_budget(setup.budget);
                other.inherit_recording(crowd, LandmarkKind::Rollback);
                *crowd = other;
            }
            (13, _) => {
                let bookmark = run.machine.bookmark();
                run.machine.roll_back(&bookmark);
            }
            _ => {}
        }
        let crowd = run.machine.crowd();
        if dice.percent(60) {
            return Ok(());
        }
        let message = feed.take(crowd);
        message.iter().try_for_each(|it| assembler.push(it)).map_err(|error| error.to_string())?;
        if dice.percent(25) {
            let (fed, own) = (assembler.recording().unwrap(), crowd.recording().unwrap());
            let read = Recording::from_bytes(&own).map_err(|error| error.to_string())?;
            if fed.to_bytes() != own {
                return Err(format!("the feed gives {fed:?}\nand the crowd {read:?}"));
            }
            parts = parts.max(read.parts().count());
        }
        Ok(())
    })?;
    Ok(parts)
}
