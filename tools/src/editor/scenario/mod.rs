//! Answers an editor's questions about the text of one scenario.
//!
//! The scenario's own reader goes through it once, without playing it. The roles that the grammar
//! notes become `mention`s, and each query is a look at those. A `version` is one of the programs
//! that the lines are about: the scenario's own, or one that it reloads.

#[allow(clippy::wildcard_enum_match_arm, reason = "it matches roles, and no nodes")]
mod cursor;
mod diagnostics;
mod expectation;
mod glossary;
mod mention;
mod navigation;
#[allow(clippy::wildcard_enum_match_arm, reason = "`Type` is not exhaustive")]
mod offers;
mod reading;
mod rename;
mod run;
mod structure;
mod unfinished;
mod version;

use std::collections::{BTreeMap, BTreeSet};

use treeherd_compiler::analysis::Analysis;
use treeherd_vm::Program;
use treeherd_vm::format::limits::{DIAGNOSTICS, SCENARIO_RELOADS};

use crate::scenario::Settings;
use crate::scenario::lines::lines;
use crate::scenario::reader::RELOAD;
use crate::scenario::tokens::Tokens;
use diagnostics::Problem;
use mention::Mention;
pub use navigation::Target;
use reading::Reading;
pub use run::Played;
use version::Versions;

/// Reading stops after this many lines with a mistake, since each costs a look at every name.
const MOST_PROBLEMS: usize = 10 * DIAGNOSTICS;

/// What there is of a program. The default stands for one that has not been found.
#[derive(Clone, Copy, Default)]
pub struct Compiled<'a> {
    /// `None` for a compiled file.
    pub analysis: Option<&'a Analysis>,
    /// `None` if it has errors.
    pub program: Option<&'a Program>,
}

/// The programs that a scenario is about.
#[derive(Default)]
pub struct Programs<'a> {
    pub own: Compiled<'a>,
    /// That of each of its [`reloads`], or why there is none.
    pub reloaded: BTreeMap<Vec<String>, Result<Compiled<'a>, String>>,
}

/// A scenario that has been read.
pub struct Scenario<'a> {
    path: &'a str,
    text: &'a str,
    versions: Versions<'a>,
    /// In the order of the text.
    mentions: Vec<Mention>,
    problems: Vec<Problem<'a>>,
}

impl<'a> Scenario<'a> {
    pub fn new(path: &'a str, text: &'a str, programs: &Programs<'a>) -> Self {
        let versions = Versions::new(text, programs);
        let (mut mentions, mut problems) = (Vec::new(), Vec::new());
        let mut reading = Reading::new(&versions);
        for line in lines(text) {
            let read = reading.read(line);
            mentions.extend(read.mentions);
            problems.extend(read.problem);
            if problems.len() == MOST_PROBLEMS {
                break;
            }
        }
        Self { path, text, versions, mentions, problems }
    }
}

/// Those of the settings in `text` that have no mistake.
pub fn settings(text: &str) -> Settings {
    let mut settings = Settings::default();
    // The reader finds the same mistakes.
    _ = settings.add(text);
    settings
}

/// The files of each different `reload` in `text`, as they are written.
pub fn reloads(text: &str) -> Vec<Vec<String>> {
    let files = lines(text).filter(|line| line.text.contains(RELOAD)).filter_map(|line| {
        let tokens = Tokens::new(line.text).ok().filter(|it| !it.sees(1, ':'))?;
        let (step, files) = tokens.rest().split_first()?;
        let is_reload = step.text == RELOAD && !files.is_empty();
        is_reload.then(|| Vec::from_iter(files.iter().map(|file| file.text.clone())))
    });
    let mut seen = BTreeSet::new();
    files.filter(|files| seen.insert(files.clone())).take(SCENARIO_RELOADS).collect()
}
