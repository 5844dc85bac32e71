//! What the grammar looks for at a place in a line. An editor completes and resolves names by it.

use treeherd_vm::Type;
use treeherd_vm::format::{EventId, LeafId, LeafKind, Module, Passing};

use super::roster::Member;

#[derive(Clone)]
#[cfg_attr(not(feature = "editor"), allow(dead_code, reason = "only an editor reads the fields"))]
pub enum Role {
    Step,
    Setting,
    /// One of these words.
    Keyword(Vec<&'static str>),
    /// The agent or group before a colon.
    Prefix,
    /// An agent or a group that an earlier step has made.
    Member(Member),
    NewMember,
    File,
    Tree,
    Key,
    /// A leaf of a kind that passes this test.
    Leaf(fn(LeafKind) -> bool),
    Event,
    /// The name before an argument's colon.
    ArgumentName(Arguments),
    /// The value for the field or parameter at this position.
    Argument(Arguments, usize),
    Value(Type),
    /// What a `claim` can be of.
    Thing,
}

/// What the values in a pair of parentheses are for.
#[derive(Clone, Copy)]
pub enum Arguments {
    Fields(EventId),
    /// A leaf's `out` parameters.
    Outs(LeafId),
    /// All of a leaf's parameters, as in a `>` line.
    #[cfg(feature = "editor")]
    Parameters(LeafId),
}

/// The fields or parameters that some [`Arguments`] can be for.
pub struct Places<'a> {
    /// What one of them is called.
    pub noun: &'static str,
    /// The name of the event or leaf.
    pub owner: &'a str,
    /// The name of each, and its position among all of the owner's.
    pub places: Vec<(&'a str, usize)>,
}

impl Arguments {
    pub fn places(self, module: &Module) -> Places<'_> {
        let of_leaf = |noun, leaf: LeafId, wanted: fn(Passing) -> bool| {
            let params = module.leaves[leaf].params.iter().zip(0..);
            let params = params.filter(|(param, _)| wanted(param.passing));
            let places = params.map(|(param, at)| (&*param.name, at)).collect();
            Places { noun, owner: &module.leaves[leaf].name, places }
        };
        match self {
            Self::Fields(event) => {
                let event = &module.events[event];
                let places = event.fields.iter().map(|field| &*field.name).zip(0..).collect();
                Places { noun: "field", owner: &event.name, places }
            }
            Self::Outs(leaf) => {
                of_leaf("`out` parameter", leaf, |it| matches!(it, Passing::Out | Passing::OutList))
            }
            #[cfg(feature = "editor")]
            Self::Parameters(leaf) => of_leaf("parameter", leaf, |_| true),
        }
    }
}
