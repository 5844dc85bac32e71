//! `treeherd scenario`.

use treeherd_tools::replay;

use super::output::OutputArguments;
use crate::failure::Failure;
use crate::files::{Destination, Product};
use crate::inputs::recordings::{self, RecordedAgent};
use crate::terminal::{Output, announce, warn};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    subject: RecordedAgent,
    #[command(flatten)]
    output: OutputArguments,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let Arguments { subject, output } = arguments;
    let path = &subject.recording;
    let recording = recordings::load(path)?;
    let destination = |output| Destination::new(output, Product::Scenario, &[path]);
    let destination = output.output.as_deref().map(destination).transpose()?;
    let replay = replay::scenario(&recording, subject.find(&recording, None)?.slot())?;
    for omission in &replay.omissions {
        warn("the scenario does not have all of the agent's frames", omission);
    }
    match destination {
        Some(destination) => announce(destination.write(replay.text.as_bytes())?),
        None => out.verbatim(replay.text.as_bytes()),
    }
    Ok(())
}
