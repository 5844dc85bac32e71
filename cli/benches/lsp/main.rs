//! Times `treeherd lsp` beside `treeherd check`, and watches its memory: `docs/performance.md`.
//!
//! An argument sets the number of edits for the memory's sake: `cargo bench --bench lsp -- 500`.

#[path = "../../tests/command/lsp/client.rs"]
mod client;
mod program;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use url::Url;

use crate::client::Client;

const ROUNDS: usize = 101;
const EDITS: usize = 10_000;
const EDITED: &str = "duties/24.bt";

fn main() {
    let edits = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(EDITS);
    let folder = tempfile::tempdir().unwrap();
    let (folder, files) = (folder.path(), program::files());
    fs::create_dir(folder.join("duties")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let inspected = treeherd(folder, &["inspect", program::ROOT]);
    println!("{} files. {}\n", files.len(), inspected.lines().next().unwrap());

    let mut typist = Typist::new(folder);
    time(folder, &mut typist);
    println!("\n| Edits | Resident memory |\n|--:|--:|");
    for edit in 0..=edits {
        if edit % edits.div_ceil(5).max(1) == 0 {
            println!("| {edit} | {} |", typist.memory().as_deref().unwrap_or("only on Linux"));
        }
        typist.rename();
        typist.diagnostics();
    }
}

/// Each round times every job once, so that a change in the machine's speed falls on all alike.
fn time(folder: &Path, typist: &mut Typist) {
    let command = |words: &[&str]| {
        let start = Instant::now();
        treeherd(folder, words);
        start.elapsed()
    };
    let rounds = [(); ROUNDS].map(|()| {
        let check = command(&["check", "--deny-warnings", program::ROOT]);
        let start_up = command(&["--version"]);
        let diagnostics = typist.timed(|it| (it.rename(), it.diagnostics()));
        let after_keystroke = typist.timed(|it| (it.rename(), it.complete()));
        typist.diagnostics();
        [check, start_up, diagnostics, after_keystroke, typist.timed(Typist::complete)]
    });
    let median = |job: usize| {
        let mut times = rounds.map(|round| round[job]);
        times.sort();
        times[ROUNDS / 2].as_secs_f64() * 1e3
    };
    println!("| Job | Median | Of a `check` | Target |\n|---|--:|--:|--:|");
    let jobs = [
        ("`treeherd check`, from the process's start to its end", ""),
        ("Of that, starting a process: `treeherd --version`", ""),
        ("From a keystroke to its diagnostics", "≤ 1.5"),
        ("From a keystroke to completions", "≤ 0.2"),
        ("Completions, with nothing typed", "≤ 0.2"),
    ];
    for (job, (name, target)) in jobs.into_iter().enumerate() {
        println!("| {name} | {:.2} ms | {:.2} | {target} |", median(job), median(job) / median(0));
    }
}

fn treeherd(folder: &Path, words: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_treeherd"));
    let output = command.current_dir(folder).args(words).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A client with one file open, to which it has added a key.
struct Typist {
    client: Client,
    uri: String,
    version: u32,
    /// The text before the key's lines, and after them.
    around: [String; 2],
    /// Of the line that declares the key. The next uses it, and the one after begins with a node.
    line: usize,
}

impl Typist {
    fn new(folder: &Path) -> Self {
        let uri = |name| String::from(Url::from_file_path(folder.join(name)).unwrap());
        let item = json!({ "snippetSupport": true, "documentationFormat": ["markdown"] });
        let capabilities = json!({ "textDocument": { "completion": { "completionItem": item } } });
        let mut client = Client::start();
        client.request("initialize", json!({ "rootUri": uri(""), "capabilities": capabilities }));
        client.notify("initialized", json!({}));

        let saved = fs::read_to_string(folder.join(EDITED)).unwrap();
        let (before, after) = saved.split_once("    set alarm = true\n").unwrap();
        let around = [before.to_owned(), format!("    set alarm = true\n{after}")];
        let text = around.join(&Self::lines(0));
        let uri = uri(EDITED);
        let item = json!({ "uri": uri, "languageId": "treeherd", "version": 0, "text": text });
        client.notify("textDocument/didOpen", json!({ "textDocument": item }));
        let mut typist = Self { client, uri, version: 0, around, line: before.lines().count() };
        typist.diagnostics();
        typist
    }

    fn lines(version: u32) -> String {
        format!("    blackboard {{ key_{version}: int }}\n    set key_{version} += {version}\n")
    }

    /// Gives the key a name that it has never had. The program stays sound, so every stage runs.
    fn rename(&mut self) {
        self.version += 1;
        let params = json!({
            "textDocument": { "uri": self.uri, "version": self.version },
            "contentChanges": [{ "text": self.around.join(&Self::lines(self.version)) }],
        });
        self.client.notify("textDocument/didChange", params);
    }

    fn diagnostics(&mut self) {
        let message = self.client.wait_for(|it| it["params"]["version"] == self.version);
        assert_eq!(message["params"]["diagnostics"], json!([]));
    }

    /// Where a node may stand, which has the longest list: every leaf and tree.
    fn complete(&mut self) {
        let position = json!({ "line": self.line + 3, "character": 5 });
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position });
        let items = self.client.request("textDocument/completion", params);
        assert!(items.as_array().unwrap().iter().any(|item: &Value| item["label"] == "Say"));
    }

    /// Until the last message that `job` waits for has come in whole.
    fn timed<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> Duration {
        let start = Instant::now();
        job(self);
        self.client.arrival - start
    }

    fn memory(&self) -> Option<String> {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.client.process.id())).ok()?;
        Some(status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().to_owned())
    }
}
