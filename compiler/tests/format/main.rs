//! The syntax tree and the formatter.

mod properties;
mod style;

use treeherd_compiler::CompileError;

/// Formats a file whose imports cannot be read.
fn format(text: &str) -> Result<String, CompileError> {
    treeherd_compiler::format::format("test.bt", text, &mut |_: &str| Err("no such file".into()))
}
