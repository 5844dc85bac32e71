//! Hot reload: noticing that the tree's source has been saved, and moving the scene to it.

use std::{fmt, fs};

use treeherd_compiler::Compiler;
use treeherd_vm::Program;

use crate::scene::Scene;

/// Files, each with its contents or the reason that it could not be read.
type Files = Vec<(String, Result<Vec<u8>, String>)>;

/// The tree's file and its imports. They are read by name and compared by contents, so it makes no
/// difference how an editor saves them.
pub struct Source {
    path: String,
    compiled: Files,
    last_seen: Files,
}

/// What came of a reload.
#[derive(Debug, PartialEq, Eq)]
pub enum Notice {
    /// The scene runs the new tree. With any warnings, and whatever state did not carry over.
    Reloaded(String),
    /// The scene runs the tree that it had, for this reason.
    Refused(String),
}

impl Source {
    /// Moves `scene` to the tree at `path`, which is watched from now on even if it is refused.
    pub fn open(path: &str, scene: &mut impl Scene) -> (Self, Notice) {
        let mut source =
            Self { path: path.into(), compiled: Files::new(), last_seen: Files::new() };
        let notice = source.load(scene);
        (source, notice)
    }

    /// Reloads if the files have changed, once two calls in a row have found them the same: a save
    /// can take several steps.
    pub fn poll(&mut self, scene: &mut impl Scene) -> Option<Notice> {
        let now = self.compiled.iter().map(|(path, _)| (path.clone(), read(path)));
        let before = std::mem::replace(&mut self.last_seen, now.collect());
        (self.last_seen == before && before != self.compiled).then(|| self.load(scene))
    }

    fn load(&mut self, scene: &mut impl Scene) -> Notice {
        match self.compile_into(scene) {
            Ok(remarks) => Notice::Reloaded(remarks),
            Err(error) => Notice::Refused(error.to_string()),
        }
    }

    fn compile_into(&mut self, scene: &mut impl Scene) -> anyhow::Result<String> {
        self.compiled.clear();
        let compilation = Compiler::new().compile(&[&self.path], &mut |path: &str| {
            let contents = read(path);
            self.compiled.push((path.into(), contents.clone()));
            contents
        });
        let warnings = compilation.render(false);
        let report = scene.reload(&Program::load(&compilation.into_bytes()?)?)?;
        Ok(format!("{warnings}{report}"))
    }
}

fn read(path: &str) -> Result<Vec<u8>, String> {
    match fs::metadata(path) {
        // A pipe or a device could keep the frame waiting for ever.
        Ok(found) if !found.is_file() => Err("it is not a plain file".into()),
        _ => fs::read(path).map_err(|error| error.to_string()),
    }
}

impl Notice {
    pub fn headline(&self) -> &'static str {
        match self {
            Self::Reloaded(_) => "Reloaded",
            Self::Refused(_) => "Not reloaded: the old tree goes on",
        }
    }

    pub fn details(&self) -> &str {
        let (Self::Reloaded(details) | Self::Refused(details)) = self;
        details.trim_end()
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{}\n{}", self.headline(), self.details()).trim_end())
    }
}
