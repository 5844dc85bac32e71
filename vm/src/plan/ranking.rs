//! Lets a `utility` with pure scores sleep until its choice would change.
//!
//! Each tick leaves the *standing* in a hidden column: which child it chose, and which it did not
//! get as far as. Those that ranked higher and failed are left out, since they would fail again
//! whatever their scores, and their own scopes watch for anything else. The `utility` then watches
//! one predicate on the scores and the standing: "a child that was not tried now leads".

use alloc::vec::Vec;

use super::{Code, ColumnId, Instr, OperandId, Operation, Plan, Signal};
use crate::arena::PlaneId;
use crate::format::{Binary, Op, Overload, Unary, overloads};
use crate::table::{Span, ids};
use crate::values::{Raw, Type};

ids! {
    /// A [`Ranking`].
    RankingId
}

/// The children in one column of a standing, where each has three bits.
pub const CHILDREN_IN_A_WORD: u32 = 10;

/// A child's place in a standing.
#[derive(Clone, Copy)]
pub enum Standing {
    /// It ranked above the chosen child, and failed.
    Tried = 0,
    Chosen = 1,
    /// It was not tried, and is written before the chosen child.
    Earlier = 2,
    Later = 4,
}

impl Standing {
    /// Its bit, for the child at `index`.
    #[inline(always)]
    pub fn bit(self, index: u32) -> u32 {
        (self as u32) << (3 * (index % CHILDREN_IN_A_WORD))
    }
}

/// A `utility` that can sleep.
pub struct Ranking {
    /// Its scores, and then its margin.
    pub scores: Span<OperandId>,
    /// Whether they are `double`s.
    pub wide: bool,
    pub standing: Span<ColumnId>,
    /// The predicates that read the standing.
    pub signals: Vec<Signal>,
    /// The agents whose rows have older scores than their keys would give.
    pub unscored: PlaneId,
}

/// `score` if the `standing` has one of these `bits`, and otherwise NaN, which `max` passes over.
const ONLY: &[Overload] = overloads! {
    Vector [f32, f64] (standing: i32, bits: i32, score: T) -> T {
        if standing & bits != 0 { score } else { T::NAN }
    }
};

/// Whether one score ranks above another without a tie. NaN is last.
const BEATS: &[Overload] = overloads! {
    Vector [f32, f64] (a: T, b: T) -> bool { (a > b) | (b.is_nan() & !a.is_nan()) }
};

/// Writes the code of a ranking's predicates.
struct Writer<'a> {
    plan: &'a Plan,
    ranking: &'a Ranking,
    code: Vec<Instr>,
}

impl Plan {
    /// The test of whether the next tick would try a child that the last did not. If the chosen
    /// child is `running` it has the margin and wins ties. If it has ended, the earlier child wins.
    pub(super) fn outranked(&mut self, id: RankingId, running: bool) -> Code {
        let mut writer = Writer { plan: self, ranking: &self.rankings[id], code: Vec::new() };
        if running {
            writer.while_running()
        } else {
            writer.after_ending()
        }
        let code = writer.code;
        self.code.add_all(code)
    }
}

impl Writer<'_> {
    fn while_running(&mut self) {
        self.best_of(&[Standing::Earlier, Standing::Later]);
        self.best_of(&[Standing::Chosen]);
        let margin = self.plan.operands.span(self.ranking.scores).last();
        self.code.extend(margin.iter().flat_map(|&&code| self.plan.code.span(code)));
        self.apply(Op::Binary(Binary::Add), &[self.ty(); 2]);
        self.private(BEATS);
    }

    fn after_ending(&mut self) {
        self.best_of(&[Standing::Chosen]);
        self.best_of(&[Standing::Earlier]);
        self.private(BEATS);
        self.apply(Op::Unary(Unary::Not), &[Type::Bool]);
        // With no earlier child their best is NaN, which would tie with a chosen NaN.
        let earlier = (0..CHILDREN_IN_A_WORD).map(|index| Standing::Earlier.bit(index)).sum();
        self.code.push(Instr::Const(Type::Int, Raw::ZERO));
        for column in self.ranking.standing.ids() {
            self.code.push(Instr::Column(column));
            self.apply(Op::Binary(Binary::BitOr), &[Type::Int; 2]);
        }
        self.code.push(Instr::Const(Type::Int, Raw::from_word(earlier)));
        self.apply(Op::Binary(Binary::BitAnd), &[Type::Int; 2]);
        self.apply(Op::Unary(Unary::Convert(Type::Bool)), &[Type::Int]);
        self.apply(Op::And, &[Type::Bool; 2]);

        self.best_of(&[Standing::Later]);
        self.best_of(&[Standing::Chosen]);
        self.private(BEATS);
        self.apply(Op::Or, &[Type::Bool; 2]);
    }

    /// The highest score of the children that have one of these `standings`; NaN if none has.
    fn best_of(&mut self, standings: &[Standing]) {
        let all = self.plan.operands.span(self.ranking.scores);
        for (index, &score) in (0..).zip(&all[..all.len() - 1]) {
            let column = ColumnId(self.ranking.standing.start.0 + index / CHILDREN_IN_A_WORD);
            let bits = standings.iter().map(|standing| standing.bit(index)).sum();
            self.code
                .extend([Instr::Column(column), Instr::Const(Type::Int, Raw::from_word(bits))]);
            self.code.extend(self.plan.code.span(score));
            self.private(ONLY);
            if index > 0 {
                self.apply(Op::Binary(Binary::Max), &[self.ty(); 2]);
            }
        }
    }

    fn ty(&self) -> Type {
        if self.ranking.wide { Type::Double } else { Type::Float }
    }

    fn apply(&mut self, op: Op, types: &[Type]) {
        self.code.push(Instr::Apply(Operation::new(op, types)));
    }

    fn private(&mut self, overloads: &'static [Overload]) {
        let overload = &overloads[usize::from(self.ranking.wide)];
        self.code.push(Instr::Apply(Operation { op: None, overload }));
    }
}
