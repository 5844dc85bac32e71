//! What the fuzz targets do with their input. The suite replays their findings through it.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::time::Duration;

use treeherd::explain::Explainer;
use treeherd_compiler::Compiler;
use treeherd_vm::format::recording::Recording;
use treeherd_vm::format::{self, Module};
use treeherd_vm::{
    AgentId, Call, Crowd, Drive, Host, Options, Outcome, Program, StateError, Status, Ticket, Type,
    Value,
};

use crate::script::sample;

/// Enough of each table for a run to be short, however large the program.
const ROWS: usize = 16;

/// Enough frames for `stir` to do all that it does.
const FRAMES: usize = 8;

/// Compiles any bytes as the file `name`, whose extension says its format. The result must be an
/// error, or a program that loads and runs.
pub fn source(name: &str, bytes: &[u8]) {
    let mut read = |path: &str| match path {
        _ if path == name => Ok(bytes.to_vec()),
        _ => Err("there is no such file".to_owned()),
    };
    let compilation = Compiler::new().compile(&[name], &mut read);
    let report = compilation.render(false);
    assert!(!report.contains('\x1b'), "an escape reaches the terminal: {report:?}");
    match compilation.bytes() {
        Some(file) => exercise(&Program::load(file).expect("the compiler wrote a bad file")),
        None => assert!(!compilation.diagnostics().is_empty(), "refused without a reason"),
    }
}

/// Mends the checksum of any bytes, loads them, runs what is accepted, and says if it was.
pub fn compiled(bytes: &[u8]) -> bool {
    let mut file = bytes.to_vec();
    format::reseal(&mut file);
    Program::load(&file).inspect(exercise).map_err(|error| black_box(error.to_string())).is_ok()
}

/// Mends the checksums of any bytes, loads them as a save of a crowd or of agents, runs what is
/// accepted, and says if it was.
pub fn saved(program: &Program, bytes: &[u8]) -> bool {
    let save = mended(bytes);
    let drive = [Drive::Events, Drive::Polling, Drive::Hybrid][crc_byte(&save) % 3];
    let tree = program.default_tree();
    let mut crowd = Crowd::with_options(program, tree, Options::new().drive(drive)).unwrap();
    crowd.set_budget(NonZeroUsize::new(crc_byte(&save) % 4));
    let loaded = match crowd.load(&save) {
        Err(StateError::NotACrowd) => crowd.load_agents(&save).map(|(_, report)| report),
        other => other,
    };
    let Ok(report) = loaded.map_err(|error| black_box(error.to_string())) else {
        assert_eq!(crowd.slots(), 0, "a refused save left something behind");
        return false;
    };
    black_box((report.to_string(), crowd.state_hash()));
    crowd.spawn();
    let agents = Vec::from_iter(crowd.agents());
    crowd.list_running(&agents, &mut Fickle::default());
    live(&mut crowd, &agents, 0..FRAMES);
    crowd.load(&crowd.save()).expect("the crowd wrote a bad save");
    leave(&mut crowd, tree);
    true
}

/// Mends the checksums of any bytes, reads them as a recording, explains and draws what is
/// accepted, and says if it was.
pub fn recorded(bytes: &[u8]) -> bool {
    let read = Recording::from_bytes(&mended(bytes));
    let Ok(recording) = read.map_err(|error| black_box(error.to_string())) else { return false };
    let explainer = Explainer::new(&recording);
    let nodes = &recording.program.module().trees[recording.tree].nodes;
    for agent in recording.agents.iter().take(ROWS) {
        for told in explainer.frames(agent).take(ROWS * 2) {
            let answers = explainer.why_not(agent, told.frame, nodes.ids().take(ROWS * ROWS));
            for line in answers.iter().flat_map(|answer| &answer.reasons).chain(&told.lines) {
                assert!(!line.text.contains('\x1b'), "an escape reaches the terminal: {line:?}");
            }
        }
    }
    black_box(treeherd::view::page(&recording));
    Recording::from_bytes(&recording.to_bytes()).expect("a bad recording was written");
    true
}

/// A save or a recording, with its length and checksums made right.
fn mended(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if let Some(file) = embedded_file(&bytes) {
        format::reseal(&mut bytes[file]);
    }
    format::seal_save(bytes)
}

/// A number that any change to a sealed save changes.
fn crc_byte(save: &[u8]) -> usize {
    save.get(12).copied().unwrap_or(0).into()
}

/// Where a save or a recording has its copy of the tree.
pub fn embedded_file(save: &[u8]) -> Option<Range<usize>> {
    let start = save.windows(format::MAGIC.len()).position(|bytes| bytes == format::MAGIC)?;
    let length = u32::from_le_bytes(*save.get(start + 16..)?.first_chunk()?) as usize;
    Some(start..start.checked_add(length)?).filter(|file| file.end <= save.len())
}

/// A crowd in mid-flight: it has a suspended agent, one that is leaving and a free slot.
pub fn busy_crowd(program: &Program) -> Crowd {
    let mut crowd = Crowd::new(program, program.default_tree()).unwrap();
    let agents = crowd.spawn_many(4);
    crowd.set_interval(agents[1], Duration::from_millis(100)).unwrap();
    live(&mut crowd, &agents[..2], 0..3);
    crowd.spawn_many(2);
    crowd.despawn(agents[2]).unwrap();
    live(&mut crowd, &agents[..2], 3..4);
    crowd.despawn(agents[3]).unwrap();
    crowd
}

/// Drives a few agents of the program's first trees through writes, events, results and controls.
/// Errors are fine.
fn exercise(program: &Program) {
    let module = program.module();
    for (id, tree) in module.trees.rows().take(3) {
        black_box(format::survey(module, id));
        for node in program.nodes(&tree.name).unwrap() {
            black_box((node.keyword(), node.name(), node.label(), node.parent(), node.position()));
        }
        for drive in [Drive::Events, Drive::Polling, Drive::Hybrid] {
            let options = Options::new().drive(drive);
            let mut crowd = Crowd::with_options(program, &tree.name, options).unwrap();
            let agents = crowd.spawn_many(2);
            live(&mut crowd, &agents, 0..FRAMES);
            leave(&mut crowd, &tree.name);
        }
    }
}

fn live(crowd: &mut Crowd, agents: &[AgentId], frames: Range<usize>) {
    let (program, mut host) = (crowd.program().clone(), Fickle::default());
    for frame in frames {
        crowd.tick(Duration::from_millis(frame as u64 * 150), &mut host);
        stir(&program, crowd, agents[frame % agents.len()], frame);
        let outcome = if frame % 3 == 0 { Outcome::Failure } else { Outcome::Success };
        crowd.finish_many(host.tickets.drain(..).step_by(2).map(|each| (each, outcome)));
    }
}

fn leave(crowd: &mut Crowd, tree: &str) {
    let agents = Vec::from_iter(crowd.agents());
    for node in crowd.program().nodes(tree).unwrap().take(ROWS * ROWS) {
        black_box(crowd.node_state(agents[0], node.id()).unwrap());
    }
    agents.iter().for_each(|&agent| crowd.despawn(agent).unwrap());
    crowd.tick(Duration::ZERO, &mut Fickle::default());
}

fn stir(program: &Program, crowd: &mut Crowd, agent: AgentId, frame: usize) {
    let Module { keys, events, leaves, .. } = program.module();
    let value = |ty: Type, salt: usize| Value::from(sample(ty, frame / 2 + salt));
    for (salt, def) in keys.iter().take(ROWS).enumerate() {
        let written = match program.shared(&def.name) {
            Ok(key) => crowd.set_shared(key, value(def.ty, salt)),
            _ => program.key(&def.name).and_then(|key| crowd.set(agent, key, value(def.ty, salt))),
        };
        black_box(written.is_ok());
    }
    for def in events.iter().take(ROWS).skip(frame % 3).step_by(3) {
        let fields: Vec<Value> = def.fields.iter().map(|field| value(field.ty, 0)).collect();
        black_box(crowd.send(agent, program.event(&def.name).unwrap(), &fields).is_ok());
    }
    for def in leaves.iter().take(ROWS) {
        let leaf = program.leaf(&def.name).unwrap();
        black_box(crowd.invalidate(agent, leaf).is_ok());
        black_box(crowd.running(leaf).map(Iterator::count).is_ok());
    }
    match frame {
        2 => crowd.suspend(agent).unwrap(),
        4 => crowd.resume(agent).unwrap(),
        5 => crowd.restart(agent).unwrap(),
        _ => {}
    }
}

/// Reads every argument, and answers in turn.
#[derive(Default)]
struct Fickle {
    calls: usize,
    tickets: Vec<Ticket>,
}

impl Fickle {
    fn answer(&mut self, call: &mut Call<'_>) -> Status {
        black_box(call.name());
        for index in 0..call.arg_count() {
            black_box(call.list::<Value>(index).map(Iterator::count).is_ok());
            if let Ok(value) = call.arg::<Value>(index) {
                black_box(call.set_out(index, value).is_ok());
            }
        }
        self.calls += 1;
        [Status::Running, Status::Running, Status::Success, Status::Running, Status::Failure]
            [self.calls % 5]
    }
}

impl Host for Fickle {
    fn start(&mut self, call: &mut Call<'_>, ticket: Ticket) -> Status {
        self.tickets.push(ticket);
        self.answer(call)
    }

    fn update(&mut self, call: &mut Call<'_>, _: Ticket, _: Duration) -> Status {
        self.answer(call)
    }

    fn instant(&mut self, call: &mut Call<'_>) -> Outcome {
        if self.condition(call) { Outcome::Success } else { Outcome::Failure }
    }

    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        self.answer(call) == Status::Running
    }
}
