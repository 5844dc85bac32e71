//! The words of expressions.

use super::Entry;
use super::WordKind::{Function, Member, Value};

pub const ENTRIES: &[Entry] = &[
    Value.entry("true", "true", "The `bool` of a test that holds."),
    Value.entry("false", "false", "The `bool` of a test that does not hold."),
    Value.entry("none", "none", "No `handle`, `agent` or `tree`."),
    Value.entry("self", "self", "The agent that is being ticked."),
    Member.entry("x", "vector.x", "The first component, as a `float`."),
    Member.entry("y", "vector.y", "The second component, as a `float`."),
    Member.entry("z", "vector.z", "The third component of a `vec3`, as a `float`."),
    Member.entry(
        "count",
        "Event.count",
        "How many arrived for this frame, in the tick that delivers the last of them. It is 0 \
         in any other.",
    ),
    Function.entry("abs", "abs(x)", "A number or duration without its sign."),
    Function.entry("sign", "sign(x)", "-1 or 1, in the type of `x`. A zero is kept."),
    Function.entry("min", "min(a, b)", "The smaller of two numbers or durations."),
    Function.entry("max", "max(a, b)", "The larger of two numbers or durations."),
    Function.entry("clamp", "clamp(x, least, most)", "`x`, held between `least` and `most`."),
    Function.entry("floor", "floor(x)", "`x` rounded down, as a `float` or `double`."),
    Function.entry("ceil", "ceil(x)", "`x` rounded up, as a `float` or `double`."),
    Function.entry(
        "round",
        "round(x)",
        "`x` rounded to the nearest, with halves away from zero, as a `float` or `double`.",
    ),
    Function.entry("sqrt", "sqrt(x)", "The square root, or NaN below zero."),
    Function.entry("pow", "pow(a, b)", "`a` to the power of `b`."),
    Function.entry("exp", "exp(x)", "e to the power of `x`."),
    Function.entry("sin", "sin(x)", "The sine of an angle in radians."),
    Function.entry("cos", "cos(x)", "The cosine of an angle in radians."),
    Function.entry("atan2", "atan2(y, x)", "The angle of the point at `x` and `y`, in radians."),
    Function.entry("lerp", "lerp(a, b, t)", "`a + (b - a) * t`. `t` is not held between 0 and 1."),
    Function.entry(
        "smoothstep",
        "smoothstep(low, high, x)",
        "A smooth curve from 0 at `low` to 1 at `high`.",
    ),
    Function.entry(
        "select",
        "select(test, a, b)",
        "`a` if the test is true, and otherwise `b`. All three are evaluated.",
    ),
    Function.entry("bit_and", "bit_and(a, b)", "The bits that both whole numbers have."),
    Function.entry("bit_or", "bit_or(a, b)", "The bits that either whole number has."),
    Function.entry("bit_xor", "bit_xor(a, b)", "The bits that just one of the whole numbers has."),
    Function.entry("length", "length(v)", "The length of a vector."),
    Function.entry("distance", "distance(a, b)", "How far apart two vectors are."),
    Function.entry(
        "normalize",
        "normalize(v)",
        "`v / length(v)`, or the zero vector if that length is zero.",
    ),
    Function.entry("dot", "dot(a, b)", "The dot product of two vectors."),
    Function.entry(
        "cross",
        "cross(a, b)",
        "The cross product: a `vec3` for `vec3`s, and a `float` for `vec2`s.",
    ),
    Function.entry(
        "chance",
        "chance(probability)",
        "`true` with that probability, drawn each time that it is evaluated.",
    ),
    Function.entry(
        "random",
        "random(a, b)",
        "A number, duration or vector from `a` to `b`, drawn each time that it is evaluated.",
    ),
    Function.entry("len", "len(list)", "The number of a list's items."),
    Function.entry(
        "changed",
        "changed(key)",
        "Whether the key differs from what it was at the start of the agent's previous tick.",
    ),
    Function.entry(
        "bool",
        "bool(x)",
        "Whether a number is not zero, a `handle` or an `agent` is not `none`, or a timer still \
         counts.",
    ),
    Function.entry(
        "int",
        "int(x)",
        "`x` as an `int`. A decimal is cut toward zero, a duration gives seconds, and an enum \
         its position.",
    ),
    Function.entry(
        "long",
        "long(x)",
        "`x` as a `long`. A decimal is cut toward zero, a duration gives seconds, and a \
         `handle` its id.",
    ),
    Function.entry("float", "float(x)", "`x` as a `float`. A duration gives seconds."),
    Function.entry("double", "double(x)", "`x` as a `double`. A duration gives seconds."),
    Function.entry(
        "duration",
        "duration(x)",
        "So many seconds, or the time that a timer has left.",
    ),
    Function.entry("handle", "handle(x)", "The `handle` with this id. Zero is `none`."),
    Function.entry("string", "string(x)", "`x`, which must be a `string` already."),
    Function.entry("agent", "agent(x)", "`x`, which must be an `agent` already, or `none`."),
    Function.entry("vec2", "vec2(x, y)", "The vector with these components."),
    Function.entry("vec3", "vec3(x, y, z)", "The vector with these components."),
];
