//! `treeherd why`.

use std::path::PathBuf;

use anstyle::Style;
use treeherd_tools::explain::{Agent, Explanation, Line, Topic};
use treeherd_tools::{Error, FrameNumber, Recording};

use crate::failure::Failure;
use crate::inputs::recordings;
use crate::terminal::{ACCENT, BAD, FAINT, GOOD, NOTABLE, Output, STRONG};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A recording, from a game or from `--record`
    recording: PathBuf,
    /// The agent's slot, from 0, or its name in a scenario [default: the first that was recorded]
    #[arg(long, value_name = "N", value_parser = which)]
    agent: Option<Which>,
    /// The frame, numbered as in the trace of `run` [default: the last]
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// Say what kept this action or instant from running, or a `become` of this tree, or a `send … to` of this event
    #[arg(long, value_name = "ACTION")]
    not: Option<String>,
}

#[derive(Clone)]
pub enum Which {
    Slot(u32),
    Name(String),
}

pub fn which(text: &str) -> Result<Which, std::num::ParseIntError> {
    match text.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        true => Ok(Which::Name(text.to_owned())),
        false => text.parse().map(Which::Slot),
    }
}

/// The agent that `--agent` means in `frame`.
pub fn find<'a>(
    recording: &'a Recording,
    which: Option<&Which>,
    frame: Option<FrameNumber>,
) -> Result<Agent<'a>, Error> {
    match which {
        None => Agent::new(recording, None),
        Some(Which::Slot(slot)) => Agent::new(recording, Some(*slot)),
        Some(Which::Name(name)) => Agent::named(recording, name, frame),
    }
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let recording = recordings::load(&arguments.recording)?;
    let frame = arguments.frame.map(FrameNumber);
    let agent = find(&recording, arguments.agent.as_ref(), frame)?;

    let Explanation { frame, headline, lines, .. } = match &arguments.not {
        None => agent.why(frame)?,
        Some(action) => agent.why_not(action, frame)?,
    };
    let name = agent.name(frame).map(|name| format!(" ({name})")).unwrap_or_default();
    writeln!(out, "{STRONG}Agent {}{name}, frame {frame}{STRONG:#}: {headline}", agent.slot());
    lines.iter().for_each(|line| show(line, out));
    Ok(())
}

fn show(line: &Line, out: &mut Output) {
    let style = match line.topic {
        Topic::Woke | Topic::Waiting | Topic::Because => NOTABLE,
        Topic::Guard | Topic::Place | Topic::Tree => ACCENT,
        Topic::Aborted | Topic::Dropped => BAD,
        Topic::Started => GOOD,
        Topic::Cause => FAINT,
        Topic::Host
        | Topic::Wrote
        | Topic::Event
        | Topic::Chose
        | Topic::Ended
        | Topic::Called
        | Topic::Cooldown
        | Topic::Claim
        | Topic::Running => Style::new(),
    };
    write!(out, "  {style}{:9}{style:#}{}", line.topic.label(), line.text);
    match &line.position {
        Some(position) => writeln!(out, "  {FAINT}{position}{FAINT:#}"),
        None => writeln!(out),
    }
}
