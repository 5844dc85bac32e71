//! The tools show an imported tree as its author wrote it.

use crate::sandbox::Sandbox;

const ROBOT: &str = r#"<root BTCPP_format="4" main_tree_to_execute="Robot">
  <BehaviorTree ID="Robot">
    <Sequence _while="battery > 20">
      <Greet _skipIf="hurry"/>
      <Parallel success_count="2" failure_count="1" name="errand">
        <Blink/>
        <Timeout msec="500"><Drive/></Timeout>
        <Delay delay_msec="200"><Beep/></Delay>
      </Parallel>
      <SubTree ID="Dock" _autoremap="true"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Dock">
    <TryCatch catch_on_halt="true">
      <RunOnce><Script code="docked := true"/></RunOnce>
      <IfThenElse><ScriptCondition code="battery > 90"/><Rest/><Charge/></IfThenElse>
      <Brake/>
    </TryCatch>
  </BehaviorTree>
</root>"#;

const LEAVES: &str = "blackboard { battery: int = 80  hurry: bool = true  docked: bool }
    action Greet  action Drive  action Rest  action Charge
    instant Blink  instant Beep  instant Brake";

const STEPS: &str = "tick 0s; tick 100ms; tick 100ms; tick 0s; set battery = 10; tick 0s; tick 0s; \
    tick 0s; set battery = 50; tick 0s; tick 500ms";

fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("robot.xml", ROBOT);
    sandbox.write("leaves.bt", LEAVES);
    sandbox.write("s", STEPS.replace("; ", "\n"));
    sandbox.run("compile robot.xml leaves.bt -o robot.btc").ends(0, "");
    sandbox.run("run robot.btc --scenario s --record it.btr").ends(0, "");
    sandbox
}

#[test]
fn graph_draws_the_elements_and_inspect_the_nodes() {
    let sandbox = recorded();
    insta::assert_snapshot!(sandbox.run("graph robot.btc").ok());
    assert!(sandbox.run("inspect robot.btc").ok().contains("on_abort"));
}

#[test]
fn why_speaks_of_the_elements() {
    let sandbox = recorded();
    let frames = ["1", "2", "3", "4", "5", "7", "8", "9"];
    let absences = [
        "1 --not Greet",
        "2 --not Blink",
        "2 --not Beep",
        "2 --not Charge",
        "3 --not Drive",
        "4 --not Rest",
        "4 --not Brake",
        "5 --not Charge",
        "9 --not Drive",
    ];
    let ask = |flags: &&str| sandbox.run(&format!("why it.btr --frame {flags}")).ok();
    insta::assert_snapshot!(String::from_iter(frames.iter().chain(&absences).map(ask)));
}

#[test]
fn no_tool_for_authors_shows_an_internal_key() {
    let sandbox = recorded();
    assert!(sandbox.run("inspect robot.btc").ok().contains("successes"));
    sandbox.run("view it.btr -o it.html").ends(0, "");
    let page = String::from_utf8(sandbox.read("it.html")).unwrap();
    assert!(page.contains("errand: Parallel success_count=") && !page.contains("successes"));
    for language in ["rust", "c"] {
        let code =
            sandbox.run(&format!("bindings robot.btc --lang {language}")).ok().to_lowercase();
        assert!(code.contains("battery") && !code.contains("successes"), "{code}");
    }
}
