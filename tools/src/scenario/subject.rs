//! Whom a step is for, and the steps that make and move agents and groups.

use treeherd_vm::format::{Home, KeyId};

use super::grammar::Grammar;
use super::lexer::Token;
use super::mistake::{Checked, Mistake};
use super::role::Role;
use super::roster::{IMPLICIT, Member};
use super::step::{Agent, Group, Step, Subject};

/// The name before a step's colon.
pub struct Prefix {
    pub token: Token,
    pub is_group: bool,
}

// Each of these takes the prefix. One that is left when a step has been read is a mistake.
impl Grammar<'_, '_> {
    /// The agent of a step that can also be for all of them.
    pub fn agent_or_all(&mut self) -> Checked<Option<Agent>> {
        match self.prefix.take() {
            Some(Prefix { token, is_group: true }) => {
                let message = format!("`{}` is a group, and this is for an agent", token.text);
                Err(self.address(token.mistake(message), Member::Agent, Some(&token)))
            }
            prefix => Ok(prefix.map(|prefix| prefix.token.text)),
        }
    }

    pub fn agent(&mut self) -> Checked<Agent> {
        let agent = self.agent_or_all()?.or(self.has_implicit_agent().then(|| IMPLICIT.to_owned()));
        agent.ok_or_else(|| self.unaddressed("an agent", Member::Agent))
    }

    pub fn has_implicit_agent(&self) -> bool {
        self.roster.get(IMPLICIT) == Some(Member::Agent)
    }

    pub fn agent_or_group(&mut self) -> Checked<Subject> {
        match self.prefix.take_if(|prefix| prefix.is_group) {
            Some(prefix) => Ok(Subject::Group(prefix.token.text)),
            None => self.agent().map(Subject::Agent),
        }
    }

    /// Whose `key` is written. `name` is how the step spells it.
    pub fn owner(&mut self, key: KeyId, name: &Token) -> Checked<Subject> {
        match self.module().keys[key].home {
            Home::Agent | Home::Private(_) | Home::Host => self.agent().map(Subject::Agent),
            Home::Shared => Ok(Subject::Crowd),
            Home::Group => match self.prefix.take_if(|prefix| prefix.is_group) {
                Some(prefix) => Ok(Subject::Group(prefix.token.text)),
                None => {
                    let message = format!("`{}` is a key of groups", name.text);
                    Err(self.address(
                        name.mistake(message),
                        Member::Group,
                        self.prefix.as_ref().map(|it| &it.token),
                    ))
                }
            },
        }
    }

    pub fn spawn(&mut self) -> Checked<Step> {
        let name = self.tokens.want(Role::NewMember).take("a name for the agent")?;
        let name = self.roster.add(&name, Member::Agent)?;
        if self.tokens.rest().is_empty() {
            return Ok(Step::Spawn(name, None));
        }
        let example = format!("`spawn {name} as Tree` chooses its tree");
        let is_last = self.tokens.rest().len() == 1;
        self.tokens.keyword("`as`", &[("as", ())]).map_err(|mut mistake| {
            if is_last {
                mistake.fixes = vec![(mistake.span.start..mistake.span.start, "as ".to_owned())];
            }
            mistake.help(example)
        })?;
        Ok(Step::Spawn(name, Some(self.tree()?)))
    }

    pub fn despawn(&mut self) -> Checked<Step> {
        let agent = self.named_agent()?;
        self.roster.insert(&agent, Member::Despawned);
        Ok(Step::Despawn(agent))
    }

    pub fn add_group(&mut self) -> Checked<Step> {
        let name = self.tokens.want(Role::NewMember).take("a name for the group")?;
        self.roster.add(&name, Member::Group).map(Step::AddGroup)
    }

    pub fn named_agent(&mut self) -> Checked<Agent> {
        self.named("an agent", Member::Agent)
    }

    pub fn named_group(&mut self) -> Checked<Group> {
        self.named("a group", Member::Group)
    }

    fn named(&mut self, what: &str, wanted: Member) -> Checked<String> {
        if self.prefix.is_some() {
            let word = &self.word.text;
            let message = format!("`{word}` takes the agent's name after it, and no prefix");
            return Err(self.word.mistake(message));
        }
        let token = self.tokens.want(Role::Member(wanted)).take(what)?;
        self.roster.find(&token, what, &[wanted]).map(|_| token.text)
    }

    pub fn tree(&mut self) -> Checked<String> {
        self.names.tree(&self.tokens.want(Role::Tree).take("a tree's name")?)
    }

    pub fn unaddressed(&self, whom: &str, wanted: Member) -> Mistake {
        let message = format!("this `{}` needs {whom}", self.word.text);
        self.address(self.word.mistake(message), wanted, self.prefix.as_ref().map(|it| &it.token))
    }

    /// Adds to `mistake` how to give the step to a `wanted` member, in place of any `prefix`.
    fn address(&self, mistake: Mistake, wanted: Member, prefix: Option<&Token>) -> Mistake {
        let (word, end) = (&self.word.text, self.word.span.start);
        let span = prefix.map_or(end, |it| it.span.start)..end;
        let (maker, name) = match (self.roster.any(wanted), wanted) {
            (Some(name), _) => {
                let help = format!("say which, as in `{name}: {word} …`");
                return mistake.help(help).fix(span, format!("{name}: "));
            }
            (None, Member::Group) => ("group", "reds"),
            (None, _) => ("spawn", "ann"),
        };
        let help = format!("write `{maker} {name}`, and then `{name}: {word} …`");
        mistake.help(help).fix(span, format!("{maker} {name}\n{name}: "))
    }
}
