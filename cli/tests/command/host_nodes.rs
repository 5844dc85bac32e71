//! Each command, on XML controls and decorators that the host implements.

use crate::sandbox::Sandbox;

fn robot() -> Sandbox {
    let sandbox = Sandbox::new();
    let tree = r#"<root BTCPP_format="4">
      <BehaviorTree ID="Main">
        <BestOf tries="2"><Plan/><Every metres="1.5"><Follow/></Every></BestOf>
      </BehaviorTree>
      <TreeNodesModel>
        <Control ID="BestOf"><input_port name="tries" type="int"/></Control>
        <Decorator ID="Every"><input_port name="metres" type="double"/></Decorator>
        <Action ID="Plan"/><Action ID="Follow"/>
      </TreeNodesModel>
    </root>"#;
    sandbox.write("t.xml", tree);
    sandbox
}

#[test]
fn the_model_has_only_the_nodes_own_ports() {
    let model = robot().run("model t.xml").ok();
    let model = roxmltree::Document::parse(&model).unwrap();
    for (id, port) in [("BestOf", "tries"), ("Every", "metres")] {
        let node = model.descendants().find(|it| it.attribute("ID") == Some(id)).unwrap();
        assert!(matches!(node.tag_name().name(), "Control" | "Decorator"), "{node:?}");
        assert_eq!(Vec::from_iter(node.children().filter_map(|it| it.attribute("name"))), [port]);
    }
}

#[test]
fn the_graph_has_one_node_for_each_element() {
    insta::assert_snapshot!(robot().run("graph t.xml --format dot").ok());
}

#[test]
fn the_bench_runs_what_is_below_them() {
    let bench =
        |flags| robot().run(&format!("bench t.xml --json --agents 10 --frames 5 {flags}")).json();
    let all_run = |action| serde_json::json!({ "action": action, "agents": 10 });
    assert_eq!(bench("")["running"][0], all_run("Plan"));
    // A round takes three frames: `Plan`, `Follow`, and the end of the tree. This is frame 35.
    let [events, polling] = ["--finish 1", "--finish 1 --drive polling"].map(bench);
    assert!(events["running"].as_array().unwrap().contains(&all_run("Follow")), "{events}");
    assert_eq!(events["checksum"], polling["checksum"]);
}

#[test]
fn why_and_the_viewer_tell_of_orders_and_not_of_calls_that_succeed() {
    let sandbox = robot();
    let steps = "answer BestOf(order: Delegate, child: 0) success\ntick\n\
        answer BestOf(order: Skipped) success\ntick";
    sandbox.write("s", steps);
    sandbox.run("run t.xml --scenario s --record it.btr").ok();
    let questions = ["--frame 1", "--frame 1 --not BestOf", "--frame 2", "--not Plan"];
    let answers = questions.map(|flags| sandbox.run(&format!("why it.btr {flags}")).ok());
    insta::assert_snapshot!(answers.concat());

    sandbox.run("view it.btr -o it.html").ok();
    let page = String::from_utf8(sandbox.read("it.html")).unwrap();
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    let data = rest.split('<').next().unwrap();
    assert!(data.contains("the host ordered a skip") && !data.contains("succeeded"), "{data}");
    // `BestOf` runs, and a frame later is skipped.
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["agents"][0]["parts"][0]["phases"][1], serde_json::json!([1, 1, 1, 5]));
}
