//! Writes, in the current folder, recordings that a game can make and the command cannot, and
//! a page that is fed with the data of a game that goes on.

use std::error::Error;
use std::fs;
use std::num::NonZeroUsize;
use std::time::Duration;

use treeherd_tools::{Recording, view};
use treeherd_vm::{Collector, Crowd, Program, RecordOptions, Snapshot};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const WARRIOR: &str = include_str!("../../../examples/warrior.bt");

fn main() -> Result {
    sparse()?;
    budgeted()?;
    sampled()?;
    fed()
}

fn compile(source: &str) -> Result<Program> {
    Ok(Program::load(&treeherd_compiler::compile_text("warrior.bt", source).into_bytes()?)?)
}

fn tick(crowd: &mut Crowd, frames: u32) {
    (0..frames).for_each(|_| _ = crowd.tick(Duration::from_millis(100), &mut Collector::new()));
}

fn keep(crowd: &Crowd, name: &str) -> Result {
    Ok(fs::write(name, crowd.recording().ok_or("it is not recording")?)?)
}

/// Recordings with little in them.
fn sparse() -> Result {
    let mut crowd = Crowd::new(&compile(WARRIOR)?, "Warrior")?;
    let warriors = crowd.spawn_many(3);

    // Past 2^53, where JavaScript's numbers skip.
    crowd.start_recording(
        RecordOptions::new().count_crowd(true).first_frame(10_000_000_000_000_001),
    );
    keep(&crowd, "empty.btr")?;
    tick(&mut crowd, 4);
    keep(&crowd, "unchosen.btr")?;

    crowd.record_agent(warriors[1])?;
    tick(&mut crowd, 2);
    crowd.despawn(warriors[1])?;
    tick(&mut crowd, 2);
    crowd.record_agent(warriors[2])?;
    keep(&crowd, "late.btr")?;

    crowd.start_recording(RecordOptions::new());
    crowd.record_agent(warriors[0])?;
    tick(&mut crowd, 2);
    keep(&crowd, "uncounted.btr")
}

/// The last of three agents waits for a budget of one tick a frame. Then the crowd is rolled back.
fn budgeted() -> Result {
    let mut crowd = Crowd::new(&compile(WARRIOR)?, "Warrior")?;
    let warriors = crowd.spawn_many(3);
    crowd.set_budget(Some(NonZeroUsize::MIN));
    crowd.record_agent(warriors[2])?;
    tick(&mut crowd, 4);
    let mut snapshot = Snapshot::default();
    crowd.snapshot(&mut snapshot);
    tick(&mut crowd, 2);
    crowd.restore(&snapshot)?;
    tick(&mut crowd, 2);
    keep(&crowd, "budgeted.btr")
}

/// A crowd of which a debugger counts only a sample.
fn sampled() -> Result {
    let mut crowd = Crowd::new(&compile(WARRIOR)?, "Warrior")?;
    crowd.spawn_many(20_000);
    crowd.start_recording(RecordOptions::new());
    crowd.sample_crowd(true);
    tick(&mut crowd, 2);
    keep(&crowd, "sampled.btr")
}

/// `fed.html`, and the latest 150 frames as of some frames: `fed-200.json` and so on.
fn fed() -> Result {
    let extension = view::Extension {
        markup: r#"<template id="added"></template>"#,
        script: r#"
            hooks.node = (row) => [make("button", "", `Break at ${row.data.node}`)];
            hooks.key = (key) => [Object.assign(make("input"), { ariaLabel: key.name, size: 4 })];"#,
        ..view::Extension::default()
    };
    fs::write("fed.html", view::empty_page(&extension))?;

    let program = compile(WARRIOR)?;
    let is_alert = program.key::<bool>("is_alert")?;
    let mut crowd = Crowd::new(&program, "Warrior")?;
    let warriors = crowd.spawn_many(3);
    crowd.start_recording(RecordOptions::new().frames(150).count_crowd(true));
    crowd.record_agent(warriors[0])?;
    crowd.record_agent(warriors[1])?;
    for frame in 1..=410 {
        match frame {
            210 => crowd.record_agent(warriors[2])?,
            401 => _ = crowd.reload(&compile(&WARRIOR.replace("500", "400"))?)?,
            _ if frame < 400 && frame % 10 == 0 => {
                crowd.set(warriors[frame / 10 % 2], is_alert, frame % 40 < 20)?;
            }
            _ => {}
        }
        tick(&mut crowd, 1);
        if [200, 230, 400, 410].contains(&frame) {
            let recording = Recording::from_bytes(&crowd.recording().ok_or("it has stopped")?)?;
            fs::write(format!("fed-{frame}.json"), view::data(&recording))?;
        }
    }
    Ok(())
}
