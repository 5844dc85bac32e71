//! The tests of the compiler and the VM together. They are one binary, since each one costs a link.

mod budget;
mod collector;
mod conformance;
mod damage;
mod differential;
mod draws;
mod intervals;
mod meaning;
mod misuse;
mod ranges;
mod regressions;
mod sleep;
mod support;
