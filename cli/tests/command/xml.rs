//! XML together with other files and flags.

use crate::sandbox::Sandbox;

fn file(attributes: &str, trees: &[(&str, &str)]) -> String {
    let tree = |(id, body): &(_, _)| format!("<BehaviorTree ID='{id}'>{body}</BehaviorTree>");
    format!("<root {attributes}>{}</root>", String::from_iter(trees.iter().map(tree)))
}

/// The trace of `steps` on `xml`, with `declarations` in a file beside it.
fn trace(xml: &str, declarations: &str, steps: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("a.xml", xml);
    sandbox.write("a.bt", declarations);
    sandbox.write("s", steps);
    sandbox.run("run a.xml a.bt --scenario s").ok()
}

#[test]
fn a_bt_file_declares_leaves_keys_constants_and_enums() {
    let body = "<Repeat num_cycles='LAPS' _skipIf='mood != Calm || fuel < LOW'>\
                <Go to='1;2' within='1500' stops='3;4' mood='Cross' speed='{fuel}'/></Repeat>";
    let declarations = "enum Mood { Calm, Cross }  const LOW = 2.5  const LAPS = 2
        blackboard { fuel: int = 3, mood: Mood }
        instant Go(to: vec2, within: duration, stops: list<int>, mood: Mood, speed: float, n: int = 7)";
    let go = "call Go(to: vec2(1.0, 2.0), within: 1.5s, stops: [3, 4], mood: Mood.Cross, \
              speed: 3.0, n: 7)";
    assert_eq!(
        trace(&file("", &[("Main", body)]), declarations, "tick\ntick\nset fuel = 2\ntick"),
        format!("1 {go}\n2 {go}\n2 done success\n3 done skipped\n")
    );
}

#[test]
fn a_bt_file_supplies_subtrees_and_decorators() {
    let body = "<Sequence><SubTree ID='Add' total='{sum}' step='4'/>\
                <SubTree ID='Add' total='{sum}' _autoremap='true'/></Sequence>";
    let body = format!("<Times count='2'>{body}</Times>");
    let declarations = "tree Add(out total: int, step: int) { set total += step }
        tree Times(count: int, child: node) { repeat count { child } }";
    let steps = "set step = 10\ntick\ntick\nprint sum";
    let trace = trace(&file("BTCPP_format='4'", &[("Main", &body)]), declarations, steps);
    assert_eq!(trace, "2 done success\n2 print sum = 28\n");
}

#[test]
fn a_script_keeps_what_it_read_before_an_assignment() {
    let code = "x:=1; sum:=x+(x:=10)+x; both:=0 && (x+=1); 2<1<(x:=0); x>5 ? (x:=3) : (x:=4); \
                near:=0.1+0.2==0.3000001; far:=1==1.000001; text:='a'..1 ..0.5";
    let xml = file("", &[("Main", &format!("<Script code=\"{code}\"/>"))]);
    let keys = ["sum", "both", "x", "near", "far", "text"];
    let trace = trace(&xml, "", &format!("tick\nprint {}", keys.join("\nprint ")));
    let values = Vec::from_iter(trace.lines().filter_map(|line| Some(line.split_once(" = ")?.1)));
    assert_eq!(values, ["21", "false", "3", "true", "false", "\"a10.500000\""]);
}

#[test]
fn a_key_that_nothing_has_written_matches_no_case() {
    let leaves = "instant Zero @allow(unused) instant One instant Other";
    let switch = |zero, one, post| {
        format!(
            "<Switch2 variable='{{k}}' case_1='{zero}' case_2='{one}' _post='{post}'>\
             <Zero/><One/><Other/></Switch2>"
        )
    };
    let check = "<Fallback><BlackboardCheckInt value_A='0' value_B='{k}'><Zero/>\
                 </BlackboardCheckInt><Other/></Fallback>";
    for (body, zero) in [
        (switch("0", "1", ""), "0"),
        (switch("0", "1.5", ""), "0"),
        (switch("", "one", ""), "\"\""),
        (switch("RED", "BLUE", "k == RED"), "RED"),
        (switch("{other}", "{other}", ""), "\"\""),
        (check.to_owned(), "0"),
    ] {
        let xml = file("_allow='undeclared'", &[("Main", &body)]);
        assert_eq!(
            trace(&xml, leaves, &format!("tick\nset k = {zero}\ntick")),
            "1 call Other\n1 done success\n2 call Zero\n2 done success\n",
            "{body}"
        );
    }
}

#[test]
fn a_number_reaches_a_port_that_takes_text() {
    let body = "<Sequence><Script code='a := 42; b := 2.5; c := 1; c += 1'/>\
                <Note text='{a}'/><Say text='{b}'/><Say text='{c}'/><Say text='3'/></Sequence>";
    let model = "<TreeNodesModel><Condition ID='Say'><input_port name='text' type='std::string'/>\
                 </Condition></TreeNodesModel></root>";
    let xml = file("_allow='undeclared'", &[("Main", body)]).replace("</root>", model);
    let calls = r#"1 call Note(text: "42")
1 call Say(text: "2.500000", text_value: 0)
1 call Say(text: "", text_value: 2)
1 call Say(text: "3", text_value: 0)
1 done success
"#;
    assert_eq!(trace(&xml, "instant Note(text: string)", "tick"), calls);
}

#[test]
fn a_scenario_finds_xml_with_its_declarations_and_quotes_odd_names() {
    let sandbox = Sandbox::new();
    let body = "<Sequence><Action ID='ns::Go' to='{a b}'/><Ring/></Sequence>";
    sandbox.write("ai/a.xml", file("_allow='undeclared'", &[("Main", body)]));
    sandbox.write("ai/a.bt", "instant Ring");
    let steps = "set \"a b\" = 7\nanswer \"ns::Go\" success\ntick\n\
                 > start ns::Go(to: 7)\n> call Ring\n> done success\n";
    sandbox.write("ai/a.scenario", steps);
    assert!(sandbox.run("test ai/a.xml").ok().contains("1 passed"));
    for (step, name) in [("finish ns::Go success", "ns::Go"), ("print a b", "a b")] {
        sandbox.write("ai/a.scenario", step);
        sandbox.run("test ai").ends(1, &format!("write it in quotes: \"{name}\""));
    }
}

#[test]
fn version_3_remaps_in_its_own_ways() {
    let main = "<Sequence><SetBlackboard output_key='word' value='hi'/><SubTree ID='Talk' text='word'/>\
                <SubTreePlus ID='Talk' text='word'/><SubTreePlus ID='Talk' text='${word}'/>\
                <SetBlackboard output_key='text' value='all'/>\
                <SubTree ID='Talk' __shared_blackboard='true'/></Sequence>";
    let xml = file("", &[("Main", main), ("Talk", "<Say text='{text}'/>")]);
    let said = ["hi", "word", "hi", "all"].map(|text| format!("1 call Say(text: \"{text}\")\n"));
    assert_eq!(
        trace(&xml, "instant Say(text: string)", "tick"),
        said.concat() + "1 done success\n"
    );
}

#[test]
fn flags_find_packages_and_choose_versions_and_roots() {
    let sandbox = Sandbox::new();
    let twice = "<Repeat num_cycles='2'><AlwaysSuccess/></Repeat>";
    sandbox.write("ros/nav/trees/b.xml", file("", &[("Twice", twice)]));
    let main = file("", &[("Main", "<Inverter><SubTree ID='Twice'/></Inverter>")]);
    let include = "<include ros_pkg='nav' path='trees/b.xml'/></root>";
    sandbox.write("ai/a.xml", main.replace("</root>", include));
    sandbox.run("check ai/a.xml").ends(1, "--ros-package nav=FOLDER");
    sandbox.run("check ai/a.xml --ros-package nav").ends(2, "`=`");
    sandbox.run("check ai/a.xml --ros-package nav=ros/nav").ends(0, "--xml-version 3");

    let flags = "--ros-package nav=ros/nav --xml-version 3";
    sandbox.write("ai/a.scenario", "reload a.xml\ntick\n> done failure\n");
    sandbox.write("ai/a.part.scenario", "tree Twice\ntick\n> done success\n");
    assert!(sandbox.run(&format!("test ai/a.xml {flags}")).ok().contains("2 passed"));
    assert!(
        sandbox
            .run(&format!("bindings ai/a.xml --lang rust --tree Twice {flags}"))
            .ok()
            .contains("TWICE")
    );
    sandbox.run("compile door.bt -o ai/a.xml").ends(1, "would overwrite the source");
}
