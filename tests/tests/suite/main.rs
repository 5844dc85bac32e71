//! The tests of the compiler and the VM together. They are one binary, since each one costs a link.

mod budget;
mod bulk;
mod collector;
mod conformance;
mod damage;
mod declarations;
mod differential;
mod draws;
mod explanations;
mod hash;
mod imported;
mod intervals;
mod keeping;
mod key_changes;
mod lowering;
mod meaning;
mod misuse;
mod property;
mod ranges;
mod recording;
mod regressions;
mod reload;
mod saves;
mod sleep;
mod stories;
mod support;
