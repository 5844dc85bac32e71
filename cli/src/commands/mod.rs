//! One module for each command, with its `Arguments` and an `execute` that carries them out.

mod bench;
mod bindings;
mod check;
mod compile;
mod completions;
mod fmt;
mod graph;
mod inspect;
mod live;
mod lsp;
mod model;
mod new;
mod output;
mod run;
mod scenario;
mod test;
mod view;
mod why;

use clap::Subcommand;

use crate::failure::Failure;
use crate::terminal::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Write a starter tree and its scenario
    New(new::Arguments),
    /// Compile trees to the .btc file that a game loads
    Compile(compile::Arguments),
    /// Report mistakes and warnings, and write nothing
    Check(check::Arguments),
    /// Lay .bt files out in the one style
    Fmt(fmt::Arguments),
    /// Write typed bindings for a tree
    Bindings(bindings::Arguments),
    /// Write the leaves as a TreeNodesModel, for Groot's palette
    Model(model::Arguments),
    /// Show a tree's nodes, what wakes its agents, and their size
    Inspect(inspect::Arguments),
    /// Draw a tree as text, SVG or DOT
    Graph(graph::Arguments),
    /// Play a scenario and print the trace
    Run(run::Arguments),
    /// Check scenarios against their `>` expectations
    Test(test::Arguments),
    /// Measure the frames of a crowd that runs a tree
    Bench(bench::Arguments),
    /// Write a recording as a web page, to step through
    View(view::Arguments),
    /// Say why a recorded agent did what it did, or did not do something
    Why(why::Arguments),
    /// Write a recorded agent as a scenario that replays it
    Scenario(scenario::Arguments),
    /// Watch, pause and change the agents of a running game, in a browser
    Live(live::Arguments),
    /// Serve an editor over the Language Server Protocol
    Lsp(lsp::Arguments),
    /// Print a script that completes these commands in a shell
    Completions(completions::Arguments),
}

impl Command {
    pub fn execute(self, out: &mut Output) -> Result<(), Failure> {
        match self {
            Self::New(arguments) => new::execute(&arguments, out),
            Self::Compile(arguments) => compile::execute(&arguments),
            Self::Check(arguments) => check::execute(&arguments, out),
            Self::Fmt(arguments) => fmt::execute(&arguments, out),
            Self::Bindings(arguments) => bindings::execute(&arguments, out),
            Self::Model(arguments) => model::execute(&arguments, out),
            Self::Inspect(arguments) => inspect::execute(&arguments, out),
            Self::Graph(arguments) => graph::execute(&arguments, out),
            Self::Run(arguments) => run::execute(&arguments, out),
            Self::Test(arguments) => test::execute(&arguments, out),
            Self::Bench(arguments) => bench::execute(&arguments, out),
            Self::View(arguments) => view::execute(&arguments),
            Self::Why(arguments) => why::execute(&arguments, out),
            Self::Scenario(arguments) => scenario::execute(&arguments, out),
            Self::Live(arguments) => live::execute(arguments, out),
            Self::Lsp(arguments) => lsp::execute(&arguments),
            Self::Completions(arguments) => completions::execute(&arguments, out),
        }
    }
}
