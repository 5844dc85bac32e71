//! How the crowds learn where everyone is.

use bytemuck::cast_slice;
use glam::Vec2;
use treeherd_vm::typed::Out;
use treeherd_vm::{AgentId, Call, Crowd, Error};

use crate::tree::{keys, shared, trees};
use crate::{Kind, Troop};

/// What the game tells the trees of its units' surroundings.
///
/// The game's own way is [`InTrees`]. The benchmark compares it with flags that the game computes.
pub trait Senses {
    /// The root tree of a kind's crowd.
    fn tree(&self, kind: Kind) -> &'static str;

    /// Tells a new agent what never changes.
    fn introduce(&self, troop: &Troop, agent: AgentId, crowd: &mut Crowd) -> Result<(), Error>;

    /// Tells a crowd what has moved. It is called before each of the crowd's ticks.
    fn hand_over(
        &mut self,
        kind: Kind,
        troop: &Troop,
        player: Vec2,
        crowd: &mut Crowd,
    ) -> Result<(), Error>;

    /// Tells an agent, in its call of `Scan`, of the new target that `troop` has for it.
    fn retarget(
        &self,
        kind: Kind,
        troop: &Troop,
        call: &mut Call<'_>,
        at: Out<[f32; 2]>,
    ) -> Result<(), Error>;
}

/// The game copies positions, and the trees work out distance, view cone and reach.
pub struct InTrees;

impl Senses for InTrees {
    fn tree(&self, kind: Kind) -> &'static str {
        match kind {
            Kind::Zombie => trees::ZOMBIE,
            Kind::Soldier => trees::SOLDIER,
            Kind::Medic => trees::MEDIC,
            Kind::Civilian => trees::CIVILIAN,
        }
    }

    fn introduce(&self, troop: &Troop, agent: AgentId, crowd: &mut Crowd) -> Result<(), Error> {
        crowd.set(agent, keys::EYESIGHT, troop.eyesight[agent.slot()])?;
        crowd.set(agent, keys::REACH, troop.reach[agent.slot()])
    }

    fn hand_over(
        &mut self,
        kind: Kind,
        troop: &Troop,
        player: Vec2,
        crowd: &mut Crowd,
    ) -> Result<(), Error> {
        crowd.set_column(keys::POS, cast_slice(&troop.pos))?;
        crowd.set_column(keys::TARGET_POS, cast_slice(&troop.target_pos))?;
        match kind {
            Kind::Medic => crowd.set_column(keys::PATIENT_POS, cast_slice(&troop.patient_pos))?,
            _ => crowd.set_column(keys::FWD, cast_slice(&troop.fwd))?,
        }
        crowd.set_shared(shared::PLAYER_POS, player.to_array())
    }

    fn retarget(
        &self,
        _: Kind,
        troop: &Troop,
        call: &mut Call<'_>,
        at: Out<[f32; 2]>,
    ) -> Result<(), Error> {
        at.set(call, troop.target_pos[call.agent().slot()].to_array())
    }
}
