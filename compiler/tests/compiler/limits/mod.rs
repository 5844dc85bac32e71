//! Each limit, at it and one past it, in each format that can reach it.

mod files;
mod memory;
mod nesting;
mod page;
mod programs;

use treeherd_compiler::{Compilation, compile_text};

use crate::support::only_error;

#[track_caller]
fn accepts(compilation: &Compilation) {
    assert!(compilation.bytes().is_some(), "{}", compilation.render(false));
}

#[track_caller]
fn refuses(compilation: &Compilation, limit: usize) {
    let message = only_error(compilation);
    assert!(message.ends_with(&format!("the limit is {limit}")), "{message}");
}

/// Checks that a file called `name` may have `limit` of what `source` counts, and no more.
#[track_caller]
fn holds(name: &str, limit: usize, source: impl Fn(usize) -> String) {
    accepts(&compile_text(name, &source(limit)));
    refuses(&compile_text(name, &source(limit + 1)), limit);
}
