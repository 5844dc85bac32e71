//! A scratch folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// Two root trees, the second with a private key.
pub const DOOR: &str = "\
blackboard { open: bool }
action Knock
action Enter
action Leave(steps: int)
tree Visitor { when open { Enter } else { Knock } }
tree Leaver { blackboard { steps: int = 3 } set steps += 1; Leave(steps) }
";

/// Compiles, with a warning about its key.
pub const UNTIDY: &str = "blackboard { spare: int }\naction Walk\ntree Main { Walk }\n";

pub fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")
}

pub struct Sandbox(TempDir);

impl Sandbox {
    /// With [`DOOR`] in `door.bt`.
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("door.bt", DOOR);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        command_in(self.0.path(), line)
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::from(&mut self.command(line))
    }
}

/// The command, with the words of `line` as its arguments.
pub fn command_in(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_treeherd"));
    command.current_dir(folder).args(line.split_whitespace());
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

impl Ran {
    /// The output of a run that must have gone well, with no diagnostic.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.code == Some(0) && self.err.is_empty(), "{}\n{}", self.out, self.err);
        self.out
    }

    /// Requires this exit code, and these words on standard error.
    #[track_caller]
    pub fn ends(self, code: i32, words: &str) -> Self {
        assert!(self.code == Some(code) && self.err.contains(words), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect()
}
