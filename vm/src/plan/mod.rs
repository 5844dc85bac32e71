//! The planner: everything that is derived from a verified tree to make it fast.
//!
//! A [`Plan`] is built when a crowd is created, in passes that each read what the earlier ones
//! left. Afterwards only the places of its columns change. None of it is in the compiled file.

mod blocks;
mod cells;
mod claims;
mod code;
mod columns;
mod condition;
mod flow;
mod formulas;
mod fuse;
mod holds;
mod interest;
mod interval;
mod lanes;
mod late_reads;
mod layout;
mod needs;
mod news;
mod nodes;
mod page;
mod ranking;
mod references;
mod scan;
mod scopes;
mod signals;
mod specialise;
mod stakes;
mod step;
mod survey;
mod trace;
mod traits;
mod trees;
mod triggers;
mod watch;

use alloc::vec::Vec;

pub use blocks::{Blocks, Waker, Way};
pub use cells::Cells;
pub use claims::{Bid, Claim, ClaimId, ClaimPlan, Denial, FrameCount, Pending, Stage};
pub use code::{
    Arguments, Cache, CacheId, Code, CodeId, Instr, ListRef, OperandId, Operation, Site, SiteId,
};
pub use columns::{Column, ColumnId, Contents, EventColumns, Mail, Readers};
pub use formulas::{Formulas, MOST_OPERANDS, MOST_TESTS, Operand, Routine, Tests, Uniform, Work};
pub use holds::Closing;
pub use interest::{ClassBits, Interest};
pub use interval::Interval;
pub use late_reads::{LateRead, Purpose};
pub use layout::{Layout, argument_words, bytes_per_agent};
pub use needs::Need;
pub use news::{Read, ReadId};
pub use nodes::{ChildId, Handler, NodePlan, Role};
pub use page::Arrangement;
pub use ranking::{CHILDREN_IN_A_WORD, Ranking, RankingId, Standing};
pub use references::{Place, Referrer, RemoteId};
pub use scan::{Scan, ScanId};
pub use scopes::{Scope, ScopeId};
pub use signals::{Predicate, SignalPlan, Watcher};
pub use step::{Audience, Edit, Link, Step, Task};
pub use survey::{Change, Source, Survey, Wake, survey};
pub use trace::{Cause, Note, Traced, Verdict};
pub use trees::MemberId;
pub use triggers::{Batch, BatchId, Test};

use crate::arena::{Cursor, Gate, MailId, Row, Signal};
use crate::format::{KeyId, Module, NodeId, TreeId};
use crate::table::Table;
use crate::{Outcome, StringId};

/// One tree, ready to run.
#[derive(Default)]
pub struct Plan {
    pub nodes: Table<NodeId, NodePlan>,
    /// Empty unless it is a joined tree.
    pub trees: Table<MemberId, trees::TreePlan>,
    /// For each tree of the module, which of those it is. That means nothing if it is none of them.
    pub members: Table<TreeId, MemberId>,
    /// Each node's children, one list after another.
    pub child_lists: Table<ChildId, NodeId>,
    pub steps: Table<Link, Step>,
    pub code: Table<CodeId, Instr>,
    pub operands: Table<OperandId, Code>,
    pub sites: Table<SiteId, Site>,
    pub caches: Table<CacheId, Cache>,
    pub columns: Table<ColumnId, Column>,
    /// Those whose values are strings.
    pub string_columns: Vec<ColumnId>,
    /// The keys that are timers.
    pub timers: Vec<KeyId>,
    /// Who reads each shared key.
    pub shared: Table<KeyId, Readers>,
    pub references: references::References,
    pub mail: Table<MailId, Mail>,
    pub scopes: Table<ScopeId, Scope>,
    pub signals: Table<Signal, SignalPlan>,
    /// The predicates that are more than a comparison of a column with a constant.
    pub formulas: Vec<Signal>,
    pub scans: Table<ScanId, Scan>,
    pub rankings: Table<RankingId, Ranking>,
    /// For each node, the nearest ranking above it. Empty if there are none.
    pub ranked_by: Table<NodeId, Option<RankingId>>,
    /// In the order of their planes.
    pub triggers: Vec<triggers::Trigger>,
    pub batches: Table<BatchId, Batch>,
    /// The words that the uniforms of all the batches take.
    pub uniform_words: usize,
    /// Whether any test is ever skipped for an agent that does not watch it.
    pub can_lag: bool,
    pub classes: interest::ClassTable,
    /// Every cooldown, with the signal of its expiry if something can watch that.
    pub cooldowns: Vec<(NodeId, Option<Signal>)>,
    /// In tree order.
    pub claims: Table<ClaimId, ClaimPlan>,
    /// In tree order.
    pub late_reads: Vec<LateRead>,
    pub blocks: Blocks,
    /// The columns that ticks use most, which are fetched ahead with an agent's row.
    pub busy_columns: Vec<specialise::BusyColumn>,
    /// Whether any action has `updates`.
    pub has_updates: bool,
    /// Whether it has an `on_abort`, a `do finally` or a `then`.
    pub has_handlers: bool,
    /// Whether it has a `then`, and so the step at [`Link::CREDIT_ALL`].
    pub has_then: bool,
    /// Whether it has an `uninterruptible` or a slow `on_abort`.
    pub has_holds: bool,
    pub holds: holds::HoldPlan,
    pub news: news::NewsPlan,
    /// Whether it has a [`Step::Once`].
    pub has_once: bool,
    /// One for each method that the tree cannot do without.
    pub needs: Vec<Need>,
    pub layout: Layout,
}

impl Plan {
    /// Plans a tree of a verified module, for a crowd that has these ids for its `literals`.
    ///
    /// Its agents are `overlapping` if they may come with a running action that is not their
    /// latest, even though this tree runs one at a time.
    pub fn new(module: &Module, id: TreeId, literals: &[StringId], overlapping: bool) -> Self {
        let (mut plan, owners) = Self::threaded(module, id, literals, flow::Notes::None);
        watch::plan(&mut plan, module, &owners);
        trees::share_out(&mut plan);
        ranking::plan(&mut plan);
        fuse::plan(&mut plan);
        scan::plan(&mut plan);
        plan.late_reads = late_reads::find(&plan);
        layout::plan(&mut plan, module, &module.trees[id], overlapping);
        triggers::plan(&mut plan);
        specialise::plan(&mut plan, module);
        blocks::plan(&mut plan);
        plan.arrange(module, Arrangement::default());
        plan.needs = needs::of(module, &module.trees[id]);
        plan
    }

    /// The first passes, as far as plain steps, with the node that each belongs to.
    fn threaded(
        module: &Module,
        id: TreeId,
        literals: &[StringId],
        notes: flow::Notes,
    ) -> (Self, flow::Owners) {
        let (mut plan, tree) = (Self::default(), &module.trees[id]);
        trees::place(&mut plan, module, id);
        holds::place(&mut plan, tree);
        let inputs = columns::plan(&mut plan, module, id, literals);
        nodes::relate(&mut plan, module, tree);
        news::plan(&mut plan, tree, &inputs);
        scopes::plan(&mut plan, tree);
        let owners = flow::plan(&mut plan, module, tree, &inputs, notes);
        scopes::plan_challenges(&mut plan);
        (plan, owners)
    }

    /// Whether an action can start while an earlier one of its lane is yet to be forgotten.
    fn interleaves(&self) -> bool {
        self.has_handlers || self.nodes.iter().any(|node| node.overlaps)
    }

    /// Whether `node` is running, for the agent with this `row`.
    pub fn runs(&self, row: &Row, node: NodeId) -> bool {
        let cursor = row.cursor(self.nodes[node].lane);
        !cursor.is_idle() && self.subtree(node).contains(cursor.node())
    }

    /// The call of the unfinished action at `cursor`, if there is one.
    #[inline]
    pub fn acting(&self, cursor: Cursor) -> Option<SiteId> {
        match self.nodes[cursor.node()].role {
            Role::Action { site, .. } if cursor.is_acting() => Some(site),
            _ => None,
        }
    }

    /// The `then` whose block has yet to run for the success at `cursor`, if there is one.
    #[inline]
    pub fn owes_credit(&self, cursor: Cursor) -> Option<NodeId> {
        let (action, parent) = (cursor.node(), self.nodes[cursor.node()].parent);
        let has_succeeded = cursor == Cursor::at(action).ended(Outcome::Success);
        (has_succeeded && self.nodes[parent].role == Role::Handled(Handler::Then)).then_some(parent)
    }

    /// The children of `parent`, in order.
    #[inline]
    pub fn children(&self, parent: NodeId) -> &[NodeId] {
        self.child_lists.span(self.nodes[parent].children)
    }
}
