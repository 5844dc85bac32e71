//! The picture of a tree, and the way back to its source.

use treeherd_tools::editor::{Choice, Drawing};
use treeherd_tools::graph::Svg;
use treeherd_tools::outline::Outline;

use super::{Editor, squad};

const TREES: &str = "action Шаг(n: int)\r\n\
    tree Main { when true { Шаг(1) } else { Pace(2) } }\r\n\
    tree Pace(n: int) { Шаг(n); Twice(n) }\r\n\
    tree Twice(n: int) { repeat 2 { Шаг(n) } }\r\n\
    tree Never(n: int) { Шаг(n) }";

/// The numbers of the nodes that are drawn.
fn drawn(drawing: &Drawing) -> Vec<u32> {
    let svg = roxmltree::Document::parse(&drawing.svg).unwrap();
    let is_node =
        |it: &roxmltree::Node| it.attribute("class").is_some_and(|it| it.starts_with("node"));
    svg.descendants()
        .filter(is_node)
        .map(|it| it.attribute("data-node").unwrap().parse().unwrap())
        .collect()
}

#[test]
fn a_root_is_drawn_as_the_command_draws_it() {
    let drawing =
        Editor::new(&[("test.bt", TREES)]).workspace.drawing("/ws/test.bt", Choice::First).unwrap();
    let program = crate::compile(TREES);
    assert_eq!(drawing.svg, Svg(&Outline::new(&program, "Main").unwrap()).to_string());
    assert_eq!(drawing.trees, ["Main", "Pace", "Twice"]);
}

#[test]
fn each_node_leads_to_its_source() {
    let mut editor = squad(&[]);
    let drawing = editor.workspace.drawing("/ws/guard.bt", Choice::First).unwrap();
    let (ids, places): (Vec<_>, Vec<_>) = drawing.places.iter().cloned().unzip();
    assert_eq!(ids, drawn(&drawing));
    let sources = [
        "guard.bt: Guard { Hide }",
        "guard.bt: Hide }",
        "lib/parts.bt: when hp < 5 { Flee } else { Idle } }",
        "lib/parts.bt: Flee } else { Idle } }",
        "lib/parts.bt: Idle } }",
    ];
    assert_eq!(editor.quote(places), sources);
}

#[test]
fn a_tree_with_parameters_is_drawn_at_its_first_use() {
    let mut editor = Editor::new(&[("a.bt", TREES)]);
    let (path, offset) = editor.at("a.bt", "tree Pace");
    let drawing = editor.workspace.drawing(&path, Choice::At(offset)).unwrap();
    assert_eq!((drawing.tree.as_str(), drawn(&drawing).len()), ("Pace", drawing.places.len()));
    let sources = editor.quote(drawing.places.into_iter().map(|(_, place)| place));
    assert_eq!(
        (sources[0].as_str(), sources.last().unwrap().as_str()),
        ("a.bt: Pace(2) } }", "a.bt: Шаг(n) } }")
    );
    assert!(drawing.svg.contains("Шаг(n: 2)") && !drawing.svg.contains("Шаг(n: 1)"));
}

#[test]
fn a_choice_that_cannot_be_drawn_gives_way() {
    let mut editor = squad(&[("a.bt", TREES), ("scout.scenario", "tree Hide\ntick")]);
    let mut tree = |path, choice| editor.workspace.drawing(path, choice).map(|it| it.tree);
    assert_eq!(tree("/ws/a.bt", Choice::Named("Twice")).unwrap(), "Twice");
    assert_eq!(tree("/ws/a.bt", Choice::Named("Never")).unwrap(), "Main");
    assert_eq!(tree("/ws/lib/parts.bt", Choice::At(0)).unwrap(), "Hide");
    assert_eq!(tree("/ws/scout.scenario", Choice::First).unwrap(), "Hide");
}

#[test]
fn a_part_is_drawn_while_any_of_its_programs_compiles() {
    let mut editor = squad(&[]);
    editor.edit("guard.bt", "import \"lib/parts.bt\"  tree {");
    assert_eq!(editor.workspace.drawing("/ws/guard.bt", Choice::First), None);
    assert!(editor.workspace.drawing("/ws/lib/parts.bt", Choice::First).is_some());
}

#[test]
fn json_and_xml_are_drawn() {
    let json = r#"{"name": "J", "nodes": [{"id": 1, "type": "success"}]}"#;
    let xml = r#"<root BTCPP_format="4"><BehaviorTree ID="X"><Walk/></BehaviorTree></root>"#;
    let mut editor = Editor::new(&[("j.json", json), ("x.xml", xml)]);
    for (path, tree) in [("/ws/j.json", "J"), ("/ws/x.xml", "X")] {
        let drawing = editor.workspace.drawing(path, Choice::At(30)).unwrap();
        assert_eq!((drawing.tree.as_str(), drawing.places.len()), (tree, 2));
    }
}
