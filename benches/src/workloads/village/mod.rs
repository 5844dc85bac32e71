//! `village`: the hundred nodes of `examples/village.bt`, three times over.
//!
//! A change to that tree must be made in `boxed` and `by_hand` too; the checksums will insist.

mod boxed;
mod by_hand;
mod names;
mod vm;
mod world;

pub(super) use world::SETTLING_FRAMES;

use crate::harness::Herd;
use crate::{Contender, Run};
use world::{Newcomer, News, World};

pub(super) fn run(agents: usize, contender: Contender) -> Run {
    let newcomers = Newcomer::all(agents);
    let herd: Box<dyn Herd<News>> = match contender {
        Contender::HandWritten => Box::new(by_hand::Village::new(&newcomers)),
        Contender::Boxed => Box::new(boxed::village(&newcomers)),
        Contender::TwoThreads => Box::new(vm::Village::new(&newcomers, contender.drive(), 2)),
        Contender::Recording => {
            Box::new(vm::Village::new(&newcomers, contender.drive(), 1).recording())
        }
        _ => Box::new(vm::Village::new(&newcomers, contender.drive(), 1)),
    };
    Run::new(World::new(agents), herd)
}
