//! The live debugger. A process has at most one, for all of its crowds.
//!
//! Every build exports these functions, so that one header fits them all. Only a build with the
//! `live` feature has the debugger behind them.

#[cfg_attr(not(feature = "live"), path = "absent.rs")]
mod debugger;

use std::ffi::c_char;
use std::mem::MaybeUninit;

#[cfg(feature = "live")]
pub(crate) use debugger::Written;

use crate::boundary::{Answer, Growing, guard, list_text, places, settings, text};
use crate::crowd::between_frames;
use crate::{AgentId, Code, Crowd, Finish};

/// What the viewer asks of the game's next frame. The game is free to ignore it. Since ABI version 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Pace(pub u32);

impl Pace {
    /// To run it, as usual.
    pub const RUN: Pace = Pace(0);
    /// To run it, though the game is paused.
    pub const STEP: Pace = Pace(1);
    /// Not to run it, but to go on calling `treeherd_live_update`.
    pub const PAUSE: Pace = Pace(2);
}

/// A key that the viewer has written. Since ABI version 2.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WrittenKey {
    /// Whose it is, or a member of whose group. It is null for a shared key.
    pub agent: AgentId,
    /// The key's name.
    pub name: *const c_char,
}

/// What the debugger tells the game. Begin with `treeherd_empty_live_update()`. Since ABI version 2.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LiveUpdate {
    /// The size of this struct.
    pub size: u32,
    /// Whether the next frame should run.
    pub pace: Pace,
    /// The agent that has just hit a breakpoint, or null.
    pub hit: AgentId,
    /// The actions that the viewer has just ended. No abort follows, so stop the game's side of
    /// each. The crowd owns these until its next update.
    pub forced: *const Finish,
    /// How many they are.
    pub forced_count: usize,
    /// The keys that the viewer has just written. A game that keeps its own copy of one should read
    /// it again. The crowd owns these until its next update.
    pub written: *const WrittenKey,
    /// How many they are.
    pub written_count: usize,
}

// SAFETY: it is all numbers and pointers that may be null, without gaps.
unsafe impl Growing for LiveUpdate {
    const FIRST_SIZE: usize = 16 + 2 * size_of::<usize>();
}

/// The debugger's settings. Begin with `treeherd_default_live_options()`: all zero but for `size`.
/// Since ABI version 2.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LiveOptions {
    /// The size of this struct.
    pub size: u32,
    /// Not zero to keep a bare `treeherd live` from finding the game.
    pub unlisted: u32,
    /// What `treeherd live` calls the game. Null means the executable's name.
    pub name: *const c_char,
    /// Where to listen, such as `127.0.0.1:4400`. Null means any free port of `127.0.0.1`.
    pub listen: *const c_char,
}

// SAFETY: it is all numbers and pointers that may be null, without gaps.
unsafe impl Growing for LiveOptions {
    const FIRST_SIZE: usize = 8 + 2 * size_of::<usize>();
}

/// Shows a crowd to `treeherd live` under `name`, and applies the viewer's commands to it. Call it
/// for each crowd before each frame, also while paused. It starts the debugger if none is running,
/// and never waits for the viewer. `update` may be null.
///
/// A library without the debugger returns `TREEHERD_CODE_NO_DEBUGGER`. Since ABI version 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_live_update(
    crowd: Crowd,
    name: *const c_char,
    update: *mut LiveUpdate,
) -> Code {
    guard(|| {
        // SAFETY: the crate's contract.
        let (answer, name) = unsafe { (Answer::new("update", update)?, text("name", name)?) };
        between_frames(crowd, |herd| debugger::update(name, herd).map(|it| answer.give(it)))
    })
}

/// Has the viewer show an agent of the crowd called `name`, as after a click on it. It does nothing
/// if no debugger is running. Since ABI version 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_live_pick(
    crowd: Crowd,
    name: *const c_char,
    agent: AgentId,
) -> Code {
    guard(|| {
        // SAFETY: the crate's contract.
        let name = unsafe { text("name", name)? };
        between_frames(crowd, |herd| {
            let agent = herd.tag.open_agent(agent)?;
            if !herd.crowd.contains(agent) {
                return Err(treeherd_vm::Error::StaleAgent(agent).into());
            }
            debugger::pick(name, agent)
        })
    })
}

/// Starts the debugger with settings of the game's own, after stopping any that is running.
/// `options` may be null. Since ABI version 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_live_start(options: *const LiveOptions) -> Code {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let LiveOptions { unlisted, name, listen, .. } = settings("options", options)?;
        let given = |name, first: *const c_char| (!first.is_null()).then(|| text(name, first));
        let name = given("options->name", name).transpose()?;
        debugger::start(name, given("options->listen", listen).transpose()?, unlisted == 0)
    })
}

/// Lists the text to give `treeherd live`, with its NUL. It has the token in it. Since ABI version 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_live_address(
    address: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Code {
    guard(|| {
        // SAFETY: the crate's contract.
        let address = unsafe { places("address", address, capacity)? };
        list_text(&debugger::address()?, address, count)
    })
}

/// Stops the debugger, if one is running, and ends its thread. Call this before the library is
/// unloaded. Since ABI version 2.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_live_stop() -> Code {
    guard(debugger::stop)
}
