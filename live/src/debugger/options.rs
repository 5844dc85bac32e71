//! The settings of a debugger.

use std::env;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

/// The settings of [`Debugger::with_options`](super::Debugger::with_options).
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) name: String,
    pub(super) listen: SocketAddr,
    pub(super) is_discoverable: bool,
    pub(super) home: Option<PathBuf>,
}

impl Options {
    /// Any free port of `127.0.0.1`, discoverable under the name of the executable.
    pub fn new() -> Self {
        let executable = env::current_exe().unwrap_or_default();
        Self {
            name: executable.file_stem().unwrap_or("game".as_ref()).to_string_lossy().into(),
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            is_discoverable: true,
            home: env::home_dir(),
        }
    }

    /// What `treeherd live` calls the game.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Where to listen. Port 0 stands for any free one.
    ///
    /// Nothing is encrypted, so on any address but a loopback one, whoever can read the network's traffic
    /// can read the token.
    pub fn listen(self, listen: SocketAddr) -> Self {
        Self { listen, ..self }
    }

    /// Whether to leave the address in `~/.treeherd/live`, where only this user can read it and a bare
    /// `treeherd live` looks. A game that cannot write there is reached by its address alone.
    pub fn discoverable(self, is_discoverable: bool) -> Self {
        Self { is_discoverable, ..self }
    }

    /// Another folder to take for the user's, for Treeherd's own tests.
    #[doc(hidden)]
    pub fn home(self, home: impl Into<PathBuf>) -> Self {
        Self { home: Some(home.into()), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
