//! What the fuzz targets do with their input. The suite replays their findings through it.

use std::hint::black_box;
use std::time::Duration;

use treeherd_compiler::Compiler;
use treeherd_vm::format::{self, Module};
use treeherd_vm::{
    AgentId, Call, Crowd, Drive, Host, Options, Outcome, Program, Status, Ticket, Type, Value,
};

use crate::script::sample;

/// Enough of each table for a run to be short, however large the program.
const ROWS: usize = 16;

/// Compiles any bytes as a `.bt` file. The result must be an error, or a program that loads and runs.
pub fn source(bytes: &[u8]) {
    let mut read = |path: &str| match path {
        "main.bt" => Ok(bytes.to_vec()),
        _ => Err("there is no such file".to_owned()),
    };
    let compilation = Compiler::new().compile(&["main.bt"], &mut read);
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
            let mut host = Fickle::default();
            for frame in 0..8 {
                crowd.tick(Duration::from_millis(frame as u64 * 150), &mut host);
                stir(program, &mut crowd, agents[frame % 2], frame);
                let outcome = if frame % 3 == 0 { Outcome::Failure } else { Outcome::Success };
                crowd.finish_many(host.tickets.drain(..).step_by(2).map(|each| (each, outcome)));
            }
            for node in program.nodes(&tree.name).unwrap().take(ROWS * ROWS) {
                black_box(crowd.node_state(agents[0], node.id()).unwrap());
            }
            agents.iter().for_each(|&agent| crowd.despawn(agent).unwrap());
            crowd.tick(Duration::ZERO, &mut host);
        }
    }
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
