//! A small game with a client, both driven by the test's own thread.

use std::net::TcpStream;
use std::time::{Duration, Instant};

use treeherd_live::client::Client;
use treeherd_live::protocol::*;
use treeherd_live::{Debugger, Options, Update};
use treeherd_vm::internals::recording::{Assembler, Recording};
use treeherd_vm::{AgentId, Collector, Crowd, Program, RecordOptions};
use tungstenite::{ClientRequestBuilder, WebSocket};

pub const GUARD: &str = r#"
enum Mood { Calm, Angry }
blackboard { hp: int = 100  motto: string  mood: Mood  friend: agent  route: list<int, 2> }
shared { night: bool }
group { orders: int }
event Hit(by: int)
action Flee  action Walk  action Rest
tree Guard {
    parallel {
        repeat { wait until Hit  set hp = hp - Hit.by }
        reactive selector {
            when hp < 50 { Flee }
            sequence { Walk  Rest }
        }
    }
}"#;
pub const DT: Duration = Duration::from_millis(16);

pub fn program(source: &str) -> Program {
    Program::load(&treeherd_compiler::compile_text("guard.bt", source).into_bytes().unwrap())
        .unwrap()
}

pub fn debugger() -> Debugger {
    Debugger::with_options(Options::new().name("Test").discoverable(false)).unwrap()
}

/// Tries until there is a result. The limit is only there so that a failure is no hang.
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A connection that has been admitted, and does only what the test does with it.
pub fn bare_client(debugger: &Debugger) -> WebSocket<TcpStream> {
    let request = ClientRequestBuilder::new(debugger.address().to_string().parse().unwrap())
        .with_header("treeherd-version", env!("CARGO_PKG_VERSION"));
    tungstenite::client(request, TcpStream::connect(debugger.address().socket()).unwrap())
        .unwrap()
        .0
}

/// A client, and all that it has been told.
pub struct Viewer {
    pub client: Client,
    pub status: Status,
    /// Hits, picks and answers.
    pub news: Vec<Message>,
    assembler: Assembler,
}

impl Viewer {
    pub fn of(debugger: &Debugger) -> Self {
        let client = Client::connect(debugger.address()).unwrap();
        let assembler = Assembler::new(RecordOptions::new());
        Self { client, status: Status::default(), news: Vec::new(), assembler }
    }

    pub fn listen(&mut self) {
        while let Some(message) = self.client.receive(Duration::ZERO).unwrap() {
            match message {
                Message::Status(status) => self.status = status,
                Message::Feed(feed) => self.assembler.push(&feed).unwrap(),
                other => self.news.push(other),
            }
        }
    }

    /// Gives the game turns until it has answered.
    pub fn ask(&mut self, command: Command, mut turn: impl FnMut()) -> Result<Reply, String> {
        let id = self.client.send(command).unwrap();
        let is_it = |message: &Message| matches!(message, Message::Answer(of, _) if *of == id);
        let at = eventually(|| {
            turn();
            self.listen();
            self.news.iter().position(is_it)
        });
        let Message::Answer(_, answer) = self.news.remove(at) else { unreachable!() };
        answer
    }

    pub fn recording(&self) -> Recording {
        self.assembler.recording().unwrap()
    }
}

/// A command that changes nothing. Its answer comes after all that had happened before.
pub const NOTHING: Command = Command::Unwatch(u32::MAX);

pub struct Game {
    pub debugger: Debugger,
    pub crowd: Crowd,
    pub agents: Vec<AgentId>,
    pub host: Collector,
    /// Those that had anything but a pace.
    pub updates: Vec<Update>,
}

impl Game {
    /// Guards who have all begun to walk.
    pub fn new(agents: usize) -> Self {
        let (mut crowd, mut host) =
            (Crowd::new(&program(GUARD), "Guard").unwrap(), Collector::new());
        let agents = crowd.spawn_many(agents);
        crowd.tick(DT, &mut host);
        Self { debugger: debugger(), crowd, agents, host, updates: Vec::new() }
    }

    pub fn update(&mut self) -> Update {
        let update = self.debugger.update("guards", &mut self.crowd);
        if update.hit.is_some() || !update.forced.is_empty() {
            self.updates.push(update.clone());
        }
        update
    }

    /// Runs a frame, whatever the client would have.
    pub fn tick(&mut self) {
        self.crowd.tick(DT, &mut self.host);
    }

    pub fn set_hp(&mut self, agent: usize, hp: i32) {
        self.crowd.set(self.agents[agent], self.crowd.program().key("hp").unwrap(), hp).unwrap();
    }

    /// The slots of those who run `action`.
    pub fn running(&self, action: &str) -> Vec<usize> {
        let tickets = self.crowd.running(self.crowd.program().leaf(action).unwrap()).unwrap();
        tickets.map(|ticket| ticket.agent().slot()).collect()
    }

    pub fn node(&self, action: &str) -> u32 {
        let mut nodes = self.crowd.program().nodes("Guard").unwrap();
        nodes.find(|node| node.name() == action).unwrap().id().0
    }
}

pub struct Rig {
    pub game: Game,
    pub viewer: Viewer,
}

impl Rig {
    pub fn new(agents: usize) -> Self {
        Self::of(Game::new(agents))
    }

    pub fn of(game: Game) -> Self {
        let mut rig = Self { viewer: Viewer::of(&game.debugger), game };
        rig.settle();
        rig
    }

    /// No frame runs meanwhile.
    pub fn ask(&mut self, command: Command) -> Result<Reply, String> {
        self.viewer.ask(command, || _ = self.game.update())
    }

    pub fn request(&mut self, request: Request) -> Result<Reply, String> {
        self.ask(Command::For(self.viewer.status.revision, request))
    }

    pub fn settle(&mut self) {
        self.ask(NOTHING).unwrap();
    }

    /// Runs a frame, and waits until the client has heard of it.
    pub fn frame(&mut self) {
        self.game.tick();
        self.settle();
    }

    pub fn test(&self, text: &str) -> Option<Test> {
        let compilation =
            treeherd_compiler::compile_test(self.game.crowd.program().module(), &[], text);
        Some(Test(compilation.into_bytes().unwrap()))
    }

    pub fn break_on(&mut self, on: Moment, action: &str) {
        let breakpoint = Breakpoint { node: self.game.node(action), on, slot: None, test: None };
        self.request(Request::SetBreakpoint(BreakpointId(7), breakpoint)).unwrap();
    }

    /// The slots of the hits that the client has heard of since the last call.
    pub fn hits(&mut self) -> Vec<u32> {
        let slot = |message| match message {
            Message::Hit { agent, .. } => agent.slot,
            other => panic!("{other:?} is no hit"),
        };
        self.viewer.news.drain(..).map(slot).collect()
    }
}
