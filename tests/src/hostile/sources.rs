//! Any bytes as a source file. The result must be an error, or a program that loads and runs.

use treeherd_compiler::Compiler;
use treeherd_vm::Program;

use super::{assert_printable, drill};
use crate::compilation;

/// Compiles any bytes as a `.bt` file.
pub fn bt(bytes: &[u8]) -> bool {
    source("main.bt", bytes)
}

/// Compiles any bytes as a `.json` file.
pub fn json(bytes: &[u8]) -> bool {
    source("main.json", bytes)
}

/// Compiles any bytes as an `.xml` file.
pub fn xml(bytes: &[u8]) -> bool {
    source("main.xml", bytes)
}

fn source(name: &str, bytes: &[u8]) -> bool {
    let compilation = compilation(Compiler::new(), &[(name, bytes)]);
    assert_printable(&compilation.render(false));
    let Some(file) = compilation.bytes() else {
        assert!(!compilation.diagnostics().is_empty(), "refused without a reason");
        return false;
    };
    let program = Program::load(file).expect("the compiler wrote a bad file");
    drill::exercise(&program);
    drill::hold_against_walker(&program);
    true
}
