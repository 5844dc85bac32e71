//! The result "skipped", which travels as a success or a failure with a test that tells it apart.
//!
//! A `set` that changes nothing lets an agent sleep. So a flag is written once on each way out of
//! its element, and is never cleared first.

use treeherd_vm::Outcome::{self, Failure, Success};
use treeherd_vm::format::Appearance;

use super::keys::{Key, Site};
use super::sketch::{Sketch, check, give, in_case, not, on, on_running, running};
use super::sketch::{selector, sequence, series};
use super::wants::Want;
use crate::front::xml::expanded::Status;
use crate::model::Expr;

/// An element, or a part of one.
pub struct Piece {
    pub node: Sketch,
    /// `None` if it is never skipped, or if a skip is all the same to its parent.
    pub skip: Option<Skip>,
    /// See [`Site::rearm`].
    pub rearm: Option<Sketch>,
}

#[derive(Clone)]
pub struct Skip {
    /// What the node gives when it is skipped.
    pub gives: Outcome,
    /// A `bool`, which is valid only once the node has given that.
    pub test: Expr,
}

impl From<Sketch> for Piece {
    fn from(node: Sketch) -> Self {
        Self { node, skip: None, rearm: None }
    }
}

impl Piece {
    pub fn new(node: Sketch, gives: Outcome, test: Option<Expr>) -> Self {
        Self { skip: test.map(|test| Skip { gives, test }), ..node.into() }
    }

    pub fn test(&self) -> Option<Expr> {
        self.skip.as_ref().map(|skip| skip.test.clone())
    }

    /// Wraps it in what gives the result that a skip gives only if the piece does.
    pub fn map(self, wrap: impl FnOnce(Sketch) -> Sketch) -> Self {
        Self { node: wrap(self.node), ..self }
    }

    pub fn inverted(self) -> Self {
        let skip = self.skip.map(|skip| Skip { gives: !skip.gives, ..skip });
        Self { node: not(self.node), skip, ..self }
    }

    /// Runs one of two effects when it succeeds or fails, and neither when it is skipped.
    pub fn after(self, on_success: Sketch, on_failure: Sketch) -> Self {
        let unskipped = |outcome, effects| match &self.skip {
            Some(skip) if skip.gives == outcome => in_case(!skip.test.clone(), effects),
            _ => effects,
        };
        let effects = (unskipped(Success, on_success), unskipped(Failure, on_failure));
        self.map(|node| on(Success, on(Failure, node, effects.1), effects.0))
    }

    /// Its node, made to write `flag` whenever it gives `outcome`: whether that is a skip.
    fn writing(self, flag: &Key, outcome: Outcome) -> Sketch {
        match self.skip {
            None => on(outcome, self.node, flag.set(false)),
            Some(Skip { gives, test }) if gives == outcome => on(gives, self.node, flag.set(test)),
            Some(Skip { gives, test }) => {
                let node = on(outcome, self.node, flag.set(false));
                let turn = sequence([flag.set(test), give_if(flag.get(), outcome)]);
                series(gives, [node, turn])
            }
        }
    }
}

/// Whether all of `pieces` were skipped, if that can be.
pub fn all_skipped(pieces: &[Piece]) -> Option<Expr> {
    let tests: Option<Vec<_>> = pieces.iter().map(Piece::test).collect();
    tests?.into_iter().reduce(|all, next| all & next)
}

/// Gives `outcome` if `test` holds, and else the other.
fn give_if(test: Expr, outcome: Outcome) -> Sketch {
    check(if outcome == Success { test } else { !test })
}

/// Runs `body`, writes to `flag` whether it succeeded, and succeeds.
pub fn decide(body: Sketch, flag: &Key) -> Sketch {
    selector([sequence([body, flag.set(true)]), flag.set(false)])
}

/// Runs `body`, and writes `value` to `flag` when it succeeds, or false when it gives running.
pub fn track(body: Sketch, flag: &Key, value: Expr) -> Sketch {
    on_running(sequence([body, flag.set(value)]), flag.set(false))
}

impl Site<'_> {
    /// Gives `status`, at once and always.
    pub fn constant(&self, status: Status) -> Piece {
        match status {
            Status::Success => give(Success).into(),
            Status::Failure => give(Failure).into(),
            Status::Running => running().into(),
            Status::Skipped => {
                let gives = self.want.outcome();
                let node = give(gives).noted(|notes| notes.appearance = Appearance::Skip);
                Piece::new(node, gives, Some(self.value(true)))
            }
        }
    }

    /// Makes `piece` give a skip as is wanted, with a test of one term so that tests do not pile up.
    pub fn conform(&mut self, piece: Piece) -> Piece {
        let Some(Skip { gives, test }) = &piece.skip else { return piece };
        match self.want {
            Want::Plain(outcome) if outcome == *gives => piece.node.into(),
            Want::Plain(outcome) => {
                let turn = give_if(test.clone(), outcome);
                series(*gives, [piece.node, turn]).into()
            }
            Want::Told(outcome) if outcome == *gives && test.0.len() == 1 => piece,
            Want::Told(outcome) => {
                let flag = self.flag("skipped");
                Piece::new(piece.writing(&flag, outcome), outcome, Some(flag.get()))
            }
        }
    }

    /// Joins `ways`, of which one gives the result, into what `build` makes of their nodes.
    pub fn either(&mut self, ways: Vec<Piece>, build: impl FnOnce(Vec<Sketch>) -> Sketch) -> Piece {
        match self.want {
            Want::Told(outcome) if ways.iter().any(|way| way.skip.is_some()) => {
                let flag = self.flag("skipped");
                let nodes = ways.into_iter().map(|way| way.writing(&flag, outcome));
                Piece::new(build(nodes.collect()), outcome, Some(flag.get()))
            }
            _ => build(ways.into_iter().map(|way| self.conform(way).node).collect()).into(),
        }
    }

    /// [`either`](Self::either) for so many ways.
    pub fn one_of<const N: usize>(
        &mut self,
        ways: [Piece; N],
        build: impl FnOnce([Sketch; N]) -> Sketch,
    ) -> Piece {
        self.either(ways.into(), |mut nodes| build(std::array::from_fn(|_| nodes.remove(0))))
    }
}
