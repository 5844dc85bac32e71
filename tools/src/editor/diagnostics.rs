//! A file's diagnostics from all of its programs, and the order in which files are checked.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use treeherd_compiler::{Diagnostic, Severity};

use super::Workspace;
use super::files::{Files, is_scenario, split};

/// The files whose diagnostics the caller may have yet to learn.
#[derive(Default)]
pub struct Agenda {
    pending: BTreeSet<String>,
    /// Those of them that have been edited, the latest last.
    edited: Vec<String>,
    /// What the caller was last told of each file, unless that was nothing.
    told: HashMap<String, Vec<Diagnostic>>,
}

impl Agenda {
    pub fn add<'a>(&mut self, paths: impl IntoIterator<Item = &'a String>) {
        self.pending.extend(paths.into_iter().cloned());
    }

    pub fn edited(&mut self, path: &str) {
        self.edited.retain(|other| other != path);
        self.edited.push(path.to_owned());
        self.pending.insert(path.to_owned());
    }
}

impl<F: Files> Workspace<F> {
    /// Whether [`check_next`](Self::check_next) has nothing left to do.
    pub fn is_checked(&self) -> bool {
        self.is_updated() && self.agenda.pending.is_empty()
    }

    /// Does a little of the work that changes have left: it compiles one program at most. The file
    /// that was edited last comes first, and then the others that are open.
    ///
    /// It gives the diagnostics of any file that it is done with, if the file was edited or if they
    /// differ from those that it gave before. So an empty list clears a file.
    pub fn check_next(&mut self) -> Vec<(String, Vec<Diagnostic>)> {
        self.update();
        let Agenda { pending, edited, .. } = &mut self.agenda;
        let open = || self.buffers.keys().find(|path| pending.contains(*path));
        let Some(path) = edited.last().or_else(open).or(pending.first()).cloned() else {
            return Vec::new();
        };
        // It leaves the agenda first, so that a caller that survives a panic gets past this file.
        pending.remove(&path);
        let was_edited = edited.pop().is_some();

        let mut found = Vec::new();
        if self.programs.reported.contains(&path) {
            let mut due = self.programs.of(&path);
            due.retain(|inputs| !self.is_built(inputs));
            if let Some(inputs) = due.pop() {
                self.build(&inputs);
            }
            if !due.is_empty() {
                self.agenda.add([&path]);
                self.agenda.edited.extend(was_edited.then_some(path));
                return Vec::new();
            }
            found = self.diagnostics(&path);
        }
        let before = match found.is_empty() {
            true => self.agenda.told.remove(&path),
            false => self.agenda.told.insert(path.clone(), found.clone()),
        };
        let is_news = was_edited || before.unwrap_or_default() != found;
        Vec::from_iter(is_news.then_some((path, found)))
    }

    /// The errors and warnings of a file, in the order of its text. One with no location concerns
    /// the whole file.
    pub fn diagnostics(&mut self, path: &str) -> Vec<Diagnostic> {
        let mut found = match is_scenario(path) {
            true => self.scenario_diagnostics(path),
            false => self.tree_diagnostics(path),
        };
        found.sort_by_key(|it| it.location.as_ref().map(|at| at.range.start));
        found
    }

    /// The diagnostics that touch `range` and have fixes.
    pub fn fixes(&mut self, path: &str, range: Range<usize>) -> Vec<Diagnostic> {
        let mut found = self.diagnostics(path);
        found.retain(|it| {
            let at = it.location.as_ref().map_or(0..0, |at| at.range.clone());
            !it.fixes.is_empty() && at.start <= range.end && range.start <= at.end
        });
        found
    }

    fn tree_diagnostics(&mut self, path: &str) -> Vec<Diagnostic> {
        self.update();
        let judges = self.programs.of(path);
        // Each diagnostic, with the first program that has it and the number that do.
        let (mut merged, mut positions) = (Vec::new(), HashMap::new());
        for inputs in &judges {
            let (build, root) = (self.build(inputs), &inputs.files[0]);
            let all = build.analysis().into_iter().flat_map(|it| it.compilation().diagnostics());
            // It is no mistake that nothing imports a file of parts yet.
            for found in all.filter(|it| it.code != "no-tree") {
                let at = found.location.as_ref();
                if at.map_or(root, |at| &at.file) == path {
                    let key = (at.map(|at| at.range.clone()), found.code, found.message.clone());
                    let position = *positions.entry(key).or_insert_with(|| {
                        merged.push((found.clone(), root, 0));
                        merged.len() - 1
                    });
                    merged[position].2 += 1;
                }
            }
        }
        let settle = |(mut found, root, count): (Diagnostic, &String, usize)| {
            if count < judges.len() {
                if found.code == "unused" {
                    return None;
                }
                if found.severity == Severity::Error && root != path {
                    found.message += &format!(", as part of `{}`", split(root).1);
                }
            }
            Some(found)
        };
        merged.into_iter().filter_map(settle).collect()
    }
}
