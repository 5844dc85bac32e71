//! `rollback`: a crowd of villagers is copied to a snapshot and back.

use std::hint::black_box;

use treeherd_vm::{Crowd, Drive, Snapshot};

use crate::engines::vm;
use crate::harness::{DT, Herd, Journal, KeyWrite, NoWrites, Work};
use crate::{Contender, Run};

pub(super) fn run(agents: usize, contender: Contender) -> Run {
    let program = vm::load(include_str!("../../../examples/village.bt"), &[""; 0]);
    let (mut crowd, mut snapshot) = (vm::spawn(&program, Drive::Events, agents).0, Snapshot::new());
    crowd.tick(DT, &mut ());
    crowd.snapshot(&mut snapshot);
    let herd: Box<dyn Herd<[KeyWrite]>> = match contender {
        Contender::Memcpy => {
            Box::new(Copier([1, 2].map(|fill| vec![fill; snapshot.size_in_bytes()])))
        }
        _ => Box::new(Rewinder { crowd, snapshot }),
    };
    Run::new(NoWrites, herd)
}

/// Copies as many bytes there and back. The two can only be compared on that number.
struct Copier([Vec<u8>; 2]);

impl Herd<[KeyWrite]> for Copier {
    fn frame(&mut self, _: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        let [state, copy] = &mut self.0;
        copy.copy_from_slice(state);
        state.copy_from_slice(black_box(copy));
        journal.state = state.len() as u64;
        None
    }
}

struct Rewinder {
    crowd: Crowd,
    snapshot: Snapshot,
}

impl Herd<[KeyWrite]> for Rewinder {
    fn frame(&mut self, _: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        self.crowd.snapshot(&mut self.snapshot);
        self.crowd.restore(&self.snapshot).expect("the snapshot is this crowd's");
        journal.state = self.snapshot.size_in_bytes() as u64;
        None
    }
}
