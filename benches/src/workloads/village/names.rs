//! The declarations of `examples/village.bt`, in Rust.

use crate::harness::ActionId;

pub(super) const HUNGRY: f32 = 0.8;
pub(super) const RESTED: i16 = 100;
pub(super) const FULL_BASKET: i16 = 6;
pub(super) const STEW_PRICE: i32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Job {
    Farmer,
    Woodcutter,
    Fisher,
    Guard,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Home,
    Field,
    Forest,
    Lake,
    Well,
    Market,
    Tavern,
    Gate,
    Keep,
}

#[derive(Clone, Copy)]
pub(super) enum Meal {
    Stew,
    Bread,
    Berries,
}

macro_rules! actions {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Action { $($name),* }

        impl Action {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];
        }
    };
}

actions! {
    WalkTo RunTo Fight Hide Cook Forage Eat Sleep Sell Chat Drink
    Sow Weed Harvest Chop Cast Reel LookAround Grumble
}

impl From<Action> for ActionId {
    #[inline]
    fn from(action: Action) -> Self {
        action as Self
    }
}
