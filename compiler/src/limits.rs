//! The sizes that source must stay within: the format's own, and a few that only concern source.

use treeherd_vm::format::limits as vm;

use crate::diagnostic::{Code, Report, Stop};
use crate::source::Span;

/// How much of something is allowed.
#[derive(Clone, Copy)]
pub struct Limit {
    pub most: usize,
    /// What is counted, to follow "too many".
    what: &'static str,
}

const fn limit(most: usize, what: &'static str) -> Limit {
    Limit { most, what }
}

/// Bytes in one source file.
pub const FILE_BYTES: usize = vm::FILE_BYTES;
pub const FILES: Limit = limit(4096, "source files");
pub const NAMES: Limit = limit(1 << 19, "declared names");
pub const JSON_VALUES: Limit = limit(1 << 21, "values in one JSON file");
pub const XML_ELEMENTS: Limit = limit(1 << 20, "elements in one XML file");
pub const XML_ATTRIBUTES: Limit = limit(512, "attributes of one XML element");
/// Inlining copies names and documentation, so few nodes could otherwise fill the memory.
pub const TEXT: Limit = limit(32 << 20, "bytes of names and documentation after inlining");

pub const NESTING: Limit = limit(vm::NESTING, "levels of nesting");
pub const DEPTH: Limit = limit(vm::DEPTH, "levels of nesting after inlining");
pub const NODES: Limit = limit(vm::NODES, "nodes in one tree after inlining");
pub const PROGRAM_NODES: Limit = limit(vm::PROGRAM_NODES, "nodes in all trees together");
pub const OPERATIONS: Limit = limit(vm::OPERATIONS, "values and operations in expressions");
pub const PARAMETERS: Limit = limit(vm::PARAMETERS, "parameters or fields");
pub const STRINGS: Limit = limit(vm::STRINGS, "different strings");
pub const KEYS: Limit = declarations("keys");

/// The limit on declarations of one kind.
pub const fn declarations(what: &'static str) -> Limit {
    limit(vm::DECLARATIONS, what)
}

impl Limit {
    /// Reports at `span` if `count` is past the limit.
    pub fn check(self, count: usize, span: Span, report: &mut Report) -> Result<(), Stop> {
        if count <= self.most {
            return Ok(());
        }
        let Self { most, what } = self;
        Err(report.error(Code::Limit, span, format!("too many {what}: the limit is {most}")).stop())
    }
}

/// A running total under a limit, which is reported once.
pub struct Budget {
    limit: Limit,
    spent: usize,
}

impl Budget {
    pub fn new(limit: Limit) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn is_overdrawn(&self) -> bool {
        self.spent > self.limit.most
    }

    pub fn spend(&mut self, amount: usize, span: Span, report: &mut Report) -> Result<(), Stop> {
        if self.is_overdrawn() {
            return Err(Stop);
        }
        self.spent += amount;
        self.limit.check(self.spent, span, report)
    }
}
