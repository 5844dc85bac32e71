use std::fs;

use crate::sandbox::{Ran, Sandbox, command_in, examples};

#[test]
fn the_manual_shows_what_is_drawn() {
    let root = examples().join("..");
    let draw = |line| Ran::from(&mut command_in(&root, line)).ok();
    let read = |name| fs::read_to_string(root.join(name)).unwrap().replace("\r\n", "\n");
    let text = draw("graph examples/warrior.bt");
    let shown = format!("$ treeherd graph examples/warrior.bt\n{text}```");
    assert!(read("docs/cli.md").contains(&shown), "{text}");
    assert!(
        read("docs/graph.svg") == draw("graph examples/warrior.bt --format svg"),
        "run `treeherd graph examples/warrior.bt -o docs/graph.svg`"
    );
}

#[test]
fn a_compiled_file_is_drawn_like_its_source() {
    let sandbox = Sandbox::new();
    sandbox.run("compile door.bt -o door.btc").ok();
    sandbox.run("compile door.bt -o bare.btc --strip").ok();
    for format in ["text", "svg", "dot"] {
        let [source, compiled, stripped] = ["door.bt", "door.btc", "bare.btc"]
            .map(|file| sandbox.run(&format!("graph {file} --tree Leaver --format {format}")).ok());
        assert_eq!(source, compiled);
        assert_eq!(source.contains("door.bt:6:"), format != "text");
        assert!(stripped.contains("Leave(steps: Leaver.steps)") && !stripped.contains("door.bt"));
    }
}

#[test]
fn the_outputs_name_chooses_the_format_unless_the_flag_does() {
    let sandbox = Sandbox::new();
    for (output, flag, format) in [
        ("a.SVG", "", "svg"),
        ("a.dot", "", "dot"),
        ("a.gv", "", "dot"),
        ("a.txt", "", "text"),
        ("a.html", "--format svg", "svg"),
    ] {
        assert_eq!(sandbox.run(&format!("graph door.bt -o {output} {flag}")).ok(), "");
        let printed = sandbox.run(&format!("graph door.bt --format {format}")).ok();
        assert_eq!(String::from_utf8(sandbox.read(output)).unwrap(), printed);
    }
    sandbox.run("graph door.bt -o a.png").ends(2, "end its name in `.svg`");
    assert!(!sandbox.path("a.png").exists());
}

#[test]
fn never_draws_over_a_source_or_its_input() {
    let sandbox = Sandbox::new();
    sandbox.run("compile door.bt -o door.btc").ok();
    for (input, output) in [("door.btc", "door.btc"), ("door.btc", "door.bt")] {
        let before = sandbox.read(output);
        sandbox.run(&format!("graph {input} --format svg -o {output}")).ends(1, "would overwrite");
        assert_eq!(sandbox.read(output), before);
    }
}

#[test]
fn a_deep_tree_goes_on_in_parts() {
    let sandbox = Sandbox::new();
    let levels: String = (0..100).map(|n| format!("tree T{n} {{ T{}; Go }} ", n + 1)).collect();
    sandbox.write("deep.bt", format!("{levels} tree T100 {{ Go }} action Go"));
    let text = sandbox.run("graph deep.bt").ok();
    assert!(text.lines().all(|line| line.chars().count() < 70), "{text}");
    assert!(text.contains("├ tree T10  → part 2\n"), "{text}");
    assert!(text.contains("\n\nPart 2\ntree T10\n└ sequence\n  ├ tree T11\n"), "{text}");
    assert_eq!(text.matches("Go").count(), 101);
}

#[test]
fn dot_has_a_cluster_for_each_subtree_and_numbers_its_edges() {
    let sandbox = Sandbox::new();
    let source =
        "action Go tree Main { Part; when chance(0.5) { Go } else { Go } } tree Part { Go }";
    sandbox.write("parts.bt", source);
    let dot = sandbox.run("graph parts.bt --format dot").ends(0, "").out;
    let lines = dot.lines().map(|line| line.split(", tooltip").next().unwrap().trim());
    let shape = Vec::from_iter(lines.skip_while(|line| !line.starts_with("n1 "))).join(" ");
    let expected = concat!(
        r#"n1 [label="sequence" subgraph cluster_2 { n2 [label="tree Part" n3 [label="Go" } "#,
        r#"n4 [label="when chance(0.5)" n5 [label="Go" n6 [label="Go" n0 -> n1; "#,
        r#"n1 -> n2 [label="1"]; n1 -> n4 [label="2"]; n2 -> n3; n4 -> n5; "#,
        r#"n4 -> n6 [label="else"]; }"#,
    );
    assert_eq!(shape, expected);
    sandbox.write("chain.bt", source.replace("else", "else when chance(0.2) { Part } else"));
    let dot = sandbox.run("graph chain.bt --format dot").ends(0, "").out;
    assert!(dot.contains(r#"n4 -> n9 [label="3. else"]"#), "{dot}");

    let levels: String = (0..100).map(|n| format!("tree T{n} {{ T{} }} ", n + 1)).collect();
    sandbox.write("deep.bt", format!("{levels} tree T100 {{ Go }} action Go"));
    let dot = sandbox.run("graph deep.bt --format dot").ok();
    assert_eq!([dot.matches("subgraph").count(), dot.matches("  }").count()], [64, 64]);
}

#[test]
fn a_right_to_left_name_does_not_turn_its_test_around() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "herd.bt",
        "blackboard { עדר: int }  action Walk  tree Main { when עדר < 3 { Walk } }",
    );
    for format in ["svg", "dot"] {
        let picture = sandbox.run(&format!("graph herd.bt --format {format}")).ok();
        assert!(picture.contains("עדר\u{200e} ") && !picture.contains("עדר "), "{picture}");
    }
}
