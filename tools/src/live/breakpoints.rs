//! A crowd's breakpoints, which outlast its tree and its game.

use serde::{Deserialize, Serialize};
use treeherd_live::protocol::{self, BreakpointId, Command, RequestId, Revision, Test};

use super::link::Link;
use super::tree::{Node, Tree};
use crate::key_test;

/// What an agent does to a node.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Moment {
    Enters,
    Ends,
    Aborts,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Breakpoint {
    pub id: u32,
    /// In the latest tree that had it.
    #[serde(serialize_with = "node_id")]
    pub node: Node,
    text: String,
    place: String,
    on: Moment,
    /// `None` is any agent.
    slot: Option<u32>,
    /// As it was typed; empty for none.
    test: String,
    pub hits: u64,
    /// Why the game does not have it. It is tried again on the next tree.
    pub lost: Option<String>,
    /// The request that last set it again.
    #[serde(skip)]
    pub request: Option<RequestId>,
}

fn node_id<S: serde::Serializer>(node: &Node, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(node.id.0)
}

impl Breakpoint {
    pub fn new(id: u32, node: Node, on: Moment, slot: Option<u32>, test: &str) -> Self {
        let ((text, place), test) = (node.caption(), test.trim().to_owned());
        Self { id, node, text, place, on, slot, test, hits: 0, lost: None, request: None }
    }

    /// Whether both stop the game at the same moments.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.node.id, self.on, self.slot, &self.test, &self.lost)
            == (other.node.id, other.on, other.slot, &other.test, &other.lost)
    }

    /// The command that sets it, or what is wrong with its test.
    pub fn command(&self, revision: Revision) -> Result<Command, String> {
        let on = match self.on {
            Moment::Enters => protocol::Moment::Enter,
            Moment::Ends => protocol::Moment::End,
            Moment::Aborts => protocol::Moment::Abort,
        };
        let test = compile_test(&self.node.tree, &self.test)?;
        let breakpoint = protocol::Breakpoint { node: self.node.id.0, on, slot: self.slot, test };
        let request = protocol::Request::SetBreakpoint(BreakpointId(self.id), breakpoint);
        Ok(Command::For(revision, request))
    }

    /// Moves it to the same node of a new `tree`, and says whether there is one.
    pub fn carry_to(&mut self, tree: &Tree, link: &Link) -> bool {
        let Some(node) = self.node.carried_to(tree) else {
            self.lose("the tree no longer has this node".to_owned(), link);
            return false;
        };
        ((self.text, self.place), self.node) = (node.caption(), node);
        true
    }

    /// Gives it to the game, with its test compiled anew.
    pub fn set_again(&mut self, revision: Revision, link: &Link) {
        match self.command(revision) {
            Ok(command) => (self.request, self.lost) = (link.tell(command), None),
            Err(reason) => self.lose(reason, link),
        }
    }

    /// Also takes it from the game, which may have carried it across a reload.
    pub fn lose(&mut self, reason: String, link: &Link) {
        (self.request, self.lost) = (None, Some(reason));
        link.tell(Command::ClearBreakpoint(BreakpointId(self.id)));
    }

    /// What the agent in `slot` has done to hit it.
    pub fn describe_hit(&self, slot: u32) -> String {
        let verb = match self.on {
            Moment::Enters => "entered",
            Moment::Ends => "ended",
            Moment::Aborts => "aborted",
        };
        format!("Agent {slot} {verb} `{}`", self.text)
    }
}

/// A test on keys, unless `text` is blank.
pub fn compile_test(tree: &Tree, text: &str) -> Result<Option<Test>, String> {
    match text.trim() {
        "" => Ok(None),
        text => key_test::compile(&tree.program, text).map(|bytes| Some(Test(bytes))),
    }
}
