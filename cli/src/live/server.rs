//! Serves the page on loopback, to whoever has its token.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::{io, thread};

use tiny_http::{Header, Request, Response};
use treeherd_bindings::stack::with_room;
use treeherd_live::guard::{Guard, Token};
use treeherd_tools::live::Session;

use super::routes::{Content, Routes};
use crate::failure::{Failure, reason};

/// No other page may frame or embed a response, and the token in its address is not passed on.
const HEADERS: [(&str, &str); 5] = [
    ("Referrer-Policy", "no-referrer"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

pub struct Server {
    http: tiny_http::Server,
    url: String,
    guard: Guard,
    routes: Routes,
}

impl Server {
    /// Listens on `port`, or on any if that is 0. The page asks through `reconnect` for the game.
    pub fn bind(port: u16, session: Arc<Session>, reconnect: Sender<()>) -> Result<Self, Failure> {
        let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let bind = || -> io::Result<Self> {
            let (listener, token) = (TcpListener::bind(wanted)?, Token::random()?);
            let address = listener.local_addr()?;
            Ok(Self {
                http: tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?,
                url: format!("http://{address}/?token={token}"),
                guard: Guard::new(token, address),
                routes: Routes { session, reconnect },
            })
        };
        bind()
            .map_err(|error| Failure::new(format!("cannot listen on {wanted}: {}", reason(&error))))
    }

    /// The page's address.
    pub fn url(&self) -> String {
        self.url.clone()
    }

    /// Answers requests until the process is stopped. Each has a thread, since most of them wait.
    pub fn serve(self) -> Result<(), Failure> {
        let server = Arc::new(self);
        loop {
            let stopped = |error| Failure::new(format!("cannot serve: {}", reason(&error)));
            let (request, server) = (server.http.recv().map_err(stopped)?, server.clone());
            thread::spawn(move || server.answer(request));
        }
    }

    fn answer(&self, mut request: Request) {
        let header = |name| {
            let found = request.headers().iter().find(|header| header.field.equiv(name));
            found.map(|header| header.value.as_str())
        };
        let checked = self.guard.check(header("Host"), header("Origin"), request.url());
        let Content { status, media_type, body } = match checked {
            Ok(()) => with_room(|| self.routes.answer(&mut request)),
            Err(refusal) => Content::text(refusal.status(), refusal),
        };
        let mut response = Response::from_data(body).with_status_code(status);
        for (name, value) in HEADERS.into_iter().chain([("Content-Type", media_type)]) {
            response.add_header(Header::from_bytes(name, value).expect("it is plain ASCII"));
        }
        // A tab may close at any time.
        _ = request.respond(response);
    }
}
