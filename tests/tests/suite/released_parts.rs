//! A recording of format 2 that has parts, landmarks and a transcript. As with the files of
//! `released`, every later release must open it whole, and replay it.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use treeherd_tools::replay;
use treeherd_vm::internals::recording::{Cue, Recording};

pub fn path(extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("cases/parts.v2.{extension}"))
}

/// What the file means.
fn story(file: &[u8]) -> String {
    assert_eq!(file[8..12], 2u32.to_le_bytes());
    let (recording, mut story) = (Recording::from_bytes(file).unwrap(), String::new());
    for part in recording.parts() {
        let (first, agent) = (part.first_frame, &part.agents[0]);
        writeln!(story, "From frame {first}, with {} facts", agent.facts.len()).unwrap();
        story.extend(part.landmarks.iter().map(|landmark| format!("{landmark:?}\n")));
        for (frame, bytes) in &agent.transcript {
            let cues = Cue::read_all(bytes, part.program.module()).unwrap();
            story.extend(cues.iter().map(|cue| format!("{frame} {cue:?}\n")));
        }
    }
    // A `restore` has a save, whose bytes are for the release that writes the scenario to choose.
    let replay = replay::scenario(&recording.into(), 0).unwrap();
    let kept = replay.text.lines().filter(|line| line.starts_with(['#', '>']));
    story + &String::from_iter(kept.flat_map(|line| [line, "\n"]))
}

#[test]
fn a_recording_with_parts_and_a_transcript_still_means_the_same() {
    // Renaming a type may change this listing's words, but nothing may change what they say.
    let (file, pinned) = (fs::read(path("btr")).unwrap(), fs::read_to_string(path("txt")).unwrap());
    assert_eq!(Vec::from_iter(story(&file).lines()), Vec::from_iter(pinned.lines()));
}
