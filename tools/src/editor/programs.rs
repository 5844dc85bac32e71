//! The programs of a workspace, and the files and scenarios of each.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

/// What the compiler is given.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inputs {
    /// At least one.
    pub files: Rc<[String]>,
    /// The tree that a scenario asks for, if the program has XML, in which that makes it a root.
    pub xml_root: Option<String>,
}

/// The files of one program.
#[derive(Default, PartialEq)]
pub struct Members {
    /// With all that they import, whether or not it is there.
    pub files: BTreeSet<String>,
    /// Those that the compiler must be given too: an import spells them otherwise, as through a
    /// link, or is in a file that is too broken to be followed.
    pub given: BTreeSet<String>,
}

/// The programs that a scenario is played on.
#[derive(PartialEq)]
pub struct ScenarioPrograms {
    /// `None` if it has no tree.
    pub own: Option<Inputs>,
    /// By the files that each `reload` names.
    pub reloads: Vec<(Vec<String>, Inputs)>,
}

impl ScenarioPrograms {
    pub fn all(&self) -> impl Iterator<Item = &Inputs> {
        self.own.iter().chain(self.reloads.iter().map(|(_, inputs)| inputs))
    }
}

#[derive(Default)]
pub struct Programs {
    pub members: BTreeMap<Inputs, Members>,
    /// For each tree's file, the programs that judge it.
    pub judges: BTreeMap<String, Vec<Inputs>>,
    pub scenarios: BTreeMap<String, ScenarioPrograms>,
    /// The files that get diagnostics: those that are open or in a root folder, and the rest of
    /// their programs. That leaves out what merely lies beside an open file.
    pub reported: BTreeSet<String>,
    /// The files that were compiled to find all this out, so that any edit may change it.
    pub consulted: HashSet<String>,
}

impl Programs {
    /// The programs that judge the tree at `path`, or that the scenario there is played on.
    pub fn of(&self, path: &str) -> Vec<Inputs> {
        let played = self.scenarios.get(path).into_iter().flat_map(ScenarioPrograms::all);
        self.judges.get(path).into_iter().flatten().chain(played).cloned().collect()
    }

    /// Every program with the file at `path` in it, also one that only serves a scenario.
    pub fn containing(&self, path: &str) -> Vec<Inputs> {
        let containing = self.members.iter().filter(|(_, members)| members.files.contains(path));
        containing.map(|(inputs, _)| inputs.clone()).collect()
    }

    /// The scenarios that are played on any of `programs`.
    pub fn played_on(&self, programs: &BTreeSet<Inputs>) -> Vec<String> {
        let is_on =
            |played: &ScenarioPrograms| played.all().any(|inputs| programs.contains(inputs));
        self.scenarios.iter().filter(|(_, it)| is_on(it)).map(|(path, _)| path.clone()).collect()
    }
}
