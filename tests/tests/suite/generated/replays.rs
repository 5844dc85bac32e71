//! Recorded agents of generated trees and hosts, as scenarios.

use std::cell::Cell;

use treeherd_tests::generate::Family;
use treeherd_tests::stage::recorded::record;
use treeherd_tools::{Recording, replay};
use treeherd_vm::{Drive, RecordOptions};

use super::{for_every_kind, test_each_family};

test_each_family!(recorded_agents_replay);

/// `replay::scenario` gives only what it has played and compared, so this counts how much it gives.
fn recorded_agents_replay(family: Family) {
    let (agents, whole) = (Cell::new(0), Cell::new(0));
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
                Err(error) if error.to_string().starts_with("no frame") => {
                    Vec::from_iter(error.help().map(str::to_owned))
                }
                Err(error) => return Err(error.to_string()),
            };
            omissions.iter().take(1).for_each(|omission| println!("{omission}"));
            agents.set(agents.get() + 1);
            whole.set(whole.get() + usize::from(omissions.is_empty()));
        }
        Ok(())
    });
    let (agents, whole) = (agents.get(), whole.get());
    println!("{family:?}: {whole} of {agents} agents replay whole");
    assert!(
        agents >= 10 && whole * 100 >= agents * 90,
        "only {whole} of {agents} agents replay whole"
    );
}
