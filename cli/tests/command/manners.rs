//! What every command has in common.

use crate::sandbox::{Ran, Sandbox, UNTIDY};

/// Each command that takes a tree, waiting for its file.
const COMMANDS: [&str; 8] = [
    "compile -o out.btc",
    "check",
    "inspect",
    "graph",
    "bindings --lang c",
    "run --scenario door.scenario",
    "test door.scenario --file",
    "bench --agents 10 --frames 2",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("door.scenario", "tick\n> start Knock\n");
    sandbox
}

#[test]
fn a_wrong_call_exits_with_2() {
    let sandbox = sandbox();
    for line in
        ["", "compil", "check", "compile door.bt", "run door.bt", "test", "check --no door.bt"]
    {
        assert_eq!(sandbox.run(line).ends(2, "Usage").out, "");
    }
    assert!(sandbox.run("--help").ok().contains("bench"));
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let sandbox = sandbox();
    sandbox.write("folder.bt/inside", "");
    sandbox.write("huge.bt", " ".repeat((16 << 20) + 1));
    for command in COMMANDS {
        for (file, cause) in
            [("gone.bt", "no such file"), ("folder.bt", "folder,"), ("huge.bt", "16 MiB")]
        {
            sandbox.run(&format!("{command} {file}")).ends(1, file).ends(1, cause);
        }
    }
}

#[test]
fn a_wrong_tree_gets_the_nearest_name() {
    let sandbox = sandbox();
    sandbox.run("compile door.bt -o door.btc").ok();
    for command in COMMANDS {
        for file in ["door.bt", "door.btc"] {
            sandbox.run(&format!("{command} {file} --tree Visitor")).ok();
            sandbox
                .run(&format!("{command} {file} --tree Vistor"))
                .ends(1, "did you mean `Visitor`?");
        }
    }
}

#[test]
fn colour_reaches_a_pipe_only_when_forced() {
    let sandbox = sandbox();
    sandbox.write("untidy.bt", UNTIDY);
    let plain = sandbox.run("inspect untidy.bt");
    let forced = Ran::from(sandbox.command("inspect untidy.bt").env("CLICOLOR_FORCE", "1"));
    assert!(!plain.out.contains('\x1b') && !plain.err.contains('\x1b'));
    assert!(forced.out.contains('\x1b') && forced.err.contains('\x1b'));
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let sandbox = sandbox();
    sandbox.write("say.bt", "action Say(line: string) tree Main { Say(\"\\u{1b}[2J\") }");
    sandbox.write("say.scenario", "tick # \x1b[2J\n> \x1b[2J");
    sandbox.write("bad.scenario", "set \x1b[2J = 1\nset \"\x1b[2J\" = 1");
    for line in [
        "inspect say.bt",
        "inspect say.bt --tree \x1b[2J",
        "inspect \x1b[2J.bt",
        "run say.bt --scenario say.scenario",
        "run say.bt --scenario bad.scenario",
        "test say.scenario",
    ] {
        let ran = Ran::from(sandbox.command(line).env("CLICOLOR_FORCE", "1"));
        let said = ran.out + &ran.err;
        assert!(said.contains("[2J") && !said.contains("\x1b[2J"), "{line:?}: {said:?}");
    }
}
