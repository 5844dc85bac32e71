//! The compiler, through its public API. What compiled trees do when they run is tested in the
//! workspace's `tests` package.

mod agents;
mod blocks;
#[cfg(feature = "editor")]
mod completion;
mod docs;
mod files;
mod fixes;
mod functions;
mod hostile;
mod json;
mod language;
mod lets;
mod limits;
mod lints;
mod lists;
mod mistakes;
mod random;
mod roots;
mod saved;
#[path = "../shapes/mod.rs"]
mod shapes;
#[cfg(feature = "editor")]
mod sleep;
mod support;
mod syntax_fixes;
mod timers;
mod xml;
mod xml_loops;
