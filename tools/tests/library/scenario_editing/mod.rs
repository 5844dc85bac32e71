//! What an editor is told about a scenario.

mod everywhere;
mod queries;
mod renaming;
mod running;

use std::collections::BTreeMap;
use std::ops::Range;

use treeherd_compiler::Resolver;
use treeherd_tools::editor::{Entry, Files, Workspace};

const SCENARIO: &str = "/game/guard.scenario";
const TREE: &str = "/game/guard.bt";

const GUARD: &str = r#"
enum Pace { Stroll, Hurry }
enum Door { North, South }
blackboard {
    /// Hit points.
    health: int = 100
    pace: Pace, target: agent, spot: vec2, alert: bool, name: string, plan: tree, 巡逻: int
}
group { order: Pace }
property weight: float
/// Something struck.
event Hit(damage: int, by: agent)
action Walk(pace: Pace, out reached: vec2)
instant Bark
condition Sees cached

tree Guard { Patrol; east: Watch }
tree Patrol { blackboard { post: int } Walk(pace: pace, reached: spot); wait until post > 0 }
tree Watch { blackboard { turns: int } wait until turns > 0; Bark; Sees }
tree Idle { running }
"#;

/// Files in memory, of which only those that begin with `listed` show in their folders.
#[derive(Default)]
struct Memory {
    files: BTreeMap<String, Vec<u8>>,
    listed: String,
}

impl Resolver for Memory {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self.files.get(path).cloned().ok_or_else(|| "there is no such file".to_owned())
    }
}

impl Files for Memory {
    fn list(&mut self, folder: &str) -> Vec<Entry> {
        let folder = format!("{}/", folder.trim_end_matches('/'));
        let listed = self.files.keys().filter(|path| path.starts_with(&self.listed));
        let names = listed.filter_map(|path| path.strip_prefix(&folder));
        names.filter(|name| !name.contains('/')).map(|name| Entry::File(name.into())).collect()
    }
}

/// A scenario in an editor, beside its trees.
struct Editor {
    workspace: Workspace<Memory>,
    text: String,
    /// Where the scenario had a `$`.
    cursor: usize,
}

impl Editor {
    fn new(scenario: &str) -> Self {
        Self::with(&[(TREE, GUARD)], scenario)
    }

    fn with(trees: &[(&str, &str)], scenario: &str) -> Self {
        let (text, cursor) = (scenario.replace('$', ""), scenario.find('$').unwrap_or(0));
        let files = trees.iter().copied().chain([(SCENARIO, &*text)]);
        let files = files.map(|(path, text)| (path.to_owned(), text.into())).collect();
        let mut workspace = Workspace::new(Memory { files, ..Memory::default() });
        workspace.add_folder("/game");
        workspace.edit(SCENARIO, text.clone());
        Self { workspace, text, cursor }
    }

    /// Each as `«text»: message`.
    fn diagnostics(&mut self) -> Vec<String> {
        let all = self.workspace.diagnostics(SCENARIO).into_iter();
        all.map(|it| format!("«{}»: {}", &self.text[it.location.unwrap().range], it.message))
            .collect()
    }
}

/// `text` after `edits`, which are in its order.
fn edited(text: &str, edits: impl DoubleEndedIterator<Item = (Range<usize>, String)>) -> String {
    let mut text = text.to_owned();
    edits.rev().for_each(|(range, new)| text.replace_range(range, &new));
    text
}

/// Makes a rename in the buffers.
fn rename(
    workspace: &mut Workspace<Memory>,
    path: &str,
    offset: usize,
    name: &str,
) -> Result<(), String> {
    for edits in workspace.rename(path, offset, name)?.chunk_by(|a, b| a.0.path == b.0.path) {
        let path = &edits[0].0.path;
        let old = workspace.text(path).unwrap();
        let edits = edits.iter().map(|(place, text)| (place.range.clone(), text.clone()));
        workspace.edit(path, edited(&old, edits));
    }
    Ok(())
}
