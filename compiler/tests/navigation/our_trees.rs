//! What must hold of every name, in the examples and in the trees of other tests.

use std::fs;
use std::path::Path;

use treeherd_compiler::analysis::{Analysis, OutlineItem, Symbol};
use treeherd_compiler::syntax::{self, SyntaxKind};
use treeherd_vm::Program;

use crate::fixture::{Files, analyse, edited};

const FOLDERS: [&str; 8] = [
    "../examples",
    "../examples/recipes",
    "../tests/cases",
    "../tests/cases/combat",
    "../tests/cases/reloads",
    "../tests/cases/together",
    "tests/files",
    "tests/files/together",
];

fn read(folder: &str) -> Files {
    let paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let trees = paths.map(|entry| entry.unwrap().path()).filter_map(|path| {
        let name = path.file_name()?.to_str()?.to_owned();
        let is_tree = name.ends_with(".bt") || name.ends_with(".json");
        is_tree.then(|| (name, fs::read_to_string(path).unwrap()))
    });
    trees.collect()
}

/// Calls `check` with each file that compiles, the files beside it, and its analysis.
fn each_program(mut check: impl FnMut(&str, &Files, &Analysis)) {
    for files in FOLDERS.map(read) {
        let all = files.keys().map(|path| (path, analyse(path, &files)));
        let programs = Vec::from_iter(all.filter(|(_, it)| it.compilation().bytes().is_some()));
        assert!(!programs.is_empty(), "{:?}", files.keys());
        programs.iter().for_each(|(path, analysis)| check(path, &files, analysis));
    }
}

fn module(analysis: &Analysis) -> String {
    let compilation = analysis.compilation();
    let bytes = compilation.bytes().unwrap_or_else(|| panic!("{}", compilation.render(false)));
    format!("{:?}", Program::load(bytes).unwrap().module())
}

/// All the names of a program change at once, each to its own. So a use that one rename missed is
/// an unknown name, and one that it took from another symbol is edited twice.
#[test]
fn renaming_everything_changes_only_the_names() {
    each_program(|path, files, analysis| {
        let new_name = |symbol: &Symbol| format!("ю{}я", symbol.name);
        // In JSON a node's name can be any text, and `"<"` can stand for `Less`.
        let can_change =
            |name: &str| !name.contains(' ') && !["Less", "GreaterOrEqual"].contains(&name);
        let symbols = analysis.symbols().iter().filter(|it| can_change(&it.name));
        let renames = symbols.map(|it| analysis.rename(it.id, &new_name(it)));
        let places = renames.flat_map(|it| it.unwrap_or_else(|why| panic!("{path}: {why}")));
        let files = edited(files, &Vec::from_iter(places), |old| format!("ю{old}я"));
        let renamed = module(&analyse(path, &files));
        assert!(
            renamed.replace(['ю', 'я'], "") == module(analysis).replace(['ю', 'я'], ""),
            "{path}"
        );
    });
}

#[test]
fn every_word_has_a_meaning() {
    each_program(|path, files, analysis| {
        if !path.ends_with(".bt") {
            return;
        }
        let (root, tokens) = (syntax::parse(&files[path]), analysis.tokens(path));
        let mut explained = std::collections::HashSet::new();
        for word in root.descendants_with_tokens().filter_map(|it| it.into_token()) {
            let (kind, parent) = (word.kind(), word.parent().unwrap().kind());
            let is_lint = kind == SyntaxKind::Name && parent == SyntaxKind::Allow;
            if !matches!(kind, SyntaxKind::Name | SyntaxKind::Keyword) || is_lint {
                continue;
            }
            let range = std::ops::Range::<usize>::from(word.text_range());
            assert!(tokens.iter().any(|it| it.range == range), "{path}: {word:?}");
            if let Some(place) = analysis.definition(path, range.start) {
                assert_eq!(&files[&place.path][place.range], word.text(), "{path}: {word:?}");
            } else if explained.insert((word.text().to_owned(), parent)) {
                assert!(analysis.hover(path, range.start).is_some(), "{path}: {word:?}");
            }
        }
    });
}

fn check_outline(items: &[OutlineItem], within: &std::ops::Range<usize>) {
    for OutlineItem { name, range, name_range, children, .. } in items {
        assert!(!name.trim().is_empty(), "{range:?}");
        assert!(
            [within.start, range.start, name_range.start, name_range.end, range.end, within.end]
                .is_sorted()
        );
        check_outline(children, range);
    }
}

/// Asks everything of `text`, near its end, inside characters and past it.
fn ask_everything(path: &str, text: &str) {
    let analysis = analyse(path, &Files::from([(path.to_owned(), text.to_owned())]));
    check_outline(&analysis.outline(path), &(0..text.len()));
    assert!(analysis.folding(path).into_iter().all(|fold| text.get(fold.range).is_some()));
    let tokens = analysis.tokens(path);
    assert!(tokens.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
    assert!(tokens.into_iter().all(|token| !text[token.range].contains('\n')));
    for offset in
        [text.len() / 2, text.len().saturating_sub(1), text.len(), text.len() + 1, usize::MAX]
    {
        assert!(analysis.hover(path, offset).is_none_or(|it| text.get(it.range).is_some()));
        assert!(analysis.definition(path, offset).is_none_or(|it| text.get(it.range).is_some()));
    }
    if let Some((symbol, _)) = analysis.symbol_at(path, text.len()) {
        let places = analysis.rename(symbol.id, "новое").unwrap_or_default();
        assert!(places.into_iter().all(|place| text[place.range] == symbol.name));
    }
}

/// `EVERY_PREFIX=1` leaves none out.
#[test]
fn half_typed_files() {
    let step = if std::env::var_os("EVERY_PREFIX").is_some() { 1 } else { 211 };
    let mut files = read("../examples");
    let foreign = files["warrior.bt"].replace("health", "体力").replace('\n', "\r\n");
    files.insert("foreign.bt".to_owned(), foreign);
    for (path, text) in &files {
        for (end, _) in text.char_indices().step_by(step) {
            ask_everything(path, &text[..end]);
        }
    }
}

#[test]
fn files_with_mistakes() {
    read("tests/mistakes").iter().for_each(|(path, text)| ask_everything(path, text));
}

#[test]
fn the_deepest_files() {
    for depth in [255, 2000] {
        ask_everything("a.bt", &format!("tree T {{ {}success", "not { ".repeat(depth)));
        ask_everything("a.bt", &format!("const A = {}1", "abs(".repeat(depth)));
    }
}
