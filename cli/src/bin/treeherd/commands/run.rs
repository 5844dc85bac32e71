//! `treeherd run`.

use std::path::PathBuf;

use treeherd::scenario::{TraceLine, record};

use crate::failure::Failure;
use crate::recordings::Destination;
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
    /// Write a recording of every frame, for `why` and `view`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let TreeArguments { files, tree, xml } = &arguments.source;
    let mut scenario = ScenarioFile::read(&arguments.scenario)?;
    let settings = arguments.play.settings(scenario.choose_tree(tree.as_deref(), xml));
    let program = trees::load(files, scenario.compiler.clone())?;
    let mut show = |trace: Vec<TraceLine>| trace.iter().for_each(|line| writeln!(out, "{line}"));
    let Some(path) = &arguments.record else { return scenario.play(&program, settings).map(show) };
    let destination = Destination::new(path)?;
    let (trace, recording) = scenario.play_with(record, &program, settings)?;
    show(trace);
    out.flush();
    destination.write(&recording)
}
