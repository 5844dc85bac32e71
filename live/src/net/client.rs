//! The end that `treeherd live` holds.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fmt, io, net};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TrySendError, bounded};
use mio::Interest;
use mio::net::TcpStream;
use tungstenite::http::StatusCode;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{ClientRequestBuilder, HandshakeError, WebSocket};

use super::link::Link;
use super::worker::{Poller, Worker};
use super::{VERSION, VERSION_HEADER};
use crate::Address;
use crate::protocol::{Command, Message, RequestId};

/// How long the game has to take a call.
const PATIENCE: Duration = Duration::from_secs(5);
/// How many commands wait for a game that is not taking any.
const MAX_COMMANDS: usize = 1024;
/// How many messages wait to be received. Past that, the game sends fewer and longer feeds.
const MAX_MESSAGES: usize = 32;
/// More than a feed of every watched agent's whole log.
const MAX_MESSAGE_BYTES: usize = 1 << 30;

/// A connection to a game. A thread of its own keeps it alive, and dropping it lets the game go on.
pub struct Client {
    commands: Sender<(RequestId, Command)>,
    messages: Receiver<Message>,
    next_request: AtomicU64,
    /// Why the connection has ended.
    end: Arc<OnceLock<String>>,
    worker: Worker,
}

impl Client {
    /// Connects to the game at `address`, in place of any other client.
    pub fn connect(address: &Address) -> Result<Self, Error> {
        let unreachable = |error: io::Error| Error::Unreachable(address.socket, error.to_string());
        let mut poller = Poller::new().map_err(unreachable)?;
        let stream = dial(address, &poller).map_err(unreachable)?;
        let socket = shake_hands(address, stream, &mut poller)?;
        Self::start(socket, poller).map_err(unreachable)
    }

    fn start(socket: WebSocket<TcpStream>, poller: Poller) -> io::Result<Self> {
        let ((commands, outgoing), (incoming, messages)) =
            (bounded(MAX_COMMANDS), bounded(MAX_MESSAGES));
        let (mut link, end) = (Link::new(socket, incoming, outgoing), Arc::new(OnceLock::new()));
        let reason = end.clone();
        let worker = Worker::spawn(poller, move |mut poller| {
            // The reason is there before the queues are closed.
            while let Ok(timeout) = link.pump().map_err(|why| reason.set(why)) {
                if !poller.wait(Some(timeout)) {
                    return link.close("the client has left");
                }
            }
        })?;
        Ok(Self { commands, messages, next_request: AtomicU64::new(0), end, worker })
    }

    /// Sends a command without waiting. A [`Message::Answer`] with the same id will follow.
    pub fn send(&self, command: Command) -> Result<RequestId, Error> {
        // The two queues are not closed at the same moment.
        if self.end.get().is_some() {
            return Err(self.closed());
        }
        let id = RequestId(self.next_request.fetch_add(1, Ordering::Relaxed));
        self.commands.try_send((id, command)).map_err(|error| match error {
            TrySendError::Full(_) => Error::Busy,
            TrySendError::Disconnected(_) => self.closed(),
        })?;
        self.worker.wake();
        Ok(id)
    }

    /// The game's next message, if one comes within `timeout`.
    pub fn receive(&self, timeout: Duration) -> Result<Option<Message>, Error> {
        match self.messages.recv_timeout(timeout) {
            Ok(message) => {
                // The thread stops reading while the queue is full.
                if self.messages.len() >= MAX_MESSAGES / 2 {
                    self.worker.wake();
                }
                Ok(Some(message))
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(self.closed()),
        }
    }

    fn closed(&self) -> Error {
        Error::Closed(self.end.get().cloned().unwrap_or_default())
    }
}

fn dial(address: &Address, poller: &Poller) -> io::Result<TcpStream> {
    let stream = net::TcpStream::connect_timeout(&address.socket, PATIENCE)?;
    stream.set_nodelay(true)?;
    stream.set_nonblocking(true)?;
    let mut stream = TcpStream::from_std(stream);
    poller.register(&mut stream, Interest::READABLE | Interest::WRITABLE)?;
    Ok(stream)
}

fn shake_hands(
    address: &Address,
    stream: TcpStream,
    poller: &mut Poller,
) -> Result<WebSocket<TcpStream>, Error> {
    let unreachable = |why: &dyn fmt::Display| Error::Unreachable(address.socket, why.to_string());
    let uri = address.to_string().parse().map_err(|error| unreachable(&error))?;
    let request = ClientRequestBuilder::new(uri).with_header(VERSION_HEADER, VERSION);
    let config = WebSocketConfig::default()
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let began = Instant::now();
    let mut progress = tungstenite::client::client_with_config(request, stream, Some(config));
    loop {
        progress = match progress {
            Ok((socket, _)) => return Ok(socket),
            Err(HandshakeError::Interrupted(handshake)) => {
                let left = PATIENCE.checked_sub(began.elapsed());
                poller.wait(Some(left.ok_or_else(|| unreachable(&"it says nothing"))?));
                handshake.handshake()
            }
            Err(HandshakeError::Failure(tungstenite::Error::Http(response)))
                if matches!(response.status(), StatusCode::FORBIDDEN | StatusCode::CONFLICT) =>
            {
                let body = response.into_body().unwrap_or_default();
                return Err(Error::Refused(String::from_utf8_lossy(&body).into()));
            }
            Err(HandshakeError::Failure(error)) => return Err(unreachable(&error)),
        }
    }
}

/// Why there is no connection, or a command was not sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// No game answers there, for this reason.
    Unreachable(net::SocketAddr, String),
    /// The game has refused the token or the version, in these words.
    Refused(String),
    /// The connection has ended, for this reason.
    Closed(String),
    /// Too many commands wait for the game already.
    Busy,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(socket, why) => write!(f, "no game answers at {socket}: {why}"),
            Self::Refused(why) => write!(f, "the game refused the connection: {why}"),
            Self::Closed(why) => f.write_str(why),
            Self::Busy => f.write_str("the game is not taking commands"),
        }
    }
}

impl std::error::Error for Error {}
