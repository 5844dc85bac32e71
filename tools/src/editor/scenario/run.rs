//! Plays a scenario from its buffer.

use std::collections::HashMap;

use treeherd_compiler::Diagnostic;
use treeherd_vm::Program;
use treeherd_vm::format::limits::DIAGNOSTICS;

use super::diagnostics::Certainty;
use super::version::{OWN, Versions};
use super::{Scenario, settings};
use crate::scenario::expectations::differences;
use crate::scenario::lines::lines;
use crate::scenario::{self, Folder, Mistakes, TraceLine};
use crate::wording::counted;

/// Gives the save of this name beside the scenario, or a whole message.
type ReadSave<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

/// What came of playing a scenario.
pub struct Played {
    pub passed: bool,
    /// One line.
    pub report: String,
    /// What only playing shows: the `>` lines that are wrong, or a step that cannot be played.
    pub diagnostics: Vec<Diagnostic>,
    /// The scenario with the `>` lines that it should have, or why it cannot be played.
    pub blessed: Result<String, String>,
}

impl Scenario<'_> {
    /// Plays it as `treeherd test` does, except that no file is written. `read` is only asked for
    /// the saves that the scenario loads and has not made itself.
    pub fn run(&self, read: &mut ReadSave<'_>) -> Played {
        let trace = match self.play(read) {
            Ok(trace) => trace,
            Err(mistakes) => {
                let mut played = self.failed(&mistakes);
                if self.problems.iter().any(|it| it.certainty == Certainty::Error) {
                    played.diagnostics.clear();
                }
                return played;
            }
        };
        let blessed = Ok(scenario::bless(self.text, &trace));
        match differences(self.text, &trace, DIAGNOSTICS) {
            Some(mistakes) => Played { blessed, ..self.failed(&mistakes) },
            None => {
                let report = format!("passed, with {} of trace", counted(trace.len(), "line"));
                Played { passed: true, report, diagnostics: Vec::new(), blessed }
            }
        }
    }

    fn play(&self, read: &mut ReadSave<'_>) -> Result<Vec<TraceLine>, Mistakes> {
        let own = self.versions.all[OWN].compiled;
        let program = own.program.ok_or_else(|| match own.analysis {
            Some(_) => Mistakes::unplaced("the scenario's tree has errors"),
            None => Mistakes::unplaced("found no tree for the scenario"),
        })?;
        if !scenario::has_steps(self.text) {
            return Err(Mistakes::unplaced("the scenario has no steps, so it tests nothing"));
        }
        let settings = settings(self.text);
        let root = settings.tree.as_deref().unwrap_or(program.default_tree());
        let mut folder = Unwritten { versions: &self.versions, saves: HashMap::new(), read };
        scenario::play(program, root, self.text, settings.options(), &mut folder)
    }

    fn failed(&self, Mistakes(mistakes): &Mistakes) -> Played {
        let lines = Vec::from_iter(lines(self.text));
        let mut diagnostics = Vec::from_iter(mistakes.iter().map(|(mistake, line)| {
            self.diagnostic(mistake, line.as_ref().map(|(number, _)| lines[number - 1]))
        }));
        let Diagnostic { message, location, .. } = &diagnostics[0];
        let place = location.as_ref().map(|it| format!(" at line {}", it.line)).unwrap_or_default();
        let report = match diagnostics.len() - 1 {
            0 => format!("failed{place}: {message}"),
            more => format!("failed{place}: {message} (and {more} more)"),
        };
        diagnostics.retain(|it| it.location.is_some());
        Played { passed: false, blessed: Err(report.clone()), report, diagnostics }
    }
}

/// A folder whose saves stay in memory. A buffer is a draft, so playing it must not replace a file
/// that the saved scenario, or another, relies on.
struct Unwritten<'a, 'b> {
    versions: &'a Versions<'b>,
    saves: HashMap<Vec<String>, Vec<u8>>,
    read: &'a mut ReadSave<'a>,
}

impl Folder for Unwritten<'_, '_> {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        self.saves.get(&parts(name)).cloned().map_or_else(|| (self.read)(name), Ok)
    }

    fn write(&mut self, name: &str, save: &[u8]) -> Result<(), String> {
        self.saves.insert(parts(name), save.to_vec());
        Ok(())
    }

    fn program(&mut self, names: &[String]) -> Result<Program, String> {
        let index = self.versions.reloaded.get(names).cloned().transpose()?;
        let program = index.and_then(|index| self.versions.all[index].compiled.program);
        program.cloned().ok_or_else(|| format!("cannot reload: `{}` does not compile", names[0]))
    }
}

/// The same for `saves/a` and `.\saves\a`.
fn parts(path: &str) -> Vec<String> {
    path.split(['/', '\\']).filter(|&part| part != ".").map(str::to_owned).collect()
}
