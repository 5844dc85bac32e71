//! Writes the steps that give an agent, frame by frame, what it had from the game.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use treeherd_vm::format::{EventId, Home, KeyId, Raw};
use treeherd_vm::internals::recording::{Checkpoint, Cue, Datum};
use treeherd_vm::{AgentId, Crowd, Nanos, Type, Value};

use super::calls::{self, Answers};
use super::frames::Frame;
use super::rivals::Rivals;
use super::stage::{GROUP, Played, Setting, Stage, Tick};
use super::stretch::Stretch;
use crate::notation;
use crate::scenario::lexer::spelling;

/// No more events than this are written for one frame. A crowd keeps no more that have fields.
const MOST_SENT: u32 = 1_024;

/// How a stretch is written.
#[derive(Clone, Copy)]
pub struct Manner {
    /// Whether it begins with the checkpoint's state, or else with a new agent.
    pub restores: bool,
    /// Whether frames in which the agent slept are one `tick`.
    pub merges: bool,
}

pub struct Writer<'a> {
    pub stage: Stage<'a>,
    manner: Manner,
    agent: AgentId,
    clock: Nanos,
    answers: Answers,
    pub has_group: bool,
    is_grouped: bool,
    interval: Option<Nanos>,
    /// The shared and group keys. They are checked in every frame, as another agent may have undone this one's write.
    common: BTreeMap<KeyId, Vec<Datum>>,
    rivals: Rivals,
    /// The keys of others that are read before anyone stands in for them.
    unseen: BTreeMap<(u32, KeyId), Raw>,
}

impl<'a> Writer<'a> {
    pub fn begin(
        setting: &'a Setting,
        frame: &Frame<'a>,
        previous: Option<&Stretch>,
        manner: Manner,
    ) -> Played<Self> {
        let checkpoint = frame.checkpoint().ok_or("there is no checkpoint")?;
        let Checkpoint { agent, clock, tree, ref others, ref gone, .. } = *checkpoint;
        let mut stage = Stage::new(frame.part, setting)?;
        stage.text = format!("# Frame {}\n", frame.number);
        let had_group = previous.is_some_and(|it| it.has_group);
        if had_group {
            let length = stage.text.len();
            stage.step(&format!("group {GROUP}"))?;
            stage.text.truncate(length);
        }
        if let Some(name) = setting.name {
            stage.own = name.to_owned();
            stage.admit(agent, name);
        } else {
            let living = previous.iter().flat_map(|it| &it.living);
            stage.text.extend(living.map(|name| format!("despawn {name}\n")));
            let tree = Some(&*stage.module.trees[tree].name).filter(|&it| it != setting.root);
            // A save's agents get the names in the order of their spawns.
            let mut all =
                Vec::from_iter(others.iter().copied().filter(|_| manner.restores).chain([agent]));
            all.sort_by_key(|it| it.slot());
            for each in all {
                let name = stage.spawn(each, tree.filter(|_| each == agent))?;
                stage.own = if each == agent { name } else { stage.own };
            }
        }
        let is_grouped = manner.restores && frame.cues.contains(&Cue::Grouped(true));
        if is_grouped && !had_group {
            stage.step(&format!("group {GROUP}"))?;
        }
        let has_group = had_group || is_grouped;
        if manner.restores {
            // The save's crowd has every slot up to the highest of these.
            let slots = others.iter().chain(gone).chain([&agent]).map(|it| it.slot());
            setting.spend(slots.max().unwrap_or(0))?;
            let save =
                Crowd::save_of(frame.part, checkpoint, has_group).map_err(|it| it.to_string())?;
            stage.step(&format!("restore \"{}\"", BASE64_STANDARD.encode(save)))?;
        }
        let (answers, interval, common, rivals) = Default::default();
        Ok(Self {
            stage,
            manner,
            agent,
            clock,
            answers,
            has_group,
            is_grouped,
            interval,
            common,
            rivals,
            unseen: frame.seen_before(),
        })
    }

    /// Writes a frame, or leaves it pending. It is compared with the recording once it is written.
    pub fn frame(&mut self, frame: &Frame<'_>) -> Played {
        let (cues, module) = (&frame.cues, self.stage.module);
        let mut mentioned = Vec::new();
        cues.iter().for_each(|cue| cue.each_agent(module, |agent| mentioned.push(agent)));
        for cue in cues {
            if let &Cue::Gone(agent) = cue {
                self.stage.despawn(agent)?;
            }
        }
        mentioned.into_iter().try_for_each(|agent| self.stage.introduce(agent))?;
        self.see(frame)?;
        self.rivals.play(&mut self.stage, cues)?;
        cues.iter().try_for_each(|cue| self.follow(cue))?;
        let own = self.stage.own.clone();
        for (&key, value) in &self.common {
            if self.is_grouped || module.keys[key].home == Home::Shared {
                self.stage.set(&own, key, &self.stage.key_value(key, value))?;
            }
        }
        self.answers.give(&mut self.stage, cues)?;
        let is_leaving = cues.contains(&Cue::Despawned);
        if is_leaving {
            self.stage.despawn(self.agent)?;
        }

        let dt = Nanos(
            frame.clock.0.saturating_sub(std::mem::replace(&mut self.clock, frame.clock).0).max(0),
        );
        let tick = Tick { dt, is_deferred: frame.is_deferred && !is_leaving };
        let has_calls = cues.iter().any(|cue| matches!(cue, Cue::Call(_) | Cue::OwedCall));
        if self.manner.merges && !frame.woke && !has_calls {
            return self.sleep(tick);
        }
        self.stage.flush()?;
        let given = self.stage.tick(tick)?;
        calls::compare(&self.stage, cues, given)
    }

    fn sleep(&mut self, mut tick: Tick) -> Played {
        match self.stage.pending {
            Some(Tick { dt, is_deferred }) if is_deferred == tick.is_deferred => {
                tick.dt = Nanos(dt.0.saturating_add(tick.dt.0));
            }
            _ => self.stage.flush()?,
        }
        self.stage.pending = Some(tick);
        Ok(())
    }

    /// Gives the stand-ins the keys that the agent reads of them in `frame`.
    fn see(&mut self, frame: &Frame<'_>) -> Played {
        self.unseen.extend(frame.seen.iter().map(|&(slot, key, value)| ((slot, key), value)));
        let stage = &mut self.stage;
        stage.setting.spend(self.unseen.len())?;
        // One stand-in's key can bring another in.
        while let Some(&(slot, key)) =
            self.unseen.keys().find(|it| stage.living.contains_key(&it.0))
        {
            let (value, ty) =
                (self.unseen.remove(&(slot, key)).unwrap_or_default(), stage.module.keys[key].ty);
            stage.setting.spend(self.unseen.len())?;
            let other = stage.living[&slot];
            if other == self.agent {
                continue;
            }
            if let Value::Agent(Some(agent)) = value.to_value(ty) {
                stage.introduce(agent)?;
            }
            let text = || frame.part.strings.get(&value.word()).cloned().unwrap_or_default();
            let datum = if ty == Type::String { Datum::Text(text()) } else { Datum::Bits(value) };
            stage.set(&stage.names[&other].clone(), key, &stage.value(ty, false, &[datum]))?;
        }
        Ok(())
    }

    /// Writes the step for something that the agent found as its frame began, if that needs one.
    fn follow(&mut self, cue: &Cue) -> Played {
        let (module, stage) = (self.stage.module, &mut self.stage);
        match *cue {
            Cue::Grouped(is_grouped) if is_grouped == self.is_grouped => Ok(()),
            Cue::Grouped(is_grouped) => {
                if !std::mem::replace(&mut self.has_group, true) {
                    stage.step(&format!("group {GROUP}"))?;
                }
                self.is_grouped = is_grouped;
                let own = &stage.own;
                stage.step(&if is_grouped {
                    format!("join {own} {GROUP}")
                } else {
                    format!("leave {own}")
                })
            }
            Cue::Finished { leaf, nth, status, ref outs } => {
                let position = nth.map(|nth| format!("[{nth}]")).unwrap_or_default();
                stage.own_step(&format!(
                    "finish {}",
                    calls::reply(stage, leaf, &position, outs, calls::status_word(status))
                ))
            }
            Cue::Key { key, ref value }
                if matches!(module.keys[key].home, Home::Shared | Home::Group) =>
            {
                self.common.insert(key, value.clone());
                Ok(())
            }
            Cue::Key { key, ref value } => {
                stage.set(&stage.own.clone(), key, &stage.key_value(key, value))
            }
            Cue::Sent { event, waiting, ref latest } => self.send(event, waiting, latest),
            Cue::Invalidated(leaf) => {
                stage.own_step(&format!("invalidate {}", spelling(&module.leaves[leaf].name)))
            }
            Cue::Interval(interval) if self.interval.replace(interval) == Some(interval) => Ok(()),
            Cue::Interval(interval) => {
                stage.own_step(&format!("interval {}", notation::duration(interval)))
            }
            Cue::Suspend(suspends) => stage.own_step(if suspends { "suspend" } else { "resume" }),
            Cue::Restart(tree) => {
                let (agent, tree) = (stage.player.agent(&stage.own), &module.trees[tree].name);
                match agent.is_some_and(|it| stage.player.crowd.tree_of(it) == Ok(tree)) {
                    true => stage.own_step("restart"),
                    false => stage.own_step(&format!("become {}", spelling(tree))),
                }
            }
            Cue::Checkpoint(_)
            | Cue::Gone(_)
            | Cue::Claim { .. }
            | Cue::Despawned
            | Cue::Call(_)
            | Cue::OwedCall
            | Cue::Read { .. }
            | Cue::Wrote { .. }
            | Cue::Room { .. }
            | Cue::Deferred => Ok(()),
        }
    }

    /// Sends those of the `waiting` events that the agent has not sent to itself.
    fn send(&mut self, event: EventId, waiting: u32, latest: &[Vec<Datum>]) -> Played {
        let (module, stage) = (self.stage.module, &mut self.stage);
        let def = &module.events[event];
        stage.flush()?;
        let agent = stage.player.agent(&stage.own).ok_or("the agent is gone")?;
        let present =
            stage.player.crowd.waiting_events(agent, event).map_err(|it| it.to_string())?;
        let missing = waiting.saturating_sub(present);
        if missing > MOST_SENT {
            return Err(format!("more than {MOST_SENT} of `{}` came at once", def.name));
        }
        for later in (0..missing as usize).rev() {
            let values = latest.iter().rev().nth(later).into_iter().flatten();
            let fields = def.fields.iter().zip(values);
            let fields = fields.map(|(it, value)| {
                (spelling(&it.name), stage.value(it.ty, false, std::slice::from_ref(value)))
            });
            stage.own_step(&format!("send {}", notation::call(&spelling(&def.name), fields)))?;
        }
        Ok(())
    }
}
