//! The programs that a scenario's `reload` steps name.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use treeherd_vm::Program;
use treeherd_vm::format::limits::SCENARIO_RELOADS;

use super::folder::Folder;
use super::names::Names;

/// They are kept by their files, so that each is compiled once.
#[derive(Default)]
pub struct Reloads(HashMap<Vec<String>, (Program, Rc<Names>)>);

impl Reloads {
    /// The names in the program of `files`, for a crowd of `root` and of any `others`.
    pub fn names(
        &mut self,
        files: &[String],
        root: &str,
        others: &BTreeSet<String>,
        folder: &mut dyn Folder,
    ) -> Result<Rc<Names>, String> {
        if let Some((_, names)) = self.0.get(files) {
            return Ok(names.clone());
        }
        if self.0.len() == SCENARIO_RELOADS {
            let message = "too many different programs to reload: the limit is";
            return Err(format!("{message} {SCENARIO_RELOADS}"));
        }
        let program = folder.program(files)?;
        let names = Rc::new(Names::new(program.module(), root, others));
        names.require_root(&files[0], root)?;
        self.0.insert(files.to_vec(), (program, names.clone()));
        Ok(names)
    }

    /// One whose [`names`](Self::names) have been given.
    pub fn program(&self, files: &[String]) -> Program {
        self.0[files].0.clone()
    }
}
