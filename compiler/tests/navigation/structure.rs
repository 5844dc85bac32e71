//! Outlines, folds and tokens.

use insta::assert_snapshot;
use treeherd_compiler::analysis::OutlineItem;

use crate::fixture::Fixture;

const TEXT: &str = r#"import "a.bt"
import "b.bt"
// One,
// two.

// Alone.
enum Mood { Calm }
blackboard { hp: int = 9 // Not with the next.
    // Alone.
    running: bool }
action Go(
    speed: float)
tree Guard {
    blackboard { seen: timer }
    flee: when hp < 5 {
        Go(speed: abs(1)) then { success }
    } else when running { running } else { Lost }
    utility { score 1 { check self != none } }
}
//- a.bt

//- b.bt
"#;

fn draw(items: &[OutlineItem], depth: usize) -> String {
    let line = |OutlineItem { name, detail, kind, children, .. }: &OutlineItem| {
        let kind = kind.map(|kind| format!(" ({kind:?}) {detail}")).unwrap_or_default();
        format!("{}{name}{}\n{}", "  ".repeat(depth), kind.trim_end(), draw(children, depth + 1))
    };
    items.iter().map(line).collect()
}

#[test]
fn outline() {
    assert_snapshot!(draw(&Fixture::new(TEXT).analysis.outline("main.bt"), 0), @r"
    Mood (Enum)
      Calm (Variant)
    hp (Key) int = 9
    running (Key) bool
    Go (Action) (speed: float)
      speed (Parameter) float
    Guard (Tree)
      seen (PrivateKey) timer
      flee (Label) when hp < 5
        Go(speed: abs(1)) then
          success
      else when running
        running
      else
        Lost
      utility
        score 1
          check self != none
    ");
}

#[test]
fn folds_are_the_same_with_either_line_end() {
    let main = TEXT.split("\n//- ").next().unwrap();
    for text in [main.to_owned(), main.replace('\n', "\r\n")] {
        let line = |offset| 1 + text[..offset].matches('\n').count();
        let folds = Fixture::new(&text).analysis.folding("main.bt").into_iter();
        let folds = folds
            .map(|it| format!("{:?} {}-{}", it.kind, line(it.range.start), line(it.range.end)));
        assert_eq!(
            Vec::from_iter(folds),
            [
                "Imports 1-2",
                "Comment 3-4",
                "Block 8-10",
                "Block 11-12",
                "Block 13-19",
                "Block 15-17"
            ]
        );
    }
}

#[test]
fn tokens_go_by_meaning() {
    let text = "blackboard { running: vec2 }  condition abs(x: bool)
        tree T { running  Lost  check abs(x: true) && sign(running.x) > 0 }";
    let tokens = Fixture::new(text).analysis.tokens("main.bt").into_iter().map(|token| {
        let mark = if token.is_declaration { " declared" } else { "" };
        format!("{} {:?}{mark}\n", &text[token.range], token.kind)
    });
    assert_snapshot!(String::from_iter(tokens), @r"
    blackboard Keyword
    running Symbol(Key) declared
    vec2 Type
    condition Keyword
    abs Symbol(Condition) declared
    x Symbol(Parameter) declared
    bool Type
    tree Keyword
    T Symbol(Tree) declared
    running Keyword
    check Keyword
    abs Symbol(Condition)
    x Symbol(Parameter)
    true Value
    sign Function
    running Symbol(Key)
    x Symbol(Field)
    ");
}
