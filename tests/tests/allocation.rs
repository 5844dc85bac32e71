//! What a crowd asks of the allocator. This is a binary of its own, since it replaces that.

use std::time::Duration;

use allocation_counter::measure;
use treeherd_tests::script::sample;
use treeherd_tests::{Obliging, compile};
use treeherd_vm::{
    AgentId, Collector, Crowd, Drive, Event, GroupId, Key, Options, Outcome, Program, RecordOptions,
};
use treeherd_vm::{KeyKind, Snapshot, Type, Value, Write};

const WARRIOR: &str = include_str!("../../examples/warrior.bt");
const VILLAGE: &str = include_str!("../../examples/village.bt");
const EVERY_NODE: &str = include_str!("../cases/every-node.bt");
const TOGETHER: &str = include_str!("../cases/together.bt");

const AGENTS: usize = 100;
const GROUPS: usize = 25;

/// A game that uses every kind of input in each frame, and itself allocates nothing.
struct Game {
    crowd: Crowd,
    host: Collector<Obliging>,
    agents: Vec<AgentId>,
    groups: Vec<GroupId>,
    keys: Vec<(Key<Value>, Type)>,
    events: Vec<(Event, Vec<Value>)>,
    column: Vec<Value>,
    starts: usize,
}

impl Game {
    fn new(program: &Program, drive: Drive) -> Self {
        let options = Options::new().drive(drive);
        let mut crowd = Crowd::with_options(program, program.default_tree(), options).unwrap();
        let module = program.module();
        let keys = module.keys.iter().filter(|key| !key.name.contains('.'));
        let keys = keys.filter(|key| !matches!(key.ty, Type::String | Type::Enum(_)));
        let events = module.events.iter().map(|event| {
            let fields = event.fields.iter().map(|field| sample(field.ty, 2).into());
            (program.event(&event.name).unwrap(), fields.collect())
        });
        let agents = crowd.spawn_many(AGENTS);
        let has_groups = program.keys().any(|key| key.kind() == KeyKind::Group);
        let groups =
            Vec::from_iter((0..GROUPS).filter(|_| has_groups).map(|_| crowd.add_group().unwrap()));
        for (&agent, &group) in agents.iter().zip(groups.iter().cycle()) {
            crowd.set_group(agent, Some(group)).unwrap();
        }
        Self {
            agents,
            groups,
            crowd,
            host: Collector::around(Obliging),
            keys: keys.filter_map(|key| Some((program.key(&key.name).ok()?, key.ty))).collect(),
            events: events.collect(),
            column: vec![Value::Bool(false); AGENTS],
            starts: 0,
        }
    }

    fn frame(&mut self, number: usize) {
        let Self { crowd, host, agents, groups, keys, events, column, starts } = self;
        let agent = |salt: usize| agents[(number * 7 + salt * 13) % AGENTS];
        let (key, ty) = keys[number % keys.len()];
        let value = Value::from(sample(ty, number / keys.len() % 3));
        crowd.set(agent(0), key, value).unwrap();
        crowd.set_many((1..20).map(|salt| Write::new(agent(salt), key, value))).unwrap();
        if number.is_multiple_of(11) {
            column.fill(value);
            crowd.set_column(key, column).unwrap();
        }
        for (event, fields) in events.iter() {
            crowd.send(agent(1), *event, fields).unwrap();
            if number.is_multiple_of(23) {
                crowd.broadcast(*event, fields).unwrap();
            }
        }
        crowd.restart(agent(2)).unwrap();
        crowd.suspend(agent(3)).unwrap();
        let (paused, leaver) = (agent(3), agent(4));
        crowd.despawn(leaver).unwrap();

        crowd.tick(Duration::from_millis(50), host);
        crowd.resume(paused).unwrap();
        agents[leaver.slot()] = crowd.spawn();
        if let Some(&group) = groups.get(leaver.slot() % GROUPS) {
            crowd.set_group(agents[leaver.slot()], Some(group)).unwrap();
        }
        crowd.finish_many(host.starts().iter().step_by(2).map(|s| (s.ticket, Outcome::Success)));
        *starts += host.starts().len();
        host.clear();
    }
}

#[test]
fn places_change_hands_and_roll_back_without_allocating() {
    let program = compile(
        "blackboard { turn: int }  enum Gate { North }
        tree T {
            set turn += 1
            parallel {
                claim handle(long(1 + turn % 3)), 2 { success }
                force_success { try claim Gate.North { success } }
            }
        }",
    );
    let (mut crowd, mut snapshot) = (Crowd::new(&program, "T").unwrap(), Snapshot::new());
    let (agents, turn) = (crowd.spawn_many(AGENTS), program.key::<i32>("turn").unwrap());
    let mut play = || {
        for _ in 0..200 {
            crowd.tick(Duration::from_millis(50), &mut Obliging);
            crowd.snapshot(&mut snapshot);
            crowd.restore(&snapshot).unwrap();
        }
        crowd.get(agents[AGENTS - 1], turn).unwrap()
    };
    let turns = play();
    assert_eq!(measure(|| assert!(play() > turns)).count_total, 0);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    for program in [WARRIOR, VILLAGE, EVERY_NODE, TOGETHER].map(compile) {
        for drive in [Drive::Events, Drive::Polling, Drive::Hybrid] {
            let name = format!("{} under {drive:?}", program.default_tree());
            let mut game = Game::new(&program, drive);
            let warming = measure(|| (0..500).for_each(|number| game.frame(number)));
            assert!(warming.count_total > 0, "the allocator is not being counted");
            game.starts = 0;
            let steady = measure(|| (500..700).for_each(|number| game.frame(number)));
            assert_eq!(steady.count_total, 0, "{name}");
            assert!(game.starts >= 200, "{name} stood still");
        }
    }
}

#[test]
fn rolling_back_allocates_nothing() {
    for program in [WARRIOR, VILLAGE, EVERY_NODE, TOGETHER].map(compile) {
        let (mut game, mut snapshot) = (Game::new(&program, Drive::Events), Snapshot::new());
        let mut largest = 0;
        for number in 0..100 {
            game.frame(number);
            let taking = measure(|| game.crowd.snapshot(&mut snapshot));
            // It grows again only when more events wait than ever before.
            let size = snapshot.size_in_bytes();
            assert!(taking.count_total == 0 || size > largest, "in frame {number}");
            assert!(taking.count_total > 0 || number > 0, "the allocator is not being counted");
            largest = largest.max(size);

            let (hash, agents) = (game.crowd.state_hash(), game.agents.clone());
            game.frame(number + 1);
            game.crowd.intern(&number.to_string()).unwrap();
            assert_ne!(game.crowd.state_hash(), hash);
            assert_eq!(measure(|| game.crowd.restore(&snapshot).unwrap()).count_total, 0);
            assert_eq!(game.crowd.state_hash(), hash);
            game.agents = agents;
        }
    }
}

#[test]
fn agents_are_as_small_as_the_crowd_says() {
    const CROWD: usize = 16 * 4096;
    for (text, most) in [(WARRIOR, 32), (VILLAGE, 160)] {
        let program = compile(text);
        let mut crowd = Crowd::new(&program, program.default_tree()).unwrap();
        let held = measure(|| {
            crowd.spawn_many(CROWD);
            crowd.tick(Duration::ZERO, &mut Obliging);
        });
        let (real, said) = (held.bytes_current as usize / CROWD, crowd.bytes_per_agent());
        assert!(real.max(said) <= most, "{real} bytes an agent, reported as {said}");
        assert!(real.abs_diff(said) <= said / 10, "{real} bytes an agent, reported as {said}");
    }
}

#[test]
fn one_agent_does_not_pay_for_a_page() {
    let keys = String::from_iter((0..200).map(|key| format!("k{key}: int ")));
    let sets = String::from_iter((0..200).map(|key| format!("set k{key} = 1 ")));
    let program = compile(&format!("blackboard {{ {keys} }} tree T {{ {sets} running }}"));
    let mut crowd = Crowd::new(&program, "T").unwrap();
    let held = measure(|| _ = crowd.spawn());
    assert!(held.bytes_current < 300_000, "{} bytes", held.bytes_current);
}

#[test]
fn a_chosen_agent_keeps_within_bytes_per_agent_through_reloads() {
    const BYTES: usize = 40_000;
    let programs = [500, 600].map(|low| {
        compile(&format!(
            "blackboard {{ hp: int }} action Flee tree Guard {{ when hp < {low} {{ Flee }} else {{ running }} }}"
        ))
    });
    let held = |bytes| {
        let mut crowd = Crowd::new(&programs[0], "Guard").unwrap();
        let agent = crowd.spawn();
        crowd.start_recording(RecordOptions::new().bytes_per_agent(bytes));
        crowd.record_agent(agent).unwrap();
        for frame in 0..3000 {
            if frame % 20 == 0 {
                crowd.reload(&programs[frame / 20 % 2]).unwrap();
            }
            crowd.set(agent, crowd.program().key("hp").unwrap(), frame as i32 % 2 * 1000).unwrap();
            crowd.tick(Duration::from_millis(10), &mut ());
        }
        measure(|| crowd.forget_agent(agent)).bytes_current.unsigned_abs() as usize
    };
    let more = held(BYTES) - held(0);
    assert!((BYTES * 3 / 4..BYTES + 512).contains(&more), "{more}");
}
