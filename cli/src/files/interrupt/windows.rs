//! Holding back Ctrl-C, Ctrl-Break and the closing of the console, which would end the process with
//! a draft still on the disk.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use windows_sys::Win32::Foundation::{FALSE, TRUE};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

/// Held during a write, and for good once the process is ending.
static TURN: Mutex<()> = Mutex::new(());
static HAS_ARRIVED: AtomicBool = AtomicBool::new(false);

/// While it lives, an interruption waits.
pub struct InterruptsHeld {
    _turn: MutexGuard<'static, ()>,
}

impl InterruptsHeld {
    pub fn new() -> Self {
        static INSTALL: Once = Once::new();
        // SAFETY: the handler is a function, which stays valid as long as the process runs.
        INSTALL.call_once(|| _ = unsafe { SetConsoleCtrlHandler(Some(wait_for_write), TRUE) });
        Self { _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    /// Whether an interruption waits.
    pub fn is_pending(&self) -> bool {
        HAS_ARRIVED.load(Ordering::SeqCst)
    }
}

/// Windows calls it on a new thread, and ends the process when it returns `FALSE`.
extern "system" fn wait_for_write(_event: u32) -> BOOL {
    HAS_ARRIVED.store(true, Ordering::SeqCst);
    std::mem::forget(TURN.lock());
    FALSE
}
