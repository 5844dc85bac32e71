//! One program, compiled.

use std::cell::OnceCell;

use treeherd_compiler::analysis::Analysis;
use treeherd_compiler::{Compiler, Resolver};
use treeherd_vm::Program;

use super::files::{Overlay, kind};
use super::programs::{Inputs, Members};
use super::scenario::Compiled;
use crate::files::Kind;

pub enum Build {
    /// The program is loaded only for a scenario or a drawing.
    Source(Box<Analysis>, OnceCell<Option<Program>>),
    /// From a compiled file.
    Loaded(Program),
    /// A file that was given cannot be read, for this reason.
    Unreadable(String),
}

impl Build {
    pub fn new(inputs: &Inputs, members: &Members, overlay: &mut Overlay) -> Self {
        if let [path] = &inputs.files[..]
            && kind(path) == Some(Kind::Compiled)
        {
            let load = |bytes: Vec<u8>| Program::load(&bytes).map_err(|error| error.to_string());
            return match overlay.read(path).and_then(load) {
                Ok(program) => Self::Loaded(program),
                Err(why) => Self::Unreadable(format!("cannot load `{path}`: {why}")),
            };
        }
        // The compiler calls a file by the first path that it is given for it.
        let paths = Vec::from_iter(inputs.files.iter().chain(&members.given));
        let compiler = inputs.xml_root.iter().fold(Compiler::new(), Compiler::xml_root);
        Self::Source(Box::new(compiler.analyse(&paths, overlay)), OnceCell::new())
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        let Self::Source(analysis, _) = self else { return None };
        Some(analysis)
    }

    /// `None` if the source has errors.
    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Source(analysis, program) => {
                program.get_or_init(|| Program::load(analysis.compilation().bytes()?).ok()).as_ref()
            }
            Self::Loaded(program) => Some(program),
            Self::Unreadable(_) => None,
        }
    }

    /// What a scenario is played on, or why one of the files that it names cannot be had.
    pub fn compiled(&self) -> Result<Compiled<'_>, String> {
        if let Self::Unreadable(why) = self {
            return Err(why.clone());
        }
        let mut found = self.analysis().into_iter().flat_map(|it| it.compilation().diagnostics());
        match found.find(|it| it.code == "unreadable-file" && it.location.is_none()) {
            Some(unreadable) => Err(unreadable.message.clone()),
            None => Ok(Compiled { analysis: self.analysis(), program: self.program() }),
        }
    }
}
