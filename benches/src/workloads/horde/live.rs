//! The battle under the live debugger, with a real client on loopback.

use std::time::Duration;

use treeherd_battle::Battle;
use treeherd_live::client::Client;
use treeherd_live::protocol::*;
use treeherd_live::{Debugger, Options};
use treeherd_vm::RecordOptions;
use treeherd_vm::format::Kind;
use treeherd_vm::internals::recording::Assembler;

use crate::Contender;
use crate::harness::{Herd, Journal, KeyWrite, Work};

const NAME: &str = "horde";
const WATCHED: usize = 8;
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Debugged {
    battle: Battle,
    debugger: Debugger,
    client: Option<Client>,
}

/// What the client needs to know to set a breakpoint.
struct Heard {
    revision: Revision,
    feed: Assembler,
}

impl Debugged {
    pub fn new(battle: Battle, contender: Contender) -> Self {
        let debugger = Debugger::with_options(Options::new().discoverable(false));
        let debugger = debugger.expect("a port is free");
        let client = (contender != Contender::Listening)
            .then(|| Client::connect(debugger.address()).expect("the debugger listens"));
        let mut this = Self { battle, debugger, client };
        if this.client.is_none() {
            return this;
        }
        let mut heard =
            Heard { revision: Revision::default(), feed: Assembler::new(RecordOptions::new()) };
        // Spread over the slots, so that they are of several kinds and pages.
        let slots = this.battle.crowd().slots();
        for slot in (0..WATCHED).map(|index| index * slots / WATCHED) {
            this.ask(Command::Watch(slot as u32), &mut heard);
        }
        if contender == Contender::Counting {
            this.ask(Command::Count(true), &mut heard);
        } else if contender == Contender::Breakpoint {
            let request = Request::SetBreakpoint(BreakpointId(0), breakpoint(&heard.feed));
            this.ask(Command::For(heard.revision, request), &mut heard);
        }
        this
    }

    fn ask(&mut self, command: Command, heard: &mut Heard) {
        let Self { battle, debugger, client: Some(client), .. } = self else { return };
        client.send(command).expect("the client is connected");
        loop {
            debugger.update(NAME, battle.crowd_mut());
            match client.receive(Duration::from_millis(1)).expect("the client is connected") {
                Some(Message::Status(status)) => heard.revision = status.revision,
                Some(Message::Feed(feed)) => heard.feed.push(&feed).expect("the feed is whole"),
                Some(Message::Answer(_, answer)) => {
                    return assert_eq!(answer, Ok(Reply::Done));
                }
                _ => {}
            }
        }
    }
}

/// On the zombies' `MoveTo`, which is entered often, under a test that never holds.
fn breakpoint(feed: &Assembler) -> Breakpoint {
    let (program, tree) = feed.program().expect("the first feed has the program");
    let module = program.module();
    let is_move =
        |kind: &Kind| matches!(kind, Kind::Leaf(it) if module.leaves[it.leaf].name == "MoveTo");
    let node = module.trees[tree].nodes.rows().find(|(_, node)| is_move(&node.kind));
    let test = treeherd_compiler::compile_test(module, &[], "hp > 1000000").into_bytes();
    Breakpoint {
        node: node.expect("zombies wander").0.0,
        on: Moment::Enter,
        slot: None,
        test: Some(Test(test.expect("the test compiles"))),
    }
}

impl Herd<[KeyWrite]> for Debugged {
    fn prepare(&mut self, input: &[KeyWrite]) {
        self.battle.prepare(input);
    }

    fn frame(&mut self, input: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        let work = self.battle.frame(input, journal);
        assert!(self.debugger.update(NAME, self.battle.crowd_mut()).should_tick());
        work
    }

    /// Waits for the feed, so that every update is timed with one to send.
    fn report(&mut self, journal: &mut Journal) {
        if let Some(client) = &self.client {
            let next = || client.receive(PATIENCE).ok().flatten().expect("each frame has a feed");
            while !matches!(next(), Message::Feed(_)) {}
        }
        self.battle.report(journal);
    }
}
