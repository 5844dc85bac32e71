//! The tests of the compiler and the VM together. They are one binary, since each one costs a link.

mod budget;
mod bulk;
mod collector;
mod conformance;
mod damage;
mod declarations;
mod draws;
mod fuzzed;
mod generated;
mod hash;
mod hosts;
mod intervals;
mod key_changes;
mod lowering;
mod meaning;
mod moving;
mod ranges;
mod recording;
mod released;
mod reload;
mod saves;
mod sleep;
mod stack;
mod stories;
mod support;
