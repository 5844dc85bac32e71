use std::time::Duration;

use treeherd_vm::{Call, Crowd, Status, Ticket};
use warrior::{Adapter, Leaves, keys, trees};

mod warrior {
    include!(concat!(env!("OUT_DIR"), "/warrior.rs"));
}

struct Game;

impl Leaves for Game {
    fn patrol(&mut self, _: &mut Call<'_>, _: Ticket) -> Status {
        Status::Running
    }

    fn attack(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        println!("warrior {} attacks", call.agent().slot());
        Status::Running
    }

    fn run_away(&mut self, _: &mut Call<'_>, _: Ticket) -> Status {
        Status::Running
    }
}

fn main() -> Result<(), treeherd_vm::Error> {
    let mut crowd = Crowd::new(&warrior::program(), trees::WARRIOR)?;
    let warriors = crowd.spawn_many(1000);
    let (dt, mut host) = (Duration::from_millis(16), Adapter(Game));
    crowd.tick(dt, &mut host); // Everyone starts to patrol.

    crowd.set(warriors[7], keys::HAS_TARGET, true)?;
    let frame = crowd.tick(dt, &mut host); // Prints "warrior 7 attacks".
    assert_eq!(frame.ticks, 1); // The other 999 sleep.
    Ok(())
}
