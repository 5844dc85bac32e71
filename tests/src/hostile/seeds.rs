//! Where each fuzz target starts: the project's own trees and scenarios, and what is made of them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use treeherd_compiler::Compiler;
use treeherd_vm::internals::recording::Feed;
use treeherd_vm::{Crowd, Program, RecordOptions};

use super::binary::{MESSAGE, stranger_to};
use super::drill::{self, FRAMES};
use crate::btcpp::generate::{self as xml, Dialect};
use crate::cases::{self, Conformance};
use crate::compilation;
use crate::generate::{Case, Dice, Family, Profile};

type Seeds = Vec<Vec<u8>>;

const FOLDERS: [&str; 5] = [
    "examples",
    "compiler/tests/files",
    "compiler/tests/mistakes",
    "tests/cases",
    "tests/cases/together",
];

/// The conformance cases are much alike, so one in this many is taken.
const STRIDE: usize = 8;

pub fn bt() -> Seeds {
    let cases = (0..24)
        .flat_map(|seed| [Profile::Restless, Profile::Society].map(|it| Case::new(it, seed)));
    let generated = cases.map(|case| case.text().into_bytes());
    let conformance = some(cases::language()).map(|case| case.tree.into_bytes());
    contents("bt").chain(generated).chain(conformance).collect()
}

pub fn json() -> Seeds {
    let manual = include_str!("../../../docs/json.md").split("```json\n").skip(1);
    let quoted = manual.filter_map(|rest| rest.split("```").next()).map(Vec::from);
    let whole = include_str!("../../../compiler/tests/files/every_node.json");
    let whole: Value = serde_json::from_str(whole).unwrap();
    let branches = whole["nodes"][0]["children"].as_array().unwrap().iter().map(|id| {
        let mut file = whole.clone();
        file["nodes"] = branch(whole["nodes"].as_array().unwrap(), id).into();
        file.to_string().into_bytes()
    });
    contents("json").chain(quoted).chain(branches).collect()
}

/// The node that has this `id`, and all that are under it.
fn branch(nodes: &[Value], id: &Value) -> Vec<Value> {
    let top = nodes.iter().find(|node| node["id"] == *id).unwrap();
    let below = top["children"].as_array().into_iter().flatten().flat_map(|id| branch(nodes, id));
    [top.clone()].into_iter().chain(below).collect()
}

pub fn xml() -> Seeds {
    // An element to a line, since lines are what the fuzzer moves about.
    let spread = |text: &str| text.replace("><", ">\n<").into_bytes();
    let conformance = cases::imported().into_iter().step_by(3).map(|case| spread(&case.tree));
    let dialects = [Dialect::Version4, Dialect::Version3, Dialect::Nav2].into_iter().cycle();
    let generated = dialects.zip(0..60).map(|(dialect, seed)| xml::Case::new(dialect, seed));
    let generated = generated.filter_map(|case| case.trial().ok());
    contents("xml").chain(conformance).chain(generated.map(|trial| spread(&trial.xml))).collect()
}

pub fn scenario() -> Seeds {
    let examples = paths("scenario").map(|path| {
        let stem = path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let mut trees = ["bt", "json", "xml"].iter().map(|format| format!("{stem}.{format}"));
        let tree = trees.find(|tree| path.with_file_name(tree).exists());
        let setting = tree.map(|tree| format!("file \"{tree}\"\n")).unwrap_or_default();
        setting + &fs::read_to_string(&path).unwrap()
    });
    let conformance = some(cases::language()).step_by(4);
    let conformance = conformance.map(|case| format!("file conformance.bt\n{}", case.scenario));
    examples.chain(conformance).map(String::into_bytes).collect()
}

pub fn compiled() -> Seeds {
    let mut files = Seeds::new();
    for path in ["bt", "json", "xml"].into_iter().flat_map(paths) {
        let (name, text) = (path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        files.extend([true, false].into_iter().filter_map(|strip| compile(name, &text, strip)));
    }
    files.extend(contents("btc"));
    let imported = some(cases::imported());
    files.extend(imported.filter_map(|case| compile("case.xml", case.tree.as_bytes(), true)));
    let kinds = Family::ALL
        .map(Family::profiles)
        .concat()
        .into_iter()
        .filter(|&(profile, _)| profile != Profile::Wide);
    for (profile, share) in kinds {
        let programs = (0..share as u64).map(|seed| Case::new(profile, seed).compile().unwrap());
        files.extend(programs.map(|it| treeherd_vm::format::encode(it.module(), None)));
    }
    files
}

pub fn save() -> Seeds {
    let saves = programs().enumerate().map(|(number, program)| {
        let mut crowd = drill::busy_crowd(&program);
        // A reload leaves calls that are owed for the nodes which are gone.
        if let Some(stranger) = stranger_to(&program).filter(|_| number % 5 == 0) {
            crowd.reload(stranger).unwrap();
        }
        match number % 4 {
            0 => crowd.save_agents(&Vec::from_iter(crowd.agents().take(2))).unwrap(),
            _ => crowd.save(),
        }
    });
    contents("save").chain(saves).collect()
}

pub fn recording() -> Seeds {
    let recordings = programs().enumerate().map(|(number, program)| {
        let mut crowd = Crowd::new(&program, program.default_tree()).unwrap();
        let agents = crowd.spawn_many(2);
        drill::band_together(&mut crowd, &agents);
        crowd.start_recording(RecordOptions::new().count_crowd(true));
        crowd.record_agent(agents[0]).unwrap();
        let (mut feed, mut messages) = (Feed::new(RecordOptions::new()), Vec::new());
        feed.watch(&mut crowd, 0);
        for frames in [0..FRAMES / 2, FRAMES / 2..FRAMES] {
            drill::live(&mut crowd, &agents, frames);
            messages.extend([MESSAGE, &feed.take(&mut crowd).unwrap()].concat());
            match stranger_to(&program).filter(|_| number % 5 == 0) {
                Some(stranger) => crowd.reload(stranger).unwrap(),
                None => crowd.load(&crowd.save()).unwrap(),
            };
        }
        if number % 3 == 0 { messages } else { crowd.recording().unwrap() }
    });
    contents("btr").chain(recordings).collect()
}

pub fn differential() -> Seeds {
    let mut dice = Dice::new(0);
    (0..200).map(|_| (0..1200).map(|_| dice.bits() as u8).collect()).collect()
}

fn programs() -> impl Iterator<Item = Program> {
    compiled().into_iter().map(|file| Program::load(&file).unwrap())
}

fn compile(name: &str, text: &[u8], strip: bool) -> Option<Vec<u8>> {
    compilation(Compiler::new().strip(strip), &[(name, text)]).into_bytes().ok()
}

fn some(cases: Vec<Conformance>) -> impl Iterator<Item = Conformance> {
    cases.into_iter().step_by(STRIDE)
}

fn contents(extension: &str) -> impl Iterator<Item = Vec<u8>> {
    paths(extension).map(|path| fs::read(path).unwrap())
}

fn paths(extension: &str) -> impl Iterator<Item = PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let entries = FOLDERS.iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    paths.sort();
    paths.into_iter()
}
