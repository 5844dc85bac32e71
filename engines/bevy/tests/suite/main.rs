//! The plugin in a headless app. The tests are one binary, since each one costs a link.

mod actions;
mod assets;
mod bindings;
mod calls;
mod claims;
mod clocks;
mod columns;
mod control;
mod events;
mod groups;
mod holds;
mod lifecycle;
mod lists;
#[cfg(feature = "live")]
mod live;
mod manual;
mod mistakes;
mod oversized;
mod processed;
mod references;
mod reload;
mod rollback;
mod saves;
mod support;
mod threads;
mod timers;
mod trees;
mod war;
