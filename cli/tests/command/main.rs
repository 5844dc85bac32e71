//! The built command, run as its users run it.

mod as_saved;
mod as_written;
mod bench;
mod bindings;
mod calls;
mod check;
mod compile;
mod completions;
mod dropped;
mod examples;
mod fmt;
mod graph;
mod host_nodes;
mod inspect;
mod keeping;
mod keys;
mod limits;
mod manners;
mod mishaps;
mod model;
mod new;
mod overwriting;
mod promises;
mod record;
mod run;
mod sandbox;
mod test;
mod together;
mod view;
mod waiting;
mod watch;
mod why;
#[cfg(windows)]
mod windows;
mod xml;
mod xml_versions;
