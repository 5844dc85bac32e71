use treeherd_vm::Program;

use crate::sandbox::Sandbox;

/// Every type that a model can name by itself, each with a default where it can have one.
const LEAVES: &str = r#"
/// Walks to a place.
action Walk(
    /// Metres a second.
    speed: float = 4.5,
    goal: vec3 = vec3(1, 2, 3),
    facing: vec2 = vec2(0, -1),
    patience: duration = 1.5s,
    step: duration = 250us,
    out walked: double,
) updates
action Say(line: string = "hello", loud: bool = true, to: handle = none) updates
action Visit(stops: list<int> = [1, 2], signs: list<string> = ["a", "b"]) updates
condition Owns(coins: long = 5000000000, gems: int = -3, share: double = 0.1)
"#;

/// What a model alone cannot describe.
const REST: &str = "
enum Gait { Slow, Fast }
instant Turn(gait: Gait = Gait.Fast)
action Rest
/// Tries again.
tree Stubbornly(tries: int = 3, body: node) { retry tries { body } }
tree Plain { Rest }
";

const USES: &str = r#"<Walk walked="{far}"/><Say/><Visit/><Owns/>"#;

fn tree(children: &str) -> String {
    let tree = format!(r#"<BehaviorTree ID="Main"><Sequence>{children}</Sequence></BehaviorTree>"#);
    format!(r#"<root BTCPP_format="4" main_tree_to_execute="Main">{tree}</root>"#)
}

/// The leaves of `files`, and the calls that their tree `Main` makes when all succeed.
fn behavior(sandbox: &Sandbox, files: &str) -> (String, String) {
    sandbox.run(&format!("compile {files} -o out.btc")).ends(0, "");
    let leaves = Program::load(&sandbox.read("out.btc")).unwrap().module().leaves.clone();
    let mut leaves = Vec::from_iter(leaves.iter().map(|leaf| format!("{leaf:?}")));
    leaves.sort();
    sandbox
        .write("a.scenario", "answer Walk success\nanswer Say success\nanswer Visit success\ntick");
    (leaves.join("\n"), sandbox.run("run out.btc --tree Main --scenario a.scenario").ok())
}

#[test]
fn lists_leaves_and_decorators() {
    let sandbox = Sandbox::new();
    sandbox.write("leaves.bt", LEAVES);
    sandbox.write("rest.bt", REST);
    insta::assert_snapshot!(sandbox.run("model leaves.bt rest.bt").ok());
}

#[test]
fn a_model_imports_to_the_same_leaves_and_defaults() {
    let sandbox = Sandbox::new();
    sandbox.write("leaves.bt", LEAVES);
    sandbox.write(
        "main.bt",
        "blackboard { far: double } tree Main { Walk(walked: far) Say Visit Owns }",
    );
    sandbox.write("main.xml", tree(USES));
    sandbox.run("model leaves.bt -o model.xml").ends(0, "");
    assert_eq!(behavior(&sandbox, "main.xml model.xml"), behavior(&sandbox, "main.bt leaves.bt"));
}

#[test]
fn a_model_imports_beside_its_source() {
    let sandbox = Sandbox::new();
    sandbox.write("leaves.bt", format!("{LEAVES}{REST}"));
    let main = "Walk(walked: far) Say Visit Owns Turn(Gait.Slow) Stubbornly(2) { Turn }";
    sandbox.write("main.bt", format!("blackboard {{ far: double }} tree Main {{ {main} }}"));
    let more = r#"<Turn gait="Slow"/><Stubbornly tries="2"><Turn/></Stubbornly>"#;
    sandbox.write("main.xml", tree(&format!("{USES}{more}")));
    sandbox.run("model leaves.bt -o model.xml").ends(0, "");
    let imported = behavior(&sandbox, "main.xml model.xml leaves.bt");
    assert_eq!(imported, behavior(&sandbox, "main.bt leaves.bt"));
}

#[test]
fn names_and_documentation_stay_text() {
    let (sandbox, text) = (Sandbox::new(), "\"/><Action ID='X'> &amp; ]]> -->");
    let port = format!("\n/// {text}\nsign: string = {text:?}");
    sandbox.write("a.bt", format!("/// {text}\n/// \u{1}\naction 巡逻({port})"));
    let model = sandbox.run("model a.bt").ok();
    let document = roxmltree::Document::parse(&model).unwrap();
    let find = |tag| document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
    assert_eq!(find("Action").attribute("ID"), Some("巡逻"));
    assert_eq!(find("Metadata").attribute("description").unwrap(), format!("{text}\n\u{fffd}"));
    assert_eq!(find("input_port").attribute("default"), Some(text));
    assert_eq!(find("input_port").text(), Some(text));
}

#[test]
fn what_the_library_would_refuse_or_misread_is_an_error() {
    let sandbox = Sandbox::new();
    for (source, words) in [
        ("action Sleep", "no node called `Sleep`: it has a built-in node"),
        ("tree Root(body: node) { body }", "no node called `Root`"),
        ("action Greet(name: string)", "no port called `name`"),
        ("action Walk(_speed: float)", "must start with an ASCII letter"),
        ("action Walk(速度: float)", "must start with an ASCII letter"),
        (r#"action Say(line: string = "{x}")"#, "would be read as the name of a key"),
        (r#"action Say(lines: list<string> = ["a;b"])"#, "parts a list's items"),
        ("action Walk(speed: flaot)", "`flaot`"),
    ] {
        sandbox.write("a.bt", source);
        assert_eq!(sandbox.run("model a.bt").ends(1, words).ends(1, "a.bt:1:").out, "");
    }
    sandbox.run("compile door.bt -o door.btc").ok();
    sandbox.run("model door.btc").ends(1, "a model is made from source");
}

#[test]
fn it_replaces_an_earlier_model_and_no_source() {
    let sandbox = Sandbox::new();
    sandbox.write("leaves.bt", LEAVES);
    sandbox.run("model leaves.bt -o model.xml").ends(0, "");
    sandbox.run("model door.bt -o model.xml").ends(0, "");
    assert_eq!(sandbox.read("model.xml"), sandbox.run("model door.bt").ok().as_bytes());

    sandbox.write("main.xml", tree(USES));
    for source in ["main.xml", "door.bt"] {
        sandbox.run(&format!("model door.bt -o {source}")).ends(1, "would overwrite");
    }
}
