//! The words of the language, each with what follows it.

use super::{Completion, CompletionKind};
use crate::analysis::glossary::{self, WordKind};
use crate::diagnostic::Lint;
use crate::front::bt;

/// What follows `word`, with `[name]` for a placeholder and `{}` for a block to fill in.
fn template(word: &str) -> &'static str {
    match word {
        "import" => " \"[path]\"",
        "property" => " [name]: [type]",
        "const" => " [NAME] = [value]",
        "let" => " [name] = [value]",
        "event" | "action" | "instant" | "condition" => " [Name]",
        "enum" | "tree" => " [Name] {}",
        "allow" => "([lint])",
        "out" => " ",
        "success" | "failure" | "running" | "skip" | "updates" | "cached" => "",
        "check" | "wait until" | "until" => " [test]",
        "wait" => " [duration]",
        "set" => " [key] = [value]",
        "send" | "broadcast" => " [Event]",
        "to" => " [agent]",
        "become" | "run" => " [Tree]",
        "if" | "when" | "else if" | "else when" | "restart_on" | "pause_while" => " [test] {}",
        "on" => " [Event] {}",
        "repeat" | "retry" => " [count] {}",
        "timeout" | "cooldown" | "every" => " [duration] {}",
        "for" => " [item] in [list] {}",
        "in" => " [list] {}",
        "claim" | "try claim" => " [thing] {}",
        "service" => " [Instant] every [duration] {}",
        "finally" => " [Instant] {}",
        "do" => " {} finally {}",
        "utility" => " {\n\tscore [value] {\n\t\t[]\n\t}\n}",
        "weight" | "score" | "margin" => " [value] {}",
        _ => " {}",
    }
}

/// `label`, described as the glossary's `word` of that `kind`.
pub fn described(label: &str, kind: WordKind, word: &str) -> Completion {
    let (usage, meaning) =
        glossary::find(kind, word).map_or((word, ""), |it| (it.usage, it.meaning));
    let kind = match kind {
        WordKind::Function => CompletionKind::Function,
        WordKind::Type => CompletionKind::Type,
        WordKind::Member => CompletionKind::Field,
        WordKind::Node | WordKind::Clause | WordKind::Declaration | WordKind::Value => {
            CompletionKind::Keyword
        }
    };
    Completion::new(label, kind, usage.to_owned(), meaning)
}

/// One of the language's own words, with nothing after it.
pub fn word(kind: WordKind, word: &str) -> Completion {
    described(word, kind, word)
}

fn snippet(offer: Completion, template: &str) -> Completion {
    offer.followed_by(&template.replace("{}", "{\n\t[]\n}"))
}

/// A word that goes on with what has begun, such as `else`.
pub fn clause(label: &str) -> Completion {
    let (kind, word) = match label {
        "finally" => (WordKind::Node, "do_finally"),
        "until" => (WordKind::Node, "wait until"),
        "else if" | "else when" => (WordKind::Clause, "else"),
        "blackboard" => (WordKind::Declaration, label),
        _ if glossary::find(WordKind::Clause, label).is_some() => (WordKind::Clause, label),
        _ => (WordKind::Node, label),
    };
    snippet(described(label, kind, word), template(if label == "finally" { word } else { label }))
}

pub fn clauses(words: &[&str]) -> Vec<Completion> {
    words.iter().map(|word| clause(word)).collect()
}

pub fn declarations(modifier: Option<&str>) -> Vec<Completion> {
    let words = bt::DECLARATIONS.iter();
    let declarations = words.map(|it| snippet(word(WordKind::Declaration, it), template(it)));
    modifier.map(clause).into_iter().chain(declarations).collect()
}

/// The nodes that begin with a keyword.
pub fn nodes() -> impl Iterator<Item = Completion> {
    bt::node_keywords().map(|it| snippet(word(WordKind::Node, it), template(it)))
}

pub fn lints() -> Vec<Completion> {
    let offer = |lint: Lint| {
        Completion::new(
            lint.name(),
            CompletionKind::Lint,
            "lint".to_owned(),
            glossary::warns_of(lint),
        )
    };
    Lint::ALL.map(offer).into()
}
