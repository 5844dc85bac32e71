//! The steps that play the others who were after the things that the agent claimed.

use std::collections::BTreeMap;

use treeherd_vm::internals::recording::{Cue, Datum};
use treeherd_vm::{Thing, Type};

use super::stage::{Played, Stage};
use crate::scenario::literal::Literal;
use crate::scenario::step::Taken;

/// What the steps so far have had others take at each thing.
#[derive(Default)]
pub struct Rivals(BTreeMap<Thing, Taken>);

/// What the agent met at one thing in one frame.
#[derive(Default)]
struct Met {
    /// The thing, as a step has it.
    name: String,
    /// Whether each claim that had yet to run its body had been given a place.
    grants: Vec<bool>,
    /// Whether any `try claim` found room.
    has_room: bool,
    /// The most places of one that found none.
    most_denied: Option<u32>,
}

impl Met {
    /// What others must have taken, for each `try claim` to find what it did.
    fn taken(&self) -> Taken {
        match (self.has_room, self.most_denied) {
            (true, Some(places)) => Taken::UpTo(places),
            (false, Some(_)) => Taken::All,
            (false, None) if self.grants.contains(&false) => Taken::All,
            (_, None) => Taken::Nothing,
        }
    }
}

impl Rivals {
    /// Writes the steps that give the agent the places and the room of the frame that has these `cues`.
    pub fn play(&mut self, stage: &mut Stage<'_>, cues: &[Cue]) -> Played {
        let things = met(stage, cues)?;
        if things.is_empty() {
            return Ok(());
        }
        things.iter().try_for_each(|(&thing, met)| self.take(stage, thing, met, met.taken()))?;
        // That is enough unless the agent has several claims at a thing, and others have come between.
        let given = grants(stage)?;
        for (&thing, met) in &things {
            if given.get(&thing).is_some_and(|given| *given != met.grants) {
                self.take(stage, thing, met, Taken::All)?;
                for at in (0..met.grants.len()).filter(|&at| met.grants[at]) {
                    let position =
                        if met.grants.len() > 1 { format!("[{at}]") } else { String::new() };
                    stage.own_step(&format!("grant {}{position}", met.name))?;
                }
                self.take(stage, thing, met, met.taken())?;
            }
        }
        Ok(())
    }

    fn take(&mut self, stage: &mut Stage<'_>, thing: Thing, met: &Met, taken: Taken) -> Played {
        let is_new = self.0.insert(thing, taken).unwrap_or(Taken::Nothing) != taken;
        match taken {
            Taken::Nothing if is_new => stage.step(&format!("vacate {}", met.name)),
            Taken::All if is_new => stage.step(&format!("occupy {}", met.name)),
            // The agent may hold other places than at the last such step.
            Taken::UpTo(places) => stage.step(&format!("occupy {}, {places}", met.name)),
            Taken::Nothing | Taken::All => Ok(()),
        }
    }
}

/// What `cues` tell of each thing, by what that is in the scenario.
fn met(stage: &mut Stage<'_>, cues: &[Cue]) -> Played<BTreeMap<Thing, Met>> {
    let mut things = BTreeMap::<Thing, Met>::new();
    for cue in cues {
        let (Cue::Claim { ty, thing, .. } | Cue::Room { ty, thing, .. }) = *cue else { continue };
        let name = stage.value(ty, false, &[Datum::Bits(thing)]);
        let literal = match ty == Type::Agent {
            true => Literal::Agent(name.clone()),
            false => Literal::Value(thing.to_value(ty)),
        };
        let thing = stage.player.thing(ty, &literal).map_err(|it| it.to_string())?;
        let thing = thing.ok_or("the recording does not say who it is that the agent claims")?;
        let met = things.entry(thing).or_insert_with(|| Met { name, ..Met::default() });
        if let Cue::Claim { is_granted, .. } = *cue {
            met.grants.push(is_granted);
        } else if let Cue::Room { places, has_room, .. } = *cue {
            met.has_room |= has_room;
            met.most_denied = met.most_denied.max((!has_room).then_some(places));
        }
    }
    Ok(things)
}

/// [`Met::grants`], as the scenario has them by now.
fn grants(stage: &Stage<'_>) -> Played<BTreeMap<Thing, Vec<bool>>> {
    let agent = stage.player.agent(&stage.own).ok_or("the agent is gone")?;
    let mut things = BTreeMap::<Thing, Vec<bool>>::new();
    for (thing, is_granted) in
        stage.player.crowd.pending_claims(agent).map_err(|it| it.to_string())?
    {
        things.entry(thing).or_default().push(is_granted);
    }
    Ok(things)
}
