//! The game's side: all that happens on its own thread, between frames.

mod breakpoints;
mod chosen;
mod crowds;
mod edits;
mod hold;
mod options;
mod pace;
mod session;

use std::{fmt, io};

use treeherd_vm::{AgentId, Crowd, Outcome, Ticket};

pub use options::Options;
pub use pace::Pace;

use crate::Address;
use crate::discovery::Listing;
use crate::net::server::Server;
use crowds::Crowds;
use session::Session;

/// Why a command was not carried out, in words for the client's user.
type Failure = Box<dyn std::error::Error>;

/// Serves a game's crowds to `treeherd live`.
///
/// Dropping it frees the port and ends its thread. Each crowd is rid of what the client had asked of it
/// by the end of its next frame.
pub struct Debugger {
    _listing: Option<Listing>,
    server: Server,
    game: Game,
    session: Option<Session>,
    pace: Pace,
}

/// What is known of the game, with a client or without.
struct Game {
    name: String,
    crowds: Crowds,
    /// An agent that the client has yet to be shown, and the name of its crowd.
    pick: Option<(String, AgentId)>,
}

/// What the game needs to know after a [`Debugger::update`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update {
    /// Whether the client would have the next frame run.
    pub pace: Pace,
    /// The agent that has just hit a breakpoint.
    pub hit: Option<AgentId>,
    /// The actions that the client has just ended, as [`Crowd::finish`] would. No abort follows, so the game
    /// should stop its own side of each.
    pub forced: Vec<(Ticket, Outcome)>,
    /// The keys that the client has just written, by name, each with the agent that it named. A game that
    /// keeps its own copy of a key should read it again.
    pub written: Vec<(Option<AgentId>, String)>,
}

impl Update {
    /// Whether the client would have the next frame run.
    pub fn should_tick(&self) -> bool {
        self.pace != Pace::Pause
    }
}

impl Debugger {
    /// Begins to listen, with the default [`Options`].
    ///
    /// # Errors
    ///
    /// Those of [`with_options`](Self::with_options).
    pub fn start() -> io::Result<Self> {
        Self::with_options(Options::new())
    }

    /// Begins to listen.
    ///
    /// # Errors
    ///
    /// If the port is taken, or the system has no socket, thread or random number to give.
    pub fn with_options(options: Options) -> io::Result<Self> {
        let Options { name, listen, is_discoverable, home } = options;
        let server = Server::start(listen).map_err(|error| {
            io::Error::new(error.kind(), format!("the debugger cannot listen on {listen}: {error}"))
        })?;
        let home = home.filter(|_| is_discoverable);
        let listing = home.and_then(|home| Listing::create(&home, &name, &server.address).ok());
        let game = Game { name, crowds: Crowds::new(), pick: None };
        Ok(Self { _listing: listing, server, game, session: None, pace: Pace::Run })
    }

    /// What to give `treeherd live`. For a debugger that listens on every interface, it has the loopback
    /// address; from another machine, put this one's in its place.
    pub fn address(&self) -> &Address {
        &self.server.address
    }

    /// Applies the client's commands to `crowd`, and sends it what is new. It never waits for the client.
    ///
    /// Call it for each crowd before each of the game's frames, also while paused. The `name` tells the
    /// crowds apart: another crowd under the same name is taken for a load, and a name that is left out for
    /// two seconds is forgotten.
    pub fn update(&mut self, name: &str, crowd: &mut Crowd) -> Update {
        let begins_round = self.game.crowds.note(name, crowd.len());
        self.session.take_if(|session| !session.is_open());
        if let Some(connection) = self.server.accept() {
            self.session = Some(Session::new(connection, &self.game));
        }
        let mut update = Update::default();
        if let Some(session) = &mut self.session
            && session.update(&mut self.game, name, crowd, begins_round, &mut update)
        {
            self.server.wake();
        }
        self.pace = update.pace;
        update
    }

    /// Puts the breakpoints back in a crowd that has been loaded since its update. It is for an engine that
    /// updates a crowd after its tick, and not before.
    #[doc(hidden)]
    pub fn prepare(&mut self, name: &str, crowd: &mut Crowd) {
        if let Some(session) = &mut self.session {
            session.follow(name, crowd);
        }
    }

    /// The pace that the latest [`update`](Self::update) gave.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// Has the client show an agent of the crowd called `name`, as after a click on it. If there is no
    /// client yet, the latest pick waits for one.
    pub fn pick(&mut self, name: &str, agent: AgentId) {
        self.game.pick = Some((name.into(), agent));
    }
}

impl fmt::Debug for Debugger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugger").field("address", self.address()).finish_non_exhaustive()
    }
}
