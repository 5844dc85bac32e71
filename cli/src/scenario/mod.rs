//! Scenarios: scripts that play the host for one agent. `docs/scenarios.md` describes them.
//!
//! Text is cut into `lines` and `tokens`. `settings` need nothing more; a `step` is checked
//! against the program, so that the `player` only ever sees a sound scenario. `expectations` hold
//! the trace against the `>` lines.

mod expectations;
mod folder;
mod host;
mod lines;
mod literal;
mod memory;
mod mistake;
mod player;
mod reader;
mod settings;
mod step;
mod tokens;

use treeherd_vm::{Options, Program};

pub use expectations::bless;
pub use folder::{Folder, NoFolder};
pub use mistake::Mistakes;
use player::Player;
pub use player::TraceLine;
pub use settings::{DRIVES, Settings};

/// Reads `scenario` and, if it has no mistake, plays it on one agent of `tree`.
///
/// The scenario's own [`Settings`] are checked but not applied: the caller has chosen already.
pub fn play(
    program: &Program,
    tree: &str,
    scenario: &str,
    options: Options,
    folder: &mut dyn Folder,
) -> Result<Vec<TraceLine>, Mistakes> {
    let player = Player::new(program, tree, options).map_err(Mistakes::unplaced)?;
    Ok(perform(player, program, tree, scenario, folder)?.into_trace())
}

/// As [`play`], and gives a recording of every frame as well.
pub fn record(
    program: &Program,
    tree: &str,
    scenario: &str,
    options: Options,
    folder: &mut dyn Folder,
) -> Result<(Vec<TraceLine>, Vec<u8>), Mistakes> {
    let player = Player::new(program, tree, options).and_then(Player::recorded);
    let player = perform(player.map_err(Mistakes::unplaced)?, program, tree, scenario, folder)?;
    let recording = player.recording().expect("no step stops the recorder");
    Ok((player.into_trace(), recording))
}

fn perform(
    mut player: Player,
    program: &Program,
    tree: &str,
    scenario: &str,
    folder: &mut dyn Folder,
) -> Result<Player, Mistakes> {
    for (line, step) in reader::read(program, tree, scenario, folder)? {
        player.play(&step, line.number, folder).map_err(|error| Mistakes::at_line(line, error))?;
    }
    Ok(player)
}

/// Whether `scenario` does anything at all.
pub fn has_steps(scenario: &str) -> bool {
    lines::lines(scenario).any(|line| line.is_instruction() && !settings::is_setting(line))
}

/// As [`play`] with no folder, giving the lines that `treeherd run` prints.
pub fn trace(
    program: &Program,
    tree: &str,
    scenario: &str,
    options: Options,
) -> Result<Vec<String>, Mistakes> {
    let trace = play(program, tree, scenario, options, &mut NoFolder)?;
    Ok(trace.iter().map(TraceLine::to_string).collect())
}
