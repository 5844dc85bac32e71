//! From the files named on a command line to a program, whether they are source or compiled.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use treeherd::wording::{counted, suggestion};
use treeherd_compiler::{Compilation, Compiler, Severity, decode_text};
use treeherd_vm::Program;
use treeherd_vm::format::TreeId;

use super::xml::XmlArguments;
use crate::failure::{Failure, reason};
use crate::files::{self, Kind};
use crate::terminal::complain;

/// How every command is given a tree.
#[derive(clap::Args)]
pub struct TreeArguments {
    /// Source files (.bt, .json, .xml), which together form one program, or one compiled file (.btc)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The root tree [default: the first]
    #[arg(long, value_name = "NAME")]
    pub tree: Option<String>,
    #[command(flatten)]
    pub xml: XmlArguments,
}

impl TreeArguments {
    pub fn compiler(&self) -> Compiler {
        self.xml.compiler(self.tree.as_deref())
    }

    /// Builds the files, and shows any diagnostics.
    pub fn load(&self) -> Result<Loaded, Failure> {
        self.open(Build::new(&self.files, self.compiler())?)
    }

    /// As [`load`](Self::load), for files that have been built.
    pub fn open(&self, build: Build) -> Result<Loaded, Failure> {
        build.show_diagnostics();
        let program = build.program()?;
        let tree = find(&program, self.tree.as_deref())?;
        Ok(Loaded { build, program, tree })
    }
}

/// A sound program, where it came from, and the root that was asked for.
pub struct Loaded {
    pub build: Build,
    pub program: Program,
    pub tree: TreeId,
}

/// What some files turned out to be.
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
        let mut resolver = |name: &str| {
            let path = Path::new(name);
            let source = contents.remove(path).unwrap_or_else(|| read(path));
            source.map_err(|error| reason(&error))
        };
        Ok(Self::Source(compiler.compile(&names, &mut resolver)))
    }

    /// Whether it is source that has no tree, and no mistake besides. Such a file serves another.
    pub fn only_declares(&self) -> bool {
        let Self::Source(compilation) = self else { return false };
        matches!(compilation.diagnostics(), [only] if only.code == "no-tree")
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

/// The program in `paths`, after showing any diagnostics.
pub fn load(paths: &[PathBuf], compiler: Compiler) -> Result<Program, Failure> {
    let build = Build::new(paths, compiler)?;
    build.show_diagnostics();
    build.program()
}

/// The name of the tree that [`find`] finds.
pub fn root<'a>(program: &'a Program, name: Option<&str>) -> Result<&'a str, Failure> {
    find(program, name).map(|tree| program.module().trees[tree].name.as_str())
}

/// The tree called `name`, or else the default one.
pub fn find(program: &Program, name: Option<&str>) -> Result<TreeId, Failure> {
    let name = name.unwrap_or(program.default_tree());
    let found = program.module().trees.rows().find(|(_, tree)| tree.name == name);
    found.map(|(id, _)| id).ok_or_else(|| {
        let message = format!("there is no root tree called `{name}`");
        Failure::new(message).help(suggestion(name, program.trees()))
    })
}
