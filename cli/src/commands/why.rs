//! `treeherd why`.

use anstyle::Style;
use treeherd_tools::FrameNumber;
use treeherd_tools::explain::{Explanation, Line, Topic};

use crate::failure::Failure;
use crate::inputs::recordings::{self, RecordedAgent};
use crate::terminal::{ACCENT, BAD, FAINT, GOOD, NOTABLE, Output, STRONG};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    subject: RecordedAgent,
    /// The frame, numbered as in the trace of `run` [default: the last]
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// Say what kept this action or instant from running, or a `become` of this tree, or a `send … to` of this event
    #[arg(long, value_name = "ACTION")]
    not: Option<String>,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let recording = recordings::load(&arguments.subject.recording)?;
    let frame = arguments.frame.map(FrameNumber);
    let agent = arguments.subject.find(&recording, frame)?;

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
