//! Any bytes as a source file. The result must be an error, or a program that loads and runs.

use treeherd_compiler::Compiler;
use treeherd_vm::Program;

use super::{assert_printable, drill};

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
    let mut read = |path: &str| match path {
        _ if path == name => Ok(bytes.to_vec()),
        _ => Err("there is no such file".to_owned()),
    };
    let compilation = Compiler::new().compile(&[name], &mut read);
    assert_printable(&compilation.render(false));
    let Some(file) = compilation.bytes() else {
        assert!(!compilation.diagnostics().is_empty(), "refused without a reason");
        return false;
    };
    drill::exercise(&Program::load(file).expect("the compiler wrote a bad file"));
    true
}
