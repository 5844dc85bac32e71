//! As many agents as a crowd holds, and a slot that is used for ever.

use std::panic::{AssertUnwindSafe, catch_unwind};

use treeherd_vm::format::{self, limits};
use treeherd_vm::{Error, StateError};

use crate::support::{FRAME, Scene};

const TEXT: &str = "blackboard { go: bool } action A tree Main { wait until go; A }";

#[test]
fn a_crowd_holds_agents_up_to_the_limit_and_then_names_it() {
    let Scene { mut crowd, program, agents, .. } = Scene::new(TEXT, 1);
    let (go, one_more) = (program.key("go").unwrap(), crowd.save_agents(&agents).unwrap());
    let full = |error: Error| assert!(error.to_string().ends_with("limit is 16777216"), "{error}");
    for count in [limits::AGENTS, usize::MAX] {
        full(crowd.try_spawn_many(count).unwrap_err());
        full(crowd.reserve(count).unwrap_err());
    }
    assert_eq!(crowd.len(), 1);

    let [leaver, last] = *crowd.spawn_many(limits::AGENTS - 1).last_chunk().unwrap();
    full(crowd.try_spawn().unwrap_err());
    assert_eq!(crowd.load_agents(&one_more).unwrap_err(), StateError::TooManyAgents);
    let panic = catch_unwind(AssertUnwindSafe(|| crowd.spawn())).unwrap_err();
    assert!(panic.downcast::<String>().unwrap().contains("16777216"));

    // Only the last page is ticked, since a debug build takes long over them all.
    crowd.set(last, go, true).unwrap();
    crowd.despawn(leaver).unwrap();
    let mut frame = crowd.begin_frame(FRAME);
    frame.ranges(4096).last().unwrap().tick(&mut ());
    assert_eq!(frame.end().starts, 1);
    assert_eq!(crowd.spawn().slot(), limits::AGENTS - 2);
}

#[test]
fn a_slot_that_is_reused_millions_of_times_never_gives_an_id_twice() {
    let mut crowd = Scene::new(TEXT, 0).crowd;
    let first = crowd.spawn();
    let mut latest = first;
    for _ in 0..2_000_000 {
        crowd.despawn(latest).unwrap();
        crowd.tick(FRAME, &mut ());
        let next = crowd.spawn();
        assert!(next > latest && !crowd.contains(latest) && !crowd.contains(first));
        latest = next;
    }
    assert_eq!(crowd.slots(), 1);
}

#[test]
fn a_slot_that_has_had_all_its_generations_is_retired() {
    let mut crowd = Scene::new(TEXT, 1).crowd;
    // In a save: a list of one generation, 1, then no free slots, and then the slot's agent.
    let mut save = crowd.save();
    let at = save.windows(5).rposition(|bytes| bytes == [1, 1, 0, 1, 0]).unwrap() + 1;
    save.splice(at..=at, [0xFF, 0xFF, 0xFF, 0xFF, 0x0F]);
    crowd.load(&format::seal_save(save)).unwrap();

    let oldest = crowd.agents().next().unwrap();
    assert_eq!(oldest.to_bits() >> 32, u64::from(u32::MAX));
    crowd.despawn(oldest).unwrap();
    crowd.tick(FRAME, &mut ());
    crowd.load(&crowd.save()).unwrap();
    assert_eq!(crowd.spawn().slot(), 1);
}
