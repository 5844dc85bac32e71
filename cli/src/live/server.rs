//! Serves the page on loopback, to whoever has its token.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use treeherd_bindings::stack::with_room;
use treeherd_live::guard::{Guard, Token};
use treeherd_tools::live::Session;

use super::browser::Redirect;
use super::http::{Head, LONGEST_BODY, Response};
use super::routes::Routes;
use crate::failure::{Failure, reason};

/// How many callers may have yet to show the token. A new one pushes out the oldest, so silent
/// ones keep nobody out.
const MOST_STRANGERS: usize = 32;
/// For how long a caller may send nothing, or read nothing.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Server {
    listener: TcpListener,
    url: String,
    guard: Guard,
    routes: Routes,
}

struct Caller {
    stream: TcpStream,
    has_token: AtomicBool,
}

impl Server {
    /// Listens on `port`, or on any if that is 0. The page asks through `reconnect` for the game.
    pub fn bind(port: u16, session: Arc<Session>, reconnect: Sender<()>) -> Result<Self, Failure> {
        let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let bind = || -> io::Result<Self> {
            let (listener, token) = (TcpListener::bind(wanted)?, Token::random()?);
            let address = listener.local_addr()?;
            Ok(Self {
                listener,
                url: format!("http://{address}/?token={token}"),
                guard: Guard::new(token, address),
                routes: Routes { session, reconnect },
            })
        };
        bind()
            .map_err(|error| Failure::new(format!("cannot listen on {wanted}: {}", reason(&error))))
    }

    /// The page's address.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Answers requests until the process is stopped. Each has a thread, since most of them wait.
    /// The first that has the token removes the `redirect`.
    pub fn serve(&self, redirect: &Redirect) -> ! {
        let mut strangers = VecDeque::<Weak<Caller>>::new();
        thread::scope(|scope| {
            loop {
                let Ok((stream, _)) = self.listener.accept() else {
                    // The process may be out of file descriptors for now.
                    thread::sleep(Duration::from_millis(100));
                    continue;
                };
                let is_stranger = |caller: Arc<Caller>| !caller.has_token.load(Ordering::Relaxed);
                strangers.retain(|caller| caller.upgrade().is_some_and(is_stranger));
                if strangers.len() == MOST_STRANGERS
                    && let Some(oldest) = strangers.pop_front().and_then(|it| it.upgrade())
                {
                    _ = oldest.stream.shutdown(Shutdown::Both);
                }
                let caller = Arc::new(Caller { stream, has_token: AtomicBool::new(false) });
                strangers.push_back(Arc::downgrade(&caller));
                // A tab may close at any time.
                let answer = move || _ = self.answer(&caller, redirect);
                _ = thread::Builder::new().spawn_scoped(scope, answer);
            }
        })
    }

    fn answer(&self, Caller { stream, has_token }: &Caller, redirect: &Redirect) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut reader = BufReader::new(stream);
        let response = match self.admit(Head::read(&mut reader)?) {
            Ok(head) => {
                has_token.store(true, Ordering::Relaxed);
                redirect.remove();
                let mut body = vec![0; head.body_length as usize];
                reader.read_exact(&mut body)?;
                with_room(|| self.routes.answer(&head, &body))
            }
            Err(refusal) => refusal,
        };
        response.write(stream)?;
        // Closing with bytes unread would reset the connection, and could lose the response.
        stream.shutdown(Shutdown::Write)?;
        io::copy(&mut reader.take(LONGEST_BODY), &mut io::sink()).map(drop)
    }

    fn admit(&self, head: Option<Head>) -> Result<Head, Response> {
        let head = head.ok_or_else(|| Response::text(400, "the request is garbled or too long"))?;
        let checked = self.guard.check(head.host.as_deref(), head.origin.as_deref(), &head.target);
        checked.map_err(|refusal| Response::text(refusal.status(), refusal))?;
        if head.body_length > LONGEST_BODY {
            return Err(Response::text(413, "a request may have at most 1 MiB"));
        }
        Ok(head)
    }
}
