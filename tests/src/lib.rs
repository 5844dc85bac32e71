//! What the test suite is built from: a reference walker, a scripted host that holds the VM
//! against it, and a generator of trees and scripts. `docs/testing.md` is the guide.

pub mod btcpp;
pub mod cases;
mod engine;
pub mod generate;
pub mod hostile;
pub mod script;
pub mod stage;
mod value;
mod walker;

pub use engine::{
    Agent, Call, Engine, Host, Moment, Order, Receipt, Reply, Settings, Status, Tally, Ticket,
};
pub use treeherd_vm::Program;
pub use value::Val;
pub use walker::Walker;

/// The manual's examples, as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/embedding.md")]
    struct Embedding;

    #[doc = include_str!("../../docs/saves.md")]
    struct Saves;

    #[doc = include_str!("../../docs/debugging.md")]
    struct Debugging;
}

/// Compiles one `.bt` file to bytes, or gives the diagnostics.
pub fn compile_to_bytes(text: &str) -> Result<Vec<u8>, String> {
    treeherd_compiler::compile_text("test.bt", text).into_bytes().map_err(|error| error.to_string())
}

/// Compiles and loads one `.bt` file, or says why not.
pub fn try_compile(text: &str) -> Result<Program, String> {
    let program = Program::load(&compile_to_bytes(text)?).map_err(|error| error.to_string())?;
    generate::stand_ins::replace(program)
}

/// Compiles and loads files, each given as its name and its text, or says why not.
pub fn compile_files(files: &[(&str, &str)]) -> Result<Program, String> {
    let names = Vec::from_iter(files.iter().map(|&(name, _)| name));
    let mut read = |path: &str| {
        let file = files.iter().find(|(name, _)| *name == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or("there is no such file".to_owned())
    };
    let bytes = treeherd_compiler::Compiler::new().compile(&names, &mut read).into_bytes();
    Program::load(&bytes.map_err(|error| error.to_string())?).map_err(|error| error.to_string())
}

/// Compiles and loads one `.bt` file that has no errors.
#[track_caller]
pub fn compile(text: &str) -> Program {
    try_compile(text).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}
