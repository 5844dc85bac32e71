//! Lets `treeherd live` watch, pause and change the agents of a running game.
//!
//! [`Debugger::start`] turns it on. Between frames, the game gives [`Debugger::update`] each of its crowds,
//! and learns whether to tick. The sockets are served by a thread of the debugger's own, for which the
//! game never waits.

mod address;
mod debugger;
mod discovery;
#[doc(hidden)]
pub mod guard;
mod net;
#[doc(hidden)]
pub mod protocol;

pub use address::{Address, AddressError};
pub use debugger::{Debugger, Options, Pace, Update};

/// The other end, for Treeherd's own tools. Not a stable API.
#[doc(hidden)]
pub mod client {
    pub use crate::discovery::{Game, games, games_of};
    pub use crate::net::client::{Client, Error};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
