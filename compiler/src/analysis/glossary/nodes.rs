//! The nodes, and the words that come later in one.

use super::Entry;
use super::WordKind::{Clause, Node};

pub const ENTRIES: &[Entry] = &[
    Node.entry("success", "success", "Succeeds at once."),
    Node.entry("failure", "failure", "Fails at once."),
    Node.entry("running", "running", "Runs until it is aborted."),
    Node.entry(
        "skip",
        "skip",
        "Fails. If the root fails in the same frame, the host is told that it was skipped.",
    ),
    Node.entry("check", "check test", "Succeeds if the test is true, and fails if not."),
    Node.entry("wait until", "wait until test", "Runs until a tick finds the test true."),
    Node.entry(
        "wait",
        "wait duration",
        "Runs for that long, and then succeeds. `wait a..b` draws a time from `a` to `b`.",
    ),
    Node.entry(
        "set",
        "set key = value",
        "Writes a key, and succeeds. It also takes `+=` and `-=`. A shared or group key gets \
         the value at the end of the frame. A write that does not fit its list fails.",
    ),
    Node.entry(
        "send",
        "send Event(arguments)",
        "Sends an event to this agent, for its next tick, and succeeds. With `to`, it goes to \
         another agent or to the group.",
    ),
    Node.entry(
        "broadcast",
        "broadcast Event(arguments)",
        "Sends an event to every agent, for its next tick, and succeeds.",
    ),
    Node.entry("become", "become Tree", "Gives running, and changes the agent's tree for good."),
    Node.entry(
        "run",
        "run tree",
        "Runs the tree that a value of the type `tree` names, and aborts it when the value \
         changes. It fails for `none`.",
    ),
    Node.entry(
        "sequence",
        "sequence { ... }",
        "Runs its children in order, for as long as they succeed. The next tick goes straight \
         to the one that is running.",
    ),
    Node.entry(
        "selector",
        "selector { ... }",
        "Tries its children in order, for as long as they fail. The next tick goes straight to \
         the one that is running.",
    ),
    Node.entry(
        "reactive sequence",
        "reactive sequence { ... }",
        "A `sequence` that begins every tick at its first child. If it stops before the running \
         child, it aborts that one.",
    ),
    Node.entry(
        "reactive selector",
        "reactive selector { ... }",
        "A `selector` that begins every tick at its first child, so an earlier child can take \
         over from the running one, which is aborted.",
    ),
    Node.entry(
        "shuffle sequence",
        "shuffle sequence { ... }",
        "A `sequence` that takes its children in an order that is drawn on entry.",
    ),
    Node.entry(
        "shuffle selector",
        "shuffle selector { ... }",
        "A `selector` that takes its children in an order that is drawn on entry.",
    ),
    Node.entry(
        "overlapping sequence",
        "overlapping sequence { ... }",
        "A `reactive sequence` that aborts the running child only once an earlier child has \
         decided the result.",
    ),
    Node.entry(
        "overlapping selector",
        "overlapping selector { ... }",
        "A `reactive selector` that aborts the running child only once an earlier child has \
         decided the result.",
    ),
    Node.entry(
        "resumable sequence",
        "resumable sequence { ... }",
        "A `sequence` that keeps its place when it is aborted. Its next entry begins at the \
         child that was running.",
    ),
    Node.entry(
        "parallel",
        "parallel count { ... }",
        "Runs its children side by side. Succeeds once that many have succeeded (all, without a \
         count), and fails once they no longer can.",
    ),
    Node.entry(
        "race",
        "race { ... }",
        "Runs its children side by side, and ends with the result of the first that ends.",
    ),
    Node.entry("cycle", "cycle { ... }", "Runs one child each time, taking them in turn."),
    Node.entry(
        "random",
        "random { ... }",
        "Runs one child, drawn on entry. A `weight` makes a child more or less likely.",
    ),
    Node.entry(
        "utility",
        "utility { score value { ... } }",
        "A `reactive selector` that sorts its children in each tick, highest score first.",
    ),
    Node.entry(
        "if",
        "if test { ... }",
        "Picks a body on entry, and stays with it. With no `else`, it fails if the test is \
         false.",
    ),
    Node.entry(
        "when",
        "when test { ... }",
        "Picks a body in every tick, and aborts the old one when the pick changes. With no \
         `else`, it fails if the test is false.",
    ),
    Node.entry(
        "restart_on",
        "restart_on test { ... }",
        "Runs its body, and starts it again in each later tick in which the test is true.",
    ),
    Node.entry(
        "on",
        "on test { ... }",
        "Begins its body when the test is true, and begins it again when the test is true \
         again. It fails if the test is false on entry.",
    ),
    Node.entry(
        "pause_while",
        "pause_while test { ... }",
        "Runs its body. In each later tick in which the test is true, it gives running and does \
         not tick the body.",
    ),
    Node.entry("not", "not { ... }", "Turns success into failure, and failure into success."),
    Node.entry("force_success", "force_success { ... }", "Succeeds, however its body ends."),
    Node.entry("force_failure", "force_failure { ... }", "Fails, however its body ends."),
    Node.entry(
        "fail_if_running",
        "fail_if_running { ... }",
        "Fails, and aborts its body, if that gives running.",
    ),
    Node.entry(
        "running_if_fail",
        "running_if_fail { ... }",
        "Gives running if its body fails, and enters that again in the next tick.",
    ),
    Node.entry(
        "repeat",
        "repeat count { ... }",
        "Succeeds once its body has succeeded that many times, and fails if that fails. Without \
         a count it goes on for ever.",
    ),
    Node.entry(
        "retry",
        "retry count { ... }",
        "Succeeds if its body does, and fails once that has failed that many times. Without a \
         count it never gives up.",
    ),
    Node.entry(
        "loop",
        "loop { ... }",
        "Enters its body again, within the tick, whenever that succeeds. It fails when the body \
         fails.",
    ),
    Node.entry(
        "for",
        "for item in list { ... }",
        "Runs its body for each item, as a `sequence` does its children.",
    ),
    Node.entry(
        "timeout",
        "timeout duration { ... }",
        "Aborts its body and fails, if that is still running so long after entry.",
    ),
    Node.entry(
        "cooldown",
        "cooldown duration { ... }",
        "Fails if its body ended or was aborted less than so long ago, and otherwise runs it. A \
         body that fails at once, with no action or instant, does not count.",
    ),
    Node.entry(
        "service",
        "service Instant(arguments) every duration { ... }",
        "Calls the instant on entry, and then at that interval while its body runs.",
    ),
    Node.entry(
        "finally",
        "finally Instant(arguments) { ... }",
        "Calls the instant after its body ends or is aborted, with the arguments that it read \
         on entry.",
    ),
    Node.entry(
        "uninterruptible",
        "uninterruptible { ... }",
        "Lets its body run to its end: a node above that would abort it has to wait. A restart \
         or a despawn does not.",
    ),
    Node.entry(
        "do",
        "do { ... } finally { ... }",
        "Runs its body, with a `finally` or an `on_abort` block to clean up after it.",
    ),
    Node.entry(
        "on_abort",
        "do { ... } on_abort { ... }",
        "Runs this block if the body is aborted. It may take frames, and its result is ignored.",
    ),
    Node.entry(
        "do_finally",
        "do { ... } finally { ... }",
        "Runs this block however the body ends. It must end at once, and its result is ignored.",
    ),
    Node.entry(
        "then",
        "Action then { ... }",
        "Runs this block for every success of the action, before any guard can cut it \
         off. It must end at once, and its result is ignored.",
    ),
    Node.entry(
        "claim",
        "claim thing, places { ... }",
        "Waits for one of the places at a thing, and runs its body while it holds that. There \
         is one place unless it says more.",
    ),
    Node.entry(
        "try claim",
        "try claim thing, places { ... }",
        "A `claim` that fails if there is no room, so that the agent can do something else.",
    ),
    Clause.entry(
        "else",
        "else { ... }",
        "The body for when the test is false. An `if` or a `when` can follow it.",
    ),
    Clause.entry(
        "weight",
        "weight value { ... }",
        "How likely `random` is to draw this child. One without a weight has 1, and one with 0 \
         or less is never drawn.",
    ),
    Clause.entry(
        "score",
        "score value { ... }",
        "How much `utility` prefers this child. The highest is tried first.",
    ),
    Clause.entry(
        "margin",
        "utility margin value { ... }",
        "Is added to the score of the running child, so that close scores do not flicker.",
    ),
    Clause.entry(
        "every",
        "every duration",
        "The least time between a `service`'s calls. On a root, each agent gets at most one turn \
         in that time.",
    ),
    Clause.entry(
        "in",
        "for item in list { ... }",
        "The list whose items a `for` goes through: a key or a constant.",
    ),
    Clause.entry(
        "to",
        "send Event(arguments) to who",
        "Who gets the event: an `agent`, or the `group`. The node fails for `none`.",
    ),
    Clause.entry(
        "group",
        "send Event(arguments) to group",
        "Every member of the sender's group, the sender too. The node fails if the agent is in \
         no group.",
    ),
    Clause.entry(
        "out",
        "out name: type",
        "A parameter that takes a key, which the leaf or tree can write.",
    ),
    Clause.entry(
        "updates",
        "action Name updates",
        "Has the host called in each tick of the action, with fresh arguments.",
    ),
    Clause.entry(
        "cached",
        "condition Name cached",
        "Each place that asks keeps its last answer, until its arguments differ or the host \
         invalidates it.",
    ),
    Clause.entry(
        "allow",
        "@allow(lint)",
        "Silences a lint in the node or declaration that follows.",
    ),
];
