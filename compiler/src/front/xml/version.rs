//! The versions of the format.

/// A version of BehaviorTree.CPP's XML format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Version {
    /// That of BehaviorTree.CPP 3 and Groot 1.
    V3,
    /// That of BehaviorTree.CPP 4 and Groot 2.
    V4,
}
