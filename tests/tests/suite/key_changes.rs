//! The host hears of each key that a `set` node changes.

use treeherd_vm::{AgentId, Call, Collector, Drive, Host, Key, Options, Status, Ticket};

use crate::support::{FRAME, Scene};

struct Listener<'a>(&'a mut Vec<(usize, Key)>);

impl Host for Listener<'_> {
    fn start(&mut self, _: &mut Call<'_>, _: Ticket) -> Status {
        Status::Running
    }

    fn key_changed(&mut self, agent: AgentId, key: Key) {
        self.0.push((agent.slot(), key));
    }
}

#[test]
fn only_changes_are_reported_and_alike_under_both_drives() {
    let text = "
        blackboard { go: bool, count: int, seen: bool, twice: long }
        tree T {
            when go {
                set seen = true
                set twice = long(count) * 2
                if count < 2 { set count += 1 }
            }
        }";
    for drive in [Drive::Events, Drive::Polling] {
        let mut scene = Scene::with_options(text, 3, Options::new().drive(drive)).settled();
        let [count, seen, twice] = ["count", "seen", "twice"].map(|name| (1, scene.key(name)));
        scene.set(1, "go", true);
        for expected in [&[seen, count][..], &[twice, count], &[twice], &[], &[]] {
            let mut heard = Vec::new();
            scene.crowd.tick(FRAME, &mut Collector::around(Listener(&mut heard)));
            assert_eq!(heard, expected, "{drive:?}");
        }
    }
}
