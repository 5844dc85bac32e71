//! Turns a recorded agent into a scenario that plays its life again, as a test.
//!
//! ```
//! use treeherd_tools::{FRAME, Recording, replay, scenario};
//! use treeherd_vm::{Crowd, Program};
//!
//! let source = "blackboard { hp: int = 9 } action Flee  tree Guard { when hp < 5 { Flee } else { running } }";
//! let program = Program::load(&treeherd_compiler::compile_text("guard.bt", source).into_bytes()?)?;
//! let mut crowd = Crowd::new(&program, "Guard")?;
//! let guard = crowd.spawn();
//! crowd.record_agent(guard)?;
//! crowd.set(guard, program.key("hp")?, 3)?;
//! crowd.tick(FRAME, &mut ());
//!
//! let recording = Recording::from_bytes(&crowd.recording().unwrap_or_default())?;
//! let replay = replay::scenario(&recording, 0)?;
//! assert!(replay.text.ends_with("set hp = 3\ntick\n> start Flee\n"));
//! scenario::check(&program, &replay.text, &mut scenario::NoFolder)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The recording's frames are cut into stretches, each of which begins at a checkpoint. `Writer` plays one
// on a `Stage`, and adds a step wherever the agent's input differs from the recorded one. The calls of each
// frame must then be those that were recorded.
mod calls;
mod frames;
mod rivals;
mod stage;
mod stretch;
mod writer;

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use treeherd_vm::Drive;
use treeherd_vm::format::limits::FILE_BYTES;
use treeherd_vm::internals::recording::Cue;

use self::frames::Frame;
use self::stage::Setting;
use self::stretch::Stretch;
use crate::explain::Agent;
use crate::scenario::lexer::spelling;
use crate::scenario::roster::IMPLICIT;
use crate::scenario::{DRIVES, NoFolder, check};
use crate::wording::one_line;
use crate::{Error, FrameNumber, Recording};

/// How each of these scenarios begins.
#[doc(hidden)]
pub const OPENING: &str = "# Written by Treeherd from a recording";

/// Each holds a copy of the tree, and a game with rollback could need one for every frame.
const MOST_STRETCHES: usize = 32;

/// Enough to write the longest scenario in each manner, three times over. See [`Setting::work_left`].
const MOST_WORK: usize = 8 * FILE_BYTES;

/// A scenario that has been played, and makes the calls that were recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replay {
    /// The scenario. It needs no file but the tree's.
    pub text: String,
    /// The recording's frames that it plays, in order.
    pub frames: Vec<RangeInclusive<FrameNumber>>,
    /// A sentence for each run of the agent's frames that it leaves out, which says why. The text has
    /// them too.
    pub omissions: Vec<String>,
}

/// The scenario of the agent in `slot`, and of any that came after it there, under the recording's
/// latest program.
///
/// # Errors
///
/// If the recording has no such agent, or no frame of it can be replayed.
pub fn scenario(recording: &Recording, slot: u32) -> Result<Replay, Error> {
    Agent::new(recording, Some(slot))?;
    let (frames, mut omissions) = frames::read(&recording.0, slot)?;
    let mut omit = |range: Range<usize>, reason: &str| {
        let mut lived = frames[range].iter().filter(|it| it.is_present).map(|it| it.number);
        let span = lived.next().map(|first| first..=lived.next_back().unwrap_or(first));
        omissions.extend(span.map(|span| omission(&span, reason)));
    };
    let checkpoint_from = |at: usize| {
        frames[at..]
            .iter()
            .position(|it| it.checkpoint().is_some())
            .map_or(frames.len(), |it| at + it)
    };
    let mut at = checkpoint_from(0);
    omit(0..at, "the recording lacks the agent's state before that");
    let breaks = (at + 1..frames.len()).filter(|&it| frames[it].is_break());
    if let Some(first) = breaks.rev().nth(MOST_STRETCHES - 1).map(checkpoint_from) {
        omit(
            at..first,
            &format!("only the latest {MOST_STRETCHES} loads, rollbacks or spawns are kept"),
        );
        at = first;
    }

    let setting = setting(&frames[at..]);
    let (mut stretches, mut room, mut attempts) = (Vec::<Stretch>::new(), FILE_BYTES / 2, 0);
    while let Some(setting) = setting.as_ref().filter(|_| at < frames.len()) {
        let end = (at + 1..frames.len()).find(|&it| frames[it].is_break()).unwrap_or(frames.len());
        let stretch = Stretch::longest(setting, &frames[at..end], stretches.last(), room);
        let reached = at + stretch.frames;
        at = checkpoint_from(reached.max(at + 1));
        omit(
            reached..at,
            stretch.problem.as_deref().unwrap_or("the recording lacks the agent's state then"),
        );
        room = room.saturating_sub(stretch.text.len());
        stretches.extend((stretch.frames > 0).then_some(stretch));
        attempts += 1;
        if attempts == 2 * MOST_STRETCHES || room < FILE_BYTES / 16 {
            omit(at..frames.len(), "the scenario is long enough already");
            break;
        }
    }
    let Some(setting) = setting.filter(|_| !stretches.is_empty()) else {
        let has_transcript = frames.iter().any(|frame| !frame.cues.is_empty());
        let help = match omissions.pop() {
            Some(reason) if has_transcript => reason,
            _ => "record it for 64 frames or more, with this version of Treeherd".to_owned(),
        };
        return Err(Error::new(format!("no frame of agent {slot} can be replayed")).with_help(help));
    };
    let replay = assemble(recording, slot, &setting, &stretches, omissions);
    check(recording.program(), &replay.text, &mut NoFolder).map_err(|mistakes| {
        Error::new(format!("the scenario of agent {slot} does not pass:\n{mistakes}"))
    })?;
    Ok(replay)
}

/// What the stretches of `frames` have in common. The first of those has a checkpoint.
fn setting(frames: &[Frame<'_>]) -> Option<Setting> {
    let (first, module) = (frames.first()?.checkpoint()?, frames.first()?.part.program.module());
    let root = module.trees[first.tree].name.clone();
    let (mut trees, mut is_alone, mut own) = (BTreeSet::new(), true, first.agent);
    for (frame, cue) in frames.iter().flat_map(|it| it.cues.iter().map(move |cue| (it, cue))) {
        let module = frame.part.program.module();
        if let Cue::Checkpoint(checkpoint) = cue {
            own = checkpoint.agent;
            let is_same = own == first.agent && module.trees[checkpoint.tree].name == root;
            is_alone &= checkpoint.others.is_empty() && (is_same || !checkpoint.is_break);
            trees.insert(module.trees[checkpoint.tree].name.clone());
        } else if let &Cue::Restart(tree) = cue {
            trees.insert(module.trees[tree].name.clone());
        }
        cue.each_agent(module, |agent| is_alone &= agent == own);
    }
    is_alone &= trees.len() == 1 && frames.iter().all(|it| !it.cues.contains(&Cue::Despawned));
    Some(Setting { root, trees, name: is_alone.then_some(IMPLICIT), work_left: MOST_WORK.into() })
}

fn assemble(
    recording: &Recording,
    slot: u32,
    setting: &Setting,
    stretches: &[Stretch],
    omissions: Vec<String>,
) -> Replay {
    let mut frames: Vec<RangeInclusive<FrameNumber>> = Vec::new();
    for span in stretches.iter().map(Stretch::span) {
        match frames.last_mut().filter(|last| last.end().plus(1) == *span.start()) {
            Some(last) => *last = *last.start()..=*span.end(),
            None => frames.push(span),
        }
    }
    let spans = Vec::from_iter(frames.iter().map(numbers)).join(", ");
    let mut text = format!("{OPENING} of agent {slot}: frames {spans}.\n");
    text.extend(omissions.iter().map(|omission| format!("# {omission}\n")));
    text += &format!("tree {}\n", spelling(&setting.root));
    let drive = DRIVES.iter().find(|it| it.1 == recording.0.drive && it.1 != Drive::Events);
    text.extend(drive.map(|(name, _)| format!("drive {name}\n")));
    text.extend(stretches.iter().map(|stretch| format!("\n{}", stretch.text)));
    Replay { text, frames, omissions }
}

fn omission(span: &RangeInclusive<FrameNumber>, reason: &str) -> String {
    let subject = if span.start() == span.end() { ["Frame", "is"] } else { ["Frames", "are"] };
    format!("{} {} {} left out: {}.", subject[0], numbers(span), subject[1], one_line(reason, 400))
}

/// `7 to 12`, or `7`.
fn numbers(span: &RangeInclusive<FrameNumber>) -> String {
    let (first, last) = (span.start(), span.end());
    if first == last { first.to_string() } else { format!("{first} to {last}") }
}
