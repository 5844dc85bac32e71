//! The questions that can be asked about one recorded agent.

use std::collections::BTreeMap;

use treeherd_vm::internals::recording::{FrameNumber, History, Named};

use super::{Explainer, Explanation, Obstacle, WhyNot};
use crate::wording::{listed, printable, suggestion};
use crate::{Error, Recording};

/// One agent of a recording. [The module](super) has an example.
pub struct Agent<'a> {
    /// Each part of the recording that has it, in order. There is at least one.
    parts: Vec<(Explainer<'a>, &'a History)>,
}

impl<'a> Agent<'a> {
    /// The agent in `slot`, or else the first that was recorded.
    ///
    /// # Errors
    ///
    /// If that agent was not recorded.
    pub fn new(recording: &'a Recording, slot: Option<u32>) -> Result<Self, Error> {
        let wanted = slot.or(recording.slots().next());
        let parts = Vec::from_iter(recording.0.parts().filter_map(|part| {
            let history = part.agents.iter().find(|agent| Some(agent.slot) == wanted)?;
            Some((Explainer::new(part), history))
        }));
        if !parts.is_empty() {
            return Ok(Self { parts });
        }
        let slots = listed(recording.slots().map(|slot| slot.to_string()));
        let help = match recording.slots().len() {
            0 => "a game chooses agents with `Crowd::record_agent`".to_owned(),
            1 => format!("it has only agent {slots}"),
            _ => format!("it has agents {slots}"),
        };
        let which = slot.map(|slot| format!(" {slot}")).unwrap_or_default();
        Err(Error::new(format!("the recording has no agent{which}")).with_help(help))
    }

    /// The agent that a scenario called `name` in `frame`, or else the latest that it did.
    ///
    /// # Errors
    ///
    /// If the recording has no such agent.
    pub fn named(
        recording: &'a Recording,
        name: &str,
        frame: Option<FrameNumber>,
    ) -> Result<Self, Error> {
        let names = recording.0.names.iter().filter_map(|it| match it.of {
            Named::Agent(agent) => Some((it.text.as_str(), agent.slot() as u32)),
            Named::Group(_) => None,
        });
        let explainer = Explainer::new(&recording.0);
        let had_it = |&slot: &u32| {
            frame.and_then(|frame| explainer.agent_name(slot, frame)).is_some_and(|it| it == name)
        };
        let then = names.clone().filter(|it| it.0 == name).map(|it| it.1).rfind(had_it);
        let names = BTreeMap::from_iter(names);
        let slot = then.or(names.get(name).copied()).ok_or_else(|| {
            let by_number = || "only a scenario's agents have names, so give a slot".to_owned();
            Error::new(format!("the recording has no agent called `{}`", printable(name)))
                .with_help(suggestion(name, names.keys().copied()).unwrap_or_else(by_number))
        })?;
        Self::new(recording, Some(slot))
    }

    /// What a scenario called the agent that had its slot in `frame`.
    pub fn name(&self, frame: FrameNumber) -> Option<String> {
        self.parts[0].0.agent_name(self.slot(), frame)
    }

    /// Its slot.
    pub fn slot(&self) -> u32 {
        self.parts[0].1.slot
    }

    /// What it did in each recorded frame, and why. This replays the recording once, where each
    /// call of [`why`](Self::why) replays it from the start.
    pub fn frames(&self) -> impl Iterator<Item = Explanation> {
        self.parts.iter().flat_map(|(explainer, history)| explainer.frames(history))
    }

    /// What it did in `frame`, or else in the last one, and why.
    ///
    /// # Errors
    ///
    /// If the recording does not have that frame of this agent.
    pub fn why(&self, frame: Option<FrameNumber>) -> Result<Explanation, Error> {
        let (explainer, history, frame) = self.find_frame(frame)?;
        Ok(explainer.frame(history, frame))
    }

    /// What kept `action` from running in `frame`, or else in the last one. It may also be an
    /// instant, an XML control or decorator that the host implements, the tree of a `become`, or the
    /// event of a `send … to`.
    ///
    /// Each place where the tree uses it gets a line of [`Topic::Place`](super::Topic::Place), and
    /// then the reasons, if it did not run there. The crowd's other trees count only if the agent's own has
    /// no such place.
    ///
    /// # Errors
    ///
    /// If the recording does not have that frame of this agent, or the tree has no such action.
    pub fn why_not(&self, action: &str, frame: Option<FrameNumber>) -> Result<Explanation, Error> {
        let (explainer, history, frame) = self.find_frame(frame)?;
        let (explanation, mut known) = (explainer.frame(history, frame), explainer.places());
        let places = known.remove(action).ok_or_else(|| {
            let Explainer { module, tree, recording, .. } = explainer;
            let then =
                if self.parts.len() > 1 { format!(" in frame {frame}") } else { String::new() };
            Error::new(match module.joined(recording.tree) {
                Some(_) => format!("no tree of the crowd has an action called `{action}`{then}"),
                None => format!("the tree `{}` has no action called `{action}`{then}", tree.name),
            })
            .with_help(suggestion(action, known.into_keys()))
        })?;
        let mut answers = explainer.why_not(history, frame, places);
        let is_in_own_tree = |answer: &WhyNot| answer.obstacles != [Obstacle::OtherTree];
        if answers.iter().any(is_in_own_tree) {
            answers.retain(is_in_own_tree);
        }
        let answers = answers.into_iter();
        let lines = answers.flat_map(|it| [it.place].into_iter().chain(it.reasons)).collect();
        Ok(Explanation { lines, ..explanation })
    }

    /// The `wanted` frame or else the last, with the part that has it.
    fn find_frame(
        &self,
        wanted: Option<FrameNumber>,
    ) -> Result<(&Explainer<'a>, &'a History, FrameNumber), Error> {
        let (slot, (latest, _)) = (self.slot(), &self.parts[self.parts.len() - 1]);
        let known = self.parts[0].1.first_frame..latest.recording.end();
        if known.is_empty() {
            return Err(Error::new(format!("the recording has no frame of agent {slot}")));
        }
        let last = FrameNumber(known.end.0 - 1);
        let frame = wanted.unwrap_or(last);
        let mut parts = self.parts.iter();
        let part =
            parts.find(|(it, history)| (history.first_frame..it.recording.end()).contains(&frame));
        part.map(|(explainer, history)| (explainer, *history, frame)).ok_or_else(|| {
            Error::new(format!("the recording has no frame {frame} of agent {slot}"))
                .with_help(format!("it has frames {} to {last}", known.start))
        })
    }
}
