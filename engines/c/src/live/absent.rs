//! Stands in for `debugger.rs` without the feature `live`.

use treeherd_vm::AgentId;

use super::LiveUpdate;
use crate::boundary::{Checked, fail};
use crate::crowd::Herd;

fn absent<T>() -> Checked<T> {
    fail!(
        NO_DEBUGGER,
        "this library has no debugger: build it with cargo's `--features live`, or CMake's \
         `-DTREEHERD_LIVE=ON`"
    )
}

pub fn start(_: Option<&str>, _: Option<&str>, _: bool) -> Checked {
    absent()
}

pub fn update(_: &str, _: &mut Herd) -> Checked<LiveUpdate> {
    absent()
}

pub fn address() -> Checked<String> {
    absent()
}

pub fn pick(_: &str, _: AgentId) -> Checked {
    Ok(())
}

pub fn stop() -> Checked {
    Ok(())
}
