//! Holding back Ctrl-C and its kin, which would end the process with a draft still on the disk.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use libc::{c_int, sighandler_t};

const SIGNALS: [c_int; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];

/// A bit for each signal that has arrived, by its number.
static ARRIVED: AtomicI32 = AtomicI32::new(0);

/// While it lives the signals are only noted, whichever thread they reach. When it is dropped they
/// do what they would have done, which under `nohup` may be nothing.
pub struct InterruptsHeld {
    handlers: [sighandler_t; SIGNALS.len()],
    _turn: MutexGuard<'static, ()>,
}

impl InterruptsHeld {
    pub fn new() -> Self {
        // Handlers belong to the process, so threads take turns.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let note = note as extern "C" fn(c_int) as sighandler_t;
        // SAFETY: `note` only updates an atomic, which a handler may.
        Self { handlers: SIGNALS.map(|signal| unsafe { libc::signal(signal, note) }), _turn }
    }

    /// Whether an interruption waits.
    pub fn is_pending(&self) -> bool {
        ARRIVED.load(Ordering::SeqCst) != 0
    }
}

impl Drop for InterruptsHeld {
    fn drop(&mut self) {
        for (signal, handler) in SIGNALS.into_iter().zip(self.handlers) {
            // SAFETY: it is the handler that this signal had.
            unsafe { libc::signal(signal, handler) };
        }
        let arrived = ARRIVED.swap(0, Ordering::SeqCst);
        for signal in SIGNALS.into_iter().filter(|signal| arrived & 1 << signal != 0) {
            // SAFETY: raising a signal touches no memory of ours.
            unsafe { libc::raise(signal) };
        }
    }
}

extern "C" fn note(signal: c_int) {
    ARRIVED.fetch_or(1 << signal, Ordering::SeqCst);
}
