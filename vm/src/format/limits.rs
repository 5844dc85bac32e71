//! The sizes that a program must stay within.

/// Nodes in one tree, after inlining. A lane keeps its cursor in 29 bits; this is far lower so
/// that subtrees that double at each level are refused quickly.
pub const NODES: usize = 1 << 18;

/// Nodes in all of a program's trees together.
pub const PROGRAM_NODES: usize = 1 << 19;

/// Expression operations in a program, after inlining.
pub const OPERATIONS: usize = 1 << 21;

/// How deep source text may nest its blocks or brackets.
pub const NESTING: usize = 256;

/// How deep a tree's nodes may nest. An `if` or `when` that is another's `else` does not count.
/// One block of source can make three nodes: `on` is two, and a body of several is a `sequence`.
pub const DEPTH: usize = 4 * NESTING;

/// How many handlers of `on_abort` may be inside each other. Each runs on the stack of the last.
pub const HANDLERS: usize = 8;

/// The rounds that an agent's `loop`s may add in one frame. Then they wait, so every tick ends.
pub const ROUNDS: u32 = 1024;

/// Keys, events, leaves, enums or trees in a program, each counted alone. A handle keeps its index
/// in 16 bits.
pub const DECLARATIONS: usize = u16::MAX as usize;

/// Parameters of a leaf, or fields of an event.
pub const PARAMETERS: usize = 255;

/// Strings that a crowd can hold, the program's own included. An id keeps its index in 20 bits.
pub const STRINGS: usize = 1 << 20;
