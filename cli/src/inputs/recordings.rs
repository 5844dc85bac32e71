//! Recordings, as `why`, `view` and `scenario` open them.

use std::num::ParseIntError;
use std::path::{Path, PathBuf};

use treeherd_tools::explain::Agent;
use treeherd_tools::{Error, FrameNumber, Recording};

use crate::failure::Failure;
use crate::files;
use crate::terminal::warn;

const HOW_TO_RECORD: &str = "`run` and `bench` write one with `--record OUT`";

#[derive(clap::Args)]
pub struct RecordedAgent {
    /// A recording, from a game or from `--record`
    pub recording: PathBuf,
    /// The agent's slot, from 0, or its name in a scenario [default: the first that was recorded]
    #[arg(long, value_name = "N", value_parser = which)]
    agent: Option<Which>,
}

impl RecordedAgent {
    /// The agent that `--agent` means in `frame`.
    pub fn find<'a>(
        &self,
        recording: &'a Recording,
        frame: Option<FrameNumber>,
    ) -> Result<Agent<'a>, Error> {
        match &self.agent {
            None => Agent::new(recording, None),
            Some(Which::Slot(slot)) => Agent::new(recording, Some(*slot)),
            Some(Which::Name(name)) => Agent::named(recording, name, frame),
        }
    }
}

#[derive(Clone)]
enum Which {
    Slot(u32),
    Name(String),
}

fn which(text: &str) -> Result<Which, ParseIntError> {
    match text.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        true => Ok(Which::Name(text.to_owned())),
        false => text.parse().map(Which::Slot),
    }
}

/// Reads a recording. One from a stripped program gets a warning, since it has no positions.
pub fn load(path: &Path) -> Result<Recording, Failure> {
    let bytes = files::read(path).map_err(|error| Failure::file("read", path, &error))?;
    let recording = Recording::from_bytes(&bytes).map_err(|error| {
        let help = match error.is_newer() {
            true => Some("a newer `treeherd` can read it"),
            false => (!Recording::is_signed(&bytes)).then_some(HOW_TO_RECORD),
        };
        Failure::new(format!("cannot load `{}`: {error}", path.display()))
            .help(help.map(str::to_owned))
    })?;
    if recording.program().descriptions().is_none() {
        let path = path.display();
        let message = format!("`{path}` is from a stripped program, so it has no source positions");
        warn(&message, "record a program compiled without `--strip`");
    }
    Ok(recording)
}
