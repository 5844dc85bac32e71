//! The agents and groups that a line may name, as the lines before it have left them.

use std::collections::{BTreeMap, BTreeSet};

use treeherd_vm::format::limits::NAME_BYTES;

use super::lexer::{Kind, Token};
use super::lines::Line;
use super::mistake::{Checked, Mistake};
use super::settings::setter;
use super::tokens::Tokens;

/// The name of the one agent of a scenario that spawns none.
pub const IMPLICIT: &str = "self";

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    Agent,
    /// An agent that can no longer be told anything, but is still a value.
    Despawned,
    Group,
}

#[derive(Clone, Default)]
pub struct Roster(pub BTreeMap<String, Member>);

impl Roster {
    pub fn insert(&mut self, name: &str, member: Member) {
        self.0.insert(name.to_owned(), member);
    }

    /// Gives the name in `token` to a new `member`.
    pub fn add(&mut self, token: &Token, member: Member) -> Checked<String> {
        let name = &token.text;
        if !is_name(token) {
            let help = "a name is a letter, and then letters, digits and `_`".to_owned();
            return Err(token.mistake(format!("`{name}` cannot be a name")).help(help));
        }
        if name.len() > NAME_BYTES {
            return Err(
                token.mistake(format!("this name is too long: the limit is {NAME_BYTES} bytes"))
            );
        }
        if name == "none" || name == IMPLICIT || setter(token).is_some() {
            return Err(token.mistake(format!("`{name}` is reserved, so it cannot be a name")));
        }
        match self.get(name) {
            Some(Member::Agent) => {
                Err(token.mistake(format!("there is already an agent `{name}`")))
            }
            Some(Member::Group) => Err(token.mistake(format!("there is already a group `{name}`"))),
            Some(Member::Despawned) | None => {
                self.insert(name, member);
                Ok(name.clone())
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<Member> {
        self.0.get(name).copied()
    }

    /// The first name of this sort, for an example.
    pub fn any(&self, wanted: Member) -> Option<&str> {
        self.0.iter().find(|&(_, &member)| member == wanted).map(|(name, _)| name.as_str())
    }

    /// What `token` names, which must be of one of the `wanted` sorts; `what` says which those are.
    pub fn find(&self, token: &Token, what: &str, wanted: &[Member]) -> Checked<Member> {
        let name = &token.text;
        match self.get(name) {
            Some(member) if wanted.contains(&member) => Ok(member),
            Some(Member::Despawned) if wanted.contains(&Member::Agent) => {
                Err(token.mistake(format!("`{name}` has been despawned")))
            }
            Some(Member::Group) => Err(token.mistake(format!("`{name}` is a group, not {what}"))),
            Some(_) => Err(token.mistake(format!("`{name}` is an agent, not {what}"))),
            None => Err(self.unknown(token, what, wanted)),
        }
    }

    fn unknown(&self, token: &Token, what: &str, wanted: &[Member]) -> Mistake {
        let name = &token.text;
        let known = self.0.iter().filter(|(_, member)| wanted.contains(member));
        let mistake = token.mistake(format!("`{name}` is not {what}"));
        let help = match treeherd_compiler::nearest(name, known.map(|(name, _)| name.as_str())) {
            Some(nearest) => return token.correct(mistake, nearest),
            None if name == IMPLICIT => "a scenario that spawns agents calls them by name",
            None if !is_name(token) => "agents and groups go by their names",
            None => {
                let makers = [(Member::Agent, "spawn"), (Member::Group, "group")].into_iter();
                let makers = makers.filter(|it| wanted.contains(&it.0));
                let steps = Vec::from_iter(makers.map(|(_, word)| format!("{word} {name}")));
                let mistake =
                    mistake.help(format!("an earlier `{}` makes one", steps.join("` or `")));
                return steps.into_iter().fold(mistake, |it, step| it.fix(0..0, step + "\n"));
            }
        };
        mistake.help(help.to_owned())
    }
}

fn is_name(Token { kind, text, .. }: &Token) -> bool {
    *kind == Kind::Word
        && text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// What has to be known of a scenario before its first line can be checked.
#[derive(Default)]
pub struct Preview {
    pub spawns: bool,
    /// The trees that its `spawn`s and `become`s name. They may not exist.
    pub trees: BTreeSet<String>,
}

impl Preview {
    pub fn new<'a>(lines: impl Iterator<Item = Line<'a>>) -> Self {
        let mut preview = Self::default();
        let lines =
            lines.filter(|line| ["spawn", "become"].iter().any(|it| line.text.contains(it)));
        for tokens in lines.filter_map(|line| Tokens::new(line.text).ok()) {
            let step = &tokens.rest()[if tokens.sees(1, ':') { 2 } else { 0 }..];
            let words = Vec::from_iter(step.iter().map(|token| token.text.as_str()));
            preview.spawns |= words.first() == Some(&"spawn");
            if let ["spawn", _, "as", tree] | ["become", tree] = words[..] {
                preview.trees.insert(tree.to_owned());
            }
        }
        preview
    }
}
