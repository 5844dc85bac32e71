//! Scenarios: scripts that play the host for one agent or a few. `docs/scenarios.md` has their language.
//!
//! [`check`] is `treeherd test` for one scenario. [`play`] gives the trace, and [`bless`] writes
//! that into the scenario:
//!
//! ```
//! use treeherd_tools::scenario::{self, NoFolder, Settings};
//!
//! let source = "action Patrol  tree Guard { Patrol }";
//! let bytes = treeherd_compiler::compile_text("guard.bt", source).into_bytes()?;
//! let program = treeherd_vm::Program::load(&bytes)?;
//!
//! let steps = "tick\n";
//! let options = Settings::read(steps)?.options();
//! let trace = scenario::play(&program, "Guard", steps, options, &mut NoFolder)?;
//! let blessed = scenario::bless(steps, &trace);
//! assert_eq!(blessed, "tick\n> start Patrol\n");
//!
//! scenario::check(&program, &blessed, &mut NoFolder)?;
//! assert!(scenario::check(&program, steps, &mut NoFolder).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Text is cut into `lines`, and by the `lexer` into `tokens`. `settings` need nothing more. The
// `reader` checks each `step` against its `grammar`, the program's `names` and the `roster` of
// agents and groups, so that the `player` only ever plays a sound scenario. Its `cast` has their ids.
// `expectations` compares the `trace` with the `>` lines. On its way the grammar notes the `role` of each
// token, which is all that an editor needs of it.
mod answers;
mod cast;
pub(crate) mod expectations;
mod folder;
pub(crate) mod given;
pub(crate) mod grammar;
mod host;
pub(crate) mod lexer;
pub(crate) mod lines;
pub(crate) mod literal;
pub(crate) mod mistake;
pub(crate) mod names;
mod player;
mod print;
pub(crate) mod reader;
mod reloads;
mod rivals;
pub(crate) mod role;
pub(crate) mod roster;
pub(crate) mod settings;
pub(crate) mod step;
pub(crate) mod subject;
pub(crate) mod tokens;
mod trace;

use treeherd_vm::{Options, Program};

pub use expectations::{Change, bless, compare, syntax_hint};
pub use folder::{Folder, NoFolder};
pub use lines::Line;
pub use mistake::Mistakes;
pub use player::Player;
pub use settings::{DRIVES, Settings};
pub use trace::TraceLine;

use crate::call_log::Length;

/// Plays `scenario` with its own `tree`, `drive` and `seed`, and requires just the calls that its
/// `>` lines expect. Its `file` lines are left to the caller, who has the program already.
///
/// # Errors
///
/// As [`play`]. Also if it has no steps, and at the first line where something else happened.
pub fn check(program: &Program, scenario: &str, folder: &mut dyn Folder) -> Result<(), Mistakes> {
    if !has_steps(scenario) {
        return Err(Mistakes::unplaced("the scenario has no steps, so it tests nothing"));
    }
    let settings = Settings::read(scenario)?;
    let tree = settings.tree.as_deref().unwrap_or(program.default_tree());
    let trace = play(program, tree, scenario, settings.options(), folder)?;
    expectations::differences(scenario, &trace, 1).map_or(Ok(()), Err)
}

/// Has a new [`Player`] play `scenario`, and gives the whole trace. The `>` lines are ignored.
///
/// # Errors
///
/// If the program has no such root, if the scenario has mistakes, or at a step that cannot be
/// played, such as a `load` of a file that `folder` does not have.
pub fn play(
    program: &Program,
    tree: &str,
    scenario: &str,
    options: Options,
    folder: &mut dyn Folder,
) -> Result<Vec<TraceLine>, Mistakes> {
    let mut player = Player::new(program, tree, options).map_err(Mistakes::unplaced)?;
    let (mut trace, mut length) = (Vec::new(), Length::default());
    player.play(scenario, folder, |line| length.add(&line.text).map(|()| trace.push(line)))?;
    Ok(trace)
}

/// Whether `scenario` does anything at all.
pub fn has_steps(scenario: &str) -> bool {
    lines::lines(scenario).any(|line| line.is_instruction() && !settings::is_setting(line))
}

/// As [`play`] with no folder, giving the lines that `treeherd run` prints.
#[doc(hidden)]
pub fn trace(
    program: &Program,
    tree: &str,
    scenario: &str,
    options: Options,
) -> Result<Vec<String>, Mistakes> {
    let trace = play(program, tree, scenario, options, &mut NoFolder)?;
    Ok(trace.iter().map(TraceLine::to_string).collect())
}
