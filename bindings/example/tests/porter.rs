//! The code that `docs/rust.md` quotes.

use std::error::Error;
use std::time::Duration;

use porter::enums::Cargo;
use porter::{Action, Adapter, Leaves, events, keys, trees};
use treeherd_vm::typed::Out;
use treeherd_vm::{Call, Crowd, Handle, Outcome, Program, Status, Ticket};

mod porter {
    include!(concat!(env!("OUT_DIR"), "/porter.rs"));
}

#[derive(Default)]
struct Yard {
    searches: Vec<(Ticket, Cargo, Out<Handle>)>,
    carried: Vec<(Handle, i32)>,
}

impl Leaves for Yard {
    fn find(
        &mut self,
        _: &mut Call<'_>,
        ticket: Ticket,
        cargo: Cargo,
        pile: Out<Handle>,
    ) -> Status {
        self.searches.push((ticket, cargo, pile));
        Status::Running
    }

    fn carry(&mut self, _: &mut Call<'_>, _: Ticket, pile: Handle, amount: i32) -> Status {
        self.carried.push((pile, amount));
        Status::Success
    }

    fn abort(&mut self, _: &mut Call<'_>, ticket: Ticket, action: Action) {
        if action == Action::Find {
            self.searches.retain(|search| search.0 != ticket);
        }
    }
}

fn reload(crowd: &mut Crowd, btc: &[u8]) -> Result<(), Box<dyn Error>> {
    let program = Program::load(btc)?;
    porter::check(&program)?;
    crowd.reload(&program)?;
    Ok(())
}

#[test]
fn a_porter_carries_what_was_found() -> Result<(), Box<dyn Error>> {
    let (dt, mut yard) = (Duration::from_millis(16), Yard::default());

    let mut crowd = Crowd::new(&porter::program(), trees::PORTER)?;
    let agent = crowd.spawn();
    crowd.set(agent, keys::WANTED, Cargo::Stone)?;
    crowd.send_message(agent, events::Order { amount: 3 })?;
    crowd.tick(dt, &mut Adapter(&mut yard));

    let (ticket, cargo, pile) = yard.searches.remove(0);
    let found = pile.with(crowd.program(), Handle(42))?;
    crowd.finish_with(ticket, Outcome::Success, &[found])?;

    reload(&mut crowd, porter::BYTES)?;
    crowd.tick(dt, &mut Adapter(&mut yard));
    assert_eq!((cargo, yard.carried), (Cargo::Stone, vec![(Handle(42), 3)]));
    Ok(())
}

#[test]
#[should_panic = "the leaf `Patrol` is new or has changed since the bindings were built"]
fn a_leaf_without_a_method_panics_by_default() {
    mod warrior {
        include!(concat!(env!("OUT_DIR"), "/warrior.rs"));
    }
    let mut crowd = Crowd::new(&warrior::program(), warrior::trees::WARRIOR).unwrap();
    crowd.spawn();
    crowd.tick(Duration::ZERO, &mut Adapter(Yard::default()));
}
