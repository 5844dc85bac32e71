//! What each word of the scenario language means.

use crate::scenario::roster::Member;

#[derive(PartialEq, Eq)]
pub struct Entry {
    /// It begins with the word.
    pub usage: &'static str,
    /// Whose name can stand before it, with a colon.
    pub subjects: &'static [Member],
    pub meaning: &'static str,
}

impl Entry {
    pub fn word(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

/// The step or setting that begins with `word`.
pub fn step(word: &str) -> Option<&'static Entry> {
    STEPS.iter().find(|entry| entry.word() == word)
}

/// A word inside a step, or in a `>` line.
pub fn word(word: &str) -> Option<&'static Entry> {
    WORDS.iter().find(|entry| entry.word() == word)
}

const fn anyone(usage: &'static str, meaning: &'static str) -> Entry {
    Entry { usage, subjects: &[Member::Agent, Member::Group], meaning }
}

const fn agent(usage: &'static str, meaning: &'static str) -> Entry {
    Entry { usage, subjects: &[Member::Agent], meaning }
}

const fn plain(usage: &'static str, meaning: &'static str) -> Entry {
    Entry { usage, subjects: &[], meaning }
}

#[rustfmt::skip]
static STEPS: [Entry; 31] = [
    plain("tick [duration]", "Runs one frame, of a sixtieth of a second unless a time is given."),
    anyone("set key = value", "Writes a key or a property, at once."),
    anyone("print key", "Adds the value of a key or a property to the trace."),
    anyone("send Event(field: value)", "Sends an event, for the next tick. A field that is left out is zero."),
    plain("broadcast Event(field: value)", "Sends an event to every agent, for the next tick."),
    agent("finish Action(out: value) success|failure", "Ends every unfinished call of an action. There need not be one."),
    agent("answer Leaf(out: value) running|success|failure", "Sets the host's answer to a leaf from now on."),
    agent("reply Leaf(out: value) running|success|failure", "Answers one call of a leaf. Several are used in order, before any `answer`."),
    agent("invalidate Condition", "Makes a `cached` condition ask again. `answer` alone does not."),
    agent("interval duration", "Ticks the agent at most once in each interval. `0s` is every frame."),
    agent("suspend", "Suspends the agent in the next frame."),
    agent("resume", "Resumes the agent in the next frame."),
    agent("restart", "Starts the agent's tree again in the next frame."),
    agent("defer", "Keeps the agent from its tick in the next frame, as a budget would."),
    agent("become Tree", "Gives the agent another tree."),
    plain("spawn name [as Tree]", "Adds an agent, with the scenario's tree or another."),
    plain("despawn agent", "Removes an agent. Its name is still a value."),
    plain("group name", "Makes a group."),
    plain("join agent group", "Moves an agent to a group."),
    plain("leave agent", "Takes an agent out of its group."),
    plain("occupy thing [, places]", "Others take all the room at an agent, a handle or an enum's value, or free places until so many are held."),
    plain("vacate thing", "The others of an `occupy` leave."),
    agent("grant thing", "Gives the agent's claims a place there, ahead of the others of an `occupy`."),
    plain("save file", "Writes the crowd's state to a file. A run in the editor keeps it in memory."),
    plain("load file", "Replaces the crowd's state with a saved one."),
    plain("restore save", "Loads a save that is written in the line, and forgets the host's answers and properties."),
    plain("reload file ...", "Moves the crowd to an edited tree. The lines below are about that tree."),
    plain("file path", "A file of the tree, relative to the scenario. Repeat it for several."),
    plain("tree Tree", "The root tree. By default it is the first."),
    plain("drive events|polling|hybrid", "When agents are ticked. By default it is `events`."),
    plain("seed number", "The seed of the random draws. By default it is 0."),
];

#[rustfmt::skip]
static WORDS: [Entry; 22] = [
    plain("as Tree", "Chooses the new agent's tree."),
    plain("set key = value", "The host writes this key or property inside the call."),
    plain("running", "The action goes on."),
    plain("success", "It succeeds. For a condition, it holds."),
    plain("failure", "It fails. For a condition, it does not hold."),
    plain("skipped", "The root fails after a `skip`."),
    plain("events", "An agent is ticked only when something that it depends on has changed."),
    plain("polling", "Every agent is ticked in every frame."),
    plain("hybrid", "An agent is ticked from its root for an event, an ended action or a timer. A write alone interrupts nothing."),
    plain("tree", "The agent's tree."),
    plain("group", "The agent's group."),
    plain("members", "The agents in the group."),
    plain("holders thing", "Who holds a place at an agent, a handle or an enum's value, in slot order."),
    plain("waiters thing", "Who waits for a place at an agent, a handle or an enum's value, longest first."),
    plain("start Action(parameter: value)", "An action starts."),
    plain("update Action", "An `updates` action is called again."),
    plain("abort Action", "An unfinished action is cut short."),
    plain("suspend Action", "The agent of an unfinished action is suspended."),
    plain("resume Action", "The agent of an unfinished action is resumed."),
    plain("call Leaf(parameter: value)", "An instant or a condition is called."),
    plain("done success|failure|skipped", "The root ends."),
    plain("print key = value", "What the `print` step above shows."),
];
