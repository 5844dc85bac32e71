//! The states of a villager: one for each leaf of the tree that takes time.

use super::super::names::{Action, Meal, Place};

/// What a step asks of the host: an action and its argument.
pub(super) type Order = (Action, u8);

macro_rules! steps {
    ($($name:ident $(=> $action:ident $(($argument:expr))?)?,)*) => {
        /// In the order of the tree, so that each urge is a range of steps.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Step { $($name),* }

        impl Step {
            /// `None` for a step that only waits.
            #[inline]
            pub fn order(self) -> Option<Order> {
                const ORDERS: &[Option<Order>] =
                    &[$(steps!(@order $($action $($argument)?)?)),*];
                ORDERS[self as usize]
            }
        }
    };
    (@order) => { None };
    (@order $action:ident) => { Some((Action::$action, 0)) };
    (@order $action:ident $argument:expr) => { Some((Action::$action, $argument as u8)) };
}

steps! {
    RunToGate => RunTo(Place::Gate),
    Fight => Fight,
    RunToKeep => RunTo(Place::Keep),
    Hide => Hide,
    Cower,

    GoForStew => WalkTo(Place::Tavern),
    EatStew => Eat(Meal::Stew),
    GoToCook => WalkTo(Place::Home),
    Cook => Cook,
    Bake,
    EatBread => Eat(Meal::Bread),
    GoToForage => WalkTo(Place::Forest),
    Forage => Forage,
    EatBerries => Eat(Meal::Berries),

    GoToBed => WalkTo(Place::Home),
    Sleep => Sleep,
    Doze,

    GoToMarket => WalkTo(Place::Market),
    Queue,
    Sell => Sell,

    GoToChat => WalkTo(Place::Well),
    Chat => Chat,
    GoToDrink => WalkTo(Place::Tavern),
    Drink => Drink,
    GoToDaydream => WalkTo(Place::Lake),
    Daydream,

    GoToFarm => WalkTo(Place::Field),
    Sow => Sow,
    Weed => Weed,
    Harvest => Harvest,
    GoToChop => WalkTo(Place::Forest),
    Chop => Chop,
    Timber,
    GoToFish => WalkTo(Place::Lake),
    Cast => Cast,
    Angle,
    Reel => Reel,
    GoToGate => WalkTo(Place::Gate),
    LookFromGate => LookAround,
    StandAtGate,
    GoToKeep => WalkTo(Place::Keep),
    LookFromKeep => LookAround,
    StandAtKeep,
    Grumble => Grumble,

    Idle,
}

impl Step {
    #[inline]
    pub fn is_alarmed(self) -> bool {
        self <= Self::Cower
    }

    #[inline]
    pub fn is_finding_food(self) -> bool {
        (Self::GoForStew..=Self::EatBerries).contains(&self)
    }

    #[inline]
    pub fn is_taking_a_break(self) -> bool {
        (Self::GoToChat..=Self::Daydream).contains(&self)
    }
}
