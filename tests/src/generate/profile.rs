//! The kinds of case, each aimed at one part of the VM.

use treeherd_vm::Type;
use treeherd_vm::format::Id;

use super::dice::Dice;
use super::nodes::{Branch, Twig};

/// A kind of case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Every node, with little that must be repeated each frame, so that agents mostly sleep.
    Sleepy,
    /// Every node, with many conditions, instants, properties and draws.
    Restless,
    /// Only pure guards over plain actions, which can become a table.
    Guards,
    /// Tens to a hundred guarded branches, each on a key or an event of its own.
    Wide,
    /// Guards and timers over `updates` actions.
    Updating,
    /// Thousands of agents on a small tree, with dense frames and sparse ones.
    Throng,
}

/// The odds in one case. Bare numbers are percentages.
pub struct Odds {
    pub branches: Vec<(Branch, usize)>,
    pub twigs: Vec<(Twig, usize)>,
    pub types: Vec<(Type, usize)>,
    /// Roughly the most nodes in a tree.
    pub size: usize,
    pub subtrees: usize,
    /// The most keys of one type.
    pub keys: usize,
    /// That a test asks the host or draws a number.
    pub impure: usize,
    /// That a test is of a cached condition.
    pub cached: usize,
    /// That a test is of an event or of `changed`.
    pub fleeting: usize,
    /// That an expression has operators.
    pub compound: usize,
    /// That a key is shared.
    pub shared: usize,
    /// That an action has `updates`.
    pub updates: usize,
    /// That a leaf has parameters.
    pub params: usize,
    /// That a value is NaN, negative zero, huge or the like.
    pub awkward: usize,
}

impl Odds {
    pub fn draw(profile: Profile, dice: &mut Dice) -> Self {
        let sleepy = Self::sleepy(dice);
        match profile {
            Profile::Sleepy => sleepy,
            Profile::Wide => Self { size: 4, ..sleepy },
            Profile::Restless => Self {
                twigs: dice.swarm(&[&Twig::QUIET[..], &Twig::LOUD.map(|twig| (twig, 4))].concat()),
                impure: dice.pick(&[10, 30]),
                updates: dice.pick(&[0, 30]),
                params: 50,
                compound: 45,
                awkward: dice.pick(&[5, 40]),
                ..sleepy
            },
            Profile::Guards => Self {
                branches: dice.swarm(&Branch::GUARDS),
                twigs: dice.swarm(&[(Twig::Action, 12), (Twig::Check, 2), (Twig::Constant, 1)]),
                impure: 0,
                cached: 0,
                fleeting: dice.pick(&[0, 0, 0, 0, 15]),
                shared: dice.pick(&[0, 0, 0, 20]),
                updates: 0,
                ..sleepy
            },
            Profile::Updating if dice.percent(50) => Self { updates: 80, params: 40, ..sleepy },
            Profile::Updating => Self { updates: 90, ..Self::draw(Profile::Guards, dice) },
            Profile::Throng => {
                let like = dice.pick(&[Profile::Guards, Profile::Sleepy, Profile::Updating]);
                Self { size: 9, subtrees: 0, ..Self::draw(like, dice) }
            }
        }
    }

    fn sleepy(dice: &mut Dice) -> Self {
        use Type::*;
        let mood = Enum(Id::at(0));
        let rare = [Long, Double, Duration, String, Handle, Vec2, Vec3, mood].map(|ty| (ty, 1));
        let loud = if dice.percent(35) { &Twig::LOUD[..] } else { &[] };
        let loud: Vec<_> = loud.iter().map(|&twig| (twig, 1)).collect();
        Self {
            branches: dice.swarm(&[&Branch::GUARDS[..], &Branch::OTHERS].concat()),
            twigs: dice.swarm(&[&Twig::QUIET[..], &loud].concat()),
            types: dice.swarm(&[&[(Int, 4), (Float, 3)], &rare[..]].concat()),
            size: dice.pick(&[4, 7, 12, 20, 35]),
            subtrees: dice.pick(&[0, 0, 1, 2]),
            keys: dice.pick(&[1, 2, 2, 4]),
            impure: dice.pick(&[0, 0, 0, 4]),
            cached: dice.pick(&[0, 0, 20]),
            fleeting: dice.pick(&[0, 15, 40]),
            compound: dice.pick(&[0, 15, 35]),
            shared: dice.pick(&[0, 0, 30]),
            updates: dice.pick(&[0, 0, 0, 15]),
            params: dice.pick(&[0, 20, 60]),
            awkward: dice.pick(&[0, 10, 35]),
        }
    }
}
