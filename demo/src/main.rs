//! A village of 100,000 that runs `examples/village.bt` through its typed bindings.
//!
//! To learn the bindings, read `build.rs`, `village/mod.rs`, `village/actions.rs` and `reload.rs`.
//! The rest is the game.

mod headless;
mod map;
mod reload;
mod screen;
mod village;

/// What `build.rs` generated from the tree.
mod tree {
    include!(concat!(env!("OUT_DIR"), "/village.rs"));
}

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::{Parser, value_parser};

use reload::{Notice, Source};
use screen::Depth;
use village::Village;

const OWN_TREE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/village.bt");
/// Ten seconds of village life.
const DEFAULT_FRAMES: u32 = 300;

/// A village whose people walk, work, eat and flee. Save its tree while it runs, and they change
/// their ways.
#[derive(Parser)]
struct Args {
    /// How many villagers there are
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(1..=5_000_000))]
    villagers: u32,
    /// The tree to run and to watch, in place of examples/village.bt
    #[arg(long, value_name = "FILE")]
    tree: Option<String>,
    /// What every random choice follows from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many colours the terminal has, if they are detected wrongly
    #[arg(long, alias = "colors", conflicts_with = "frames")]
    colours: Option<Depth>,
    /// Draw nothing: run this many frames, at 30 to the second, and print the counts. Without a
    /// terminal, 300 are run
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Ring the alarm before this one of those frames, counting from 0
    #[arg(long, value_name = "FRAME", requires = "frames")]
    alarm_at: Option<u32>,
}

fn main() -> ExitCode {
    let Err(error) = run(&Args::parse()) else { return ExitCode::SUCCESS };
    // If the terminal has gone, there is nobody left to tell.
    _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::FAILURE
}

fn run(args: &Args) -> anyhow::Result<()> {
    if let Some((frame, frames)) = args.alarm_at.zip(args.frames).filter(|(at, all)| at >= all) {
        bail!("`--alarm-at {frame}` is past the last frame, which is {}", frames - 1);
    }
    let mut village = Village::new(args.villagers as usize, args.seed)?;
    let (source, notice) = Source::open(args.tree.as_deref().unwrap_or(OWN_TREE), &mut village);
    if let (Some(path), Notice::Refused(reason)) = (&args.tree, &notice) {
        bail!("cannot run {path}\n{reason}");
    }
    // Away from its source, the demo still has the tree that it was built with.
    let notice = Some(notice).filter(|notice| !notice.details().is_empty());

    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if args.frames.is_none() && io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
    {
        return screen::run(village, source, notice, args.colours.unwrap_or_else(Depth::detect));
    }
    notice.inspect(|notice| _ = writeln!(io::stderr(), "{notice}"));
    let summary = headless::run(village, args.frames.unwrap_or(DEFAULT_FRAMES), args.alarm_at)?;
    match write!(io::stdout(), "{summary}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}
