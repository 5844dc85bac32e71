//! `busy`: three guards over an `updates` action, so that the host is called for every agent.

use bonsai_bt::Behavior;

use crate::engines::Keys;
use crate::engines::bonsai::{self, BonsaiHerd, Guards, Leaf};
use crate::engines::boxed::{self, BoxedHerd};
use crate::engines::vm::{self, VmHerd};
use crate::harness::{ActionId, Herd, Journal, KeyWrite, NoWrites};
use crate::{Contender, Run};

const SOURCE: &str = "
    blackboard {
        health: int = 100
        fuel: int = 100
        ammo: int = 100
    }
    action Steer updates

    tree Busy {
        reactive sequence {
            check health > 0
            check fuel > 0
            check ammo > 0
            Steer
        }
    }";
const KEYS: [&str; 3] = ["health", "fuel", "ammo"];
const STEER: ActionId = 0;

pub(super) fn run(agents: usize, contender: Contender) -> Run {
    let full = Gauges([100; 3]);
    let steer = Behavior::Action(Leaf::Update(STEER));
    let herd: Box<dyn Herd<[KeyWrite]>> = match contender {
        Contender::Boxed => Box::new(BoxedHerd::alike(agents, full, || {
            boxed::reactive_sequence([
                boxed::check(|gauges: &Gauges| gauges.holds(0)),
                boxed::check(|gauges: &Gauges| gauges.holds(1)),
                boxed::check(|gauges: &Gauges| gauges.holds(2)),
                boxed::updating_action(STEER),
            ])
        })),
        Contender::BonsaiWhile => {
            let tree = (0..3).rfold(steer, |body, key| bonsai::while_holds(key, body));
            Box::new(BonsaiHerd::new(agents, full, tree))
        }
        Contender::BonsaiMemoryless => {
            let children = (0..3).map(bonsai::check).chain([steer]).collect();
            Box::new(BonsaiHerd::new(agents, full, bonsai::reactive_sequence(children)))
        }
        _ => {
            let program = vm::load(SOURCE, &["Steer"]);
            Box::new(VmHerd::new(&program, contender.drive(), agents, &KEYS))
        }
    };
    Run::new(NoWrites, herd).with_journal(Journal::with_updates(agents))
}

#[derive(Clone)]
struct Gauges([i32; 3]);

impl Keys for Gauges {
    fn write(&mut self, key: u16, value: u16) {
        self.0[usize::from(key)] = i32::from(value);
    }
}

impl Guards for Gauges {
    type Guard = u8;

    fn holds(&self, key: u8) -> bool {
        self.0[usize::from(key)] > 0
    }
}
