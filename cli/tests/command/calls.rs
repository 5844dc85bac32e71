//! A table of every way to give the command a file or get one from it, for the tests that hold for
//! all of them. `--help` shows whether one is missing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::sandbox::{DOOR, Sandbox};

/// `<` marks a file that is read, and `>` one that is written. A word that begins with `+` is no
/// argument, but a file that the call writes all the same.
const CALLS: [&str; 32] = [
    "--help",
    "--version",
    "new fresh/ai +fresh/ai/guard.bt",
    "compile <door.bt --output >out.btc",
    "compile <door.btc --strip --output >out.btc",
    "check <door.bt",
    "check <door.bt --json",
    "check --each <door.bt <door.btc",
    "fmt <untidy.bt +untidy.bt",
    "fmt --check <tidy.bt",
    "bindings <door.bt --lang c",
    "bindings <door.bt --lang rust --output >out.rs",
    "model <door.bt",
    "model <door.bt --output >out.xml",
    "inspect <door.bt",
    "graph <door.bt",
    "graph <door.bt --format dot",
    "graph <door.bt --output >out.svg",
    "run <door.bt --scenario <door.scenario",
    "run <door.bt --scenario <door.scenario --record >out.btr",
    "run <door.bt --scenario <saving.scenario +out.save",
    "test <door.scenario",
    "test <door.scenario --file <door.btc",
    "test --bless <stale.scenario --file <door.bt +stale.scenario",
    "bench <door.bt --agents 10 --frames 2",
    "bench <door.bt --agents 10 --frames 2 --json --record >out.btr",
    "view <door.btr --output >out.html",
    "why <door.btr",
    "why <door.btr --not Enter",
    "scenario <busy.btr",
    "scenario <busy.btr --output >out.scenario",
    "completions bash",
];

#[derive(Clone, Copy, Debug)]
pub struct Call(&'static str);

pub fn all() -> impl Iterator<Item = Call> {
    CALLS.into_iter().map(Call)
}

impl Call {
    /// Its arguments, with each file's name as `rename` has it.
    pub fn arguments(self, rename: impl Fn(&str) -> String) -> Vec<String> {
        let words = self.0.split(' ').filter(|word| !word.starts_with('+'));
        words.map(|word| word.strip_prefix(['<', '>']).map_or(word.to_owned(), &rename)).collect()
    }

    pub fn line(self) -> String {
        self.arguments(str::to_owned).join(" ")
    }

    /// Its line, with `other` in place of the file `name`.
    pub fn line_with(self, name: &str, other: &str) -> String {
        self.arguments(|file| if file == name { other } else { file }.to_owned()).join(" ")
    }

    /// The files that have one of these `marks`.
    pub fn files(self, marks: &str) -> Vec<&'static str> {
        self.0.split(' ').filter_map(|word| word.strip_prefix(|c| marks.contains(c))).collect()
    }
}

/// What the calls read. The tree has warnings, and every output is larger than a block of a disk.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let spare = (0..40).map(|n| format!("blackboard {{ spare{n}: vec3 }} action Spare{n}\n"));
    let uses = String::from_iter((0..40).map(|n| format!("spare{n}.x + ")));
    let more = format!("tree Spares {{ check {uses} 1.0 > 0.0 }} blackboard {{ unused: int }}");
    sandbox.write("door.bt", format!("{DOOR}{}{more}", String::from_iter(spare)));
    sandbox.write("untidy.bt", "action  Go\n".repeat(200));
    sandbox.write("tidy.bt", "action Go\n");
    sandbox.write("door.scenario", "tick\n> start Knock\n");
    sandbox.write("stale.scenario", format!("tick\n{}", "# and so on\n".repeat(100)));
    sandbox.write("saving.scenario", "tick\nsave out.save");
    sandbox.run("compile door.bt -o door.btc").ends(0, "warning");
    sandbox.run("run door.btc --scenario door.scenario --record door.btr").ok();
    sandbox.write("busy.scenario", "set open = true\ntick\nset open = false\ntick\n".repeat(40));
    sandbox.run("run door.btc --scenario busy.scenario --record busy.btr").ok();
    sandbox
}

/// Everything in the sandbox, hidden files and folders too.
pub fn contents(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let root = sandbox.path("");
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|it| (it.strip_prefix(&root).unwrap().to_owned(), std::fs::read(it).ok())).collect()
}

/// The commands that `--help` lists.
pub fn commands() -> Vec<String> {
    let help = Sandbox::new().run("--help").ok();
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(str::to_owned).collect()
}

/// The arguments and flags of `command`, each as its help begins it: `-o, --output <OUT>`.
pub fn parameters(command: &str) -> Vec<String> {
    let help = Sandbox::new().run(&format!("{command} -h")).ok();
    let is_entry = |line: &&str| ["  <", "  -", "      --"].iter().any(|it| line.starts_with(it));
    let heads = help.lines().filter(is_entry).filter_map(|line| line.trim().split("  ").next());
    heads.filter(|head| *head != "-h, --help").map(str::to_owned).collect()
}

#[test]
fn no_command_and_no_file_is_missing_from_the_table() {
    const NOT_FILES: &str = "N NAME SHARE DRIVE VERSION NAME=FOLDER RELEASE FOLDER LANGUAGE FORMAT ACTION SHELL KEY[=LOW..HIGH]";
    // The servers take no files as arguments, and have tests of their own.
    for command in commands().into_iter().filter(|command| command != "lsp" && command != "live") {
        let rows =
            Vec::from_iter(CALLS.into_iter().filter(|it| it.starts_with(&format!("{command} "))));
        assert!(!rows.is_empty(), "`{command}` is not in the table");
        for parameter in parameters(&command) {
            let Some((flags, value)) = parameter.split_once('<') else { continue };
            let flag = flags.split_whitespace().last().unwrap_or(&command);
            let wanted = match value.split('>').next().unwrap() {
                value if NOT_FILES.split(' ').any(|it| it == value) => continue,
                "DIR" => " +".to_owned(),
                "OUT" => format!("{flag} >"),
                _ => format!("{flag} <"),
            };
            assert!(rows.iter().any(|row| row.contains(&wanted)), "`{command}` lacks `{wanted}`");
        }
    }
}
