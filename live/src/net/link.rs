//! An open connection, which moves messages between a socket and two bounded queues.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use mio::net::TcpStream;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Error, Message, WebSocket};

/// How often an idle end says that it is still there.
pub const HEARTBEAT: Duration = Duration::from_secs(1);
/// How many messages go each way before the thread sees to its other work.
const BATCH: usize = 64;

pub struct Link<In, Out> {
    socket: WebSocket<TcpStream>,
    incoming: Sender<In>,
    outgoing: Receiver<Out>,
    silence: Duration,
    pumped: Instant,
    spoke: Instant,
}

/// Why a link has ended.
pub type Reason = String;

impl<In: DeserializeOwned, Out: Serialize> Link<In, Out> {
    pub fn new(
        socket: WebSocket<TcpStream>,
        incoming: Sender<In>,
        outgoing: Receiver<Out>,
    ) -> Self {
        let now = Instant::now();
        Self { socket, incoming, outgoing, silence: Duration::ZERO, pumped: now, spoke: now }
    }

    /// Does what can be done without waiting, and returns how soon to come back if nothing happens.
    pub fn pump(&mut self) -> Result<Duration, Reason> {
        // A longer gap is this thread's own, as when the whole machine stands still.
        let pumped = std::mem::replace(&mut self.pumped, Instant::now());
        self.silence += (self.pumped - pumped).min(HEARTBEAT);
        let has_more = self.read()? | self.write()?;
        Ok(if has_more { Duration::ZERO } else { HEARTBEAT })
    }

    /// For how long the other end has said nothing.
    pub fn silence(&self) -> Duration {
        self.silence
    }

    /// Tells the other end why, if that can be done at once.
    pub fn close(mut self, reason: &str) {
        // A control frame has room for 123 bytes.
        let reason = String::from_iter(reason.chars().filter(char::is_ascii).take(120));
        _ = self.socket.close(Some(CloseFrame { code: CloseCode::Away, reason: reason.into() }));
    }

    fn read(&mut self) -> Result<bool, Reason> {
        for _ in 0..BATCH {
            if self.incoming.is_full() {
                // The other end cannot be blamed for a silence while nobody listens.
                self.silence = Duration::ZERO;
                return Ok(false);
            }
            match unless_blocked(self.socket.read())? {
                None => return Ok(false),
                Some(Message::Binary(bytes)) => {
                    let message = postcard::from_bytes(&bytes).map_err(|_| GARBLED)?;
                    _ = self.incoming.try_send(message);
                }
                Some(Message::Pong(_)) => {}
                Some(Message::Close(Some(frame))) => return Err(frame.reason.as_str().into()),
                Some(Message::Close(None)) => return Err(LOST.into()),
                // That goes for pings too: the answers would pile up for an end that does not read.
                Some(_) => return Err(GARBLED.into()),
            }
            self.silence = Duration::ZERO;
        }
        Ok(true)
    }

    /// Takes a message only when the last has left, so a slow reader fills the queue and not the memory.
    fn write(&mut self) -> Result<bool, Reason> {
        for _ in 0..BATCH {
            if unless_blocked(self.socket.flush())?.is_none() {
                return Ok(false);
            }
            let message = match self.outgoing.try_recv() {
                Ok(message) => {
                    Message::binary(postcard::to_allocvec(&message).map_err(|_| GARBLED)?)
                }
                Err(_) if self.spoke.elapsed() >= HEARTBEAT => Message::Pong(Default::default()),
                Err(_) => return Ok(false),
            };
            unless_blocked(self.socket.write(message))?;
            self.spoke = Instant::now();
        }
        Ok(true)
    }
}

const GARBLED: &str = "a message was garbled";
const LOST: &str = "the connection was lost";

fn unless_blocked<T>(result: Result<T, Error>) -> Result<Option<T>, Reason> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        Err(Error::Capacity(_)) => Err("a message was too long".into()),
        Err(_) => Err(LOST.into()),
    }
}
