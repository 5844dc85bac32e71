use crate::sandbox::{Ran, Sandbox, command_in};

#[test]
fn the_starter_is_sound_and_every_suggested_command_works() {
    let sandbox = Sandbox::new();
    let said = sandbox.run("new game/ai").ok();
    let run = |line: &str| Ran::from(&mut command_in(&sandbox.path("game/ai"), line)).ok();
    run("check --deny-warnings guard.bt");
    assert!(run("test . --drive polling").contains("1 passed"));

    let suggested = said.lines().filter_map(|line| line.strip_prefix("  treeherd "));
    let suggested = Vec::from_iter(suggested.map(|line| line.split('#').next().unwrap()));
    assert_eq!(suggested.len(), 5, "{said}");
    for line in suggested {
        run(&line.replace("bench", "bench --agents 100"));
    }
}

#[test]
fn nothing_is_replaced_and_no_half_of_the_starter_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("ai/guard.scenario", "mine");
    sandbox.run("new ai").ends(1, "guard.scenario` exists already");
    assert_eq!(sandbox.read("ai/guard.scenario"), b"mine");
    assert!(!sandbox.path("ai/guard.bt").exists());

    sandbox.run("new door.bt").ends(1, "is a file, not a folder");
    sandbox.run("new .").ok();
    sandbox.run("new .").ends(1, "guard.bt` exists already");
    sandbox.run("test guard.bt").ok();
}
