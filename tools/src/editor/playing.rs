//! Scenarios, on the programs that the workspace finds for them.

use std::path::Path;
use std::rc::Rc;

use treeherd_compiler::{Diagnostic, Resolver, decode_text, skim};

use super::Workspace;
use super::build::Build;
use super::files::{Files, split};
use super::programs::Inputs;
use super::scenario::{Played, Programs, Scenario};
use crate::files::no_tree_help;

/// How a scenario fared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// Whether `treeherd test` would pass it.
    pub passed: bool,
    /// What happened, for people.
    pub report: String,
}

impl<F: Files> Workspace<F> {
    /// Plays a scenario as `treeherd test` does, but on the open buffers, and with its saves in
    /// memory. Each `>` line that is wrong has a diagnostic until the scenario or its tree changes.
    pub fn run(&mut self, path: &str) -> Run {
        match self.play(path) {
            Ok(Played { passed, report, diagnostics, .. }) => {
                self.failures.insert(path.to_owned(), diagnostics);
                self.agenda.add([&path.to_owned()]);
                Run { passed, report }
            }
            Err(report) => Run { passed: false, report },
        }
    }

    /// The whole text of a scenario, with the `>` lines that say what happens now.
    ///
    /// # Errors
    ///
    /// With the reason, if it cannot be played.
    pub fn bless(&mut self, path: &str) -> Result<String, String> {
        self.play(path)?.blessed
    }

    fn play(&mut self, path: &str) -> Result<Played, String> {
        let stage = self.stage(path)?;
        if let Some(Diagnostic { message, help, .. }) = stage.missing_tree() {
            return Err(Vec::from_iter([message].into_iter().chain(help)).join("; "));
        }
        let mut overlay = self.overlay();
        Ok(stage.scenario().run(&mut |name| {
            let save = skim::beside(path, name, &mut overlay);
            overlay.read(&save).map_err(|why| format!("cannot read `{save}`: {why}"))
        }))
    }

    pub(super) fn scenario_diagnostics(&mut self, path: &str) -> Vec<Diagnostic> {
        let stage = match self.stage(path) {
            Ok(stage) => stage,
            Err(_) if !self.programs.scenarios.contains_key(path) => return Vec::new(),
            Err(why) => return vec![Diagnostic::error("unreadable-file", why)],
        };
        let failures = self.failures.get(path).into_iter().flatten().cloned();
        let found = stage.missing_tree().into_iter().chain(stage.scenario().diagnostics());
        found.chain(failures).collect()
    }

    pub(super) fn with_scenario<T>(
        &mut self,
        path: &str,
        ask: impl FnOnce(&Scenario) -> T,
    ) -> Option<T> {
        Some(ask(&self.stage(path).ok()?.scenario()))
    }

    /// The scenario at `path` with its programs, all up to date.
    pub(super) fn stage<'a>(&mut self, path: &'a str) -> Result<Stage<'a>, String> {
        self.update();
        if !self.programs.scenarios.contains_key(path) {
            return Err(format!("`{path}` is no scenario that is open or in the workspace"));
        }
        let read = |bytes: Vec<u8>| decode_text(&bytes).map_err(|error| error.to_string());
        let text = match self.buffers.get(path) {
            Some(text) => text.to_string(),
            None => (self.files.read(path).and_then(read))
                .map_err(|why| format!("cannot read `{path}`: {why}"))?,
        };
        Ok(Stage { path, text, builds: self.builds_for(path, Self::build) })
    }

    /// What `build` makes of each of the programs of the scenario at `path`.
    pub(super) fn builds_for(
        &mut self,
        path: &str,
        mut build: impl FnMut(&mut Self, &Inputs) -> Rc<Build>,
    ) -> Builds {
        let named = &self.programs.scenarios[path];
        let (own, reloads) = (named.own.clone(), named.reloads.clone());
        Builds {
            own: own.map(|inputs| build(self, &inputs)),
            reloads: reloads.into_iter().map(|(files, it)| (files, build(self, &it))).collect(),
        }
    }
}

/// Owns all that a [`Scenario`] borrows.
pub struct Stage<'a> {
    path: &'a str,
    text: String,
    builds: Builds,
}

/// The programs of one scenario.
pub struct Builds {
    own: Option<Rc<Build>>,
    reloads: Vec<(Vec<String>, Rc<Build>)>,
}

impl Builds {
    pub fn programs(&self) -> Programs<'_> {
        Programs {
            own: self.own.as_ref().and_then(|build| build.compiled().ok()).unwrap_or_default(),
            reloaded: self
                .reloads
                .iter()
                .map(|(files, it)| (files.clone(), it.compiled()))
                .collect(),
        }
    }
}

impl Stage<'_> {
    pub fn scenario(&self) -> Scenario<'_> {
        Scenario::new(self.path, &self.text, &self.builds.programs())
    }

    fn missing_tree(&self) -> Option<Diagnostic> {
        let Some(build) = &self.builds.own else {
            let message = format!("found no tree for `{}`", split(self.path).1);
            let mut missing = Diagnostic::error("no-tree", message);
            missing.help = Some(no_tree_help(Path::new(self.path)));
            return Some(missing);
        };
        build.compiled().err().map(|why| Diagnostic::error("unreadable-file", why))
    }
}
