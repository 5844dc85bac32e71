//! Whatever a name holds, it stays text.

use proptest::prelude::*;
use roxmltree::Document;
use treeherd_tools::graph::{Dot, Svg};
use treeherd_tools::wording::printable;
use treeherd_vm::Program;
use treeherd_vm::format::{self, Descriptions, NodeSource};

use super::outline;
use crate::{compile, seeded};

/// A compiled file in which the action, its documentation and its source are all called `name`.
fn named(name: &str) -> Program {
    let mut module = compile("action Go tree Main { Go }").module().clone();
    module.leaves.first_mut().unwrap().name = name.to_owned();
    let source = NodeSource { file: 0, line: 1, column: 2, doc: name.to_owned() };
    let (files, nodes) = (vec![name.to_owned()], vec![vec![source; 2]]);
    let descriptions = Descriptions { files, nodes, ..Descriptions::default() };
    Program::load(&format::encode(&module, Some(&descriptions))).unwrap()
}

/// The action's tooltip, and the lines in its box.
fn action_in(svg: &str) -> (String, Vec<String>) {
    let document = Document::parse(svg).unwrap();
    let action = document.descendants().find(|it| it.attribute("class") == Some("node action"));
    let texts = |tag| {
        let found = action.unwrap().descendants().filter(|it| it.has_tag_name(tag));
        Vec::from_iter(found.map(|it| it.text().unwrap_or("").to_owned()))
    };
    (texts("title").concat(), texts("text"))
}

/// `dot` without what stands in its strings.
fn syntax(dot: &str) -> String {
    let (mut kept, mut is_quoted, mut chars) = (String::new(), false, dot.chars());
    while let Some(c) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            '\\' if is_quoted => _ = chars.next(),
            _ if !is_quoted => kept.push(c),
            _ => {}
        }
    }
    kept
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_name_stays_text(name in r#"([<>&"'\\ Nl;\x00-\x1f\u{202e}\u{fffe}\u{ffff}]|]]>|</svg>|&lt;|\PC){1,12}"#) {
        let program = named(&name);
        // A picture's own left-to-right marks go around a name that reads from the right.
        let unmarked = |picture: String| picture.replace('\u{200e}', "");
        let svg = unmarked(Svg(&outline(&program)).to_string());
        let (tooltip, lines) = action_in(&svg);
        let name = printable(&name);
        let start = format!("{name}\n{name}:1:2");
        prop_assert!(tooltip.starts_with(&start), "{tooltip}");
        let boxed = lines.concat().replace(' ', "");
        prop_assert!(name.replace(' ', "").starts_with(boxed.trim_end_matches('…')));

        let dot = unmarked(Dot(&outline(&program)).to_string());
        prop_assert_eq!(syntax(&dot), syntax(&Dot(&outline(&named("Go"))).to_string()));
        for line in svg.split('\n').chain(dot.split('\n')) {
            prop_assert_eq!(printable(line), line);
        }
    }
}

#[test]
fn graphviz_finds_no_escape_or_entity_in_a_name() {
    let dot = Dot(&outline(&named(r#"\N&lt;"\"#))).to_string();
    assert!(dot.contains(r#"label="\\N&amp;lt;\"\\", tooltip="\\\\N&amp;lt;\"\\\\\n"#), "{dot}");

    let dot = Dot(&outline(&named(&"&".repeat(100_000)))).to_string();
    assert!(dot.split('"').all(|string| string.len() < 16_000));
}

#[test]
fn long_text_is_wrapped_and_then_cut_but_whole_in_the_tooltip() {
    let name = "見張り".repeat(40);
    let (tooltip, lines) = action_in(&Svg(&outline(&named(&name))).to_string());
    let line = "見張り".repeat(6);
    assert_eq!(lines, [line.clone(), line.clone(), line + "…"]);
    assert_eq!(tooltip.lines().next().unwrap(), name);
}

#[test]
fn an_argument_stays_on_the_line_of_its_name() {
    let program =
        compile("action Walk(distance: int, velocity: int) tree Main { Walk(100000, 200) }");
    let (_, lines) = action_in(&Svg(&outline(&program)).to_string());
    assert_eq!(lines, ["Walk(distance: 100000,", "velocity: 200)"]);
}
