//! The kinds of unit, and the name by which one unit knows another.

use treeherd_vm::Handle;

/// What a unit is. Each kind has its own tree, crowd and [`Troop`](crate::Troop).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Marches on a town, and bites whom it sees.
    Zombie,
    /// Patrols around a town with a squad.
    Soldier,
    /// Looks after one squad.
    Medic,
    /// Lives in a town, and now and then moves to another.
    Civilian,
}

impl Kind {
    /// Every kind, in the order in which their crowds are ticked.
    pub const ALL: [Self; 4] = [Self::Zombie, Self::Soldier, Self::Medic, Self::Civilian];

    pub(crate) fn side(self) -> Side {
        if self == Self::Zombie { Side::Dead } else { Side::Living }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Dead,
    Living,
}

impl Side {
    pub fn enemy(self) -> Self {
        if self == Self::Dead { Self::Living } else { Self::Dead }
    }
}

/// One unit of any kind. It is what the trees hold as a `handle`, and never names another unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unit(u64);

/// A crowd has at most 2²⁴ slots. The kind is in the two bits above, and then the serial number.
const SLOT_BITS: u32 = 24;

impl Unit {
    /// Nobody: the trees' `none`.
    pub const NONE: Self = Self(0);

    /// `serial` counts from 1, so that no unit is [`NONE`](Self::NONE).
    pub(crate) fn new(kind: Kind, slot: usize, serial: u64) -> Self {
        Self((serial << 2 | kind as u64) << SLOT_BITS | slot as u64)
    }

    pub(crate) fn kind(self) -> Kind {
        Kind::ALL[(self.0 >> SLOT_BITS) as usize % 4]
    }

    pub(crate) fn slot(self) -> usize {
        self.0 as usize % (1 << SLOT_BITS)
    }
}

impl From<Handle> for Unit {
    fn from(handle: Handle) -> Self {
        Self(handle.0)
    }
}

impl From<Unit> for Handle {
    fn from(unit: Unit) -> Self {
        Self(unit.0)
    }
}
