//! Says in plain lines why a recorded agent did what it did, and why it did not do something else.
//!
//! ```
//! use treeherd_tools::explain::Agent;
//! use treeherd_tools::{FRAME, Recording};
//! use treeherd_vm::{Collector, Crowd};
//!
//! let source = "blackboard { health: int = 50 }  action Flee  action Patrol
//!     tree Guard { when health < 20 { Flee } else { Patrol } }";
//! let bytes = treeherd_compiler::compile_text("guard.bt", source).into_bytes()?;
//! let program = treeherd_vm::Program::load(&bytes)?;
//! let mut crowd = Crowd::new(&program, "Guard")?;
//! let guard = crowd.spawn();
//! crowd.record_agent(guard)?;
//! crowd.tick(FRAME, &mut Collector::new());
//! let recording = Recording::from_bytes(&crowd.recording().unwrap())?;
//!
//! let agent = Agent::new(&recording, None)?;
//! assert_eq!(agent.why(None)?.lines.last().unwrap().text, "`Patrol`");
//! let reason = &agent.why_not("Flee", None)?.lines[1];
//! assert_eq!(reason.text, "`health < 20` is false (health = 50)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `replay` applies an agent's facts in order. `story` turns one frame's facts into lines, beginning
// with the `causes` of its tick. `obstacle` finds what kept a node from running, and `why_not` puts
// that in words. `guards`, `terms` and `readings` describe a test and its values, and `contents` what
// a key holds. `holds` says who waits for an `uninterruptible` or an `on_abort`'s handler, and
// `displacement` whether a leaf that takes over from another branch gets its call.
// `others`, `claims` and `trees` are for agents together, and `chain` follows a cause from one to the next.
// `scaffolding` and `orders` handle imported XML, where one element is many of the VM's nodes.
mod agent;
mod causes;
mod chain;
mod claims;
mod contents;
mod displacement;
mod guards;
mod holds;
mod landmarks;
mod line;
mod naming;
mod obstacle;
mod orders;
mod others;
mod readings;
mod replay;
mod scaffolding;
mod story;
mod terms;
mod trees;
mod why_not;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use treeherd_vm::Type;
use treeherd_vm::format::{KeyId, Kind, Module, NodeId, Op, Raw, TreeDef};
use treeherd_vm::internals::recording::{FrameNumber, History, Phase, Picture, Recording};

pub use agent::Agent;
pub(crate) use landmarks::landmark;
pub use line::{Explanation, Line, Link, Topic};
#[doc(hidden)]
pub use obstacle::Obstacle;
pub(crate) use replay::Replay;
pub(crate) use story::tell;
#[doc(hidden)]
pub use why_not::WhyNot;

use self::chain::Digest;
use self::naming::Naming;
use crate::describe::{Decorator, Description, Flow, Handler, Leaf, describe};
use crate::notation;
use crate::outline::Outline;
use crate::remote::{self, RemoteRead};
use crate::wording::printable;

/// Explains the agents of one part of a recording, by the VM's own ids. [`Agent`] is its checked form.
#[doc(hidden)]
pub struct Explainer<'a> {
    recording: &'a Recording,
    module: &'a Module,
    tree: &'a TreeDef,
    outline: Outline<'a>,
    /// The keys that the tree tests with `changed`.
    changed_keys: BTreeSet<KeyId>,
    /// Each `on_abort`, `finally` and `then` block, with the node that runs it.
    handlers: BTreeMap<NodeId, NodeId>,
    /// What each tree reads of other agents, by its root, and the keys of all that.
    remote_reads: BTreeMap<NodeId, Vec<RemoteRead<'a>>>,
    remote_keys: BTreeSet<KeyId>,
    /// One for each of the recording's agents.
    digests: Vec<Digest>,
    naming: Naming<'a>,
}

impl<'a> Explainer<'a> {
    /// Prepares what all of the recording's agents share.
    pub fn new(recording: &'a Recording) -> Self {
        let module = recording.program.module();
        let outline = Outline::as_written(&recording.program, recording.tree);
        let tree = &module.trees[recording.tree];
        let code = tree.nodes.iter().flat_map(|node| node.kind.exprs()).flatten();
        let changed_keys =
            code.filter_map(|op| if let Op::Changed(key) = op { Some(*key) } else { None });
        let handled = tree.nodes.rows().filter(|(_, node)| node.kind.has_handler());
        let handlers = handled.map(|(node, _)| (tree.nodes[node.next()].end, node));
        let members = module.members(recording.tree);
        let reads =
            members.iter().map(|it| (it.root, remote::reads(module, tree, it.root..it.end)));
        let remote_reads = BTreeMap::from_iter(reads);
        Self {
            remote_keys: remote_reads.values().flatten().map(|read| read.key).collect(),
            remote_reads,
            naming: Naming::new(recording),
            digests: recording.agents.iter().map(|_| Digest::default()).collect(),
            recording,
            module,
            tree,
            outline,
            changed_keys: changed_keys.collect(),
            handlers: handlers.collect(),
        }
    }

    /// The recorded tree, as its lines speak of it.
    pub(crate) fn outline(&self) -> &Outline<'a> {
        &self.outline
    }

    /// Every frame that is known of an agent, in one pass over its facts.
    pub fn frames(&'a self, history: &'a History) -> impl Iterator<Item = Explanation> + 'a {
        let mut replay = Replay::new(self, history);
        (history.first_frame.0..self.recording.end().0)
            .map(move |frame| tell(&mut replay, FrameNumber(frame), |_, _| {}))
    }

    /// One frame, which must be known of the agent.
    pub fn frame(&self, history: &History, frame: FrameNumber) -> Explanation {
        tell(&mut Replay::before(self, history, frame), frame, |_, _| {})
    }

    /// A recorded value, as the language spells it.
    pub(crate) fn value(&self, ty: Type, raw: Raw) -> String {
        let agent = (ty == Type::Agent).then(|| raw.get()).flatten();
        if let Some(name) = agent.and_then(|agent| self.naming.of_id(agent)) {
            return printable(name).into_owned();
        }
        let text = self.recording.strings.get(&raw.word());
        if ty == Type::String && text.is_none() {
            return "a string since released".to_owned();
        }
        let value = notation::value(self.module, ty, raw.to_value(ty), |_| text.map(|it| &**it));
        printable(&value).into_owned()
    }

    fn kind(&self, node: NodeId) -> &'a Kind {
        &self.tree.nodes[node].kind
    }

    fn describe(&self, node: NodeId) -> Description<'a> {
        describe(self.module, self.kind(node))
    }

    fn flow(&self, node: NodeId) -> Flow<'a> {
        self.describe(node).flow
    }

    /// A node's text, as code.
    fn name(&self, node: NodeId) -> String {
        format!("`{}`", self.outline[node].title())
    }

    /// Whether `node` is an action, or a wait that its author wrote. These get `started` and
    /// `running` lines.
    fn is_activity(&self, node: NodeId) -> bool {
        let flow = self.flow(node);
        let is_wait = flow == Flow::Leaf(Leaf::Wait) && self.outline[node].children.is_empty();
        is_wait || matches!(flow, Flow::Leaf(Leaf::Action { .. }))
    }

    /// Whether the test of `node` is only a key or an event, so that its result says all.
    fn has_bare_test(&self, node: NodeId) -> bool {
        let test = self.kind(node).test().map(Vec::as_slice);
        matches!(test, Some([Op::Key(_)] | [Op::Delivered(_), _, _]))
            && self.outline.is_as_written(node)
    }

    /// Whether `node` is a whole control or decorator of the host's, and not just a part of one.
    fn is_host_node(&self, node: NodeId) -> bool {
        self.outline[node].id == node && self.outline[node].host.is_some()
    }

    /// The `uninterruptible` whose body `node` is, or the `on_abort` whose slow handler it is.
    fn hold_of(&self, node: NodeId) -> Option<NodeId> {
        let is_slow = |&it: &NodeId| self.flow(it).handler() == Some(Handler::SlowAbort);
        let before = node.0.checked_sub(1).map(NodeId);
        let uninterruptible = before.filter(|&it| self.flow(it).is(Decorator::Uninterruptible));
        uninterruptible.or_else(|| self.handlers.get(&node).copied().filter(is_slow))
    }

    fn running_child(&self, picture: &Picture, node: NodeId) -> Option<NodeId> {
        self.tree.children(node).find(|&child| picture.nodes[child].phase == Phase::Running)
    }

    fn line(&self, topic: Topic, node: impl Into<Option<NodeId>>, text: impl Display) -> Line {
        let shown = node.into().map(|node| &self.outline[node]);
        Line {
            topic,
            text: printable(&text.to_string()).into_owned(),
            node: shown.map(|shown| shown.id),
            position: shown.and_then(|shown| shown.position).map(|at| at.to_string()),
            links: Vec::new(),
            lead: None,
            is_motive: false,
        }
    }
}
