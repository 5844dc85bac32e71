//! From any string to an identifier that rustc takes without a warning.
//!
//! Its lints about non-ASCII identifiers can only be allowed for a whole crate, so a name that
//! would set one off is spelt in ASCII instead.

use std::collections::{HashMap, HashSet};

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::mixed_script::AugmentedScriptSet;
use unicode_security::{
    GeneralSecurityProfile, is_potential_mixed_script_confusable_char, skeleton,
};

/// The keywords of every edition that can be raw identifiers.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where \
    while yield";

#[derive(Clone, Copy)]
pub enum Case {
    Snake,
    Camel,
    Screaming,
}

impl Case {
    fn apply(self, name: &str) -> String {
        let words = words(name).into_iter();
        let capitalised = |word: &str| {
            let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
            first.to_uppercase() + &rest.to_lowercase()
        };
        let joined = match self {
            Self::Snake => words.map(str::to_lowercase).collect::<Vec<_>>().join("_"),
            Self::Camel => words.map(capitalised).collect(),
            Self::Screaming => words.map(str::to_uppercase).collect::<Vec<_>>().join("_"),
        };
        let joined: String = joined.nfc().collect();
        match joined.as_str() {
            "" => self.apply("unnamed"),
            "self" | "Self" | "super" | "crate" => joined + "_",
            _ if joined.starts_with(is_xid_start) => joined,
            _ => format!("_{joined}"),
        }
    }
}

/// Splits at punctuation and at changes of case. Unlike `heck`, it keeps combining marks, without
/// which many scripts cannot be read.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|c: char| c.is_whitespace() || c.is_ascii() && !c.is_alphanumeric()) {
        let (letters, mut start): (Vec<_>, _) = (part.char_indices().collect(), 0);
        for (index, pair) in letters.windows(2).enumerate() {
            let ((_, before), (at, letter)) = (pair[0], pair[1]);
            let begins_word = letters.get(index + 2).is_some_and(|next| next.1.is_lowercase());
            if letter.is_uppercase() && (before.is_lowercase() || begins_word) {
                words.push(&part[start..at]);
                start = at;
            }
        }
        words.extend(Some(&part[start..]).filter(|word| !word.is_empty()));
    }
    words
}

/// The identifiers that are taken in one namespace.
pub struct Scope(HashSet<String>);

impl Scope {
    pub fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|&name| name.to_owned()).collect())
    }
}

/// Names everything in one module.
#[derive(Default)]
pub struct Namer {
    /// The scripts of which some identifier has a letter that no other script has the like of.
    proven: HashSet<AugmentedScriptSet>,
    /// The non-ASCII identifiers, by what they look like.
    looks: HashMap<String, String>,
}

impl Namer {
    /// An identifier for each of `names`, in a namespace of their own.
    pub fn name(&mut self, case: Case, names: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
        self.name_in(&mut Scope::reserving(&[]), case, names)
    }

    /// An identifier for each of `names`. Where several want the same one, the others are numbered
    /// in an order that does not depend on that of their declarations.
    pub fn name_in(
        &mut self,
        scope: &mut Scope,
        case: Case,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Vec<String> {
        let names: Vec<_> = names.into_iter().collect();
        let mut order = Vec::from_iter(names.iter().map(AsRef::as_ref).enumerate());
        order.sort_by_cached_key(|&(_, name)| (case.apply(name) != name, name));

        let (mut idents, mut losers) = (vec![String::new(); names.len()], Vec::new());
        for (index, name) in order {
            idents[index] = self.spell(case, name);
            if !scope.0.insert(idents[index].clone()) {
                losers.push(index);
            }
        }
        let mut numbers = HashMap::new();
        for index in losers {
            let stem = idents[index].trim_end_matches('_').to_owned();
            let number = numbers.entry(stem.clone()).or_insert(1);
            while !scope.0.insert(idents[index].clone()) {
                *number += 1;
                idents[index] = format!("{stem}_{number}");
            }
        }
        let is_keyword = |ident: &str| KEYWORDS.split(' ').any(|keyword| keyword == ident);
        let raw = |ident: String| if is_keyword(&ident) { format!("r#{ident}") } else { ident };
        idents.into_iter().map(raw).collect()
    }

    fn spell(&mut self, case: Case, name: &str) -> String {
        let ident = case.apply(name);
        if ident.is_ascii() || self.admits(&ident) {
            return ident;
        }
        let ascii = |c: char| match c.is_ascii() {
            true => c.to_string(),
            false => format!(" u{:x} ", u32::from(c)),
        };
        case.apply(&name.chars().map(ascii).collect::<String>())
    }

    /// Whether a non-ASCII identifier is free of lints. If so, later ones are held against it.
    fn admits(&mut self, ident: &str) -> bool {
        let foreign = || ident.chars().filter(|c| !c.is_ascii());
        // The standard library knows only the letters that its compiler does.
        let is_common = |c: char| {
            let is_known = c.is_alphanumeric() || is_combining_mark(c);
            is_known && is_xid_continue(c) && c.identifier_allowed()
        };
        let (doubtful, proving): (Vec<_>, Vec<_>) =
            foreign().partition(|&c| is_potential_mixed_script_confusable_char(c));
        let proving = proving.into_iter().chain(['a']).map(AugmentedScriptSet::for_char);
        let proving: Vec<_> = proving.filter(|script| !script.is_all()).collect();
        let is_proven = |letter: char| {
            let script = AugmentedScriptSet::for_char(letter);
            let overlaps = |mut common: AugmentedScriptSet| {
                common.intersect_with(script);
                !common.is_empty()
            };
            proving.iter().chain(&self.proven).copied().any(overlaps)
        };
        let look: String = skeleton(ident).collect();
        let is_admitted = foreign().all(is_common)
            && doubtful.into_iter().all(is_proven)
            && !look.is_ascii()
            && self.looks.entry(look).or_insert_with(|| ident.to_owned()) == ident;
        if is_admitted {
            self.proven.extend(proving);
        }
        is_admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_change_case() {
        let names = ["NPCWalkTo", "Go to.bed", "vec2D", "3rd", "type", "Self", "_", "巡逻", "नमस्ते"];
        let named = |case| Namer::default().name(case, names).join(" ");
        let snake = "npc_walk_to go_to_bed vec2d _3rd r#type self_ unnamed 巡逻 नमस्ते";
        assert_eq!(named(Case::Snake), snake);
        let camel = "NpcWalkTo GoToBed Vec2d _3rd Type Self_ Unnamed 巡逻 नमस्ते";
        assert_eq!(named(Case::Camel), camel);
    }

    #[test]
    fn numbers_do_not_depend_on_the_order() {
        let mut names = ["WalkTo", "walk_to", "walk to", "walk_to_2"];
        let mut idents = ["walk_to_3", "walk_to", "walk_to_4", "walk_to_2"];
        for _ in 0..names.len() {
            assert_eq!(Namer::default().name(Case::Snake, names), idents);
            names.rotate_left(1);
            idents.rotate_left(1);
        }
    }

    #[test]
    fn what_could_be_mistaken_is_spelt_in_ascii() {
        let named = |name| Namer::default().name(Case::Snake, [name]).remove(0);
        assert_eq!(named("\u{441}\u{43e}p"), "u441_u43e_p");
        assert_eq!(named("eat🍎"), "eat_u1f34e");
        assert_eq!(named("Cafe\u{301}"), "caf\u{e9}");
    }
}
