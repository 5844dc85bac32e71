//! A thread that waits for sockets, and ends when its owner is dropped.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use mio::event::Source;
use mio::{Events, Interest, Poll, Token, Waker};

/// With so few sockets, each is tried whenever any is ready. So they need not be told apart.
const ANY: Token = Token(0);

/// The owner's side. Dropping it stops the thread, and waits for it.
pub struct Worker {
    waker: Waker,
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn spawn(poller: Poller, run: impl FnOnce(Poller) + Send + 'static) -> io::Result<Self> {
        let waker = Waker::new(poller.poll.registry(), ANY)?;
        let is_stopped = poller.is_stopped.clone();
        let thread = thread::Builder::new().name("treeherd-live".into()).spawn(|| run(poller))?;
        Ok(Self { waker, is_stopped, thread: Some(thread) })
    }

    /// Has the thread look at its queues. This does not block.
    pub fn wake(&self) {
        _ = self.waker.wake();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Release);
        self.wake();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// The thread's side.
pub struct Poller {
    poll: Poll,
    events: Events,
    is_stopped: Arc<AtomicBool>,
}

impl Poller {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            poll: Poll::new()?,
            events: Events::with_capacity(64),
            is_stopped: Arc::default(),
        })
    }

    pub fn register(&self, socket: &mut impl Source, interest: Interest) -> io::Result<()> {
        self.poll.registry().register(socket, ANY, interest)
    }

    /// Waits until a socket becomes ready, the owner calls, or `timeout` has passed. Returns whether to go on.
    pub fn wait(&mut self, timeout: Option<Duration>) -> bool {
        let result = self.poll.poll(&mut self.events, timeout);
        let is_broken = result.is_err_and(|error| error.kind() != io::ErrorKind::Interrupted);
        !is_broken && !self.is_stopped.load(Ordering::Acquire)
    }
}
