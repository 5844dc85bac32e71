//! `treeherd run`.

use std::path::PathBuf;

use crate::failure::Failure;
use crate::scenarios::{PlayArguments, ScenarioFile};
use crate::terminal::Output;
use crate::trees::{self, TreeArguments};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: TreeArguments,
    /// The steps to play
    #[arg(long, value_name = "FILE")]
    scenario: PathBuf,
    #[command(flatten)]
    play: PlayArguments,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let program = trees::load(&arguments.source.files)?;
    let scenario = ScenarioFile::read(&arguments.scenario)?;
    let settings = arguments.play.settings(arguments.source.tree.clone());
    for line in scenario.play(&program, settings)? {
        writeln!(out, "{line}");
    }
    Ok(())
}
