//! Lets a `utility` with pure scores sleep until its choice would change.
//!
//! Each tick leaves the *standing* in a hidden column: which child it chose, which ranked higher
//! but failed, and which it did not get as far as. The `utility` then watches one predicate on the
//! scores and the standing: "some child has passed the chosen one, up or down". Whether a child
//! that failed would fail again is for that child's own scope to watch.

use alloc::vec::Vec;

use super::{Code, ColumnId, Instr, OperandId, Operation, Plan, Signal, Step};
use crate::arena::PlaneId;
use crate::format::{Binary, NodeId, Op, Overload, Unary, overloads};
use crate::table::{Span, ids};
use crate::values::{Raw, Type};

ids! {
    /// A [`Ranking`].
    RankingId
}

/// The children in one column of a standing, where each has a bit for each [`Standing`].
pub const CHILDREN_IN_A_WORD: u32 = 6;

/// A child's place in a standing. If every child has failed, none has a place.
#[derive(Clone, Copy)]
pub enum Standing {
    Chosen,
    /// It ranked above the chosen child and failed, and is written before it.
    FailedEarlier,
    FailedLater,
    /// It ranked below the chosen child, and is written before it.
    UntriedEarlier,
    UntriedLater,
}

impl Standing {
    /// Its bit, for the child at `index`.
    #[inline(always)]
    pub fn bit(self, index: u32) -> u32 {
        1 << (self as u32 + 5 * (index % CHILDREN_IN_A_WORD))
    }
}

/// A `utility` that can sleep.
pub struct Ranking {
    pub node: NodeId,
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

/// A whole number that orders as a score does in a `utility`: the zeros tie, and NaN is last. It is
/// above the least whole number, which so stands for no child.
const RANK: &[Overload] = overloads! {
    Vector [f32] (score: T) -> i32 {
        let size = if score.is_nan() { i32::MAX } else { score.abs().to_bits() as i32 };
        if score >= 0.0 { size } else { -size }
    }
    Vector [f64] (score: T) -> i64 {
        let size = if score.is_nan() { i64::MAX } else { score.abs().to_bits() as i64 };
        if score >= 0.0 { size } else { -size }
    }
};

/// `x` if the `standing` has one of these `bits`, and otherwise something that `max` passes over.
const ONLY: &[Overload] = overloads! {
    Vector [i32, i64] (standing: i32, bits: i32, x: T) -> T { if standing & bits != 0 { x } else { T::MIN } }
    Vector [f32, f64] (standing: i32, bits: i32, x: T) -> T { if standing & bits != 0 { x } else { T::NAN } }
};

/// Writes the code of a ranking's predicates.
struct Writer<'a> {
    plan: &'a Plan,
    ranking: &'a Ranking,
    /// The types of a score and of its rank.
    score: Type,
    rank: Type,
    running: bool,
    code: Vec<Instr>,
}

impl Plan {
    /// The test of whether the next tick would try other children than the last did. If the chosen
    /// child is `running` it has the margin and wins ties. If it has ended, the earlier child wins.
    pub(super) fn outranked(&mut self, id: RankingId, running: bool) -> Code {
        use Binary::{Greater, GreaterOrEqual};
        use Standing::*;
        let ranking = &self.rankings[id];
        let (score, rank) =
            if ranking.wide { (Type::Double, Type::Long) } else { (Type::Float, Type::Int) };
        let mut writer = Writer { plan: self, ranking, score, rank, running, code: Vec::new() };
        if running {
            writer.rises(&[UntriedEarlier, UntriedLater], Greater);
            writer.or_falls(&[FailedEarlier, FailedLater], GreaterOrEqual);
        } else {
            writer.rises(&[UntriedEarlier], GreaterOrEqual);
            writer.rises(&[UntriedLater], Greater);
            writer.apply(Op::Or, &[Type::Bool; 2]);
            writer.or_falls(&[FailedEarlier], Greater);
            writer.or_falls(&[FailedLater], GreaterOrEqual);
        }
        let code = writer.code;
        self.code.add_all(code)
    }
}

impl Writer<'_> {
    /// Whether the best of the children with these `standings` is `by` that much above the chosen.
    fn rises(&mut self, standings: &[Standing], by: Binary) {
        self.highest(standings, self.rank, |_| true, Self::rank);
        self.chosen();
        self.apply(Op::Binary(by), &[self.rank; 2]);
    }

    /// Or else whether the worst of these is below it. That alters no call, but it does alter what
    /// `treeherd why` has to say about them.
    fn or_falls(&mut self, standings: &[Standing], by: Binary) {
        // A child that begins with an action cannot fail without keeping its agent awake.
        let plan = self.plan;
        let is_quiet =
            |child: NodeId| !matches!(plan.steps[plan.nodes[child].enter], Step::Start(_));
        if plan.children(self.ranking.node).any(is_quiet) {
            let negate = |this: &mut Self| this.apply(Op::Unary(Unary::Negate), &[this.rank]);
            self.highest(standings, self.rank, is_quiet, |this| {
                this.rank();
                negate(this);
            });
            self.chosen();
            negate(self);
            self.apply(Op::Binary(by), &[self.rank; 2]);
            self.apply(Op::Or, &[Type::Bool; 2]);
        }
    }

    /// The rank of the chosen child.
    fn chosen(&mut self) {
        self.highest(&[Standing::Chosen], self.score, |_| true, |_| {});
        if let Some(&margin) =
            self.plan.operands.span(self.ranking.scores).last().filter(|_| self.running)
        {
            self.code.extend(self.plan.code.span(margin));
            self.apply(Op::Binary(Binary::Add), &[self.score; 2]);
        }
        self.rank();
    }

    /// Of the `wanted` children that have one of these `standings`, the highest score after it has
    /// been `converted` to `ty`.
    fn highest(
        &mut self,
        standings: &[Standing],
        ty: Type,
        wanted: impl Fn(NodeId) -> bool,
        converted: impl Fn(&mut Self),
    ) {
        let (plan, ranking) = (self.plan, self.ranking);
        let children =
            (0..).zip(plan.children(ranking.node).zip(plan.operands.span(ranking.scores)));
        for (count, (index, (_, &score))) in
            children.filter(|&(_, (child, _))| wanted(child)).enumerate()
        {
            let column = ColumnId(ranking.standing.start.0 + index / CHILDREN_IN_A_WORD);
            let bits = standings.iter().map(|standing| standing.bit(index)).sum();
            self.code
                .extend([Instr::Column(column), Instr::Const(Type::Int, Raw::from_word(bits))]);
            self.code.extend(plan.code.span(score));
            converted(self);
            self.private(ONLY, &[Type::Int, Type::Int, ty]);
            if count > 0 {
                self.apply(Op::Binary(Binary::Max), &[ty; 2]);
            }
        }
    }

    fn rank(&mut self) {
        self.private(RANK, &[self.score]);
    }

    fn apply(&mut self, op: Op, types: &[Type]) {
        self.code.push(Instr::Apply(Operation::new(op, types)));
    }

    fn private(&mut self, overloads: &'static [Overload], types: &[Type]) {
        let overload = overloads.iter().find(|overload| overload.operands == types);
        self.code.extend(overload.map(|overload| Instr::Apply(Operation { op: None, overload })));
    }
}
