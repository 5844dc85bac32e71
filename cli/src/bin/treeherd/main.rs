//! The `treeherd` command. `docs/cli.md` is its manual.

mod commands;
mod crash;
mod failure;
mod files;
mod overwrite;
mod recordings;
mod scenarios;
mod terminal;
mod trees;
mod watch;
mod xml;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{
    bench, bindings, check, compile, completions, graph, inspect, model, new, run, test, view, why,
};
use crate::failure::Failure;
use crate::terminal::Output;

/// Compiles, checks, runs and measures behavior trees.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(
    after_help = "Exit codes: 0 when fine, 1 for a problem in the input, 2 for a wrong call."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a starter tree and its scenario
    New(new::Arguments),
    /// Compile trees to the .btc file that a game loads
    Compile(compile::Arguments),
    /// Report mistakes and warnings, and write nothing
    Check(check::Arguments),
    /// Print typed bindings for a tree
    Bindings(bindings::Arguments),
    /// Write the leaves as a TreeNodesModel, for Groot's palette
    Model(model::Arguments),
    /// Show a tree's nodes, what wakes its agents, and their size
    Inspect(inspect::Arguments),
    /// Draw a tree as text, SVG or DOT
    Graph(graph::Arguments),
    /// Play a scenario on one agent and print the trace
    Run(run::Arguments),
    /// Check scenarios against their `>` expectations
    Test(test::Arguments),
    /// Measure the frames of a crowd that runs a tree
    Bench(bench::Arguments),
    /// Write a recording as a web page, to step through
    View(view::Arguments),
    /// Say why a recorded agent did what it did, or did not do something
    Why(why::Arguments),
    /// Print a script that completes these commands in a shell
    Completions(completions::Arguments),
}

impl Command {
    fn execute(self, out: &mut Output) -> Result<(), Failure> {
        match self {
            Self::New(arguments) => new::execute(&arguments, out),
            Self::Compile(arguments) => compile::execute(&arguments),
            Self::Check(arguments) => check::execute(&arguments, out),
            Self::Bindings(arguments) => bindings::execute(&arguments, out),
            Self::Model(arguments) => model::execute(&arguments, out),
            Self::Inspect(arguments) => inspect::execute(&arguments, out),
            Self::Graph(arguments) => graph::execute(&arguments, out),
            Self::Run(arguments) => run::execute(&arguments, out),
            Self::Test(arguments) => test::execute(&arguments, out),
            Self::Bench(arguments) => bench::execute(&arguments, out),
            Self::View(arguments) => view::execute(&arguments),
            Self::Why(arguments) => why::execute(&arguments, out),
            Self::Completions(arguments) => completions::execute(&arguments, out),
        }
    }
}

fn main() -> ExitCode {
    crash::install();
    let command = Arguments::parse().command;
    let mut out = Output::new();
    let done = command.execute(&mut out);
    let mut code = ExitCode::SUCCESS;
    for failure in [out.finish(), done].into_iter().filter_map(Result::err) {
        failure.report();
        code = ExitCode::FAILURE;
    }
    code
}
