//! Who may connect: a token, and the checks that keep web pages out.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::{fmt, io};

use data_encoding::HEXLOWER_PERMISSIVE as HEX;
use tungstenite::http::uri::Authority;
use tungstenite::http::{Request, header};

/// A secret of 128 bits. Tokens are compared in constant time, and `Debug` does not show them.
#[derive(Clone, Copy, Eq)]
pub struct Token([u8; 16]);

impl Token {
    /// A new token, from the system's generator.
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)?;
        Ok(Self(bytes))
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        constant_time_eq::constant_time_eq_16(&self.0, &other.0)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        HEX.encode_write(&self.0, f)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

impl FromStr for Token {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let bytes = HEX.decode(text.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or(Refusal::Token)
    }
}

/// Decides which HTTP requests a server answers.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    token: Token,
    is_loopback: bool,
}

impl Guard {
    /// The guard of a server that is `listening` there.
    pub fn new(token: Token, listening: SocketAddr) -> Self {
        Self { token, is_loopback: listening.ip().is_loopback() }
    }

    /// [Checks](Self::check) a whole request.
    pub fn check_request<Body>(&self, request: &Request<Body>) -> Result<(), Refusal> {
        // A header that is not text is wrong, not absent.
        let get = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or("?"));
        self.check(get(header::HOST), get(header::ORIGIN), &request.uri().to_string())
    }

    /// Checks a request's `Host` and `Origin` headers, and the `token` in the query of its `target`.
    pub fn check(
        &self,
        host: Option<&str>,
        origin: Option<&str>,
        target: &str,
    ) -> Result<(), Refusal> {
        let host = host.filter(|host| self.is_own(host)).ok_or(Refusal::Host)?;
        if origin.is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err(Refusal::Origin);
        }
        let query = target.split_once('?').map_or("", |(_, query)| query);
        let token = query.split('&').find_map(|pair| pair.strip_prefix("token="));
        if token.unwrap_or("").parse() == Ok(self.token) { Ok(()) } else { Err(Refusal::Token) }
    }

    /// A web page can have a name of its own resolve to this machine, so no name but `localhost` will do.
    /// Any port will, since a tunnel changes it.
    fn is_own(&self, host: &str) -> bool {
        let authority = host.parse::<Authority>().ok().filter(|_| !host.contains('@'));
        authority.is_some_and(|authority| {
            match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
                Ok(address) => address.is_loopback() || !self.is_loopback,
                Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
            }
        })
    }
}

/// Why a request is not answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It is addressed to another host.
    Host,
    /// It comes from another site's page.
    Origin,
    /// Its token is missing or wrong.
    Token,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Host => "the host must be `localhost` or the server's IP address",
            Self::Origin => "pages of other sites may not connect",
            Self::Token => "the token is missing or wrong; each run has a new one",
        })
    }
}

impl std::error::Error for Refusal {}
