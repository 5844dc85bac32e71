//! Frames of no time and of far too much, and long games.

use std::time::Duration;

use treeherd_vm::format::limits;
use treeherd_vm::{Drive, Options};

use crate::support::Scene;

const NANO: Duration = Duration::from_nanos(1);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const LONGEST: Duration = DAY.saturating_mul(limits::FRAME_DAYS as u32);

fn scenes(body: &str) -> [Scene; 2] {
    let text =
        format!("blackboard {{ go: bool }} action Aim updates instant Ring tree Main {body}");
    [Drive::Events, Drive::Polling]
        .map(|drive| Scene::with_options(&text, 1, Options::new().drive(drive)))
}

impl Scene {
    fn after(&mut self, dt: Duration) -> Vec<&str> {
        self.tick_by(dt);
        self.calls()
    }
}

#[test]
fn a_frame_of_no_time_ticks_but_ends_no_wait() {
    for mut scene in
        scenes("{ parallel { sequence { wait 1ns; Ring } when go { Aim } else { running } } }")
    {
        (0..100).for_each(|_| assert_eq!(scene.after(Duration::ZERO), [""; 0]));
        scene.set(0, "go", true);
        assert_eq!(scene.after(Duration::ZERO), ["start Aim"]);
        assert_eq!(scene.after(Duration::ZERO), ["update after 0ns Aim"]);
        assert_eq!(scene.after(NANO), ["call Ring", "update after 1ns Aim"]);
    }
}

#[test]
fn a_frame_of_no_time_is_nobodys_turn() {
    for mut scene in scenes("every 1s { Ring }") {
        assert_eq!(scene.after(Duration::ZERO), [""; 0]);
        assert_eq!(scene.after(Duration::from_secs(1)), ["call Ring"]);
    }
}

#[test]
fn a_frame_past_the_limit_counts_as_the_limit() {
    let updated = format!("update after {LONGEST:?} Aim");
    for mut scene in scenes("{ Aim }") {
        scene.tick();
        assert_eq!(scene.after(LONGEST - NANO), [format!("update after {:?} Aim", LONGEST - NANO)]);
        for dt in [LONGEST, LONGEST + NANO, Duration::MAX] {
            assert_eq!(scene.after(dt), [&updated]);
        }
    }
}

#[test]
fn a_huge_frame_rings_each_timer_once_and_leaves_the_clock_exact() {
    for mut scene in scenes("{ repeat { wait 1s; Ring } }") {
        scene.tick();
        assert_eq!(scene.after(Duration::MAX), ["call Ring"]);
        assert_eq!(scene.after(Duration::from_secs(1) - NANO), [""; 0]);
        assert_eq!(scene.after(NANO), ["call Ring"]);
    }
}

#[test]
fn a_year_of_frames_gains_and_loses_nothing() {
    for mut scene in scenes("{ service Ring every 24h { running } }") {
        scene.tick();
        for hour in 1..=366 * 24 {
            assert_eq!(scene.after(DAY / 24 - NANO), [""; 0]);
            assert_eq!(scene.after(NANO).len(), usize::from(hour % 24 == 0), "hour {hour}");
        }
    }
}

#[test]
fn when_the_clock_has_run_out_every_wait_is_over() {
    for mut scene in scenes("{ wait until go; wait 1h; cooldown 1h { Ring } Aim }") {
        (0..30).for_each(|_| _ = scene.tick_by(Duration::MAX));
        scene.set(0, "go", true);
        assert_eq!(scene.after(NANO), ["call Ring", "start Aim"]);
        scene.crowd.suspend(scene.agents[0]).unwrap();
        scene.tick();
        scene.crowd.load(&scene.crowd.save()).unwrap();
        scene.crowd.resume(scene.agents[0]).unwrap();
        assert_eq!(scene.after(DAY), ["update after 0ns Aim"]);
    }
}
