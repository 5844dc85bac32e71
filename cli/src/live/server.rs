//! Serves the page on loopback, to whoever has its token.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::task::{self, JoinHandle};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;
use treeherd_bindings::stack::with_room;
use treeherd_live::guard::{Guard, Token};

use super::routes::{Response, Routes, refusal};
use crate::failure::{Failure, reason};

/// How many callers may have yet to show the token. A new one pushes out the oldest, so silent
/// ones keep nobody out.
const MOST_STRANGERS: usize = 32;
/// How long a caller has for its headers and for its body, and for how long it may read nothing.
const PATIENCE: Duration = Duration::from_secs(5);
/// A browser sends the cookies of every local server.
const LONGEST_HEAD: usize = 64 << 10;
const LONGEST_BODY: usize = 1 << 20;

pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    url: String,
    guard: Guard,
}

impl Server {
    /// Listens on `port`, or on any if that is 0.
    pub fn bind(port: u16) -> Result<Self, Failure> {
        let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let bind = || -> io::Result<Self> {
            let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
            let listener = runtime.block_on(TcpListener::bind(wanted))?;
            let (address, token) = (listener.local_addr()?, Token::random()?);
            let url = format!("http://{address}/?token={token}");
            Ok(Self { runtime, listener, url, guard: Guard::new(token, address) })
        };
        bind()
            .map_err(|error| Failure::new(format!("cannot listen on {wanted}: {}", reason(&error))))
    }

    /// The page's address.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Answers requests until the process is stopped.
    pub fn serve(&self, routes: Routes) -> ! {
        self.runtime.block_on(self.accept(Arc::new(routes)))
    }

    async fn accept(&self, routes: Arc<Routes>) -> ! {
        let mut strangers = VecDeque::<(Arc<Call>, JoinHandle<()>)>::new();
        loop {
            let Ok((stream, _)) = self.listener.accept().await else {
                // The process may be out of file descriptors for now.
                sleep(Duration::from_millis(100)).await;
                continue;
            };
            strangers.retain(|(call, task)| {
                !call.has_token.load(Ordering::Relaxed) && !task.is_finished()
            });
            if strangers.len() == MOST_STRANGERS
                && let Some((_, oldest)) = strangers.pop_front()
            {
                oldest.abort();
            }
            let call = Call { guard: self.guard, routes: routes.clone(), has_token: false.into() };
            let call = Arc::new(call);
            strangers.push_back((call.clone(), task::spawn(call.serve(stream))));
            // So that a burst of callers does not push out one whose request has yet to be read.
            task::yield_now().await;
        }
    }
}

/// One request and its response, on a connection of their own.
struct Call {
    guard: Guard,
    routes: Arc<Routes>,
    has_token: AtomicBool,
}

impl Call {
    /// Its errors are nobody's concern, since a tab may close at any time.
    async fn serve(self: Arc<Self>, stream: TcpStream) {
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(PATIENCE));
        let mut stream = pin!(stream);
        let service = service_fn(|request| async {
            Ok::<_, Infallible>(self.answer(request).await.unwrap_or_else(|refusal| refusal))
        });
        _ = http1::Builder::new()
            .keep_alive(false)
            .max_header_size(LONGEST_HEAD)
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .serve_connection(TokioIo::new(&mut stream), service)
            .await;
        // Closing with bytes unread would reset the connection, and could lose a refusal.
        _ = stream.shutdown().await;
        _ = timeout(PATIENCE, io::copy(&mut stream.take(LONGEST_BODY as u64), &mut io::sink()))
            .await;
    }

    async fn answer(&self, request: Request<Incoming>) -> Result<Response, Response> {
        self.guard.check_request(&request).map_err(|why| refusal(StatusCode::FORBIDDEN, why))?;
        self.has_token.store(true, Ordering::Relaxed);
        let (head, body) = request.into_parts();
        let (body, routes) = (read(body).await?, self.routes.clone());
        // Most requests wait for the game.
        let answer = move || with_room(|| routes.answer(&head.method, &head.uri, &body));
        Ok(task::spawn_blocking(answer).await.expect("a panic ends the command"))
    }
}

async fn read(body: Incoming) -> Result<Bytes, Response> {
    let too_long = || refusal(StatusCode::PAYLOAD_TOO_LARGE, "a request may have at most 1 MiB");
    if body.size_hint().lower() > LONGEST_BODY as u64 {
        return Err(too_long());
    }
    match timeout(PATIENCE, Limited::new(body, LONGEST_BODY).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_long()),
        _ => Err(refusal(StatusCode::BAD_REQUEST, "the request's body is garbled or late")),
    }
}
