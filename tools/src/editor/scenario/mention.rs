//! The words of a scenario that mean something.

use std::ops::Range;

use treeherd_vm::Type;

use super::glossary::{self, Entry};
use super::version::{Declared, VersionIndex};
use crate::scenario::lexer::{Kind, Token};
use crate::scenario::names::Names;
use crate::scenario::role::{Arguments, Role};
use crate::scenario::roster::{IMPLICIT, Member, Roster};

pub struct Mention {
    /// Without any quotes.
    pub range: Range<usize>,
    pub is_quoted: bool,
    pub text: String,
    /// The number of its line.
    pub line: usize,
    pub meaning: Meaning,
    /// The program that its line is about.
    pub version: VersionIndex,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Keyword(&'static Entry),
    /// `true`, `false`, `none` or `self`.
    Value,
    /// An agent or a group. A name that is taken again after a `despawn` is the same name.
    Member {
        is_group: bool,
        is_new: bool,
    },
    File,
    Declared(Declared),
    /// The variant in `print holders North`, where no type says which enum is meant.
    Thing(Declared),
}

impl Meaning {
    pub fn declared(self) -> Option<Declared> {
        if let Self::Declared(it) | Self::Thing(it) = self { Some(it) } else { None }
    }

    /// That of a `token` in this `role`, if it is among the `names` or in the `roster`.
    pub fn of(token: &Token, role: &Role, names: &Names, roster: &Roster) -> Option<Self> {
        let text = token.text.as_str();
        let member = |is_new| {
            let is_group = roster.get(text)? == Member::Group;
            Some(if text == IMPLICIT { Self::Value } else { Self::Member { is_group, is_new } })
        };
        let declared = match *role {
            _ if token.kind == Kind::Punctuation => return None,
            Role::Step | Role::Setting => return glossary::step(text).map(Self::Keyword),
            Role::Keyword(ref words) => {
                return glossary::word(text).filter(|_| words.contains(&text)).map(Self::Keyword);
            }
            Role::File => return Some(Self::File),
            Role::Value(Type::Bool) if matches!(text, "true" | "false") => {
                return Some(Self::Value);
            }
            Role::Value(Type::Agent | Type::Handle) | Role::Member(_) if text == "none" => {
                return Some(Self::Value);
            }
            Role::Prefix | Role::Member(_) | Role::Value(Type::Agent) => return member(false),
            Role::NewMember => return member(true),
            Role::Tree => Declared::Tree(names.roots.iter().position(|it| it == text)?),
            Role::Key => match *names.keys_called(text) {
                [key] => Declared::Key(key),
                _ => return None,
            },
            Role::Leaf(_) => Declared::Leaf(*names.leaves.get(text)?),
            Role::Event => Declared::Event(*names.events.get(text)?),
            Role::ArgumentName(arguments) => {
                let places = arguments.places(&names.module).places;
                argument(arguments, places.into_iter().find(|&(name, _)| name == text)?.1)
            }
            Role::Value(Type::Enum(id)) => {
                let def = &names.module.enums[id];
                let bare = text.strip_prefix(&format!("{}.", def.name)).unwrap_or(text);
                Declared::Variant(id, names.variant_called(bare, id)?.0 as usize)
            }
            Role::Value(_) | Role::Argument(..) | Role::Thing => return None,
        };
        Some(Self::Declared(declared))
    }
}

/// The field or parameter at this position.
pub fn argument(arguments: Arguments, at: usize) -> Declared {
    match arguments {
        Arguments::Fields(event) => Declared::Field(event, at),
        Arguments::Outs(leaf) | Arguments::Parameters(leaf) => Declared::Parameter(leaf, at),
    }
}
