//! The manual quotes this package, and this package does what the manual says.

use std::process::Command;

const SOURCES: [&str; 5] = [
    include_str!("../build.rs"),
    include_str!("../src/main.rs"),
    include_str!("../warrior.bt"),
    include_str!("../porter.bt"),
    include_str!("porter.rs"),
];

fn unindented(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_snippet_is_from_code_that_is_built() {
    for page in [include_str!("../../../README.md"), include_str!("../../../docs/rust.md")] {
        let blocks = page.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
        let code: Vec<_> =
            blocks.filter(|(language, _)| ["rust", "bt"].contains(&language.trim())).collect();
        assert!(code.len() >= 3);
        for (_, snippet) in code {
            let is_there = |source: &&str| unindented(source).contains(&unindented(snippet));
            assert!(SOURCES.iter().any(is_there), "this is in no source:\n{snippet}");
        }
    }
}

#[test]
fn one_warrior_attacks() {
    let output = Command::new(env!("CARGO_BIN_EXE_treeherd-example")).output().unwrap();
    assert!(output.status.success());
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "warrior 7 attacks\n");
}
