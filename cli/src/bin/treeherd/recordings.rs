//! Recordings on disk: where `--record` may put one, and how the commands that read one open it.

use std::io::ErrorKind;
use std::path::Path;

use treeherd::wording::printable;
use treeherd_vm::format::recording::{History, Recording};

use crate::failure::Failure;
use crate::files;
use crate::overwrite::Product;
use crate::terminal::{HELP, NOTABLE, complain};

const HOW_TO_RECORD: &str = "`run` and `bench` write one with `--record FILE`";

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
    if recording.program.descriptions().is_none() {
        complain(format_args!(
            "{NOTABLE}warning{NOTABLE:#}: `{}` is from a stripped program, so it has no source \
             positions\n  {HELP}help{HELP:#}: record a program compiled without `--strip`\n",
            printable(&path.to_string_lossy())
        ));
    }
    Ok(recording)
}

/// The agent in `slot`, or else the first that was recorded.
pub fn agent(recording: &Recording, slot: Option<u32>) -> Result<&History, Failure> {
    const MOST_LISTED: usize = 16;
    let agents = &recording.agents;
    let found = agents.iter().find(|agent| slot.is_none_or(|slot| slot == agent.slot));
    found.ok_or_else(|| {
        let slots = Vec::from_iter(agents.iter().take(MOST_LISTED).map(|it| it.slot.to_string()));
        let help = match agents.len() {
            0 => "a game chooses agents with `Crowd::record_agent`".to_owned(),
            1 => format!("it has only agent {}", slots[0]),
            2..=MOST_LISTED => format!("it has agents {}", slots.join(", ")),
            all => format!("it has agents {} and {} more", slots.join(", "), all - MOST_LISTED),
        };
        let which = slot.map(|slot| format!(" {slot}")).unwrap_or_default();
        Failure::new(format!("the recording has no agent{which}")).help(help)
    })
}

/// Where a recording is to go. It is checked first, since making one can take long.
pub struct Destination<'a>(&'a Path);

impl<'a> Destination<'a> {
    /// Refuses a file that holds anything but an earlier recording.
    pub fn new(path: &'a Path) -> Result<Self, Failure> {
        Product::Recording.may_replace(path, None::<&Path>)?;
        if path.is_dir() {
            return Err(Failure::file("write", path, &ErrorKind::IsADirectory.into()));
        }
        if !files::folder_of(path).is_dir() {
            return Err(Failure::file("write", path, &ErrorKind::NotFound.into()));
        }
        Ok(Self(path))
    }

    pub fn write(self, recording: &[u8]) -> Result<(), Failure> {
        files::write(self.0, recording)
    }
}
