//! `--live`: showing the scene to `treeherd live`.

use std::io::{self, Write};

use treeherd_live::{Debugger, Options};

use crate::scene::Scene;

pub fn start() -> io::Result<Debugger> {
    let debugger = Debugger::with_options(Options::new().name("Treeherd's demo"))?;
    _ = writeln!(io::stderr(), "To watch it: treeherd live '{}'", debugger.address());
    Ok(debugger)
}

/// Gives the debugger its turn, and says whether it asks for a pause.
pub fn is_paused(debugger: &mut Debugger, scene: &mut impl Scene) -> bool {
    let update = debugger.update("everyone", scene.crowd_mut());
    update.forced.iter().for_each(|&(ticket, _)| scene.abandon(ticket));
    !update.should_tick()
}
