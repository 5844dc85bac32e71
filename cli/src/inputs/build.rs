//! What some files turn out to be: source, which is compiled at once, or a compiled file.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use treeherd_bindings::files::Disk;
use treeherd_compiler::{Compilation, Compiler, Severity, decode_text};
use treeherd_tools::files::only_declares;
use treeherd_tools::wording::counted;
use treeherd_vm::Program;

use crate::failure::Failure;
use crate::files::{self, Kind};
use crate::terminal::complain;

pub enum Build {
    Source(Compilation),
    /// Not yet verified.
    Compiled(PathBuf, Vec<u8>),
}

impl Build {
    pub fn new(paths: &[PathBuf], compiler: Compiler) -> Result<Self, Failure> {
        Self::reading(paths, compiler, files::read)
    }

    /// Builds from what `read` gives, for the `paths` and for their imports.
    pub fn reading(
        paths: &[PathBuf],
        compiler: Compiler,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Failure> {
        // Each is read once, since it may be a pipe.
        let mut contents = HashMap::new();
        let mut names = Vec::new();
        for path in paths {
            if contents.contains_key(path) {
                continue;
            }
            match read(path) {
                Ok(bytes)
                    if files::is_compiled(&bytes) || Kind::of(path) == Some(Kind::Compiled) =>
                {
                    return match paths {
                        [_] => Ok(Self::Compiled(path.clone(), bytes)),
                        _ => Err(Failure::new(format!(
                            "`{}` is compiled already, and cannot be joined with other files",
                            path.display()
                        ))),
                    };
                }
                source => _ = contents.insert(path.clone(), source),
            }
            names.push(files::name(path).map_err(Failure::new)?);
        }
        let mut resolver = Disk(|path: &Path| contents.remove(path).unwrap_or_else(|| read(path)));
        Ok(Self::Source(compiler.compile(&names, &mut resolver)))
    }

    /// Whether it is source that has no tree, and no mistake besides. Such a file serves another.
    pub fn only_declares(&self) -> bool {
        matches!(self, Self::Source(compilation) if only_declares(compilation))
    }

    /// The source files that were read, imports included.
    pub fn sources(&self) -> Vec<&Path> {
        match self {
            Self::Source(compilation) => compilation.files().map(Path::new).collect(),
            Self::Compiled(..) => Vec::new(),
        }
    }

    /// The compiled file, unless the source has errors.
    pub fn bytes(&self) -> Result<&[u8], Failure> {
        match self {
            Self::Source(compilation) => compilation.bytes().ok_or(Failure::Shown),
            Self::Compiled(_, bytes) => Ok(bytes),
        }
    }

    /// Verifies the compiled file. The caller must have shown the diagnostics.
    pub fn program(&self) -> Result<Program, Failure> {
        Program::load(self.bytes()?).map_err(|error| match self {
            Self::Source(_) => Failure::new(error),
            Self::Compiled(path, bytes) => {
                let is_source =
                    bytes.iter().any(|byte| b"{<".contains(byte)) && decode_text(bytes).is_ok();
                let help = is_source.then(|| {
                    "it holds source: end its name in `.bt`, `.json` or `.xml`".to_owned()
                });
                Failure::new(format!("cannot load `{}`: {error}", path.display())).help(help)
            }
        })
    }

    pub fn show_diagnostics(&self) {
        let Self::Source(compilation) = self else { return };
        let all = compilation.diagnostics();
        if all.is_empty() {
            return;
        }
        let errors = all.iter().filter(|found| found.severity == Severity::Error).count();
        let counts = [(errors, "error"), (all.len() - errors, "warning")];
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts.map(|&(count, noun)| counted(count, noun)).collect();
        complain(format!("{}\n\n{}\n", compilation.render(true).trim_end(), counts.join(", ")));
    }
}
