//! One client's stay: its commands, and what it is told.

use std::time::{Duration, Instant};

use treeherd_vm::internals::probe::{Hit, Search};
use treeherd_vm::{Crowd, NodeId, Outcome};

use super::chosen::Chosen;
use super::hold::Hold;
use super::pace::{Pace, Pacer};
use super::{Failure, Game, Update, edits};
use crate::net::server::{Connection, QUEUE};
use crate::protocol::*;

/// How many commands one update takes. The rest of the queue is for what goes with their answers.
const MAX_COMMANDS: usize = QUEUE / 2;
/// After this long, an update begins no further command.
const MAX_COMMAND_TIME: Duration = Duration::from_micros(500);

pub struct Session {
    connection: Connection,
    chosen: Chosen,
    revision: Revision,
    pacer: Pacer,
    /// Whether the chosen crowd was last asked to pause.
    was_paused: bool,
    /// A search goes on for a slice of each update.
    search: Option<(RequestId, Search)>,
    /// What follows the status and the feed.
    news: Vec<Message>,
    /// What the client was last told.
    status: Option<Status>,
}

impl Session {
    pub fn new(connection: Connection, game: &Game) -> Self {
        Self {
            connection,
            chosen: Chosen::new(game.crowds.oldest()),
            revision: Revision::default(),
            pacer: Pacer::default(),
            was_paused: false,
            search: None,
            news: Vec::new(),
            status: None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.connection.is_open()
    }

    /// Returns whether it has used the connection.
    ///
    /// It takes commands and sends only when all that it sent before has left the queue, so a slow client
    /// gets fewer and longer feeds. A hit is sent regardless, and cannot recur until a command is taken.
    pub fn update(
        &mut self,
        game: &mut Game,
        name: &str,
        crowd: &mut Crowd,
        begins_round: bool,
        update: &mut Update,
    ) -> bool {
        let is_ready = self.connection.messages.is_empty();
        if !game.crowds.contains(&self.chosen.name) {
            self.choose(game.crowds.oldest());
        }
        let pick = game.pick.take_if(|(of, _)| is_ready && of == name);
        let pick = pick.map(|(_, agent)| agent).filter(|&agent| crowd.contains(agent));
        if pick.is_some() {
            self.choose(name.into());
        }

        self.follow(name, crowd);
        let mut hit = None;
        if self.chosen.name == name {
            hit = self.take_hit(crowd);
            if let Some(agent) = pick {
                self.chosen.show(crowd, agent.slot() as u32);
                self.news.push(Message::Picked(agent.into()));
            }
            // A command could choose another crowd before the client has heard of the hit or the pick.
            if is_ready && hit.is_none() && pick.is_none() {
                self.take_commands(game, name, crowd, update);
                self.go_on_searching(crowd);
            }
        }
        if begins_round {
            self.pacer.begin_round();
        }
        let is_held = self.chosen.hold.is_on(self.revision, game.crowds.clock);
        update.pace = if is_held { Pace::Pause } else { self.pacer.pace };
        update.hit = hit.as_ref().map(|hit| hit.agent);
        // If a command has chosen another crowd, the answers wait for that one's update.
        if self.chosen.name != name {
            return false;
        }
        if !is_held {
            self.pacer.count_step();
        }
        self.was_paused = self.pacer.pace == Pace::Pause;
        (is_ready || hit.is_some()) && self.report(game, crowd, hit)
    }

    /// Catches up with `crowd`, if it is the chosen one.
    pub fn follow(&mut self, name: &str, crowd: &mut Crowd) {
        if self.chosen.name == name {
            self.revision.0 += u64::from(self.chosen.follow(crowd));
        }
    }

    fn choose(&mut self, name: String) {
        if name != self.chosen.name {
            self.chosen = Chosen::new(name);
            self.cancel_search("another crowd has been chosen");
        }
    }

    fn take_hit(&mut self, crowd: &mut Crowd) -> Option<Hit> {
        let hit = crowd.take_hits().first.into_iter().next()?;
        let slot = hit.agent.slot() as u32;
        if !self.was_paused {
            self.pacer.halt();
            self.chosen.show(crowd, slot);
            return Some(hit);
        }
        // The game ignores the pause. The crowd has begun to record this agent, for nothing.
        if !self.chosen.watched.contains(&slot) {
            self.chosen.unwatch(crowd, slot);
        }
        None
    }

    fn take_commands(&mut self, game: &Game, name: &str, crowd: &mut Crowd, update: &mut Update) {
        let began = Instant::now();
        while self.news.len() < MAX_COMMANDS
            && let Ok((id, command)) = self.connection.commands.try_recv()
        {
            if let Some(answer) = self.obey(game, crowd, id, command, update).transpose() {
                self.news.push(Message::Answer(id, answer.map_err(|error| error.to_string())));
            }
            if self.chosen.name != name || began.elapsed() > MAX_COMMAND_TIME {
                break;
            }
        }
    }

    /// Gives `None` if the answer comes later.
    fn obey(
        &mut self,
        game: &Game,
        crowd: &mut Crowd,
        id: RequestId,
        command: Command,
        update: &mut Update,
    ) -> Result<Option<Reply>, Failure> {
        match command {
            Command::Choose(name) if game.crowds.contains(&name) => self.choose(name),
            Command::Choose(name) => return Err(format!("there is no crowd `{name}`").into()),
            Command::Watch(slot) => self.chosen.watch(crowd, slot)?,
            Command::Unwatch(slot) => self.chosen.unwatch(crowd, slot),
            Command::Pause => self.pacer.pause(),
            Command::Step => self.pacer.step(),
            Command::Resume => self.pacer.resume(),
            Command::Count(is_on) => self.chosen.count(crowd, is_on),
            Command::ClearBreakpoint(id) => self.chosen.breakpoints.set(crowd, id, None)?,
            Command::BreakpointsSent { revision, has_any } => {
                self.chosen.hold = if has_any { Hold::After(revision) } else { Hold::Unwanted };
            }
            Command::For(revision, _) if revision != self.revision => {
                return Err("the game has changed its program or its crowd since; try again".into());
            }
            Command::For(_, Request::Find { action, test, from }) => {
                let action = action.map(|name| crowd.program().leaf(&name)).transpose()?;
                let test = test.map(|test| crowd.load_test(&test.0)).transpose()?;
                self.cancel_search("a later search has taken this one's place");
                self.search = Some((id, Search::new(action, test, from as usize, MAX_FOUND)));
                return Ok(None);
            }
            Command::For(_, Request::SetBreakpoint(id, breakpoint)) => {
                self.chosen.breakpoints.set(crowd, id, Some(breakpoint))?;
            }
            Command::For(_, Request::Write { agent, key, values }) => {
                edits::write(crowd, agent, &key, &values)?;
                update.written.push((agent.and_then(|it| edits::resolve(crowd, it).ok()), key));
            }
            Command::For(_, Request::Send { agent, event, fields }) => {
                edits::send(crowd, agent, &event, &fields)?;
            }
            Command::For(_, Request::Force { agent, node, success }) => {
                let (agent, outcome) = (edits::resolve(crowd, agent)?, Outcome::from(success));
                update.forced.push((crowd.force(agent, NodeId(node), outcome)?, outcome));
            }
        }
        Ok(Some(Reply::Done))
    }

    fn go_on_searching(&mut self, crowd: &mut Crowd) {
        let Some((id, mut search)) = self.search.take() else { return };
        let answer = match crowd.search(&mut search) {
            Ok(false) => return self.search = Some((id, search)),
            Ok(true) => {
                let agents = search.found().iter().map(|&agent| agent.into()).collect();
                Ok(Reply::Found { agents, total: search.total() })
            }
            Err(error) => Err(error.to_string()),
        };
        self.news.push(Message::Answer(id, answer));
    }

    fn cancel_search(&mut self, reason: &str) {
        let search = self.search.take();
        self.news.extend(search.map(|(id, _)| Message::Answer(id, Err(reason.into()))));
    }

    /// Returns whether there was anything to say.
    fn report(&mut self, game: &Game, crowd: &mut Crowd, hit: Option<Hit>) -> bool {
        let feed = self.chosen.take_feed(crowd).map(Message::Feed);
        let status = Some(Status {
            game: game.name.clone(),
            crowds: game.crowds.list(),
            chosen: Some(self.chosen.name.clone()),
            revision: self.revision,
            paused: self.pacer.pace != Pace::Run,
            watched: self.chosen.watched.clone(),
            breakpoints: self.chosen.breakpoints.ids(),
            counting: self.chosen.is_counting,
        });
        let is_new = std::mem::replace(&mut self.status, status) != self.status;
        let status = self.status.iter().filter(|_| is_new).cloned().map(Message::Status);
        let hit = hit.map(|hit| Message::Hit {
            breakpoint: BreakpointId(hit.breakpoint),
            agent: hit.agent.into(),
            frame: self.chosen.frame(),
        });
        let messages = status.chain(feed).chain(hit).chain(self.news.drain(..));
        messages.filter_map(|message| self.connection.messages.try_send(message).ok()).count() > 0
    }
}
