//! Two games of 100,000 agents in the terminal: a battle that runs `examples/horde.bt`, and a
//! village that runs `examples/village.bt`.
//!
//! To learn the bindings, read `build.rs`, `village/mod.rs`, `village/actions.rs` and `reload.rs`.
//! The battle is the crate in `battle/`.

mod cost;
mod headless;
mod horde;
mod live;
mod map;
mod reload;
mod scene;
mod screen;
mod village;
#[cfg(test)]
mod watched;

/// What `build.rs` generated from the village's tree.
mod tree {
    include!(concat!(env!("OUT_DIR"), "/village.rs"));
}

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::{Parser, ValueEnum, value_parser};
use treeherd_battle::Battle;

use reload::{Notice, Source};
use screen::{Depth, Subject};
use village::Village;

/// Ten seconds of the game.
const DEFAULT_FRAMES: u32 = 300;
const POPULATIONS: std::ops::RangeInclusive<i64> = 1..=5_000_000;

#[derive(Clone, Copy, ValueEnum)]
enum SceneName {
    /// Zombies march on three towns
    Horde,
    /// Villagers walk, work, eat and flee
    Village,
}

/// A battle, or a village, run by behavior trees. Save their source while it runs, and everyone
/// changes their ways.
#[derive(Parser)]
struct Args {
    /// The game to run
    #[arg(long, default_value = "horde")]
    scene: SceneName,
    /// How many agents there are
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(POPULATIONS))]
    units: u32,
    /// Short for `--scene village --units N`
    #[arg(long, value_name = "N", conflicts_with_all = ["scene", "units"], value_parser = value_parser!(u32).range(POPULATIONS))]
    villagers: Option<u32>,
    /// The file to run and to watch, in place of examples/horde.bt or examples/village.bt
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
    /// Do what the key `a` does before this one of those frames, counting from 0
    #[arg(long, value_name = "FRAME", requires = "frames")]
    alarm_at: Option<u32>,
    /// Let `treeherd live` watch the agents. Without a terminal, the game then runs in real time
    /// until it is stopped, or has run its `--frames`
    #[arg(long)]
    live: bool,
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
    match (args.scene, args.villagers) {
        (SceneName::Horde, None) => play(Battle::new(args.units as usize, args.seed)?, args),
        (_, villagers) => {
            play(Village::new(villagers.unwrap_or(args.units) as usize, args.seed)?, args)
        }
    }
}

fn play<S: Subject>(mut scene: S, args: &Args) -> anyhow::Result<()> {
    let (source, notice) = Source::open(args.tree.as_deref().unwrap_or(S::SOURCE), &mut scene);
    if let (Some(path), Notice::Refused(reason)) = (&args.tree, &notice) {
        bail!("cannot run {path}\n{reason}");
    }
    // Away from its source, the demo still has the tree that it was built with.
    let notice = Some(notice).filter(|notice| !notice.details().is_empty());

    let debugger = args.live.then(live::start).transpose()?;

    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if args.frames.is_none() && io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
    {
        let depth = args.colours.unwrap_or_else(Depth::detect);
        return screen::run(scene, source, notice, depth, debugger);
    }
    notice.inspect(|notice| _ = writeln!(io::stderr(), "{notice}"));
    let frames = args.frames.unwrap_or(if args.live { u32::MAX } else { DEFAULT_FRAMES });
    let summary = headless::run(scene, frames, args.alarm_at, debugger)?;
    match write!(io::stdout(), "{summary}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}
