//! What each leaf of the trees does. Add one to `horde.bt`, and the compiler asks for it here.
//!
//! An action only gives its unit a task. When that is done, the world finishes the ticket.

use glam::Vec2;
use treeherd_vm::typed::Out;
use treeherd_vm::{AgentId, Call, Outcome, Status, Ticket};

use crate::task::Task;
use crate::tree::{Action, Leaves, group};
use crate::world::World;
use crate::{Kind, Senses};

/// A value of the trees' type `agent`.
type Who = Option<AgentId>;

/// The crowd's host, for one tick.
pub(crate) struct Orders<'a, S> {
    pub world: &'a mut World,
    pub senses: &'a mut S,
}

impl<S> Orders<'_, S> {
    fn assign(&mut self, task: Task) -> Status {
        // A unit does one thing at a time. Should an edit put two actions in a `parallel`, the
        // first fails, rather than run for ever.
        if let Some(ousted) = self.world.units.task[task.ticket.agent().slot()].replace(task) {
            self.world.news.results.push((ousted.ticket, Outcome::Failure));
        }
        Status::Running
    }

    fn travel(&mut self, ticket: Ticket, action: Action, place: [f32; 2]) -> Status {
        self.assign(Task::new(ticket, action).to(self.world.map.confine(Vec2::from(place))))
    }
}

impl<S: Senses> Leaves for Orders<'_, S> {
    fn move_to(&mut self, _: &mut Call<'_>, ticket: Ticket, place: [f32; 2]) -> Status {
        self.travel(ticket, Action::MoveTo, place)
    }

    fn ride(&mut self, _: &mut Call<'_>, ticket: Ticket, place: [f32; 2]) -> Status {
        self.travel(ticket, Action::Ride, place)
    }

    fn chase(&mut self, _: &mut Call<'_>, ticket: Ticket, who: Who) -> Status {
        self.assign(Task::new(ticket, Action::Chase).at(who))
    }

    fn circle(&mut self, _: &mut Call<'_>, ticket: Ticket, who: Who) -> Status {
        self.assign(Task::new(ticket, Action::Circle).at(who))
    }

    fn swing(&mut self, _: &mut Call<'_>, ticket: Ticket, who: Who) -> Status {
        self.assign(Task::new(ticket, Action::Swing).at(who))
    }

    fn shoot(&mut self, _: &mut Call<'_>, ticket: Ticket, who: Who) -> Status {
        self.assign(Task::new(ticket, Action::Shoot).at(who))
    }

    fn grenade(&mut self, _: &mut Call<'_>, ticket: Ticket, who: Who) -> Status {
        self.assign(Task::new(ticket, Action::Grenade).at(who))
    }

    fn heal(&mut self, _: &mut Call<'_>, ticket: Ticket, who: Who) -> Status {
        self.assign(Task::new(ticket, Action::Heal).at(who))
    }

    fn chase_player(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.assign(Task::new(ticket, Action::ChasePlayer))
    }

    fn flee(&mut self, _: &mut Call<'_>, ticket: Ticket, from: Who) -> Status {
        self.assign(Task::new(ticket, Action::Flee).at(from))
    }

    fn reload(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.assign(Task::new(ticket, Action::Reload))
    }

    fn regroup(&mut self, _: &mut Call<'_>, ticket: Ticket, around: Who) -> Status {
        self.assign(Task::new(ticket, Action::Regroup).at(around))
    }

    fn follow(&mut self, _: &mut Call<'_>, ticket: Ticket, who: Who) -> Status {
        self.assign(Task::new(ticket, Action::Follow).at(who))
    }

    fn dismount(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.assign(Task::new(ticket, Action::Dismount))
    }

    fn restock(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.assign(Task::new(ticket, Action::Restock))
    }

    fn convulse(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.assign(Task::new(ticket, Action::Convulse))
    }

    /// Something more urgent has come up, or a reload has taken the action away.
    fn abort(&mut self, _: &mut Call<'_>, ticket: Ticket, _: Action) {
        self.world.units.abandon(ticket);
    }

    fn scan(&mut self, call: &mut Call<'_>, within: f32, found: Out<Who>) -> Outcome {
        let units = &self.world.units;
        let enemy = self.world.nearest_enemy(call.agent().slot(), within);
        let told = found.set(call, enemy.map(|slot| units.agent[slot]));
        told.and_then(|()| self.senses.scanned(units, call, enemy)).is_ok().into()
    }

    fn next_waypoint(&mut self, call: &mut Call<'_>, index: i32, place: Out<[f32; 2]>) -> Outcome {
        let Some(squad) = self.world.squad_of(call.agent().slot()) else { return Outcome::Failure };
        place.set(call, self.world.waypoint(squad, index).to_array()).is_ok().into()
    }

    fn look_ahead(&mut self, call: &mut Call<'_>, stride: f32, place: Out<[f32; 2]>) -> Outcome {
        let leader = call.group().and_then(|_| call.get_group_key(group::LEADER).ok()?);
        let point = self.world.look_ahead(call.agent().slot(), leader, stride);
        place.set(call, point.to_array()).is_ok().into()
    }

    fn tree_changed(&mut self, agent: AgentId, tree: &str) {
        if tree == S::TREES[Kind::Zombie as usize] {
            self.world.turning.push(agent);
        }
    }
}
