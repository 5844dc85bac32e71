//! From the handle in a call to the method that the bindings have for it.

use crate::{Call, Error, Leaf, Program, Property};

/// Where `leaf` is among the leaves that the bindings know.
#[inline(always)]
pub fn leaf_position(known: &[Leaf], leaf: Leaf) -> Option<usize> {
    match known.get(leaf.index()) {
        Some(found) if found.to_bits() == leaf.to_bits() => Some(leaf.index()),
        _ => search(known, leaf),
    }
}

#[cold]
#[inline(never)]
fn search(known: &[Leaf], leaf: Leaf) -> Option<usize> {
    known.iter().position(|&other| other == leaf)
}

/// Where `property`, which is one of `program`'s, is among those that the bindings know.
#[inline]
pub fn property_position(
    known: &[Property],
    program: &Program,
    property: Property,
) -> Result<usize, Error> {
    known.iter().position(|&other| other == property).ok_or_else(|| {
        match program.0.keys.find(property.0) {
            Some(id) => Error::unbound("property", &program.module().keys[id].name),
            None => Error::StaleHandle,
        }
    })
}

/// The error for a call that the bindings have no method for.
#[inline(always)]
pub fn unknown_leaf(call: &Call<'_>) -> Error {
    Error::unbound("leaf", call.name())
}
