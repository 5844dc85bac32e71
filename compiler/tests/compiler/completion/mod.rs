//! Completion and signature help. In each text, `$` marks the cursor.

mod everywhere;
mod places;
mod signatures;
mod values;

use treeherd_compiler::Compiler;
use treeherd_compiler::analysis::{Analysis, Completion, Completions, Part};

/// The file that is edited. It was analysed when it had nothing but an import of [`LIBRARY`].
const PATH: &str = "main.bt";

const LIBRARY: &str = r#"
    enum Order { Hold, Advance }
    blackboard {
        /// What is left.
        hp: int = 100
        speed: float  pos: vec2  seen: bool  target: agent  order: Order  job: tree
        alert: timer  route: list<vec2, 4>
    }
    shared { round_no: int }
    property ammo: int
    const PAUSE = 2s
    const FAR = 10.5
    let hurt = hp < 50
    let within(range: float) = distance(pos, target.pos) < range
    event Hit(damage: int, by: agent)
    /// Walks there.
    action Move(to: vec2,
        /// In metres a second.
        pace: float = 1.5, quiet: bool = false)
    action Idle
    instant Count(out found: int)
    condition Sees(who: agent)
    tree Rest { Idle }
    tree Work { run job }
    tree Unless(danger: bool, body: node) { when !danger { body } }
"#;

fn analyse(text: &str) -> Analysis {
    let text = |path: &str| if path == PATH { text } else { LIBRARY };
    Compiler::new().analyse(&[PATH], &mut |path: &str| Ok(text(path).as_bytes().to_vec()))
}

fn with_library() -> Analysis {
    analyse("import \"library.bt\"  action Removed")
}

/// The text without its `$`, and where that was. What begins with `{` is the body of a tree.
fn unmark(marked: &str) -> (String, usize) {
    let text = if marked.starts_with('{') { format!("tree Main {marked}") } else { marked.into() };
    (text.replacen('$', "", 1), text.find('$').unwrap())
}

fn items(analysis: &Analysis, text: &str, offset: usize) -> Vec<Completion> {
    match analysis.completions(PATH, text, offset) {
        Completions::Items(items) => items,
        Completions::ImportPath(_) => Vec::new(),
    }
}

fn offers(marked: &str) -> Vec<Completion> {
    let (text, offset) = unmark(marked);
    items(&with_library(), &text, offset)
}

/// Checks the labels that are offered, with either line end. `expected` has commas between them.
/// After a `..` it names some that come later, and with `-` before them some that must not.
#[track_caller]
fn check(marked: &str, expected: &str) {
    let list = |text: &'_ str| -> Vec<String> {
        text.split(',').map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
    };
    for marked in [marked, &marked.replace('\n', "\r\n")] {
        let labels = Vec::from_iter(offers(marked).into_iter().map(|it| it.label));
        let is_right = match expected.split_once("..") {
            None => labels == list(expected),
            Some((first, later)) => {
                let is_as_said = |label: &String| match label.strip_prefix('-') {
                    Some(absent) => labels.iter().all(|it| it != absent),
                    None => labels.contains(label),
                };
                labels.starts_with(&list(first)) && list(later).iter().all(is_as_said)
            }
        };
        assert!(is_right, "{marked}\nexpected: {expected}\noffered: {}", labels.join(", "));
    }
}

/// What `offer` inserts, with what `fill` gives for each placeholder.
fn filled(offer: &Completion, fill: impl Fn(&str) -> String) -> String {
    let text = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Placeholder(name) => fill(name),
    };
    offer.insertion.iter().map(text).collect()
}
