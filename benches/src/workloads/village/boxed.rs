//! The village as boxed nodes, subtree for subtree.

use std::time::Duration;

use super::names::{Action::*, *};
use super::world::{Newcomer, News};
use crate::engines::boxed::{self, *};
use crate::harness::{Herd, Journal, Work};

pub(super) struct Villager {
    job: Job,
    hunger: f32,
    energy: i16,
    coins: i32,
    goods: i16,
    alarm: bool,
}

type Tree = boxed::Tree<Villager>;

pub(super) fn village(newcomers: &[Newcomer]) -> BoxedHerd<Villager> {
    BoxedHerd::new(newcomers.iter().map(|&Newcomer { job, energy, coins, goods, random }| {
        let keys = Villager { job, hunger: 0.0, energy, coins, goods, alarm: false };
        Agent::new(keys, villager(), random)
    }))
}

impl Herd<News> for BoxedHerd<Villager> {
    fn frame(&mut self, news: &News, journal: &mut Journal) -> Option<Work> {
        for &(agent, outcome) in &news.results {
            self.agents[agent as usize].finish(outcome);
        }
        self.tick(journal, |agent, keys| {
            keys.hunger = news.hunger[agent];
            keys.alarm = news.alarm;
        });
        None
    }
}

fn villager() -> Tree {
    reactive_selector([
        on(|v: &Villager| v.alarm, answer_alarm()),
        when(|v: &Villager| v.hunger > HUNGRY, cooldown(ms(8000), find_food())),
        when(|v: &Villager| v.energy <= 0, rest()),
        routine(),
    ])
}

fn answer_alarm() -> Tree {
    let run_to = |place: Place| action_with(RunTo, move |_| place as u8);
    if_else(
        |v: &Villager| v.job == Job::Guard,
        sequence([run_to(Place::Gate), timeout(ms(2000), action(Fight))]),
        sequence([
            set(|v: &mut Villager| v.goods = 0),
            run_to(Place::Keep),
            action(Hide),
            wait_between(ms(500), ms(2000)),
        ]),
    )
}

fn find_food() -> Tree {
    let eat = |meal: Meal| action_with(Eat, move |_| meal as u8);
    let pay = set(|v: &mut Villager| v.coins -= STEW_PRICE);
    selector([
        if_then(
            |v: &Villager| v.coins >= STEW_PRICE,
            sequence([walk_to(Place::Tavern), pay, eat(Meal::Stew)]),
        ),
        sequence([walk_to(Place::Home), action(Cook), wait(ms(1000)), eat(Meal::Bread)]),
        sequence([walk_to(Place::Forest), action(Forage), eat(Meal::Berries)]),
    ])
}

fn rest() -> Tree {
    sequence([
        force_success(sequence([walk_to(Place::Home), action(Sleep)])),
        wait_between(ms(1000), ms(2000)),
        set(|v: &mut Villager| v.energy = RESTED),
    ])
}

fn routine() -> Tree {
    selector([
        if_then(|v: &Villager| v.goods >= FULL_BASKET, trade()),
        if_then(|v: &Villager| v.energy < RESTED / 2, cooldown(ms(30_000), take_a_break())),
        work(),
        action(Grumble),
    ])
}

fn trade() -> Tree {
    sequence([
        walk_to(Place::Market),
        wait_between(ms(250), ms(1000)),
        action_with(Sell, |v: &Villager| v.goods as u8),
        set(|v: &mut Villager| v.coins += i32::from(std::mem::take(&mut v.goods))),
    ])
}

fn take_a_break() -> Tree {
    let pastimes = [
        sequence([walk_to(Place::Well), action(Chat)]),
        sequence([walk_to(Place::Tavern), set(|v: &mut Villager| v.coins -= 1), action(Drink)]),
        sequence([walk_to(Place::Lake), wait_between(ms(1000), ms(3000))]),
    ];
    sequence([
        random(|v: &Villager| [3.0, v.coins.clamp(0, 4).into(), 1.0], pastimes),
        set(|v: &mut Villager| v.energy += 10),
    ])
}

fn work() -> Tree {
    let jobs = [(Job::Farmer, farm()), (Job::Woodcutter, cut_wood()), (Job::Fisher, fish())];
    let by_job = jobs.into_iter().rfold(keep_watch(), |otherwise, (job, body)| {
        if_else(move |v: &Villager| v.job == job, body, otherwise)
    });
    sequence([by_job, set(|v: &mut Villager| v.energy -= 15)])
}

fn farm() -> Tree {
    let chores = [action(Sow), action(Weed), sequence([action(Harvest), gather(3)])];
    sequence([walk_to(Place::Field), random(|_| [1.0, 1.0, 2.0], chores)])
}

fn cut_wood() -> Tree {
    sequence([walk_to(Place::Forest), repeat(3, action(Chop)), wait(ms(500)), gather(2)])
}

fn fish() -> Tree {
    let attempt = sequence([action(Cast), wait_between(ms(250), ms(1500)), action(Reel)]);
    sequence([walk_to(Place::Lake), retry(3, attempt), gather(2)])
}

fn keep_watch() -> Tree {
    let stand_at = |post| sequence([walk_to(post), action(LookAround), wait(ms(500))]);
    sequence([stand_at(Place::Gate), stand_at(Place::Keep), set(|v: &mut Villager| v.coins += 1)])
}

fn walk_to(place: Place) -> Tree {
    action_with(WalkTo, move |_| place as u8)
}

fn gather(goods: i16) -> Tree {
    set(move |v: &mut Villager| v.goods += goods)
}

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}
