//! Lets `treeherd live` watch, pause and change the agents of a running game.

mod address;
mod discovery;
#[doc(hidden)]
pub mod guard;
#[doc(hidden)]
pub mod net;
#[doc(hidden)]
pub mod protocol;

pub use address::{Address, AddressError};

/// The other end, for Treeherd's own tools. Not a stable API.
#[doc(hidden)]
pub mod client {
    pub use crate::discovery::{Game, games, games_of};
    pub use crate::net::client::{Client, Error};
}
