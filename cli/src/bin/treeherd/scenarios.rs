//! Scenario files, as `run` and `test` play them.

use std::path::{Path, PathBuf};

use treeherd::scenario::{self, Folder, Mistakes, Settings, TraceLine};
use treeherd_compiler::Compiler;
use treeherd_vm::{Drive, Options, Program};

use crate::commands::drive_parser;
use crate::failure::Failure;
use crate::files::{self, TextFile};
use crate::overwrite::Product;
use crate::terminal::complain;
use crate::trees;
use crate::xml::XmlArguments;

/// The flags that override a scenario's own settings.
#[derive(clap::Args)]
pub struct PlayArguments {
    /// When the agent is ticked [default: the scenario's, or events]
    #[arg(long, value_parser = drive_parser())]
    drive: Option<Drive>,
    /// The seed of the random draws [default: the scenario's, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl PlayArguments {
    pub fn settings(&self, tree: Option<String>) -> Settings {
        Settings { files: Vec::new(), tree, drive: self.drive, seed: self.seed }
    }
}

pub struct ScenarioFile<'a> {
    pub path: &'a Path,
    pub contents: TextFile,
    /// What compiles its tree, also for a `reload`.
    pub compiler: Compiler,
}

impl<'a> ScenarioFile<'a> {
    pub fn read(path: &'a Path) -> Result<Self, Failure> {
        Ok(Self { path, contents: TextFile::read(path)?, compiler: Compiler::new() })
    }

    /// Sets its compiler up for playing `tree`, or else its own, and gives that tree's name.
    pub fn choose_tree(&mut self, tree: Option<&str>, xml: &XmlArguments) -> Option<String> {
        let tree = tree.map(str::to_owned).or_else(|| self.settings().ok()?.tree);
        self.compiler = xml.compiler(tree.as_deref());
        tree
    }

    pub fn settings(&self) -> Result<Settings, Mistakes> {
        Settings::read(&self.contents.text)
    }

    /// Plays the scenario under its own settings, except where there are `overrides`.
    pub fn play(&self, program: &Program, overrides: Settings) -> Result<Vec<TraceLine>, Failure> {
        self.play_with(scenario::play, program, overrides)
    }

    /// As [`play`](Self::play), but in the manner of `player`.
    pub fn play_with<T>(
        &self,
        player: impl FnOnce(&Program, &str, &str, Options, &mut dyn Folder) -> Result<T, Mistakes>,
        program: &Program,
        overrides: Settings,
    ) -> Result<T, Failure> {
        // Playing reports a wrong setting again, together with every other mistake.
        let settings = overrides.or(self.settings().unwrap_or_default());
        let tree = &program.module().trees[trees::find(program, settings.tree.as_deref())?];
        let options = Options::new()
            .drive(settings.drive.unwrap_or(Drive::Events))
            .seed(settings.seed.unwrap_or(0))
            .report_ends(true);
        let mut folder = Beside(self.path.parent().unwrap_or(Path::new("")), &self.compiler);
        player(program, &tree.name, &self.contents.text, options, &mut folder)
            .map_err(|mistakes| self.show(&mistakes))
    }

    pub fn show(&self, mistakes: &Mistakes) -> Failure {
        complain(mistakes.render(&self.path.to_string_lossy(), true));
        Failure::Shown
    }
}

/// The files beside a scenario.
struct Beside<'a>(&'a Path, &'a Compiler);

impl Folder for Beside<'_> {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let path = self.0.join(name);
        files::read(&path).map_err(|error| Failure::file("read", &path, &error).to_string())
    }

    fn write(&mut self, name: &str, save: &[u8]) -> Result<(), String> {
        let path = self.0.join(name);
        let allowed = Product::Save.may_replace(&path, None::<&Path>);
        allowed.and_then(|()| files::write(&path, save)).map_err(|failure| failure.to_string())
    }

    fn program(&mut self, names: &[String]) -> Result<Program, String> {
        let paths: Vec<PathBuf> = names.iter().map(|name| self.0.join(name)).collect();
        trees::load(&paths, self.1.clone()).map_err(|failure| format!("cannot reload: {failure}"))
    }
}
