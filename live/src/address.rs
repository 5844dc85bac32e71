//! Where a game's debugger listens.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use crate::guard::Token;

/// All that a client needs to reach a [`Debugger`](crate::Debugger). It is written as
/// `ws://127.0.0.1:PORT/?token=SECRET`, which is what `treeherd live` takes.
///
/// Whoever has it can read and change the game's agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub(crate) socket: SocketAddr,
    pub(crate) token: Token,
}

impl Address {
    /// The IP address and the port.
    pub fn socket(&self) -> SocketAddr {
        self.socket
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ws://{}/?token={}", self.socket, self.token)
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let parts = text.trim().strip_prefix("ws://").and_then(|rest| rest.split_once("/?token="));
        let (socket, token) = parts.ok_or(AddressError("it has another form"))?;
        Ok(Self {
            socket: socket
                .parse()
                .map_err(|_| AddressError("it needs an IP address and a port"))?,
            token: token.parse().map_err(|_| AddressError("its token must have 32 hex digits"))?,
        })
    }
}

/// Why a text is not an [`Address`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressError(&'static str);

impl fmt::Display for AddressError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this is not an address such as `ws://127.0.0.1:4000/?token=…`: {}", self.0)
    }
}

impl std::error::Error for AddressError {}
