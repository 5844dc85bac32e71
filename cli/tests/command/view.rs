//! `treeherd view`, as far as it shows without a browser. `tools/tests/page` opens its pages in one.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn recorded(scenario: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("play.scenario", scenario);
    sandbox.run("run door.bt --scenario play.scenario --record play.btr").ok();
    sandbox
}

/// The data in the page of `play.btr`, up to where a browser would take it to end.
fn data(sandbox: &Sandbox) -> Value {
    assert_eq!(sandbox.run("view play.btr -o play.html").ok(), "");
    let page = String::from_utf8(sandbox.read("play.html")).unwrap();
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split('<').next().unwrap()).unwrap()
}

#[test]
fn the_page_holds_each_nodes_changes() {
    let data = data(&recorded("tick\ntick\nset open = true\ntick"));
    let rows = data["parts"][0]["program"]["rows"].as_array().unwrap();
    let texts = Vec::from_iter(rows.iter().map(|row| &row["text"]));
    assert_eq!(texts, ["tree Visitor", "when open", "Enter", "else Knock"]);
    let agent = &data["agents"][0];
    assert_eq!(agent["wakes"], json!([1, 1, 2, 1]));
    assert_eq!(agent["parts"][0]["verdicts"][1], json!([1, 1, 2, 2]));
    assert_eq!(agent["parts"][0]["phases"], json!([[1, 1], [1, 1], [3, 1], [1, 1, 2, 4]]));
}

#[test]
fn a_node_that_is_found_running_is_not_shown_to_start() {
    let data = data(&recorded("tick\nsave it.save\ntick\nload it.save\ntick"));
    assert_eq!(data["agents"][0]["parts"][0]["phases"][3], json!([1, 1, 2, 7]));
}

#[test]
fn no_string_can_end_the_data() {
    let sandbox = Sandbox::new();
    let call = r#"Say(words: "</script><!--{{script}}")"#;
    sandbox.write("say.bt", format!("action Say(words: string) tree T {{ {call} }}"));
    sandbox.write("play.scenario", "tick");
    sandbox.run("run say.bt --scenario play.scenario --record play.btr").ok();
    assert_eq!(data(&sandbox)["parts"][0]["program"]["rows"][1]["text"], call);
}

#[test]
fn quiet_frames_take_a_few_bytes_each() {
    let size = |frames| data(&recorded(&"tick\n".repeat(frames))).to_string().len();
    assert!(size(1_010) - size(10) < 10_000);
}

#[test]
fn nothing_is_written_over_an_input_or_from_a_damaged_one() {
    let sandbox = recorded("tick");
    for name in ["play.btr", "door.bt", "play.scenario"] {
        let before = sandbox.read(name);
        sandbox.run(&format!("view play.btr -o {name}")).ends(1, "would overwrite");
        assert_eq!(sandbox.read(name), before);
    }
    let whole = sandbox.read("play.btr");
    sandbox.write("cut.btr", &whole[..whole.len() / 2]);
    sandbox.run("view cut.btr -o cut.html").ends(1, "cannot load `cut.btr`");
    assert!(!sandbox.path("cut.html").exists());
}
