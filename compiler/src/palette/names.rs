//! The names that are legal here, and not in BehaviorTree.CPP.

use crate::diagnostic::{Code, Report};
use crate::model::Name;

/// The tags of the format itself.
const TAGS: &str = "root Root Action Condition Control Decorator SubTree";

/// The nodes that version 4 registers, whether or not they can be imported.
const BUILT_IN: &str = "Sequence Fallback AsyncSequence AsyncFallback SequenceWithMemory \
    ReactiveSequence ReactiveFallback Parallel ParallelAll IfThenElse WhileDoElse Switch2 Switch3 \
    Switch4 Switch5 Switch6 TryCatch Inverter ForceSuccess ForceFailure KeepRunningUntilFailure \
    Repeat RetryUntilSuccessful RunOnce Precondition LoopInt LoopBool LoopDouble LoopString \
    SkipUnlessUpdated WaitValueUpdate Delay Timeout Sleep AlwaysSuccess AlwaysFailure Script \
    ScriptCondition WasEntryUpdated UnsetBlackboard SetBlackboard";

pub fn check_node(name: &Name, report: &mut Report) {
    let is_among = |list: &str| list.split(' ').any(|word| word == name.text);
    if is_among(TAGS) {
        refuse("node", name, "its XML has a tag of that name", report);
    } else if is_among(BUILT_IN) {
        refuse("node", name, "it has a built-in node of that name", report);
    }
}

pub fn check_port(name: &Name, report: &mut Report) {
    if ["name", "ID"].contains(&name.text.as_str()) {
        refuse("port", name, "every node has an attribute of that name", report);
    } else if !name.text.starts_with(|c: char| c.is_ascii_alphabetic()) {
        refuse("port", name, "a port's name must start with an ASCII letter", report);
    }
}

fn refuse(what: &str, name: &Name, why: &str, report: &mut Report) {
    let message = format!("BehaviorTree.CPP allows no {what} called `{}`: {why}", name.text);
    report.error(Code::Refused, name.span, message).help("rename it, so that Groot can show it");
}
