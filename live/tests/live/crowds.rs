//! A game with several crowds.

use treeherd_live::protocol::*;
use treeherd_live::{Debugger, Pace};
use treeherd_vm::Crowd;

use crate::rig::{DT, NOTHING, Viewer, debugger, eventually, program};

struct Zoo {
    debugger: Debugger,
    /// Each with its name, and the steps that it has been given.
    crowds: Vec<(&'static str, Crowd, u32)>,
}

impl Zoo {
    fn open() -> (Self, Viewer) {
        let crowds = ["Toad", "Frog", "Newt"].map(|name| {
            let program = program(&format!("action Hop tree {name} {{ Hop }}"));
            let mut crowd = Crowd::new(&program, name).unwrap();
            crowd.spawn_many(2);
            (name, crowd, 0)
        });
        let mut zoo = Self { debugger: debugger(), crowds: crowds.into() };
        zoo.frame();
        let mut viewer = Viewer::of(&zoo.debugger);
        viewer.ask(NOTHING, || zoo.frame()).unwrap();
        (zoo, viewer)
    }

    fn frame(&mut self) {
        for (name, crowd, steps) in &mut self.crowds {
            let update = self.debugger.update(name, crowd);
            *steps += u32::from(update.pace == Pace::Step);
            if update.should_tick() {
                crowd.tick(DT, &mut ());
            }
        }
    }
}

fn names(status: &Status) -> Vec<&str> {
    status.crowds.iter().map(|crowd| &*crowd.name).collect()
}

#[test]
fn the_client_chooses_among_them() {
    let (mut zoo, mut viewer) = Zoo::open();
    assert_eq!(names(&viewer.status), ["Toad", "Frog", "Newt"]);
    assert_eq!(viewer.recording().program.default_tree(), "Toad");
    viewer.ask(Command::Watch(1), || zoo.frame()).unwrap();
    let before = viewer.status.revision;
    let error = viewer.ask(Command::Choose("Eel".into()), || zoo.frame()).unwrap_err();
    assert_eq!(error, "there is no crowd `Eel`");
    viewer.ask(Command::Choose("Newt".into()), || zoo.frame()).unwrap();
    assert!(viewer.status.watched.is_empty() && viewer.status.revision != before);
    viewer.ask(NOTHING, || zoo.frame()).unwrap();
    assert!(viewer.recording().parts().all(|part| part.program.default_tree() == "Newt"));
}

#[test]
fn each_has_every_step() {
    let (mut zoo, mut viewer) = Zoo::open();
    for command in [Command::Choose("Frog".into()), Command::Pause, Command::Step, Command::Step] {
        viewer.ask(command, || zoo.frame()).unwrap();
    }
    (0..5).for_each(|_| zoo.frame());
    assert_eq!(Vec::from_iter(zoo.crowds.iter().map(|crowd| crowd.2)), [2, 2, 2]);
}

#[test]
fn a_pick_chooses_its_crowd_and_one_that_goes_is_forgotten() {
    let (mut zoo, mut viewer) = Zoo::open();
    let frog = zoo.crowds[1].1.agents().last().unwrap();
    zoo.debugger.pick("Frog", frog);
    eventually(|| {
        zoo.frame();
        viewer.listen();
        (viewer.news == [Message::Picked(frog.into())]).then_some(())
    });
    assert_eq!(
        (viewer.status.chosen.as_deref(), &*viewer.status.watched),
        (Some("Frog"), &[1][..])
    );
    zoo.crowds.remove(1);
    viewer.ask(NOTHING, || zoo.frame()).unwrap();
    assert_eq!(names(&viewer.status), ["Toad", "Newt"]);
    assert_eq!(viewer.status.chosen.as_deref(), Some("Toad"));
}
