//! A scratch game: the README's, outside this workspace. It needs no network.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

pub const MAIN: &str = include_str!("../../../example/src/main.rs");
pub const WARRIOR: &str = include_str!("../../../example/warrior.bt");

pub struct Project {
    folder: PathBuf,
    /// The tests take turns in one folder, so that its dependencies are built once.
    _turn: MutexGuard<'static, ()>,
}

impl Project {
    pub fn new() -> Self {
        static TURNS: Mutex<()> = Mutex::new(());
        let project = Self {
            folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join("game"),
            _turn: TURNS.lock().unwrap_or_else(PoisonError::into_inner),
        };
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
        let (vm, bindings) = (root.join("vm"), root.join("bindings"));
        let manifest = format!(
            "package = {{ name = \"game\", edition = \"2024\" }}
            dependencies.treeherd-vm.path = {vm:?}
            build-dependencies.treeherd-bindings.path = {bindings:?}
            profile.dev = {{ debug = false, incremental = false }}
            [workspace]"
        );
        project.write("Cargo.toml", &manifest);
        project.write("Cargo.lock", &fs::read_to_string(root.join("Cargo.lock")).unwrap());
        project.script(r#"build("warrior.bt");"#);
        project.write("src/main.rs", MAIN);
        project.write("warrior.bt", WARRIOR);
        project
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn script(&self, body: &str) {
        self.write("build.rs", &format!("use treeherd_bindings::*; fn main() {{ {body} }}"));
    }

    pub fn cargo(&self, line: &str) -> Ran {
        self.run(env!("CARGO"), &format!("--offline --color never {line}"))
    }

    /// Runs a program with the words of `line`.
    pub fn run(&self, program: impl AsRef<Path>, line: &str) -> Ran {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.folder).args(line.split_whitespace());
        let output = command.env("CARGO_TARGET_DIR", "target").output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ran { succeeded: output.status.success(), text }
    }

    pub fn executable(&self, name: &str) -> PathBuf {
        self.folder.join(name).with_extension(env::consts::EXE_EXTENSION)
    }
}

#[must_use]
pub struct Ran {
    succeeded: bool,
    text: String,
}

impl Ran {
    #[track_caller]
    pub fn passes(self, words: &[&str]) -> String {
        self.ends(true, words)
    }

    #[track_caller]
    pub fn fails(self, words: &[&str]) -> String {
        self.ends(false, words)
    }

    #[track_caller]
    fn ends(self, well: bool, words: &[&str]) -> String {
        let says_all = words.iter().all(|words| self.text.contains(words));
        assert!(self.succeeded == well && says_all, "expected {words:?} in:\n{}", self.text);
        self.text
    }
}
