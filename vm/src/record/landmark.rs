//! The moments at which a whole crowd came by a new state.

use super::FrameNumber;
use crate::Nanos;

/// A reload, a load or the like, between two frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landmark {
    /// The first frame after it.
    pub frame: FrameNumber,
    /// What it was. Of several of one kind before a frame, only the last is kept.
    pub kind: LandmarkKind,
    /// The clock that the crowd went on from.
    pub clock: Nanos,
}

/// What gave a crowd a new state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LandmarkKind {
    /// [`Crowd::reload`](crate::Crowd::reload).
    Reload,
    /// [`Crowd::add_tree`](crate::Crowd::add_tree), or loaded agents that brought a tree.
    NewTrees,
    /// [`Crowd::load`](crate::Crowd::load), or another crowd has taken this one's place.
    Load,
    /// [`Crowd::restore`](crate::Crowd::restore).
    Rollback,
    /// [`Crowd::map_handles`](crate::Crowd::map_handles).
    MappedHandles,
}
