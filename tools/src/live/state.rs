//! All that is known of the game, and how its messages change that.

use std::collections::HashMap;

use serde::Serialize;
use treeherd_live::protocol::{BreakpointId, Command, Message, RequestId, Revision, Status};
use treeherd_vm::internals::recording::{FrameNumber, RecordingError};

use super::breakpoints::Breakpoint;
use super::link::{Answer, Link};
use super::pace::Pacer;
use super::past::Past;
use super::tree::Tree;

/// Watching one more agent lets go of the one that was asked for longest ago.
const MOST_WATCHED: usize = 8;

pub struct State {
    /// How many frames a past keeps.
    frames: usize,
    /// Counts the changes to all this.
    pub change: u64,
    /// The change that last added to the past, and the one that began it.
    pub fed: u64,
    pub begun: u64,
    /// Or why there is none.
    pub link: Result<Link, String>,
    /// The latest, which may be of a game that has ended.
    pub status: Option<Status>,
    pub pacer: Pacer,
    /// The crowd that `past` is of, if this link has named it.
    crowd: Option<String>,
    /// The crowd that was on show when the last link ended, until it is again.
    pub wanted: Option<String>,
    pub past: Past,
    /// The past of the last crowd to end, so that a restart does not take away what led up to it.
    pub earlier: Option<Past>,
    /// What the game runs now, and its name for that.
    pub tree: Option<(Tree, Revision)>,
    setups: HashMap<String, Setup>,
    /// The last request to watch an agent again. Until its answer, the game's list is too short.
    rewatching: Option<RequestId>,
    pub focus: Option<Focus>,
}

/// What the user has asked of one crowd. It is asked again whenever that is chosen.
#[derive(Default)]
pub struct Setup {
    /// Slots, the latest last.
    pub watched: Vec<u32>,
    pub breakpoints: Vec<Breakpoint>,
}

impl Setup {
    /// The command that follows each change to the breakpoints.
    pub fn breakpoints_sent(&self, revision: Revision) -> Command {
        Command::BreakpointsSent { revision, has_any: !self.breakpoints.is_empty() }
    }
}

/// Where a breakpoint or the game's pick sends the page.
#[derive(Serialize)]
pub struct Focus {
    /// The change that made it.
    id: u64,
    slot: u32,
    text: String,
    hit: Option<Hit>,
}

#[derive(Serialize)]
struct Hit {
    frame: String,
    /// In the tree of that frame.
    node: Option<u32>,
}

impl State {
    pub fn new(frames: usize) -> Self {
        Self {
            frames,
            change: 1,
            fed: 0,
            begun: 0,
            link: Err("no game has answered yet".to_owned()),
            status: None,
            pacer: Pacer::new(),
            crowd: None,
            wanted: None,
            past: Past::new(frames),
            earlier: None,
            tree: None,
            setups: HashMap::new(),
            rewatching: None,
            focus: None,
        }
    }

    pub fn connect(&mut self, link: Link) {
        (self.link, self.pacer) = (Ok(link), Pacer::new());
        self.wanted = self.crowd.take().or(self.wanted.take());
    }

    /// That of the crowd on show.
    pub fn setup(&mut self) -> &mut Setup {
        let crowd = self.status.as_ref().and_then(|status| status.chosen.clone());
        self.setups.entry(crowd.unwrap_or_default()).or_default()
    }

    /// The same, if there is one yet.
    pub fn shown_setup(&self) -> Option<&Setup> {
        self.setups.get(self.status.as_ref()?.chosen.as_ref()?)
    }

    pub fn receive(&mut self, message: Message) -> Result<(), RecordingError> {
        match message {
            Message::Status(status) => self.take_status(status),
            Message::Feed(feed) => self.take_feed(&feed)?,
            Message::Answer(id, answer) => self.take_answer(id, answer),
            Message::Hit { breakpoint, agent, frame } => {
                self.take_hit(breakpoint, agent.slot, frame)
            }
            Message::Picked(agent) => {
                let (id, slot) = (self.change, agent.slot);
                let text = format!("The game picked agent {slot}.");
                (self.focus, self.wanted) = (Some(Focus { id, slot, text, hit: None }), None);
                self.prefer(slot);
            }
        }
        Ok(())
    }

    /// Makes a watched slot the last to be let go.
    pub fn prefer(&mut self, slot: u32) {
        self.setup().watched.sort_by_key(|&watched| watched == slot);
    }

    fn tell(&self, command: Command) -> Option<RequestId> {
        self.link.as_ref().ok()?.tell(command)
    }

    fn take_answer(&mut self, id: RequestId, answer: Answer) {
        if self.rewatching.take_if(|last| *last == id).is_some() {
            self.note_watched();
        }
        let Ok(link) = &mut self.link else { return };
        let mut breakpoints = self.setups.values_mut().flat_map(|setup| &mut setup.breakpoints);
        match (breakpoints.find(|it| it.request == Some(id)), answer) {
            (Some(breakpoint), Ok(_)) => breakpoint.request = None,
            (Some(breakpoint), Err(reason)) => breakpoint.lose(reason, link),
            (None, answer) => link.deliver(id, answer),
        }
    }

    fn take_hit(&mut self, BreakpointId(id): BreakpointId, slot: u32, frame: u64) {
        // The game may have reloaded since that frame.
        let tree =
            self.past.recording().and_then(|_| self.past.tree_at(FrameNumber(frame)).cloned());
        let Some(breakpoint) = self.setup().breakpoints.iter_mut().find(|it| it.id == id) else {
            return;
        };
        breakpoint.hits += 1;
        let text = format!("{} in frame {frame}.", breakpoint.describe_hit(slot));
        let node = tree.and_then(|tree| breakpoint.node.carried_to(&tree)).map(|node| node.id.0);
        let hit = Some(Hit { frame: frame.to_string(), node });
        self.focus = Some(Focus { id: self.change, slot, text, hit });
        self.prefer(slot);
    }

    fn take_status(&mut self, status: Status) {
        self.pacer.set_paused(status.paused);
        let is_there = |name: &mut String| status.crowds.iter().any(|crowd| crowd.name == *name);
        if let Some(wanted) = self.wanted.take_if(is_there)
            && status.chosen.as_ref() != Some(&wanted)
        {
            self.tell(Command::Choose(wanted));
        }
        let chosen = status.chosen.clone();
        self.status = Some(status);
        match chosen {
            // The past of a crowd that has gone is still worth showing.
            None => (self.tree, self.crowd) = (None, None),
            Some(_) if chosen == self.crowd => self.note_watched(),
            Some(_) => self.begin(chosen),
        }
    }

    /// Starts on a crowd that the game has just begun to feed.
    fn begin(&mut self, crowd: Option<String>) {
        let past = std::mem::replace(&mut self.past, Past::new(self.frames));
        let mut crowds = self.status.iter().flat_map(|status| &status.crowds);
        if past.tree().is_some() && !crowds.any(|it| Some(&it.name) == self.crowd.as_ref()) {
            self.earlier = Some(past);
        }
        (self.crowd, self.tree, self.focus, self.begun) = (crowd, None, None, self.change);
        (self.fed, self.rewatching) = (0, None);
        // Each link numbers its requests afresh.
        let breakpoints = self.setups.values_mut().flat_map(|setup| &mut setup.breakpoints);
        breakpoints.for_each(|breakpoint| breakpoint.request = None);
        for slot in self.setup().watched.clone() {
            self.rewatching = self.tell(Command::Watch(slot));
        }
    }

    fn note_watched(&mut self) {
        let Some(status) = self.status.as_ref().filter(|_| self.rewatching.is_none()) else {
            return;
        };
        let slots = status.watched.clone();
        let watched = &mut self.setup().watched;
        watched.retain(|slot| slots.contains(slot));
        let new = Vec::from_iter(slots.iter().filter(|slot| !watched.contains(slot)));
        watched.extend(new);
        let oldest = watched[..watched.len().saturating_sub(MOST_WATCHED)].to_vec();
        oldest.into_iter().for_each(|slot| _ = self.tell(Command::Unwatch(slot)));
    }

    fn take_feed(&mut self, feed: &[u8]) -> Result<(), RecordingError> {
        if self.past.push(feed)? {
            self.pacer.note_frames();
        }
        self.fed = self.change;
        let (Some(status), Some(tree), Ok(link)) = (&self.status, self.past.tree(), &self.link)
        else {
            return Ok(());
        };
        // The first feed after the status of a new revision has that revision's tree.
        let is_revised = self.tree.as_ref().is_none_or(|&(_, known)| known != status.revision);
        if is_revised || self.tree.as_ref().is_some_and(|(known, _)| !known.is(&tree)) {
            let setup = self.setups.entry(status.chosen.clone().unwrap_or_default()).or_default();
            for breakpoint in &mut setup.breakpoints {
                if breakpoint.carry_to(&tree, link) && is_revised {
                    breakpoint.set_again(status.revision, link);
                }
            }
            link.tell(setup.breakpoints_sent(status.revision));
            self.tree = Some((tree, status.revision));
        }
        Ok(())
    }
}
