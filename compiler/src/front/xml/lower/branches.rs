//! Controls and decorators that choose what to run.

use treeherd_vm::Outcome::{Failure, Success};
use treeherd_vm::format::Kind;

use super::conditions::{attribute, choose};
use super::keys::Site;
use super::series;
use super::sketch::{Sketch, each_tick, force, give, if_else, in_case, on_abort, race, reactive};
use super::sketch::{script, selector, sequence, until_success, wait_until, when_else};
use super::skips::{Piece, decide, track};
use crate::front::xml::expanded::{Port, Status, Test};
use crate::model::{Expr, NodeKind};

/// `IfThenElse`.
pub fn if_then_else(site: &mut Site, condition: Piece, mut branches: Vec<Piece>) -> Piece {
    let then = branches.remove(0);
    if branches.is_empty() && then.skip.is_none() {
        return sequence([condition.node, then.node]).into();
    }
    let (holds, otherwise) = (site.flag("holds"), branches.pop().unwrap_or(give(Failure).into()));
    site.one_of([then, otherwise], |[then, otherwise]| {
        sequence([decide(condition.node, &holds), if_else(holds.get(), then, otherwise)])
    })
}

/// `WhileDoElse`. While its condition runs, a running branch is neither ticked nor halted.
pub fn while_do_else(site: &mut Site, condition: Piece, mut branches: Vec<Piece>) -> Piece {
    let (holds, then) = (site.flag("holds"), branches.remove(0));
    let otherwise = branches.pop().unwrap_or(give(Failure).into());
    let ask = decide(condition.node, &holds);
    let is_known = ask.facts.runs.then(|| (site.flag("known"), site.value(true)));
    site.one_of([then, otherwise], |[then, otherwise]| {
        let branch = when_else(holds.get(), then, otherwise);
        let Some((is_known, yes)) = is_known else { return reactive(Success, [ask, branch]) };
        let paused = Sketch::new(NodeKind::Test(Kind::PauseWhile, !is_known.get()), [branch]);
        race([
            until_success(force(Failure, track(ask, &is_known, yes))),
            sequence([wait_until(is_known.get()), paused]),
        ])
    })
}

/// `Switch2` to `Switch6`.
pub fn switch(site: &mut Site, cases: Vec<Expr>, children: Vec<Piece>) -> Piece {
    site.either(children, |mut branches| {
        let default = branches.remove(cases.len());
        let cases = cases.into_iter().zip(branches).enumerate().rev();
        cases.fold(default, |otherwise, (position, (is_equal, branch))| {
            let text = format!("variable == case_{}", position + 1);
            when_else(is_equal, branch, otherwise).written(text)
        })
    })
}

/// `TryCatch`, whose last child is the handler.
pub fn try_catch(catch_on_halt: Port<bool>, mut children: Vec<Piece>) -> Piece {
    let handler = children.remove(children.len() - 1).node;
    let on_halt = handler.copy().and_then(|copy| match catch_on_halt {
        Port::Fixed(catches) => catches.then_some(copy),
        Port::Read(catches) => Some(in_case(catches, copy)),
    });
    series::plain(Success, children).map(|tries| {
        let tries = match on_halt {
            Some(on_halt) => on_abort(tries, on_halt),
            None => tries,
        };
        selector([tries, force(Failure, handler)])
    })
}

/// `Precondition`, which tests nothing more once its child runs.
pub fn precondition(site: &mut Site, test: &Test, otherwise: Status, child: Piece) -> Piece {
    if otherwise == Status::Running {
        let holds = wait_until(test.value.clone()).written(attribute("if", &test.script));
        return child.map(|body| sequence([each_tick(script(&test.script), holds), body]));
    }
    site.one_of([child, site.constant(otherwise)], |[body, otherwise]| {
        choose("if", test, body, otherwise)
    })
}

/// `BlackboardCheck*`, which compares in every tick.
pub fn guard(site: &mut Site, is_equal: Expr, otherwise: Status, child: Piece) -> Piece {
    site.one_of([child, site.constant(otherwise)], |[body, otherwise]| {
        when_else(is_equal, body, otherwise).written("value_A == value_B")
    })
}
