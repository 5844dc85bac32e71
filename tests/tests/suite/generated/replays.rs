//! Recorded agents of generated trees and hosts, as scenarios.

use std::cell::Cell;

use treeherd_tests::generate::Family;
use treeherd_tests::stage::recorded::record;
use treeherd_tools::{Recording, replay};
use treeherd_vm::{Drive, RecordOptions};

use super::{for_every_kind, test_each_family};

test_each_family!(recorded_agents_replay);

/// All that may keep frames out of a scenario: a storm of events, and a tick that gave up over a list.
const EXCUSES: [&str; 3] = ["came at once", "whose length is", "items, but was given"];

/// `replay::scenario` gives only what it has played and compared, so this looks at what it leaves out.
fn recorded_agents_replay(family: Family) {
    let whole = Cell::new(0);
    for_every_kind(family, 5, |case| {
        let (program, setup) = (case.compile()?, case.setup);
        let drive = if setup.settings.hybrid { Drive::Hybrid } else { Drive::Events };
        let unrecorded = case.script.len() * (setup.settings.seed % 3) as usize / 4;
        // A storm of events would fill the usual memory, and its first frames would be dropped.
        let options = RecordOptions::new().bytes_per_agent(1 << 28);
        let recorded = record(&program, &case.script, setup, drive, options, unrecorded);
        let slots = recorded.agents.iter().filter(|it| !it.transcript.is_empty()).map(|it| it.slot);
        let (slots, recording) = (Vec::from_iter(slots), Recording::from(recorded));
        for slot in slots {
            let omissions = match replay::scenario(&recording, slot) {
                Ok(replay) => replay.omissions,
                Err(error) => vec![format!("{error}: {}", error.help().unwrap_or_default())],
            };
            let is_excused = |omission: &String| EXCUSES.iter().any(|it| omission.contains(it));
            if !omissions.iter().all(is_excused) {
                return Err(format!("agent {slot}: {omissions:#?}"));
            }
            whole.set(whole.get() + usize::from(omissions.is_empty()));
        }
        Ok(())
    });
    assert!(whole.get() >= 10, "only {} agents replay whole", whole.get());
}
