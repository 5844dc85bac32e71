//! The `let`s of `horde.bt`, written by hand. They round as the trees do, so the bits are the same.
//!
//! Nothing here branches, so that the compiler can vectorise a loop over them.

use treeherd_battle::{Troop, Unit, Vec2};

/// The constants of `horde.bt`.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub zombie_sight: f32,
    pub human_sight: f32,
    pub cone_edge: f32,
    pub medic_range: f32,
}

/// The columns that perception reads, cut to one length so that a loop needs no bounds checks.
#[derive(Clone, Copy)]
pub(super) struct Eyes<'a> {
    rules: Rules,
    pos: &'a [Vec2],
    fwd: &'a [Vec2],
    target: &'a [Unit],
    target_pos: &'a [Vec2],
    patient_pos: &'a [Vec2],
    eyesight: &'a [f32],
    reach: &'a [f32],
}

impl<'a> Eyes<'a> {
    #[inline(always)]
    pub fn new(rules: Rules, troop: &'a Troop, slots: usize) -> Self {
        Self {
            rules,
            pos: &troop.pos[..slots],
            fwd: &troop.fwd[..slots],
            target: &troop.target[..slots],
            target_pos: &troop.target_pos[..slots],
            patient_pos: &troop.patient_pos[..slots],
            eyesight: &troop.eyesight[..slots],
            reach: &troop.reach[..slots],
        }
    }

    #[inline(always)]
    pub fn in_view(self, slot: usize, place: Vec2, sight: f32) -> bool {
        let offset = place - self.pos[slot];
        let distance = offset.length();
        (distance < sight * self.eyesight[slot])
            & (self.fwd[slot].dot(offset) >= self.rules.cone_edge * distance)
    }

    #[inline(always)]
    pub fn sees_target(self, slot: usize, sight: f32) -> bool {
        (self.target[slot] != Unit::NONE) & self.in_view(slot, self.target_pos[slot], sight)
    }

    #[inline(always)]
    pub fn in_reach(self, slot: usize) -> bool {
        (self.target_pos[slot] - self.pos[slot]).length() < self.reach[slot]
    }

    #[inline(always)]
    pub fn danger(self, slot: usize) -> f32 {
        let sight = self.rules.human_sight * self.eyesight[slot];
        f32::from(self.target[slot] != Unit::NONE)
            * self.nearness(slot, self.target_pos[slot], sight)
    }

    #[inline(always)]
    pub fn patient_near(self, slot: usize) -> f32 {
        self.nearness(slot, self.patient_pos[slot], self.rules.medic_range)
    }

    #[inline(always)]
    fn nearness(self, slot: usize, place: Vec2, range: f32) -> f32 {
        (1.0 - (place - self.pos[slot]).length() / range).clamp(0.0, 1.0)
    }
}

// One pass for each kind. The outputs are separate arguments, so they are known not to overlap.

#[inline(never)]
pub(super) fn zombies(
    rules: Rules,
    troop: &Troop,
    player: Vec2,
    sees: &mut [bool],
    in_reach: &mut [bool],
    sees_player: &mut [bool],
) {
    let slots = sees.len();
    let eyes = Eyes::new(rules, troop, slots);
    let (in_reach, sees_player) = (&mut in_reach[..slots], &mut sees_player[..slots]);
    for slot in 0..slots {
        (sees[slot], in_reach[slot], sees_player[slot]) = (
            eyes.sees_target(slot, rules.zombie_sight),
            eyes.in_reach(slot),
            eyes.in_view(slot, player, rules.zombie_sight),
        );
    }
}

#[inline(never)]
pub(super) fn soldiers(rules: Rules, troop: &Troop, sees: &mut [bool], in_reach: &mut [bool]) {
    let slots = sees.len();
    let (eyes, in_reach) = (Eyes::new(rules, troop, slots), &mut in_reach[..slots]);
    for slot in 0..slots {
        (sees[slot], in_reach[slot]) =
            (eyes.sees_target(slot, rules.human_sight), eyes.in_reach(slot));
    }
}

#[inline(never)]
pub(super) fn medics(rules: Rules, troop: &Troop, danger: &mut [f32], patient_near: &mut [f32]) {
    let slots = danger.len();
    let (eyes, patient_near) = (Eyes::new(rules, troop, slots), &mut patient_near[..slots]);
    for slot in 0..slots {
        (danger[slot], patient_near[slot]) = (eyes.danger(slot), eyes.patient_near(slot));
    }
}

#[inline(never)]
pub(super) fn civilians(rules: Rules, troop: &Troop, sees: &mut [bool]) {
    let eyes = Eyes::new(rules, troop, sees.len());
    for (slot, sees) in sees.iter_mut().enumerate() {
        *sees = eyes.sees_target(slot, rules.human_sight);
    }
}
