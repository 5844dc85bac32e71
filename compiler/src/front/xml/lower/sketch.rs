//! A few nodes that are not in a body yet, and the words to write them in.
//!
//! A sketch holds its element's children only by their positions, so it is never deep.

use treeherd_vm::Outcome::{self, Failure, Success};
use treeherd_vm::format::{Appearance, Kind, LeafKind, Module, Order};

use crate::front::xml::expanded::{Assignment, Script};
use crate::model::{Call, Expr, NodeIndex, NodeKind, Notes};
use crate::outcomes::Outcomes;

pub struct Sketch {
    pub form: Form,
    pub facts: Facts,
}

pub enum Form {
    /// A node that is in the body already.
    Placed(NodeIndex),
    New(NodeKind, Vec<Sketch>, Box<Notes>),
}

/// What is known of a node and all below it.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// Whether it may give running.
    pub runs: bool,
    /// Whether it may start an action or call an instant.
    pub acts: bool,
    /// Its levels, as the format counts them.
    pub height: usize,
    /// How many handlers of `on_abort` it has inside each other.
    pub handlers: usize,
    /// How many of its nodes are not in the body yet.
    pub unplaced: usize,
    is_choice: bool,
}

impl Sketch {
    pub fn new(kind: NodeKind, children: impl IntoIterator<Item = Self>) -> Self {
        let children = Vec::from_iter(children);
        let sample = match &kind {
            NodeKind::Bare(kind) => Some(kind.clone()),
            NodeKind::Test(make, _) | NodeKind::Timed(make, _) => Some(make(Vec::new())),
            NodeKind::Counted(make, _) => Some(make(None)),
            NodeKind::WaitBetween(..) => Some(Kind::WaitBetween(Vec::new(), Vec::new())),
            // These run only if a child does, or else the caller sets the facts.
            NodeKind::Set(..)
            | NodeKind::Send(_)
            | NodeKind::SendTo(..)
            | NodeKind::Claim(..)
            | NodeKind::Become(_)
            | NodeKind::Run(_)
            | NodeKind::Broadcast(_)
            | NodeKind::Call(_)
            | NodeKind::Random { .. }
            | NodeKind::Utility { .. }
            | NodeKind::Service(..)
            | NodeKind::ServiceBetween(..)
            | NodeKind::Finally(_)
            | NodeKind::For(..)
            | NodeKind::Unfinished(_)
            | NodeKind::Broken => None,
        };
        let is_choice = matches!(sample, Some(Kind::If(_) | Kind::When(_)));
        let runs = sample.as_ref().is_some_and(|kind| {
            Outcomes::of(kind, [Outcomes::INSTANT].into_iter(), &Module::default()).run
        });
        let mut facts = Facts { runs, height: 1, unplaced: 1, is_choice, ..Facts::default() };
        for (position, Self { facts: below, .. }) in children.iter().enumerate() {
            let is_chain = position == 1 && is_choice && below.is_choice;
            let is_handler = position == 1 && sample == Some(Kind::OnAbort);
            facts.runs |= below.runs;
            facts.acts |= below.acts;
            facts.unplaced += below.unplaced;
            facts.height = facts.height.max(below.height + usize::from(!is_chain));
            facts.handlers = facts.handlers.max(below.handlers + usize::from(is_handler));
        }
        let notes = Notes { appearance: Appearance::Scaffolding, ..Notes::default() };
        Self { form: Form::New(kind, children, Box::new(notes)), facts }
    }

    pub fn bare(kind: Kind, children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(NodeKind::Bare(kind), children)
    }

    pub fn leaf(call: Call, kind: LeafKind) -> Self {
        let mut leaf = Self::new(NodeKind::Call(Box::new(call)), []);
        (leaf.facts.runs, leaf.facts.acts) = (kind.is_action(), !kind.is_condition());
        leaf
    }

    /// The use of a tree, of which nothing is known.
    pub fn tree(call: Call, block: Option<Self>) -> Self {
        let mut tree = Self::new(NodeKind::Call(Box::new(call)), block);
        (tree.facts.runs, tree.facts.acts) = (true, true);
        tree
    }

    /// A second use of an element, which shares its keys.
    pub fn copy(&self) -> Option<Self> {
        let Form::Placed(node) = self.form else { return None };
        let copy = Self { form: Form::Placed(node), facts: self.facts };
        Some(wrapped(copy).noted(|notes| notes.appearance = Appearance::Copy))
    }

    /// Gives this node's test the text that its author knows it by.
    pub fn written(self, text: impl Into<String>) -> Self {
        self.noted(|notes| notes.appearance = Appearance::Test(text.into()))
    }

    pub fn noted(mut self, change: impl FnOnce(&mut Notes)) -> Self {
        if let Form::New(.., notes) = &mut self.form {
            change(notes);
        }
        self
    }
}

fn series_kind(go_on: Outcome, order: Order) -> Kind {
    match go_on {
        Success => Kind::Sequence(order),
        Failure => Kind::Selector(order),
    }
}

/// Runs `steps` for as long as they give `go_on`: a sequence or a selector, as flat as can be.
pub fn series(go_on: Outcome, steps: impl IntoIterator<Item = Sketch>) -> Sketch {
    let (kind, mut flat) = (series_kind(go_on, Order::Resuming), Vec::new());
    for step in steps {
        match step.form {
            Form::New(NodeKind::Bare(inner), children, notes)
                if notes.appearance == Appearance::Scaffolding
                    && (inner == kind || inner == constant(go_on)) =>
            {
                flat.extend(children);
            }
            _ => flat.push(step),
        }
    }
    match flat.len() {
        0 => give(go_on),
        1 => flat.remove(0),
        _ => Sketch::bare(kind, flat),
    }
}

pub fn sequence(steps: impl IntoIterator<Item = Sketch>) -> Sketch {
    series(Success, steps)
}

pub fn selector(steps: impl IntoIterator<Item = Sketch>) -> Sketch {
    series(Failure, steps)
}

/// A series that begins at its first step in every tick, and starts an action before it aborts one.
pub fn reactive(go_on: Outcome, steps: impl IntoIterator<Item = Sketch>) -> Sketch {
    let steps = Vec::from_iter(steps);
    let overlaps = steps.iter().rev().skip(1).any(|step| step.facts.acts);
    let order = if overlaps { Order::Overlapping } else { Order::Reactive };
    Sketch::bare(series_kind(go_on, order), steps)
}

/// Runs `effects`, which end at once, before every tick of `body`. If they fail, so does this.
pub fn each_tick(effects: Sketch, body: Sketch) -> Sketch {
    if is_nothing(&effects) { body } else { reactive(Success, [effects, body]) }
}

/// Runs `effects`, which succeed at once, when `body` gives `outcome`. The result is the body's.
pub fn on(outcome: Outcome, body: Sketch, effects: Sketch) -> Sketch {
    if is_nothing(&effects) { body } else { series(outcome, [body, then_give(effects, outcome)]) }
}

/// Runs `effects`, which succeed at once, and gives `outcome`.
pub fn then_give(effects: Sketch, outcome: Outcome) -> Sketch {
    match outcome {
        Success => effects,
        Failure => sequence([effects, give(Failure)]),
    }
}

/// Runs `effects`, which succeed at once, the first time that `body` gives running.
pub fn on_running(body: Sketch, effects: Sketch) -> Sketch {
    if body.facts.runs { race([body, sequence([effects, running()])]) } else { body }
}

pub fn on_abort(body: Sketch, handler: Sketch) -> Sketch {
    if body.facts.runs { Sketch::bare(Kind::OnAbort, [body, handler]) } else { body }
}

/// A node of its own around `body`, which changes nothing.
pub fn wrapped(body: Sketch) -> Sketch {
    Sketch::bare(Kind::Sequence(Order::Resuming), [body])
}

pub fn race(lanes: impl IntoIterator<Item = Sketch>) -> Sketch {
    Sketch::bare(Kind::Race, lanes)
}

fn constant(outcome: Outcome) -> Kind {
    match outcome {
        Success => Kind::Success,
        Failure => Kind::Failure,
    }
}

pub fn give(outcome: Outcome) -> Sketch {
    Sketch::bare(constant(outcome), [])
}

/// Succeeds, with no effect.
pub fn nothing() -> Sketch {
    give(Success)
}

pub fn is_nothing(sketch: &Sketch) -> bool {
    matches!(&sketch.form, Form::New(NodeKind::Bare(Kind::Success), _, notes) if notes.appearance == Appearance::Scaffolding)
}

pub fn running() -> Sketch {
    Sketch::bare(Kind::Running, [])
}

pub fn not(body: Sketch) -> Sketch {
    Sketch::bare(Kind::Not, [body])
}

pub fn force(outcome: Outcome, body: Sketch) -> Sketch {
    Sketch::bare(if outcome == Success { Kind::ForceSuccess } else { Kind::ForceFailure }, [body])
}

/// Enters `body` again in every tick after one in which it fails.
pub fn until_success(body: Sketch) -> Sketch {
    Sketch::bare(Kind::RunningIfFail, [body])
}

pub fn check(test: Expr) -> Sketch {
    Sketch::new(NodeKind::Test(Kind::Check, test), [])
}

pub fn wait_until(test: Expr) -> Sketch {
    Sketch::new(NodeKind::Test(Kind::WaitUntil, test), [])
}

pub fn if_else(test: Expr, then: Sketch, otherwise: Sketch) -> Sketch {
    Sketch::new(NodeKind::Test(Kind::If, test), [then, otherwise])
}

/// Fails unless `test` holds on entry.
pub fn only_if(test: Expr, then: Sketch) -> Sketch {
    Sketch::new(NodeKind::Test(Kind::If, test), [then])
}

/// Succeeds unless `test` holds on entry.
pub fn in_case(test: Expr, then: Sketch) -> Sketch {
    if is_nothing(&then) { then } else { if_else(test, then, nothing()) }
}

pub fn when_else(test: Expr, then: Sketch, otherwise: Sketch) -> Sketch {
    Sketch::new(NodeKind::Test(Kind::When, test), [then, otherwise])
}

/// A script's assignments, which succeed at once.
pub fn script(script: &Script) -> Sketch {
    sequence(script.assignments.iter().map(|Assignment { guard, key, value }| {
        let set = Sketch::new(NodeKind::set(key.clone(), value.clone()), []);
        match guard {
            Some(guard) => in_case(guard.clone(), set),
            None => set,
        }
    }))
}
