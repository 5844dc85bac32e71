//! The transitions of a villager.

use super::super::names::{Action, FULL_BASKET, Job, RESTED, STEW_PRICE};
use super::step::Step::{self, *};
use super::{Calendar, Signal, Villager};
use crate::harness::{DT, Journal};

const MILLISECOND: u64 = 1_000_000;

/// The frames after which this many nanoseconds have passed.
const fn frames(nanos: u64) -> u32 {
    nanos.div_ceil(DT.as_nanos() as u64) as u32
}

/// One villager's turn in one frame.
pub(super) struct Turn<'a> {
    pub agent: u32,
    pub villager: &'a mut Villager,
    pub frame: u32,
    pub calendar: &'a mut Calendar,
    pub journal: &'a mut Journal,
}

impl Turn<'_> {
    pub fn answer_alarm(mut self) {
        self.interrupt();
        self.villager.signal = Signal::Nothing;
        if self.villager.job == Job::Guard {
            self.start(RunToGate);
        } else {
            self.villager.goods = 0;
            self.start(RunToKeep);
        }
    }

    /// A turn without the alarm.
    #[inline(always)]
    pub fn take(mut self, hungry: bool) {
        let Villager { step, signal, .. } = *self.villager;
        let wants_food = hungry & (self.frame >= self.villager.may_eat);
        let next = if (wants_food != step.is_finding_food()) & !step.is_alarmed() {
            self.interrupt();
            Some(self.choose(wants_food))
        } else if signal != Signal::Nothing {
            self.advance(wants_food)
        } else {
            None
        };
        self.villager.signal = Signal::Nothing;
        if let Some(next) = next {
            self.start(next);
        }
    }

    /// Moves on from a step that has ended. Gives the next, if that starts an action.
    #[inline(always)]
    fn advance(&mut self, wants_food: bool) -> Option<Step> {
        let v = &mut *self.villager;
        let ok = v.signal != Signal::Failed;
        Some(match v.step {
            Idle => self.choose(wants_food),

            RunToGate if ok => {
                self.start(Fight);
                self.set_timer(frames(2000 * MILLISECOND));
                return None;
            }
            Fight if v.signal == Signal::Succeeded => return self.end(),
            RunToKeep if ok => Hide,
            Hide if ok => return self.wait_between(Cower, 500, 2000),
            Cower => return self.end(),
            RunToGate | Fight | RunToKeep | Hide => {
                self.interrupt();
                self.choose(wants_food)
            }

            GoForStew if ok => {
                v.coins -= STEW_PRICE;
                EatStew
            }
            GoToCook if ok => Cook,
            Cook if ok => return self.wait(Bake, 1000),
            Bake => EatBread,
            GoToForage if ok => Forage,
            Forage if ok => EatBerries,
            EatStew | EatBread | EatBerries if ok => {
                self.stop_finding_food();
                return self.end();
            }
            GoForStew | EatStew => GoToCook,
            GoToCook | Cook | EatBread => GoToForage,
            GoToForage | Forage | EatBerries => {
                self.stop_finding_food();
                self.choose(false)
            }

            GoToBed if ok => Sleep,
            GoToBed | Sleep => return self.wait_between(Doze, 1000, 2000),
            Doze => {
                v.energy = RESTED;
                return self.end();
            }

            GoToMarket if ok => return self.wait_between(Queue, 250, 1000),
            Queue => Sell,
            Sell if ok => {
                v.coins += i32::from(std::mem::take(&mut v.goods));
                return self.end();
            }
            GoToMarket | Sell => self.break_or_work(),

            GoToChat if ok => Chat,
            GoToDrink if ok => {
                v.coins -= 1;
                Drink
            }
            GoToDaydream if ok => return self.wait_between(Daydream, 1000, 3000),
            Chat | Drink | Daydream if ok => {
                v.energy += 10;
                self.stop_taking_a_break();
                return self.end();
            }
            GoToChat | Chat | GoToDrink | Drink | GoToDaydream | Daydream => {
                self.stop_taking_a_break();
                self.work()
            }

            Cast | Reel if !ok && v.rounds > 1 => {
                v.rounds -= 1;
                Cast
            }
            Grumble => return self.end(),
            // Any other failure at work ends the job.
            _ if !ok => Grumble,
            GoToFarm => [Sow, Weed, Harvest][v.random.pick([1.0, 1.0, 2.0])],
            Sow | Weed => return self.end_work(0),
            Harvest => return self.end_work(3),
            GoToChop => Chop,
            Chop if v.rounds > 1 => {
                v.rounds -= 1;
                Chop
            }
            Chop => return self.wait(Timber, 500),
            GoToFish => Cast,
            Cast => return self.wait_between(Angle, 250, 1500),
            Angle => Reel,
            Timber | Reel => return self.end_work(2),
            GoToGate => LookFromGate,
            LookFromGate => return self.wait(StandAtGate, 500),
            StandAtGate => GoToKeep,
            GoToKeep => LookFromKeep,
            LookFromKeep => return self.wait(StandAtKeep, 500),
            StandAtKeep => {
                v.coins += 1;
                return self.end_work(0);
            }
        })
    }

    /// The first step of the most urgent thing below the alarm.
    #[inline(always)]
    fn choose(&mut self, wants_food: bool) -> Step {
        let v = &*self.villager;
        if wants_food {
            if v.coins >= STEW_PRICE { GoForStew } else { GoToCook }
        } else if v.energy <= 0 {
            GoToBed
        } else if v.goods >= FULL_BASKET {
            GoToMarket
        } else {
            self.break_or_work()
        }
    }

    #[inline(always)]
    fn break_or_work(&mut self) -> Step {
        let v = &mut *self.villager;
        if (v.energy < RESTED / 2) & (self.frame >= v.may_take_a_break) {
            let weights = [3.0, v.coins.clamp(0, 4).into(), 1.0];
            [GoToChat, GoToDrink, GoToDaydream][v.random.pick(weights)]
        } else {
            self.work()
        }
    }

    #[inline(always)]
    fn work(&mut self) -> Step {
        self.villager.rounds = 3;
        [GoToFarm, GoToChop, GoToFish, GoToGate][self.villager.job as usize]
    }

    #[inline(always)]
    fn end_work(&mut self, goods: i16) -> Option<Step> {
        self.villager.goods += goods;
        self.villager.energy -= 15;
        self.end()
    }

    /// Gives up the step: aborts its action unless that has ended, and starts its cooldown.
    #[inline(always)]
    fn interrupt(&mut self) {
        let Villager { step, signal, .. } = *self.villager;
        if let (Some((action, _)), Signal::Nothing | Signal::TimeUp) = (step.order(), signal) {
            self.journal.abort(self.agent, action.into());
        }
        if step.is_finding_food() {
            self.stop_finding_food();
        } else if step.is_taking_a_break() {
            self.stop_taking_a_break();
        }
    }

    /// The end of this cooldown can interrupt, so it needs a place in the calendar.
    #[inline(always)]
    fn stop_finding_food(&mut self) {
        self.villager.may_eat = self.frame + frames(8000 * MILLISECOND);
        self.calendar.page(self.villager.may_eat).push(self.agent);
    }

    #[inline(always)]
    fn stop_taking_a_break(&mut self) {
        self.villager.may_take_a_break = self.frame + frames(30_000 * MILLISECOND);
    }

    #[inline(always)]
    fn start(&mut self, step: Step) {
        let (action, argument) = step.order().expect("the step has an action");
        let argument = if action == Action::Sell { self.villager.goods as u8 } else { argument };
        self.journal.start(self.agent, action.into(), argument);
        self.villager.step = step;
        self.villager.deadline = 0;
    }

    /// The root has ended, and is entered again in the next frame.
    #[inline(always)]
    fn end(&mut self) -> Option<Step> {
        self.sleep(Idle, 1)
    }

    #[inline(always)]
    fn wait(&mut self, step: Step, milliseconds: u64) -> Option<Step> {
        self.sleep(step, frames(milliseconds * MILLISECOND))
    }

    #[inline(always)]
    fn wait_between(&mut self, step: Step, least: u64, most: u64) -> Option<Step> {
        let nanos = self.villager.random.between(least * MILLISECOND, most * MILLISECOND);
        self.sleep(step, frames(nanos))
    }

    #[inline(always)]
    fn sleep(&mut self, step: Step, frames: u32) -> Option<Step> {
        self.villager.step = step;
        self.set_timer(frames);
        None
    }

    #[inline(always)]
    fn set_timer(&mut self, frames: u32) {
        self.villager.deadline = self.frame + frames;
        self.calendar.page(self.villager.deadline).push(self.agent);
    }
}
