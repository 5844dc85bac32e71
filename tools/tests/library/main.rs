//! Scenarios, notation and pictures, through the library.

#[cfg(feature = "bench")]
mod bench;
mod blessing;
mod checking;
mod graph;
mod host_nodes;
mod limits;
mod lists;
mod mistakes;
mod notation;
mod outline;
mod playing;
#[cfg(feature = "editor")]
mod scenario_editing;
mod squads;
#[cfg(feature = "editor")]
mod workspace;

use treeherd_vm::{Options, Program};

fn compile(source: &str) -> Program {
    let bytes = treeherd_compiler::compile_text("test.bt", source).into_bytes();
    Program::load(&bytes.unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

/// The trace of `scenario` on the first tree, or its mistakes.
fn play(program: &Program, scenario: &str) -> Result<String, String> {
    let options = Options::new().report_ends(true);
    let trace = treeherd_tools::scenario::trace(program, program.default_tree(), scenario, options);
    trace.map(|lines| lines.join("\n")).map_err(|mistakes| mistakes.to_string())
}

/// A key of every type, and a leaf of every kind.
const EVERYTHING: &str = "
    enum Mood { Calm, Angry }
    blackboard {
        flag: bool, count: int, big: long, speed: float, fine: double, delay: duration,
        name: string, who: handle, spot: vec2, place: vec3, mood: Mood, 巡逻: int,
    }
    event Hit(damage: int, by: string)
    action Walk(speed: float, out reached: int)
    instant Bark
    condition Sees
    condition Knows cached
    tree Main { Part; Other }
    tree Part { blackboard { own: int } wait until own > 0 }
    tree Other { blackboard { own: int } wait until own > 0 }
";

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
