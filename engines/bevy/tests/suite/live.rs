//! The live debugger, through its real client.

use std::time::Duration;

use bevy_app::{FixedPreUpdate, Update};
use bevy_asset::{Assets, Handle};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_time::{Fixed, Time, Virtual};
use treeherd_bevy::prelude::*;
use treeherd_bevy::{BreakpointHit, Live, LiveOptions, Program, TreeherdLivePlugin};
use treeherd_live::client::Client;
use treeherd_live::protocol::{
    Agent, Breakpoint, BreakpointId, Command, Literal, Message, Moment, Request, Status,
};
use treeherd_vm::RecordOptions;
use treeherd_vm::internals::recording::{Assembler, LandmarkKind};

use crate::support::{FRAME, Game, NOTHING, logged, restore, snapshot};

const GUARD: &str = "blackboard { is_busy: bool } action Idle action Work
    tree T { when is_busy { Work } else { Idle } }";

#[derive(Component, Reflect)]
struct Guard {
    is_busy: bool,
}

/// A game, and a client with what it has been told.
struct Rig {
    game: Game,
    client: Client,
    status: Status,
    recording: Assembler,
    news: Vec<Message>,
}

fn plugin() -> TreeherdLivePlugin {
    TreeherdLivePlugin::new(LiveOptions::new().discoverable(false))
}

/// A game with two idle guards.
fn guarded(trees: TreeherdPlugin, live: TreeherdLivePlugin) -> (Rig, [Entity; 2]) {
    let mut game = Game::with(trees, false);
    game.app.add_plugins(live).bind::<Guard>();
    let guards = [(); 2].map(|()| game.spawn(GUARD, Guard { is_busy: false }));
    let mut rig = Rig::new(game);
    rig.game.frames(5);
    (rig, guards)
}

impl Rig {
    fn new(mut game: Game) -> Self {
        let client = Client::connect(game.world().resource::<Live>().address().unwrap()).unwrap();
        let recording = Assembler::new(RecordOptions::new());
        let mut rig = Self { game, client, status: Status::default(), recording, news: Vec::new() };
        rig.until(|rig| rig.status.chosen.is_some());
        rig
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..30_000 {
            self.game.app.update();
            let mut patience = Duration::from_millis(2);
            while let Some(message) = self.client.receive(std::mem::take(&mut patience)).unwrap() {
                match message {
                    Message::Status(status) => self.status = status,
                    Message::Feed(bytes) => self.recording.push(&bytes).unwrap(),
                    other => self.news.push(other),
                }
            }
            if done(self) {
                return;
            }
        }
        panic!("hung at {:?}", self.status);
    }

    /// Has the game carry out `command`, and then run a few frames.
    #[track_caller]
    fn order(&mut self, command: Command) {
        let id = self.client.send(command).unwrap();
        let answer = |rig: &Self| {
            rig.news.iter().find_map(|message| match message {
                Message::Answer(to, answer) if *to == id => Some(answer.clone()),
                _ => None,
            })
        };
        self.until(|rig| answer(rig).is_some());
        answer(self).unwrap().unwrap();
        (0..5).for_each(|_| self.game.app.update());
    }

    #[track_caller]
    fn request(&mut self, request: Request) {
        self.order(Command::For(self.status.revision, request));
    }

    #[track_caller]
    fn write(&mut self, key: &str, values: &[Literal]) {
        let agent = Some(Agent::in_slot(0));
        self.request(Request::Write { agent, key: key.into(), values: values.into() });
    }

    fn node(&self, action: &str) -> u32 {
        let mut nodes = self.recording.program().unwrap().0.nodes("T").unwrap();
        nodes.find(|node| node.name() == action).unwrap().id().0
    }

    fn break_at(&mut self, action: &str) {
        let at = Breakpoint { node: self.node(action), on: Moment::Enter, slot: None, test: None };
        self.request(Request::SetBreakpoint(BreakpointId(0), at));
    }

    /// How many ticks the crowd has had since the client came.
    fn ticks(&mut self) -> u64 {
        self.order(Command::Watch(0));
        self.recording.end().unwrap().0
    }

    fn is_time_paused(&mut self) -> bool {
        self.game.world().resource::<Time<Virtual>>().is_paused()
    }

    fn names(&self) -> Vec<&str> {
        self.status.crowds.iter().map(|crowd| crowd.name.as_str()).collect()
    }

    fn has_landmark(&self, kind: LandmarkKind) -> bool {
        let recording = self.recording.recording().unwrap();
        recording.parts().flat_map(|part| &part.landmarks).any(|mark| mark.kind == kind)
    }
}

#[test]
fn the_feature_alone_starts_no_debugger() {
    let mut game = Game::new();
    game.spawn(GUARD, ());
    assert_eq!(game.frame(), ["start Idle"]);
    assert!(!game.world().contains_resource::<Live>());
}

#[test]
fn a_game_runs_on_if_the_port_is_taken() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (mut game, socket) = (Game::new(), taken.local_addr().unwrap());
    let options = LiveOptions::new().discoverable(false).listen(socket);
    game.app.add_plugins(TreeherdLivePlugin::new(options));
    game.spawn(GUARD, ());
    assert_eq!(game.frame(), ["start Idle"]);
    assert_eq!(game.world().resource::<Live>().address(), None);
    assert_eq!(logged(&format!("cannot listen on {socket}")).len(), 1);
}

#[test]
fn a_step_is_one_tick_in_any_schedule() {
    let fixed = TreeherdPlugin::new(FixedPreUpdate);
    for (trees, timestep, pauses_time) in [
        (TreeherdPlugin::default(), FRAME, true),
        (TreeherdPlugin::default(), FRAME, false),
        (fixed.clone(), FRAME * 3, true),
        (fixed.clone(), FRAME / 3, true),
        (fixed, FRAME * 3, false),
    ] {
        let live = if pauses_time { plugin() } else { plugin().without_pausing_time() };
        let (mut rig, _) = guarded(trees, live);
        rig.game.world().resource_mut::<Time<Fixed>>().set_timestep(timestep);
        rig.order(Command::Pause);
        let before = rig.ticks();
        for steps in 1..4 {
            assert!(rig.game.world().resource::<Live>().is_paused());
            assert_eq!(rig.is_time_paused(), pauses_time);
            rig.order(Command::Step);
            assert_eq!(rig.ticks(), before + steps);
        }
        rig.order(Command::Resume);
        assert!(!rig.is_time_paused() && rig.ticks() > before + 3);
    }
}

#[test]
fn only_the_viewers_own_pause_ends_with_it() {
    let (mut rig, _) = guarded(TreeherdPlugin::new(FixedPreUpdate), plugin());
    rig.game.world().resource_mut::<Time<Virtual>>().pause();
    rig.order(Command::Pause);
    rig.order(Command::Resume);
    assert!(rig.is_time_paused());

    rig.game.world().resource_mut::<Time<Virtual>>().unpause();
    rig.order(Command::Pause);
    assert!(rig.is_time_paused());
    drop(rig.client);
    rig.game.until(|game| !game.world().resource::<Time<Virtual>>().is_paused());
}

#[test]
fn a_breakpoint_names_its_entity_and_stops_the_next_tick() {
    #[derive(Resource, Default)]
    struct Hits(Vec<Entity>);
    let (mut rig, [first, second]) = guarded(TreeherdPlugin::default(), plugin());
    let note = |mut news: MessageReader<BreakpointHit>, mut hits: ResMut<Hits>| {
        hits.0.extend(news.read().map(|hit| hit.entity));
    };
    rig.game.app.init_resource::<Hits>().add_systems(Update, note);
    rig.break_at("Work");
    rig.game.insert(second, Guard { is_busy: true });
    assert_eq!(rig.game.frame(), ["abort Idle", "start Work"]);
    assert!(rig.is_time_paused());
    rig.game.insert(first, Guard { is_busy: true });
    assert_eq!(rig.game.frames(5), NOTHING);
    rig.order(Command::Step);
    assert_eq!(rig.game.world().resource::<Hits>().0, [second, first]);
}

#[test]
fn every_crowd_has_a_name_and_a_pick_turns_to_it() {
    let (mut rig, _) = guarded(TreeherdPlugin::default(), plugin());
    let bytes = treeherd_compiler::compile_text("any.bt", GUARD).into_bytes().unwrap();
    let mut add = || -> Handle<BehaviorTree> {
        let tree = BehaviorTree::from(Program::load(&bytes).unwrap());
        rig.game.world().resource_mut::<Assets<BehaviorTree>>().add(tree)
    };
    let (one, other) = (add(), add());
    let [.., last] = [&one, &other, &other].map(|tree| rig.game.spawn_as(tree, "T", ()));
    rig.game.world().resource_mut::<Live>().pick(last);
    rig.until(|rig| !rig.news.is_empty());
    assert_eq!(rig.names(), ["tree.bt: T", "T", "T (2)"]);
    assert_eq!(rig.status.chosen.as_deref(), Some("T (2)"));
    assert!(matches!(rig.news[..], [Message::Picked(Agent { slot: 1, .. })]));
}

#[test]
fn a_forced_run_ends_once() {
    let mut game = Game::new();
    game.app.add_plugins(plugin());
    game.spawn("action Idle action Work tree T { selector { Work  Idle } }", ());
    let mut rig = Rig::new(game);
    rig.order(Command::Pause);
    assert_eq!(rig.game.frame(), ["start Work"]);
    let node = rig.node("Work");
    rig.request(Request::Force { agent: Agent::in_slot(0), node, success: false });
    assert_eq!(rig.game.frame(), ["abort Work"]);
    rig.order(Command::Resume);
    assert_eq!(rig.game.frame(), ["start Idle"]);
    assert_eq!(rig.game.run(|mut work: Action<crate::support::Work>| work.running().count()), 0);
}

#[test]
fn a_written_key_reaches_its_field() {
    #[derive(Component, Reflect, Default)]
    struct Scout {
        is_busy: bool,
        name: String,
        rest: Duration,
        route: Vec<i32>,
    }
    #[derive(Component, Reflect)]
    struct Squad {
        size: i32,
    }
    #[derive(Resource, Reflect, Default)]
    struct Weather {
        wind: i32,
    }
    let trees = "blackboard { is_busy: bool  name: string  rest: timer  route: list<int, 4> }
        group { size: int } shared { wind: int } action Idle action Work
        tree T { when is_busy { Work } else { Idle } }";
    let mut game = Game::with(TreeherdPlugin::new(FixedPreUpdate), false);
    game.app.add_plugins(plugin()).bind::<Scout>().bind::<Squad>();
    game.app.init_resource::<Weather>().bind_resource::<Weather>();
    let squad = game.world().spawn(Squad { size: 1 }).id();
    let scout = game.spawn(trees, (Scout::default(), InGroup(squad)));
    let mut rig = Rig::new(game);
    rig.order(Command::Pause);
    rig.write("is_busy", &[Literal::Bool(true)]);
    rig.write("name", &[Literal::String("Ada".into())]);
    rig.write("rest", &[Literal::Duration(60_000_000_000)]);
    rig.write("route", &[Literal::Int(3), Literal::Int(4)]);
    rig.write("size", &[Literal::Int(5)]);
    rig.write("wind", &[Literal::Int(9)]);
    assert_eq!(rig.game.get::<Scout>(scout).rest, Duration::from_secs(60));

    rig.order(Command::Resume);
    let Scout { is_busy, name, rest, route } = rig.game.get(scout);
    assert_eq!((*is_busy, &**name, &**route), (true, "Ada", &[3, 4][..]));
    assert!((1..60).contains(&rest.as_secs()));
    assert_eq!(rig.game.get::<Squad>(squad).size, 5);
    assert_eq!(rig.game.world().resource::<Weather>().wind, 9);
    assert_eq!(rig.game.frames(3), ["abort Idle", "start Idle", "start Work"]);
    // The game can write the old value again.
    rig.game.insert(scout, Scout::default());
    assert_eq!(rig.game.frames(3), ["abort Work", "start Idle"]);
}

#[test]
fn a_column_takes_its_key_back() {
    let mut game = Game::new();
    game.app.add_plugins(plugin()).bind_column("is_busy", |guard: &Guard| guard.is_busy);
    game.spawn(GUARD, Guard { is_busy: false });
    let mut rig = Rig::new(game);
    rig.write("is_busy", &[Literal::Bool(true)]);
    assert_eq!(rig.game.frame(), ["start Idle"]);
    assert_eq!(logged("`is_busy` is a column").len(), 1);
}

#[test]
fn a_breakpoint_holds_from_the_first_tick_after_a_load() {
    let (mut rig, guards) = guarded(TreeherdPlugin::default(), plugin());
    rig.break_at("Work");
    let save = rig.game.world().save_behaviors().unwrap();
    let entities = EntityHashMap::from(guards.map(|guard| (guard, guard)));
    rig.game.world().load_behaviors(&save, &entities).unwrap();
    rig.game.insert(guards[1], Guard { is_busy: true });
    assert_eq!(rig.game.frame(), ["abort Idle", "start Work"]);
    assert!(rig.is_time_paused());
    rig.until(|rig| rig.has_landmark(LandmarkKind::Load));
}

#[test]
fn the_recording_goes_on_through_a_reload_and_a_rollback() {
    let (mut rig, [guard, _]) = guarded(TreeherdPlugin::default(), plugin());
    rig.order(Command::Watch(0));
    let (before, first) = (snapshot(&mut rig.game), rig.recording.recording().unwrap().first_frame);
    // Its agents now act together, so the crowd is no longer that of one tree.
    let tree = rig.game.get::<Behavior>(guard).asset().clone();
    rig.game.replace(&tree, &format!("blackboard {{ foe: agent }} {GUARD}"));
    rig.until(|rig| rig.has_landmark(LandmarkKind::Reload));
    restore(&mut rig.game, &before);
    rig.until(|rig| rig.has_landmark(LandmarkKind::Rollback));

    let recording = rig.recording.recording().unwrap();
    assert_eq!(recording.parts().next().unwrap().first_frame, first);
    assert_eq!((rig.names(), &rig.status.watched[..]), (vec!["tree.bt: T"], &[0][..]));
    rig.write("is_busy", &[Literal::Bool(true)]);
    assert_eq!(rig.game.frame(), ["abort Idle", "start Work"]);
}
