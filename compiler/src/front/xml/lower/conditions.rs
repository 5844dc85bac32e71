//! Pre- and post-conditions, which any element may have.

use super::keys::Site;
use super::sketch::{Sketch, each_tick, if_else, on_abort, script, sequence, when_else};
use super::skips::Piece;
use crate::front::xml::expanded::{Conditions, Script, Status, Test};

const WHILE: &str = "_while";

/// `body` with its element's conditions.
pub fn around(site: &mut Site, mut body: Piece, conditions: &Conditions) -> Piece {
    let Conditions { on_success, on_failure, on_halted, post, .. } = conditions;
    if let Some(handler) = on_halted {
        body = body.map(|node| on_abort(node, script(handler)));
    }
    let piece = guarded(site, body, conditions);
    let then =
        |first: &Option<Box<Script>>| sequence(first.iter().chain(post).map(|it| script(it)));
    site.conform(piece).after(then(on_success), then(on_failure))
}

/// Each condition, as its author wrote it.
pub fn written(conditions: &Conditions) -> impl Iterator<Item = String> {
    let tests = on_entry(conditions).map(|(name, test, _)| (name, &test.script));
    let scripts = [
        (WHILE, conditions.only_while.as_ref().map(|test| &test.script)),
        ("_onSuccess", conditions.on_success.as_deref()),
        ("_onFailure", conditions.on_failure.as_deref()),
        ("_onHalted", conditions.on_halted.as_deref()),
        ("_post", conditions.post.as_deref()),
    ];
    let scripts = scripts.into_iter().filter_map(|(name, script)| Some((name, script?)));
    tests.chain(scripts).map(|(name, script)| attribute(name, script))
}

/// Runs the script of the attribute called `name` on entry, and chooses by its value.
pub fn choose(name: &str, test: &Test, then: Sketch, otherwise: Sketch) -> Sketch {
    let choice = if_else(test.value.clone(), then, otherwise);
    sequence([script(&test.script), choice.written(attribute(name, &test.script))])
}

pub fn attribute(name: &str, script: &Script) -> String {
    format!("{name}=\"{}\"", script.text)
}

/// The tests that are made on entry only, in order, with what each gives if it holds.
fn on_entry(conditions: &Conditions) -> impl Iterator<Item = (&str, &Test, Status)> {
    let all = [
        ("_failureIf", &conditions.failure_if, Status::Failure),
        ("_successIf", &conditions.success_if, Status::Success),
        ("_skipIf", &conditions.skip_if, Status::Skipped),
    ];
    all.into_iter().filter_map(|(name, test, status)| Some((name, test.as_deref()?, status)))
}

/// `body` behind its pre-conditions.
fn guarded(site: &mut Site, body: Piece, conditions: &Conditions) -> Piece {
    let tests = Vec::from_iter(on_entry(conditions));
    if tests.is_empty() && conditions.only_while.is_none() {
        return body;
    }
    let mut ways = Vec::from_iter(tests.iter().map(|&(.., status)| site.constant(status)));
    ways.push(body);
    ways.extend(conditions.only_while.iter().map(|_| site.constant(Status::Skipped)));
    site.either(ways, |mut ways| {
        let mut node = ways.remove(tests.len());
        if let Some(test) = &conditions.only_while {
            let guard = when_else(test.value.clone(), node, ways.remove(tests.len()));
            node = each_tick(script(&test.script), guard.written(attribute(WHILE, &test.script)));
        }
        let tests = tests.into_iter().zip(ways).rev();
        tests.fold(node, |otherwise, ((name, test, _), way)| choose(name, test, way, otherwise))
    })
}
