use crate::sandbox::Sandbox;

const CHAIN: &str = r#"
blackboard { health: int = 100, spot: vec2 }
shared { night: bool }
property armed: bool
event Hit(damage: int)
action Go(to: vec2)
action Rest
tree Main every 250ms {
    reactive selector {
        when Hit && Hit.damage > 5 { Go(spot); Rest }
        else when health < 20 { Rest }
        else if night { check armed }
        else { failure }
        idle: random { weight 3 { Rest } wait 1s..1500ms }
    }
}"#;

/// Without the sizes and the nodes to resume at, which are the VM's to improve.
fn lasting_part(output: &str) -> String {
    let lines = output.lines().skip(1).map(|line| line.split(" → ").next().unwrap().trim_end());
    Vec::from_iter(lines).join("\n")
}

#[test]
fn shows_nodes_and_wakes_as_source() {
    let sandbox = Sandbox::new();
    sandbox.write("chain.bt", CHAIN);
    let output = sandbox.run("inspect chain.bt").ends(0, "").out;
    assert!(output.lines().next().unwrap().ends_with("bytes an agent, ticked every 250ms"));
    assert!(output.contains("health < 20 → node"), "{output}");
    insta::assert_snapshot!(lasting_part(&output));
}

#[test]
fn a_stripped_file_lacks_only_the_positions() {
    let sandbox = Sandbox::new();
    sandbox.run("compile door.bt -o door.btc --strip").ok();
    let (full, stripped) =
        (sandbox.run("inspect door.bt").ok(), sandbox.run("inspect door.btc").ok());
    assert!(full.contains("door.bt:5:16"), "{full}");
    let bare = full.lines().map(|line| line.split("door.bt:").next().unwrap().trim_end());
    assert_eq!(Vec::from_iter(bare), Vec::from_iter(stripped.lines()));
}

#[test]
fn a_long_chain_does_not_drift_to_the_right() {
    let sandbox = Sandbox::new();
    let links: String = (1..500).map(|n| format!("else when n == {n} {{ Go }}\n")).collect();
    let source =
        format!("blackboard {{ n: int }} action Go tree Main {{ when n == 0 {{ Go }} {links} }}");
    sandbox.write("long.bt", source);
    let output = sandbox.run("inspect long.bt").ok();
    let mut nodes = output.lines().filter(|line| line.contains("long.bt:"));
    assert!(nodes.all(|line| line.chars().count() < 60), "{output}");
}

#[test]
fn lets_keep_their_names_when_another_tree_is_made_the_default() {
    let sandbox = Sandbox::new();
    let lets = "blackboard { n: int } let low = n < 5  let over(least: int) = !low && n > least";
    sandbox.write("t.bt", format!("{lets} tree A {{ check low }} tree B {{ check over(9) }}"));
    sandbox.run("compile t.bt -o a.btc").ok();
    sandbox.run("compile a.btc --tree B -o b.btc").ok();
    let shown = sandbox.run("inspect b.btc").ok();
    assert!(shown.contains("check over(9)"), "{shown}");
    assert!(shown.contains("Lets\n  low = n < 5\n  over(9) = !low && n > 9\n"), "{shown}");

    sandbox.run("compile b.btc --strip -o bare.btc").ok();
    assert!(sandbox.run("graph bare.btc").ok().contains("check !(n < 5) && n > 9"));
}
