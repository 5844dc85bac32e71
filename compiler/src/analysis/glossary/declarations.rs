//! The declarations, and the types that need none.

use super::Entry;
use super::WordKind::{Declaration, Type};

pub const ENTRIES: &[Entry] = &[
    Declaration.entry(
        "import",
        "import \"path\"",
        "Adds a `.bt`, `.json` or `.xml` file to the program, by its path from this one's \
         folder.",
    ),
    Declaration.entry(
        "blackboard",
        "blackboard { key: type = value }",
        "Keys that each agent has. At the top of a tree's body, keys that each use of the tree \
         has to itself.",
    ),
    Declaration.entry("shared", "shared { key: type = value }", "Keys that the crowd has once."),
    Declaration.entry(
        "group",
        "group { key: type = value }",
        "Keys that each group of agents has once.",
    ),
    Declaration.entry(
        "property",
        "property name: type",
        "A value that the host holds. Each read and write is a call to the host.",
    ),
    Declaration.entry("enum", "enum Name { A, B }", "A type with named values."),
    Declaration.entry("const", "const NAME = value", "A value that is known before the tree runs."),
    Declaration.entry(
        "let",
        "let name = expression",
        "A name for an expression, which is worked out afresh wherever it is used.",
    ),
    Declaration.entry(
        "event",
        "event Name(field: type)",
        "Something that happens to an agent. As a test, it is true in the tick that delivers \
         it.",
    ),
    Declaration.entry(
        "action",
        "action Name(parameter: type)",
        "Work for the host that can last for frames.",
    ),
    Declaration.entry(
        "instant",
        "instant Name(parameter: type)",
        "Work for the host that is over when the call returns.",
    ),
    Declaration.entry(
        "condition",
        "condition Name(parameter: type)",
        "A question for the host, asked when a tick reaches it.",
    ),
    Declaration.entry(
        "tree",
        "tree Name { ... }",
        "A tree, which other trees can use as a node. It can be an agent's root if all of its \
         parameters have defaults.",
    ),
    Type.entry("bool", "bool", "`true` or `false`."),
    Type.entry("int", "int", "A whole number of 32 bits, which wraps."),
    Type.entry("long", "long", "A whole number of 64 bits, which wraps."),
    Type.entry("float", "float", "A decimal number of 32 bits."),
    Type.entry("double", "double", "A decimal number of 64 bits."),
    Type.entry(
        "duration",
        "duration",
        "A length of time, such as `250ms`. The units are `ns`, `us`, `ms`, `s`, `min` and `h`.",
    ),
    Type.entry("string", "string", "Text, which can be compared for equality."),
    Type.entry(
        "handle",
        "handle",
        "An id of 64 bits that means something only to the host, or `none`.",
    ),
    Type.entry(
        "agent",
        "agent",
        "An agent of the crowd, or `none`. Its keys are read as in `target.pos`.",
    ),
    Type.entry("vec2", "vec2", "Two `float`s, read as `v.x` and `v.y`."),
    Type.entry("vec3", "vec3", "Three `float`s, read as `v.x`, `v.y` and `v.z`."),
    Type.entry("tree", "tree", "A tree to `run`, or `none`."),
    Type.entry(
        "timer",
        "timer",
        "A key that counts down on its agent's clock. As a test, it is true until it has run \
         out.",
    ),
    Type.entry("list", "list<type, capacity>", "Items of one type. Only a key has a capacity."),
    Type.entry("node", "node", "A tree's parameter that takes the block after the call."),
];
