//! `treeherd scenario`.

use std::path::PathBuf;

use treeherd_tools::replay;

use super::output::OutputArguments;
use super::why::{Which, find, which};
use crate::failure::Failure;
use crate::files::{Destination, Product};
use crate::inputs::recordings;
use crate::terminal::{Output, announce, warn};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A recording, from a game or from `--record`
    recording: PathBuf,
    /// The agent's slot, from 0, or its name in a scenario [default: the first that was recorded]
    #[arg(long, value_name = "N", value_parser = which)]
    agent: Option<Which>,
    #[command(flatten)]
    output: OutputArguments,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let Arguments { recording: path, agent, output } = arguments;
    let recording = recordings::load(path)?;
    let destination = |output| Destination::new(output, Product::Scenario, &[path]);
    let destination = output.output.as_deref().map(destination).transpose()?;
    let replay = replay::scenario(&recording, find(&recording, agent.as_ref(), None)?.slot())?;
    for omission in &replay.omissions {
        warn("the scenario does not have all of the agent's frames", omission);
    }
    match destination {
        Some(destination) => announce(destination.write(replay.text.as_bytes())?),
        None => out.verbatim(replay.text.as_bytes()),
    }
    Ok(())
}
