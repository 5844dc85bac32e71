//! Counting a sample of the crowd.

use treeherd_vm::RecordOptions;
use treeherd_vm::internals::recording::{Cause, Counts};

use crate::support::Scene;

/// The counts of 1,000 frames in which the first third of the crowd is hurt and healed in step.
fn counts(every: &str, agents: usize, is_sampled: bool) -> Counts {
    let text = format!(
        "blackboard {{ hp: int = 9 }}  action Flee updates
        tree T {every} {{ when hp < 5 {{ Flee }} else {{ loop {{ wait 50ms }} }} }}"
    );
    let mut scene = Scene::new(&text, agents).settled();
    scene.crowd.start_recording(RecordOptions::new().count_crowd(!is_sampled));
    scene.crowd.sample_crowd(is_sampled);
    for frame in 0..1_000 {
        (0..agents / 3).for_each(|slot| scene.set(slot, "hp", frame % 8));
        scene.tick();
    }
    scene.recorded().counts
}

#[test]
fn a_small_crowd_is_counted_whole() {
    for every in ["", "every 30ms"] {
        let (sampled, exact) = (counts(every, 30, true), counts(every, 30, false));
        assert_eq!((&sampled.visits, &sampled.wakes), (&exact.visits, &exact.wakes));
        assert!(exact.wakes.keys().any(|it| matches!(it, Cause::Key(_))));
    }
}

#[test]
fn a_sample_estimates_a_crowd_that_moves_in_step() {
    // It has as many runs of slots as its behaviour has frames in a round.
    let (sampled, exact) = (counts("", 8 * 256, true), counts("", 8 * 256, false));
    let wakes = exact.wakes.iter().map(|(cause, count)| (&sampled.wakes[cause], count));
    for (&estimate, &count) in sampled.visits.iter().zip(exact.visits.iter()).chain(wakes) {
        assert!(estimate.abs_diff(count) <= count / 8, "{sampled:?}\n{exact:?}");
    }
}

#[test]
fn sampling_goes_on_and_off_within_a_recording() {
    for (agents, is_estimate) in [(256, false), (257, true)] {
        let mut scene = Scene::new("action Walk updates tree T { Walk }", agents).settled();
        scene.crowd.start_recording(RecordOptions::new());
        for is_sampling in [false, true, true, false] {
            scene.crowd.sample_crowd(is_sampling);
            scene.tick();
        }
        let counts = scene.recorded().counts;
        assert_eq!((counts.frames, counts.sampled_frames, counts.is_estimate), (4, 2, is_estimate));
    }
}
