//! The game's end: one thread that greets callers and serves the one client.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};
use mio::Interest;
use mio::net::{TcpListener, TcpStream};
use tungstenite::handshake::MidHandshake;
use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tungstenite::http::StatusCode;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{HandshakeError, ServerHandshake, WebSocket};

use super::link::{HEARTBEAT, Link};
use super::worker::{Poller, Worker};
use super::{VERSION, VERSION_HEADER};
use crate::Address;
use crate::guard::{Guard, Token};
use crate::protocol::{Command, Message, RequestId};

/// How many messages each queue holds.
pub const QUEUE: usize = 32;
/// How many callers may be in the handshake. A new one pushes out the oldest, so silent ones keep nobody out.
const MAX_CALLERS: usize = 32;
/// How long a caller has for the handshake, and for how long the client may be silent.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_COMMAND_BYTES: usize = 1 << 20;

/// The side of the game's thread. Nothing here blocks but dropping it.
pub struct Server {
    pub address: Address,
    connections: Receiver<Connection>,
    worker: Worker,
}

/// A client that has shown the token.
pub struct Connection {
    pub commands: Receiver<(RequestId, Command)>,
    pub messages: Sender<Message>,
    open: Weak<()>,
}

impl Connection {
    pub fn is_open(&self) -> bool {
        self.open.strong_count() > 0
    }
}

impl Server {
    pub fn start(socket: SocketAddr) -> io::Result<Self> {
        let (mut listener, token) = (TcpListener::bind(socket)?, Token::random()?);
        let mut socket = listener.local_addr()?;
        let guard = Guard::new(token, socket);
        match socket {
            _ if !socket.ip().is_unspecified() => {}
            SocketAddr::V4(_) => socket.set_ip(Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => socket.set_ip(Ipv6Addr::LOCALHOST.into()),
        }
        let poller = Poller::new()?;
        poller.register(&mut listener, Interest::READABLE)?;
        let newest = bounded(1);
        let connections = newest.1.clone();
        let thread = Thread { listener, guard, callers: VecDeque::new(), client: None, newest };
        let worker = Worker::spawn(poller, |poller| thread.run(poller))?;
        Ok(Self { address: Address { socket, token }, connections, worker })
    }

    /// The client that has connected since the last call. Any earlier one has been sent away.
    pub fn accept(&self) -> Option<Connection> {
        self.connections.try_recv().ok()
    }

    /// To be called after using a [`Connection`]'s queues.
    pub fn wake(&self) {
        self.worker.wake();
    }
}

struct Thread {
    listener: TcpListener,
    guard: Guard,
    /// Oldest first, each with the time at which it called.
    callers: VecDeque<(Instant, Handshake)>,
    client: Option<Client>,
    /// Holds the newest connection until the game takes it.
    newest: (Sender<Connection>, Receiver<Connection>),
}

type Handshake = MidHandshake<ServerHandshake<TcpStream, Guard>>;

struct Client {
    link: Link<(RequestId, Command), Message>,
    _open: Arc<()>,
}

impl Thread {
    fn run(mut self, mut poller: Poller) {
        let mut timeout = None;
        while poller.wait(timeout) {
            for (since, handshake) in std::mem::take(&mut self.callers) {
                self.greet(since, handshake);
            }
            // Only now, since it may be this thread that was late.
            self.callers.retain(|(since, _)| since.elapsed() < PATIENCE);
            let timeouts =
                [self.accept(&poller), self.serve(), self.callers.front().map(|_| HEARTBEAT)];
            timeout = timeouts.into_iter().flatten().min();
        }
        self.dismiss("the game has turned its debugger off");
    }

    /// Like `serve`, it returns how soon to come back, if that must be before anything more happens.
    fn accept(&mut self, poller: &Poller) -> Option<Duration> {
        // Half, so that each caller has a second turn before it can be pushed out.
        for _ in 0..MAX_CALLERS / 2 {
            let mut stream = match self.listener.accept() {
                Ok((stream, _)) => stream,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return None,
                // The process may be out of file descriptors.
                Err(_) => return Some(HEARTBEAT / 10),
            };
            if poller.register(&mut stream, Interest::READABLE | Interest::WRITABLE).is_ok() {
                _ = stream.set_nodelay(true);
                let config = WebSocketConfig::default()
                    .read_buffer_size(4096)
                    .max_message_size(Some(MAX_COMMAND_BYTES))
                    .max_frame_size(Some(MAX_COMMAND_BYTES));
                self.greet(
                    Instant::now(),
                    ServerHandshake::start(stream, self.guard, Some(config)),
                );
            }
        }
        Some(Duration::ZERO)
    }

    fn greet(&mut self, since: Instant, handshake: Handshake) {
        match handshake.handshake() {
            Ok(socket) => self.admit(socket),
            Err(HandshakeError::Interrupted(handshake)) => {
                if self.callers.len() == MAX_CALLERS {
                    self.callers.pop_front();
                }
                self.callers.push_back((since, handshake));
            }
            Err(HandshakeError::Failure(_)) => {}
        }
    }

    /// The newer client wins, so that one which has hung cannot keep its own user out.
    fn admit(&mut self, socket: WebSocket<TcpStream>) {
        self.dismiss("another client has connected to the game");
        let ((incoming, commands), (messages, outgoing)) = (bounded(QUEUE), bounded(QUEUE));
        let open = Arc::new(());
        let connection = Connection { commands, messages, open: Arc::downgrade(&open) };
        self.client = Some(Client { link: Link::new(socket, incoming, outgoing), _open: open });
        _ = self.newest.1.try_recv();
        _ = self.newest.0.try_send(connection);
    }

    fn serve(&mut self) -> Option<Duration> {
        let link = &mut self.client.as_mut()?.link;
        match link.pump() {
            Ok(timeout) if link.silence() < PATIENCE => return Some(timeout),
            Ok(_) => self.dismiss("the game had heard nothing from this client for too long"),
            Err(reason) => self.dismiss(&reason),
        }
        None
    }

    fn dismiss(&mut self, reason: &str) {
        if let Some(client) = self.client.take() {
            client.link.close(reason);
        }
    }
}

impl Callback for Guard {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let version = request.headers().get(VERSION_HEADER).and_then(|it| it.to_str().ok());
        let (status, reason) = match self.check_request(request) {
            Err(refusal) => (StatusCode::FORBIDDEN, refusal.to_string()),
            Ok(()) if version == Some(VERSION) => return Ok(response),
            Ok(()) => {
                let theirs = version.unwrap_or("no version");
                let reason = format!(
                    "the game has Treeherd {VERSION}, and this client has {theirs}; they must be the same"
                );
                (StatusCode::CONFLICT, reason)
            }
        };
        let mut refusal = ErrorResponse::new(Some(reason));
        *refusal.status_mut() = status;
        Err(refusal)
    }
}
