//! What commands are given, with the flags that go with each.

pub mod recordings;
pub mod scenarios;
pub mod trees;
pub mod xml;
