//! The bindings that `tests/` uses.

/// A tree with one of everything.
pub mod scout {
    include!(concat!(env!("OUT_DIR"), "/scout.rs"));
}

/// The same, without descriptions.
pub mod stripped {
    include!(concat!(env!("OUT_DIR"), "/stripped.rs"));
}
