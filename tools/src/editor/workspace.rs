//! The state of an editor, and what a change makes out of date.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem::{replace, take};
use std::rc::Rc;
use std::sync::Arc;

use treeherd_compiler::Diagnostic;

use super::build::Build;
use super::diagnostics::Agenda;
use super::files::{Buffers, Files, Overlay, as_folder};
use super::index::Index;
use super::programs::{Inputs, Programs};

/// The trees and scenarios that an editor has open, or has in its folders.
///
/// Telling it of a change costs next to nothing. A question compiles what it needs, and the result
/// is kept until one of that program's files changes.
pub struct Workspace<F> {
    pub(super) files: F,
    pub(super) buffers: Buffers,
    folders: BTreeSet<String>,
    pub(super) index: Index,
    pub(super) programs: Programs,
    /// Whether `programs` must be found again, whatever the index says.
    is_rearranged: bool,
    /// The latest build of each program, and whether it is up to date.
    builds: HashMap<Inputs, (Rc<Build>, bool)>,
    pub(super) agenda: Agenda,
    /// What went otherwise than expected in each scenario that has been run since its last change.
    pub(super) failures: HashMap<String, Vec<Diagnostic>>,
}

impl<F: Files> Workspace<F> {
    /// A workspace with no folders and nothing open.
    pub fn new(files: F) -> Self {
        Self {
            files,
            buffers: Buffers::new(),
            folders: BTreeSet::new(),
            index: Index::default(),
            programs: Programs::default(),
            is_rearranged: false,
            builds: HashMap::new(),
            agenda: Agenda::default(),
            failures: HashMap::new(),
        }
    }

    /// Its files. After changing one, call [`changed_on_disk`](Self::changed_on_disk).
    pub fn files_mut(&mut self) -> &mut F {
        &mut self.files
    }

    /// Takes in all below a folder, but for what is hidden, `target` and `node_modules`.
    pub fn add_folder(&mut self, path: &str) {
        self.is_rearranged |= self.folders.insert(as_folder(path));
    }

    /// Undoes [`add_folder`](Self::add_folder).
    pub fn remove_folder(&mut self, path: &str) {
        self.is_rearranged |= self.folders.remove(&as_folder(path));
    }

    /// Opens a file or changes its buffer, which stands for it until it is closed. There need be no
    /// such file.
    pub fn edit(&mut self, path: &str, text: String) {
        if self.buffers.insert(path.to_owned(), text.into()).is_none() {
            self.is_rearranged = true;
            self.index.doubt(path);
        }
        self.index.doubt_file(path);
        self.agenda.edited(path);
    }

    /// Drops a file's buffer, and with it what has not been saved.
    pub fn close(&mut self, path: &str) {
        self.is_rearranged |= self.buffers.remove(path).is_some();
        self.index.doubt(path);
        self.forget_run(path);
    }

    /// Notes that a file or a whole folder has been created, changed or deleted.
    pub fn changed_on_disk(&mut self, path: &str) {
        self.index.doubt(path);
    }

    /// The text that the ranges in a file index: its buffer, or else its decoded contents.
    pub fn text(&mut self, path: &str) -> Option<Arc<str>> {
        if let Some(text) = self.buffers.get(path) {
            return Some(text.clone());
        }
        self.update();
        let built = self.programs.of(path).into_iter().filter(|inputs| self.is_built(inputs));
        let mut analyses = built.filter_map(|inputs| self.builds[&inputs].0.analysis());
        let source = analyses.find_map(|it| it.compilation().source(path)).map(Arc::from);
        source.or_else(|| self.overlay().decoded(path).map(Arc::from))
    }

    pub(super) fn overlay(&mut self) -> Overlay<'_> {
        Overlay { files: &mut self.files, buffers: &self.buffers }
    }

    pub(super) fn is_updated(&self) -> bool {
        !self.is_rearranged && !self.index.has_doubts()
    }

    /// Takes in the changes since the last time.
    pub(super) fn update(&mut self) {
        let mut overlay = Overlay { files: &mut self.files, buffers: &self.buffers };
        let changes = self.index.update(&mut overlay);
        let is_consulted = changes.files.iter().any(|it| self.programs.consulted.contains(it));
        let mut outdated = BTreeSet::new();
        if take(&mut self.is_rearranged) || changes.are_structural || is_consulted {
            let found = Programs::find(&self.folders, &mut self.index, &mut overlay);
            let (old, new) = (replace(&mut self.programs, found), &self.programs);
            self.builds.retain(|inputs, _| new.members.contains_key(inputs));
            outdated.extend(differences(&old.members, &new.members).cloned());
            self.agenda.add(differences(&old.judges, &new.judges));
            self.agenda.add(old.reported.symmetric_difference(&new.reported));
            let scenarios = Vec::from_iter(differences(&old.scenarios, &new.scenarios).cloned());
            scenarios.iter().for_each(|path| self.forget_run(path));
            self.agenda.add(&scenarios);
        }
        if changes.files.is_empty() && outdated.is_empty() {
            return;
        }
        let changed = BTreeSet::from_iter(changes.files);
        for (inputs, members) in &self.programs.members {
            if outdated.contains(inputs) || !members.files.is_disjoint(&changed) {
                outdated.insert(inputs.clone());
                self.agenda.add(&members.files);
                self.builds.entry(inputs.clone()).and_modify(|(_, is_fresh)| *is_fresh = false);
            }
        }
        for path in self.programs.played_on(&outdated).iter().chain(&changed) {
            self.failures.remove(path);
            self.agenda.add([path]);
        }
    }

    fn forget_run(&mut self, path: &str) {
        self.agenda.add(self.failures.remove_entry(path).as_ref().map(|(path, _)| path));
    }

    pub(super) fn is_built(&self, inputs: &Inputs) -> bool {
        self.builds.get(inputs).is_some_and(|&(_, is_fresh)| is_fresh)
    }

    /// One of `programs`, up to date as of the last [`update`](Self::update).
    pub(super) fn build(&mut self, inputs: &Inputs) -> Rc<Build> {
        if !self.is_built(inputs) {
            // The old one is freed first, so that there are never two.
            self.builds.remove(inputs);
            let mut overlay = Overlay { files: &mut self.files, buffers: &self.buffers };
            let build = Build::new(inputs, &self.programs.members[inputs], &mut overlay);
            self.builds.insert(inputs.clone(), (Rc::new(build), true));
        }
        self.builds[inputs].0.clone()
    }

    /// The programs that judge the tree at `path`, each built when the iterator comes to it.
    pub(super) fn judges(&mut self, path: &str) -> impl Iterator<Item = Rc<Build>> + use<'_, F> {
        self.update();
        let judges = self.programs.judges.get(path).cloned().unwrap_or_default();
        judges.into_iter().map(|inputs| self.build(&inputs))
    }

    /// A program that judges the tree at `path`, perhaps from before the latest edits.
    pub(super) fn latest_judge(&mut self, path: &str) -> Option<Rc<Build>> {
        let mut judges = self.programs.judges.get(path).into_iter().flatten();
        let latest = judges.find_map(|inputs| Some(self.builds.get(inputs)?.0.clone()));
        latest.or_else(|| self.judges(path).next())
    }
}

/// The keys that only one of the maps has, or whose values differ.
fn differences<'a, K: Ord, V: PartialEq>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = &'a K> {
    old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key))
}
