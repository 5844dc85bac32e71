//! Writes nodes with many children, each guarded by a key or an event of its own.

use treeherd_vm::Type;
use treeherd_vm::format::Home;

use super::names::Author;
use super::source::{Node, Phrase, led, words};

/// Around the ends of words of 32 and 64 bits.
const WIDTHS: [usize; 10] = [12, 31, 33, 40, 63, 64, 65, 70, 100, 130];

/// More than 16 words of predicates, which is as many as an agent tells apart at a glance.
const VAST: usize = 530;

#[derive(Clone, Copy)]
enum Shape {
    /// `when` branches under this node.
    Whens(&'static str),
    /// A reactive selector of `if`, `on` and `when` branches.
    Mixed,
    /// A reactive selector of reactive sequences that begin with a check.
    Sequences,
    /// This node, whose children succeed until their guard holds.
    Checks(&'static str),
    /// `when … else when …`.
    Chain,
    Utility,
}

const SHAPES: [(Shape, usize); 10] = [
    (Shape::Whens("reactive selector"), 8),
    (Shape::Whens("shuffle selector"), 1),
    (Shape::Whens("parallel 2"), 1),
    (Shape::Whens("selector"), 1),
    (Shape::Mixed, 4),
    (Shape::Sequences, 3),
    (Shape::Checks("reactive sequence"), 4),
    (Shape::Checks("parallel"), 1),
    (Shape::Chain, 3),
    (Shape::Utility, 1),
];

impl Author {
    pub fn wide(&mut self) -> Node {
        let width = if self.dice.percent(4) { VAST } else { self.dice.pick(&WIDTHS) };
        let (events, odd) = (self.dice.pick(&[0, 0, 10, 70]), self.dice.pick(&[0, 0, 4, 20]));
        let shape = self.dice.weighted(&SHAPES);
        let mut children: Vec<Node> =
            (0..width).map(|_| self.guarded(shape, events, odd)).collect();
        children.push(self.node(self.odds.size));
        let node = match shape {
            Shape::Whens(keyword) | Shape::Checks(keyword) => words(keyword).over(children),
            Shape::Mixed | Shape::Sequences => words("reactive selector").over(children),
            Shape::Chain => {
                let link = |rest, node| Node { otherwise: vec![rest], ..node };
                children.into_iter().rev().reduce(link).unwrap()
            }
            Shape::Utility => {
                let score = |child| led("score", self.value(Type::Float)).over([child]);
                words("utility").over(children.into_iter().map(score).collect::<Vec<_>>())
            }
        };
        match self.dice.below(6) {
            0 => words("parallel").over([self.node(3), node]),
            1 => {
                let first = led("when", self.test()).over(self.body(2));
                words("reactive selector").over([first, node])
            }
            _ => node,
        }
    }

    /// One child. `odd` is the percentage of guards, and of bodies, that are not the plainest.
    fn guarded(&mut self, shape: Shape, events: usize, odd: usize) -> Node {
        let mut guard = self.own_guard(events);
        if self.dice.percent(odd) {
            guard = Phrase::new("(# && #)", [guard, self.test()]);
        }
        let is_plain = !self.dice.percent(odd);
        let body = if is_plain { self.action() } else { self.node(self.odds.size) };
        match shape {
            Shape::Checks(_) if is_plain => Phrase::new("check !#", [guard]).leaf(),
            Shape::Checks(_) => {
                Node { otherwise: vec![words("success").leaf()], ..led("when", guard).over([body]) }
            }
            Shape::Sequences => words("reactive sequence").over([led("check", guard).leaf(), body]),
            Shape::Mixed => led(self.dice.pick(&["if", "on", "when"]), guard).over([body]),
            Shape::Whens(_) | Shape::Chain | Shape::Utility => led("when", guard).over([body]),
        }
    }

    /// A test that is false at first, and for `events` percent an event.
    fn own_guard(&mut self, events: usize) -> Phrase {
        if self.dice.percent(events) {
            return words(&self.new_event().name);
        }
        let home = if self.dice.percent(self.odds.shared / 6) { Home::Shared } else { Home::Agent };
        let ty = self.dice.pick(&[Type::Bool, Type::Bool, Type::Int, Type::Float]);
        let key = self.new_key(home, ty, None);
        words(&if ty == Type::Bool { key } else { format!("({key} > 0)") })
    }
}
