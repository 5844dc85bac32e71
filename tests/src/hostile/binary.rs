//! Any bytes as a compiled file, a save or a recording, with their lengths and checksums mended.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::LazyLock;

use treeherd_tools::explain::Explainer;
use treeherd_tools::graph::{Dot, Svg};
use treeherd_tools::outline::Outline;
use treeherd_tools::replay;
use treeherd_vm::format;
use treeherd_vm::internals::recording::{Assembler, Recording};
use treeherd_vm::{Crowd, Drive, Options, Program, RecordOptions, Snapshot, StateError};

use super::assert_printable;
use super::drill::{
    FRAMES, Fickle, ROWS, assert_served, exercise, hold_against_walker, leave, live,
};
use crate::cases::EVERY_NODE;
use crate::compile;

/// Loads any bytes as a compiled file, runs it, draws it and holds it against the walker.
pub fn compiled(bytes: &[u8]) -> bool {
    let Some(program) = load_and_run(bytes) else { return false };
    let outline = Outline::new(&program, program.default_tree()).unwrap();
    black_box((Dot(&outline).to_string(), Svg(&outline).to_string()));
    hold_against_walker(&program);
    true
}

/// Loads any bytes as a compiled file, and runs it.
pub fn load_and_run(bytes: &[u8]) -> Option<Program> {
    let mut file = bytes.to_vec();
    format::reseal(&mut file);
    Program::load(&file).inspect(exercise).map_err(|error| black_box(error.to_string())).ok()
}

/// Loads any bytes as a save, and runs on. Mostly it is into the tree that the save itself holds,
/// and otherwise into a stranger.
pub fn save(bytes: &[u8]) -> bool {
    let save = mended(bytes);
    let own = embedded_file(&save).and_then(|file| Program::load(&save[file]).ok());
    let Some(own) = own else { return save_of(&STRANGERS[0], &save) };
    save_of(stranger_to(&own).filter(|_| crc_byte(&save) < 64).unwrap_or(&own), &save)
}

/// A tree with every node, under the names that most seeds give theirs.
static STRANGERS: LazyLock<[Program; 2]> = LazyLock::new(|| {
    ["Everything", "Main"].map(|name| compile(&EVERY_NODE.replace("Everything", name)))
});

/// Another program, to which the agents of `program` can be moved.
pub(super) fn stranger_to(program: &Program) -> Option<&'static Program> {
    STRANGERS.iter().find(|it| it.default_tree() == program.default_tree())
}

/// Loads any bytes as a save of a crowd or of agents of `program`, and runs on.
pub fn save_of(program: &Program, bytes: &[u8]) -> bool {
    let save = mended(bytes);
    let drive = [Drive::Events, Drive::Polling, Drive::Hybrid][crc_byte(&save) % 3];
    let tree = program.default_tree();
    let mut crowd = Crowd::with_options(program, tree, Options::new().drive(drive)).unwrap();
    crowd.set_budget(NonZeroUsize::new(crc_byte(&save) % 4));
    let loaded = match crowd.load(&save) {
        Err(StateError::NotACrowd) => crowd.load_agents(&save).map(|(_, report)| report),
        other => other,
    };
    let Ok(report) = loaded.map_err(|error| black_box(error.to_string())) else {
        assert_eq!(crowd.slots(), 0, "a refused save left something behind");
        return false;
    };
    black_box((report.to_string(), crowd.state_hash()));
    crowd.spawn();
    let agents = Vec::from_iter(crowd.agents());
    assert_served(crowd.try_list_running(&agents, &mut Fickle::default()));
    let mut snapshot = Snapshot::new();
    crowd.snapshot(&mut snapshot);
    if let Ok(id) = crowd.intern("newcomer") {
        assert_eq!(crowd.text(id), Some("newcomer"));
        crowd.release(id).unwrap();
    }
    crowd.record_agent(agents[0]).unwrap();
    live(&mut crowd, &agents, 0..FRAMES);
    Recording::from_bytes(&crowd.recording().unwrap()).expect("the crowd wrote a bad recording");
    crowd.load(&crowd.save()).expect("the crowd wrote a bad save");
    crowd.restore(&snapshot).unwrap();
    leave(&mut crowd);
    true
}

/// What stands before each of a feed's messages, in an input of [`recording`].
pub(super) const MESSAGE: &[u8] = b"<message>";

/// Reads any bytes as a recording or as a feed's messages, and explains, draws and replays that.
pub fn recording(bytes: &[u8]) -> bool {
    if bytes.starts_with(MESSAGE) {
        return feed(bytes);
    }
    let read = Recording::from_bytes(&mended(bytes));
    let Ok(recording) = read.map_err(|error| black_box(error.to_string())) else { return false };
    recording.parts().rev().take(ROWS).for_each(explain);
    Recording::from_bytes(&recording.to_bytes()).expect("a bad recording was written");
    let slots = Vec::from_iter(recording.agents.iter().take(2).map(|agent| agent.slot));
    let recording = recording.into();
    black_box(treeherd_tools::view::page(&recording));
    for slot in slots {
        match replay::scenario(&recording, slot) {
            Ok(replay) => replay.omissions.iter().for_each(|it| assert_printable(it)),
            Err(error) => assert_printable(error.help().unwrap_or_default()),
        }
    }
    true
}

fn feed(bytes: &[u8]) -> bool {
    let (bytes, mut assembler) = (resealed(bytes), Assembler::new(RecordOptions::new()));
    let starts = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(MESSAGE));
    for span in Vec::from_iter(starts.chain([bytes.len()])).windows(2) {
        let pushed = assembler.push(&bytes[span[0] + MESSAGE.len()..span[1]]);
        black_box(pushed.map_err(|error| error.to_string()).is_ok());
    }
    let file = assembler.recording().map(|it| it.to_bytes());
    file.inspect(|file| assert!(recording(file), "a bad recording was assembled")).is_some()
}

fn explain(part: &Recording) {
    let explainer = Explainer::new(part);
    let nodes = &part.program.module().trees[part.tree].nodes;
    for agent in part.agents.iter().take(ROWS) {
        for told in explainer.frames(agent).take(ROWS * 2) {
            let answers = explainer.why_not(agent, told.frame, nodes.ids().take(ROWS * ROWS));
            for line in answers.iter().flat_map(|answer| &answer.reasons).chain(&told.lines) {
                assert_printable(&line.text);
            }
        }
    }
}

/// A save or a recording, with its length and checksums made right.
fn mended(bytes: &[u8]) -> Vec<u8> {
    format::seal_save(resealed(bytes))
}

/// `bytes`, with the checksum of each tree in them made right.
fn resealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let mut rest = &mut bytes[..];
    while let Some(file) = embedded_file(rest).filter(|file| !file.is_empty()) {
        format::reseal(&mut rest[file.clone()]);
        rest = &mut rest[file.end..];
    }
    bytes
}

/// A number that any change to a sealed save changes.
fn crc_byte(save: &[u8]) -> usize {
    save.get(12).copied().unwrap_or(0).into()
}

/// Where a save or a recording has its copy of the tree.
pub fn embedded_file(save: &[u8]) -> Option<Range<usize>> {
    let start = save.windows(format::MAGIC.len()).position(|bytes| bytes == format::MAGIC)?;
    let length = u32::from_le_bytes(*save.get(start + 16..)?.first_chunk()?) as usize;
    Some(start..start.checked_add(length)?).filter(|file| file.end <= save.len())
}
