//! The `treeherd` command. `docs/cli.md` is its manual.

mod commands;
mod crash;
mod failure;
mod files;
mod inputs;
mod live;
mod lsp;
mod terminal;
#[cfg(windows)]
mod wildcards;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::failure::Fault;
use crate::terminal::{Output, complain};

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

fn main() -> ExitCode {
    crash::install();
    files::fail_past_size_limit();
    treeherd_bindings::stack::with_room(run)
}

fn run() -> ExitCode {
    let words = std::env::args_os();
    #[cfg(windows)]
    let words = words.flat_map(wildcards::expand);
    let mut out = Output::new();
    let done = match Arguments::try_parse_from(words) {
        Ok(Arguments { command }) => command.execute(&mut out),
        Err(wrong) if wrong.use_stderr() => {
            complain(wrong.render().ansi());
            return Fault::Call.into();
        }
        // Left to itself, `clap` would not notice that the help or the version was lost.
        Err(help) => {
            write!(out, "{}", help.render().ansi());
            Ok(())
        }
    };
    let mut code = ExitCode::SUCCESS;
    for failure in [out.finish(), done].into_iter().filter_map(Result::err) {
        failure.report();
        code = failure.fault().into();
    }
    code
}
