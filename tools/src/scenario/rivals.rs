//! The steps `occupy` and `vacate`, which play the others who are after a thing.

use treeherd_vm::{Error, Thing, Type, Value};

use super::grammar::Grammar;
use super::literal::{self, Literal};
use super::mistake::Checked;
use super::player::Player;
use super::step::Step;

impl Grammar<'_, '_> {
    pub fn occupy(&mut self, is_occupied: bool) -> Checked<Step> {
        let (ty, thing) = literal::thing(self.tokens, self.names, self.roster)?;
        Ok(Step::Occupy(ty, thing, is_occupied))
    }
}

impl Player {
    pub(super) fn occupy(
        &mut self,
        ty: Type,
        thing: &Literal,
        is_occupied: bool,
    ) -> Result<(), Error> {
        let Some(thing) = self.thing(ty, thing)? else { return Ok(()) };
        let next = self.things.len() as u32;
        let ticket = *self.things.entry(thing).or_insert(next);
        match is_occupied {
            true => self.crowd.occupy_thing(ticket, thing),
            false => self.crowd.vacate(ticket),
        }
        Ok(())
    }

    /// `None` for an agent that a `load` has forgotten.
    pub(super) fn thing(&mut self, ty: Type, thing: &Literal) -> Result<Option<Thing>, Error> {
        Ok(match (self.value(thing)?, ty) {
            (Value::Agent(Some(agent)), _) => Some(Thing::Agent(agent)),
            (Value::Handle(handle), _) => Some(Thing::Handle(handle)),
            (Value::Enum(variant), Type::Enum(id)) => Some(Thing::Variant(id, variant)),
            _ => None,
        })
    }
}
