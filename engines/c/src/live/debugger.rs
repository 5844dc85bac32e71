//! The process's one debugger.

use std::ffi::CString;
use std::sync::{Mutex, MutexGuard, PoisonError};

use treeherd_live::{self as live, Debugger, Options};
use treeherd_vm::{AgentId, Outcome};

use super::{LiveUpdate, Pace, WrittenKey};
use crate::boundary::{Checked, Failure, c_string, fail};
use crate::crowd::Herd;
use crate::{Code, Finish, Status};

/// The keys that an update lists, and the names that they point to.
#[derive(Default)]
pub struct Written {
    keys: Vec<WrittenKey>,
    names: Vec<CString>,
}

// SAFETY: the pointers are to its own `names`, which move with it.
unsafe impl Send for Written {}
// SAFETY: nothing is changed through them.
unsafe impl Sync for Written {}

/// Only the game's own threads take this lock, so no viewer can hold up a frame through it.
fn running() -> MutexGuard<'static, Option<Debugger>> {
    static RUNNING: Mutex<Option<Debugger>> = Mutex::new(None);
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn listen(options: Options) -> Checked<Debugger> {
    Debugger::with_options(options).map_err(|error| Failure::new(Code::CANNOT_LISTEN, error))
}

pub fn start(name: Option<&str>, socket: Option<&str>, is_discoverable: bool) -> Checked {
    let mut options = Options::new().discoverable(is_discoverable);
    if let Some(name) = name {
        options = options.name(name);
    }
    if let Some(socket) = socket {
        let Ok(socket) = socket.parse() else {
            fail!(INVALID, "`{socket}` is not an IP address and a port, such as `127.0.0.1:4400`");
        };
        options = options.listen(socket);
    }
    let mut running = running();
    // The new one may want the old one's port.
    *running = None;
    *running = Some(listen(options)?);
    Ok(())
}

pub fn update(name: &str, Herd { crowd, tag, kept, .. }: &mut Herd) -> Checked<LiveUpdate> {
    let update = match &mut *running() {
        Some(debugger) => debugger.update(name, crowd),
        none => none.insert(listen(Options::new())?).update(name, crowd),
    };
    kept.forced = Vec::from_iter(update.forced.iter().map(|&(ticket, outcome)| Finish {
        ticket: tag.ticket(ticket),
        status: if outcome == Outcome::Success { Status::SUCCESS } else { Status::FAILURE },
        first_out: 0,
        out_count: 0,
    }));
    let Written { keys, names } = &mut kept.written;
    *names = Vec::from_iter(update.written.iter().map(|(_, name)| c_string(name)));
    *keys = Vec::from_iter(update.written.iter().zip(&*names).map(|(&(agent, _), name)| {
        WrittenKey { agent: tag.reference(agent), name: name.as_ptr() }
    }));
    Ok(LiveUpdate {
        size: 0,
        pace: match update.pace {
            live::Pace::Run => Pace::RUN,
            live::Pace::Step => Pace::STEP,
            live::Pace::Pause => Pace::PAUSE,
        },
        hit: tag.reference(update.hit),
        forced: kept.forced.as_ptr(),
        forced_count: kept.forced.len(),
        written: keys.as_ptr(),
        written_count: keys.len(),
    })
}

pub fn address() -> Checked<String> {
    let Some(debugger) = &*running() else { fail!(INVALID, "no debugger is running") };
    Ok(debugger.address().to_string())
}

pub fn pick(name: &str, agent: AgentId) -> Checked {
    running().iter_mut().for_each(|debugger| debugger.pick(name, agent));
    Ok(())
}

pub fn stop() -> Checked {
    *running() = None;
    Ok(())
}
