//! What each of the tree's actions does. Add one to `village.bt`, and the compiler asks for it here.
//!
//! An action only gives its villager a task. When that is done, the world finishes the ticket.

use treeherd_vm::{Call, Status, Ticket};

use super::villager::Activity::*;
use super::world::World;
use crate::tree::enums::{Meal, Place};
use crate::tree::{Action, Leaves};

impl Leaves for World {
    fn walk_to(&mut self, _: &mut Call<'_>, ticket: Ticket, place: Place) -> Status {
        self.travel(ticket, Walking, place)
    }

    fn run_to(&mut self, _: &mut Call<'_>, ticket: Ticket, place: Place) -> Status {
        self.travel(ticket, Running, place)
    }

    fn fight(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.outlast_raid(ticket, Fighting)
    }

    fn hide(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.outlast_raid(ticket, Hiding)
    }

    fn cook(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        // The larder may be bare.
        self.attempt(ticket, Working, 1.5, 0.8)
    }

    fn forage(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.attempt(ticket, Working, 2.0, 0.7)
    }

    fn eat(&mut self, _: &mut Call<'_>, ticket: Ticket, meal: Meal) -> Status {
        let seconds = match meal {
            Meal::Stew => 3.0,
            Meal::Bread => 2.0,
            Meal::Berries => 1.0,
        };
        self.spend(ticket, Eating, seconds)
    }

    fn sleep(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Sleeping, 10.0)
    }

    fn sell(&mut self, _: &mut Call<'_>, ticket: Ticket, amount: i32) -> Status {
        self.spend(ticket, Trading, 0.2 * amount.max(0) as f32)
    }

    fn chat(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Relaxing, 3.0)
    }

    fn drink(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Relaxing, 3.0)
    }

    fn sow(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Working, 4.0)
    }

    fn weed(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Working, 4.0)
    }

    fn harvest(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Working, 5.0)
    }

    fn chop(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Working, 1.6)
    }

    fn cast(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Working, 1.0)
    }

    fn reel(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.attempt(ticket, Working, 1.5, 0.6)
    }

    fn look_around(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Working, 4.0)
    }

    fn grumble(&mut self, _: &mut Call<'_>, ticket: Ticket) -> Status {
        self.spend(ticket, Relaxing, 1.0)
    }

    /// Something more urgent has come up, or a reload has taken the action away.
    fn abort(&mut self, _: &mut Call<'_>, ticket: Ticket, _: Action) {
        self.villagers[ticket.agent().slot()].abandon(ticket);
    }
}
