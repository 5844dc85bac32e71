//! The steps `occupy`, `vacate` and `grant`, which play the others who are after a thing.

use std::num::NonZeroU32;

use treeherd_vm::{Error, Thing, Type, Value};

use super::grammar::Grammar;
use super::literal::{self, Literal};
use super::mistake::Checked;
use super::player::Player;
use super::step::{Step, Taken};

impl Grammar<'_, '_> {
    pub fn occupy(&mut self) -> Checked<Step> {
        let (ty, thing) = literal::thing(self.tokens, self.names, self.roster)?;
        if !self.tokens.accept(',') {
            return Ok(Step::Occupy(ty, thing, Taken::All));
        }
        let token = self.tokens.take("a number of places")?;
        let wrong = |_| token.mistake("the places are a whole number, from 1");
        let places: NonZeroU32 = token.text.parse().map_err(wrong)?;
        Ok(Step::Occupy(ty, thing, Taken::UpTo(places.get())))
    }

    pub fn vacate(&mut self) -> Checked<Step> {
        let (ty, thing) = literal::thing(self.tokens, self.names, self.roster)?;
        Ok(Step::Occupy(ty, thing, Taken::Nothing))
    }

    pub fn grant(&mut self) -> Checked<Step> {
        let (ty, thing) = literal::thing(self.tokens, self.names, self.roster)?;
        let position = self.tokens.accept('[').then(|| self.position()).transpose()?;
        Ok(Step::Grant(self.agent()?, ty, thing, position))
    }
}

impl Player {
    pub(super) fn occupy(&mut self, ty: Type, thing: &Literal, taken: Taken) -> Result<(), Error> {
        let Some(thing) = self.thing(ty, thing)? else { return Ok(()) };
        let next = self.things.len() as u32;
        let ticket = *self.things.entry(thing).or_insert(next);
        match taken {
            Taken::Nothing => self.crowd.vacate(ticket),
            Taken::UpTo(places) => self.crowd.occupy_places(ticket, thing, places),
            Taken::All => self.crowd.occupy_thing(ticket, thing),
        }
        Ok(())
    }

    pub(super) fn grant(
        &mut self,
        agent: &str,
        ty: Type,
        thing: &Literal,
        position: Option<usize>,
    ) -> Result<(), Error> {
        let Some(thing) = self.thing(ty, thing)? else { return Ok(()) };
        self.crowd.grant(self.cast.agents[agent], thing, position)
    }

    /// `None` for an agent that a `load` has forgotten.
    pub(crate) fn thing(&mut self, ty: Type, thing: &Literal) -> Result<Option<Thing>, Error> {
        Ok(match (self.value(thing)?, ty) {
            (Value::Agent(Some(agent)), _) => Some(Thing::Agent(agent)),
            (Value::Handle(handle), _) => Some(Thing::Handle(handle)),
            (Value::Enum(variant), Type::Enum(id)) => Some(Thing::Variant(id, variant)),
            _ => None,
        })
    }
}
