//! Every limit on size, for the VM, the compiler and the command. `docs/limits.md` lists them.
//!
//! A later release may raise a limit, but never lower one.

// A compiled program. The verifier checks these, and the compiler before it.

/// Nodes in one tree, after inlining. A lane keeps its cursor in 29 bits; this is far lower so
/// that subtrees that double at each level are refused quickly.
pub const NODES: usize = 1 << 18;

/// Nodes in all of a program's trees together.
pub const PROGRAM_NODES: usize = 1 << 19;

/// Values and operations in a program's expressions, before inlining and after.
pub const OPERATIONS: usize = 1 << 20;

/// How deep a tree's nodes may nest. An `if` or `when` that is another's `else` does not count.
/// It leaves room for source that nests to its limit, since one element can make a dozen levels.
pub const DEPTH: usize = 16 * NESTING;

/// How many blocks of `on_abort`, `finally` and `then` may be inside each other. Each runs on the
/// stack of the last.
pub const HANDLERS: usize = 8;

/// The items of one list key. Every agent has room for them all.
pub const LIST_ITEMS: usize = 1024;

/// The items of all of a program's list keys together.
pub const ALL_LIST_ITEMS: usize = 1 << 16;

/// The most items of some `for`s that are inside each other, multiplied. One tick may go through them all.
pub const FOR_ROUNDS: usize = 1 << 20;

/// Keys, events, leaves, enums, `let`s or trees in a program, each counted alone. A handle keeps
/// its index in 16 bits.
pub const DECLARATIONS: usize = u16::MAX as usize;

/// Parameters of a leaf or a tree, fields of an event, or arguments of a call.
pub const PARAMETERS: usize = 255;

// A running crowd.

/// Strings that a crowd can hold, the program's own included. An id keeps its index in 20 bits.
pub const STRINGS: usize = 1 << 20;

/// Slots in a crowd. An id has room for more; this is low enough that a wild count is refused
/// before it fills the memory.
pub const AGENTS: usize = 1 << 24;

/// Groups in a crowd: one for each agent that it can have.
pub const GROUPS: usize = AGENTS;

/// Events of one kind, with fields, that wait for an agent. It is ticked once for each.
pub const WAITING_EVENTS: u32 = 1024;

/// The days that one frame can last. The clock has 292 years, which one wild `dt` must not use up.
pub const FRAME_DAYS: usize = 3650;

/// The rounds that an agent's `loop`s may add in one frame. Then they wait, so every tick ends.
pub const ROUNDS: u32 = 1024;

// Source. Most of these bound the memory that is taken before a mistake is found.

/// Bytes in one source file or scenario.
pub const FILE_BYTES: usize = 16 << 20;

/// Bytes in all of a program's source files.
pub const SOURCE_BYTES: usize = 2 * FILE_BYTES;

/// Source files in a program.
pub const FILES: usize = 4096;

/// How deep source may nest its blocks, brackets or elements. The parsers recurse this far.
pub const NESTING: usize = 256;

/// Declared names of every kind, with parameters, fields and variants.
pub const NAMES: usize = 1 << 18;

/// Bytes in a declared name. It is copied wherever the thing is used, and into messages.
pub const NAME_BYTES: usize = 1024;

/// Bytes of names, text and documentation that inlining may copy.
pub const TEXT_BYTES: usize = 32 << 20;

/// Values in one JSON file.
pub const JSON_VALUES: usize = 1 << 20;

/// Elements in all of a program's XML files.
pub const XML_ELEMENTS: usize = 1 << 17;

/// Elements in all of a program's XML roots, after inlining. Each becomes a few nodes.
pub const XML_NODES: usize = 100_000;

/// Attributes in all of a program's XML files.
pub const XML_ATTRIBUTES: usize = 1 << 19;

/// Attributes of one XML element. Each is compared with the others.
pub const ELEMENT_ATTRIBUTES: usize = 512;

/// Ports that are set, and values and operations in scripts, in all XML roots after inlining.
pub const XML_OPERATIONS: usize = 1 << 19;

/// Errors that one compilation reports, and warnings. Nobody reads further.
pub const DIAGNOSTICS: usize = 200;

// Debugging a running crowd.

/// Breakpoints of one crowd. An agent that reaches the node of one is compared with them all.
pub const BREAKPOINTS: usize = 256;

/// Hits that are listed until they are taken. Further ones are only counted.
pub const LISTED_HITS: usize = 64;

/// Bytes in the text of a test on keys.
pub const TEST_BYTES: usize = 1 << 14;

/// Values and operators in a test on keys, which may be evaluated for every agent in a frame.
pub const TEST_OPERATIONS: usize = 1024;

// Scenarios.

/// Bytes of trace that `test` holds for one scenario, and `run` for one step. Blessing more would
/// make a file too large to read.
pub const TRACE_BYTES: usize = FILE_BYTES;

/// Different programs that one scenario may `reload`. All are compiled before its first step.
pub const SCENARIO_RELOADS: usize = 256;

/// The parts of a recording. Each keeps a program alive, so a game that reloads must not pile them up.
pub const RECORDING_PARTS: usize = 64;
