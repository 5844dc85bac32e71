use serde_json::json;

use crate::sandbox::{DOOR, Ran, Sandbox, UNTIDY, command_in};

#[test]
fn a_warning_fails_only_when_denied() {
    let sandbox = Sandbox::new();
    sandbox.write("untidy.bt", UNTIDY);
    assert_eq!(sandbox.run("check door.bt --deny-warnings").ok(), "");
    assert_eq!(sandbox.run("check untidy.bt").ends(0, "1 warning").out, "");
    sandbox.run("check untidy.bt --deny-warnings").ends(1, "spare");
}

#[test]
fn json_has_every_mistake_with_its_place() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.bt", "action Walk\ntree Main {\n  Wlak\n  check nope\n}");
    let ran = sandbox.run("check bad.bt --json");
    assert_eq!((ran.code, ran.err.as_str()), (Some(1), ""));
    let report = ran.json();
    let errors = report["diagnostics"].as_array().unwrap().iter();
    let errors: Vec<_> = errors.filter(|found| found["severity"] == "error").collect();
    let places = errors.iter().map(|found| json!([found["file"], found["line"], found["column"]]));
    assert_eq!(Vec::from_iter(places), [json!(["bad.bt", 3, 3]), json!(["bad.bt", 4, 9])]);
    assert!(errors[0]["help"].as_str().unwrap().contains("Walk"));
    assert_eq!(report["ok"], false);
    assert_eq!(sandbox.run("check door.bt --json").json(), json!({"ok": true, "diagnostics": []}));
}

#[test]
fn json_is_printed_even_for_a_file_that_cannot_be_used() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.btc", "");
    for (arguments, code) in [
        ("missing.bt", "unreadable-file"),
        ("empty.btc", "unreadable-file"),
        ("door.bt --tree Nobody", "unknown-name"),
    ] {
        let ran = sandbox.run(&format!("check --json {arguments}"));
        assert_eq!((ran.code, ran.err.as_str()), (Some(1), ""));
        assert_eq!(ran.json()["diagnostics"][0]["severity"], "error");
        assert_eq!(ran.json()["diagnostics"][0]["code"], code);
    }
}

#[test]
fn files_are_one_program_unless_checked_each_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("twin.bt", DOOR);
    sandbox.run("check door.bt twin.bt").ends(1, "Knock");
    sandbox.write("leaves.bt", "action Walk");
    sandbox.run("check leaves.bt").ends(1, "no-tree");
    sandbox.run("check --each door.bt twin.bt leaves.bt").ok();
    sandbox.run("check --each missing.bt door.bt").ends(1, "missing.bt");
}

#[test]
fn a_damaged_compiled_file_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.run("compile door.bt -o door.btc").ok();
    sandbox.run("check door.btc").ok();
    let mut bytes = sandbox.read("door.btc");
    sandbox.write("short.btc", &bytes[..100]);
    sandbox.run("check short.btc").ends(1, "`short.btc`: the file is cut short");
    bytes[100] ^= 1;
    sandbox.write("flipped.btc", bytes);
    sandbox.run("check flipped.btc").ends(1, "damaged");
    sandbox.write("other.btc", "hello");
    sandbox.run("check other.btc").ends(1, "not a compiled tree");
}

#[test]
fn a_problem_with_several_files_is_not_laid_on_the_first() {
    let sandbox = Sandbox::new();
    sandbox.run("compile door.bt -o door.btc").ok();
    let file = |line: &str| sandbox.run(line).ends(1, "").json()["diagnostics"][0]["file"].clone();
    assert!(file("check --json door.bt door.btc").is_null());
    assert_eq!(file("check --json door.btc --tree Nobody"), "door.btc");
}

#[test]
fn an_import_can_start_from_a_godot_project() {
    let sandbox = Sandbox::new();
    sandbox.write("game/ai/guard.bt", "import \"res://lib/parts.bt\"  tree Guard { Hide }");
    sandbox.write("game/lib/parts.bt", "tree Hide { Missing }");
    sandbox.run("check game/ai/guard.bt").ends(1, "cannot read `game/ai/res:/lib/parts.bt`");

    sandbox.write("game/project.godot", "");
    sandbox.run("check game/ai/guard.bt").ends(1, " game/lib/parts.bt:1:13");
    let inside = &mut command_in(&sandbox.path("game/ai"), "check guard.bt");
    Ran::from(inside).ends(1, " ../lib/parts.bt:1:13");
}
