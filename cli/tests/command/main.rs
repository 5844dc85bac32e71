//! The built command, run as its users run it.

mod as_saved;
mod as_written;
mod bench;
mod bindings;
mod calls;
mod check;
mod compile;
mod completions;
mod examples;
mod graph;
mod inspect;
mod keeping;
mod limits;
mod manners;
mod mishaps;
mod model;
mod new;
mod promises;
mod record;
mod run;
mod sandbox;
mod test;
mod view;
mod watch;
mod why;
mod xml;
