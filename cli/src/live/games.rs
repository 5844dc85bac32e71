//! Finds a running game, and finds it again when it restarts.

use std::str::FromStr;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use treeherd_live::client::{Client, Game, games};
use treeherd_live::{Address, AddressError};
use treeherd_tools::live::Session;
use treeherd_tools::wording::printable;

use crate::failure::Failure;
use crate::terminal::{announce, complain};

/// How often a game that has ended is looked for.
const LOOK_EVERY: Duration = Duration::from_millis(250);

/// How a game is named on the command line.
#[derive(Clone, Copy)]
pub enum Choice {
    /// One of the user's own. This keeps its token off the command line, which others can read.
    Port(u16),
    Address(Address),
}

impl FromStr for Choice {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        text.parse().map(Self::Port).or_else(|_| text.parse().map(Self::Address))
    }
}

pub fn find(choice: Option<Choice>) -> Result<Address, Failure> {
    match choice {
        None => only(),
        Some(Choice::Address(address)) => Ok(address),
        Some(Choice::Port(port)) => {
            let mut addresses = games().into_iter().map(|game| game.address);
            let found = addresses.find(|address| address.socket().port() == port);
            found.ok_or_else(|| Failure::new(format!("no game of yours listens on port {port}")))
        }
    }
}

/// The address of the user's one running game.
fn only() -> Result<Address, Failure> {
    match <[Game; 1]>::try_from(games()) {
        Ok([game]) => Ok(game.address),
        Err(games) if games.is_empty() => {
            let help = "start a game that calls `treeherd_live::Debugger::start`, or its engine's \
                        like; for one on another machine, give the address that its debugger has";
            Err(Failure::new("no game is running with its debugger on").help(help.to_owned()))
        }
        Err(games) => {
            Failure::new("several games are running: choose one").report();
            for Game { name, pid, address } in &games {
                let (name, port) = (printable(name), address.socket().port());
                complain(format_args!("  {name} (process {pid}): treeherd live {port}\n"));
            }
            Err(Failure::Shown)
        }
    }
}

pub fn connect(address: &Address) -> Result<Client, Failure> {
    let help = "a game's address changes each time that it starts";
    Client::connect(address).map_err(|error| Failure::new(error).help(help.to_owned()))
}

/// Follows a game and its later runs, for good.
pub fn follow(session: &Session, mut address: Address, mut client: Client, again: &Receiver<()>) {
    loop {
        let others = games();
        let reason = session.follow(client);
        // Before any page is told, since it may ask again at once.
        again.try_iter().for_each(drop);
        session.disconnect(&reason);
        announce(format_args!("Disconnected: {}", printable(&reason)));
        (address, client) = loop {
            let is_asked = again.recv_timeout(LOOK_EVERY).is_ok();
            let restarted = session.game().and_then(|name| restarted(&name, &address, &others));
            let Some(next) = restarted.or(is_asked.then_some(address)) else {
                continue;
            };
            match Client::connect(&next) {
                Ok(client) => break (next, client),
                Err(error) => session.disconnect(error),
            }
        };
        announce("Connected again.");
    }
}

/// The address of a new run of the game that was at `address`, which is none of the `others` that
/// ran beside it. A game that is still there has been taken by another debugger, and is left to it.
fn restarted(name: &str, address: &Address, others: &[Game]) -> Option<Address> {
    let games = games();
    let is_among =
        |games: &[Game], address: &Address| games.iter().any(|it| it.address == *address);
    let new = games.iter().find(|game| game.name == name && !is_among(others, &game.address));
    new.filter(|_| !is_among(&games, address)).map(|game| game.address)
}
