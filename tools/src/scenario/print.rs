//! The step `print`: what it can be asked, and how that is shown.

use treeherd_vm::format::{Home, KeyId};
use treeherd_vm::{AgentId, Error, Type, Value};

use super::grammar::Grammar;
use super::literal;
use super::mistake::Checked;
use super::player::Player;
use super::role::Role;
use super::roster::Member;
use super::step::{Printed, Step, Subject};
use crate::notation;

/// What can be printed besides a key.
const WORDS: [&str; 5] = ["tree", "group", "members", "holders", "waiters"];

impl Grammar<'_, '_> {
    pub fn print(&mut self) -> Checked<Step> {
        let prefix = self.prefix.as_ref().map(|it| format!("{}: ", it.token.text));
        let token =
            self.tokens.want(Role::Keyword(WORDS.to_vec())).want(Role::Key).take("a key")?;
        let mut label = format!("{}print {}", prefix.unwrap_or_default(), token.text);
        // A key may have one of these names, and then comes first.
        let key = self.names.key(&token);
        let has_thing = matches!(&*token.text, "holders" | "waiters")
            && !(self.tokens.rest().is_empty() || self.tokens.sees(0, '='));
        let word = WORDS.into_iter().find(|&it| it == token.text && (key.is_err() || has_thing));
        if let Some(word) = word {
            self.tokens.took(Role::Keyword(vec![word]));
        }
        let printed = match word {
            Some(word @ ("holders" | "waiters")) => {
                label = format!("{label} {}", self.tokens.rest_as_written());
                let (ty, thing) = literal::thing(self.tokens, self.names, self.roster)?;
                let queue = if word == "holders" { Printed::Holders } else { Printed::Waiters };
                queue(ty, thing)
            }
            Some("tree") => Printed::Tree(self.agent()?),
            Some("group") => Printed::Group(self.agent()?),
            Some("members") => match self.prefix.take_if(|prefix| prefix.is_group) {
                Some(prefix) => Printed::Members(prefix.token.text),
                None => return Err(self.unaddressed("a group", Member::Group)),
            },
            _ => {
                let key = key?;
                // An agent can be asked for any key that it reads.
                let is_for_agent = match &self.prefix {
                    Some(prefix) => !prefix.is_group,
                    None => {
                        self.module().keys[key].home == Home::Group && self.has_implicit_agent()
                    }
                };
                match is_for_agent {
                    true => Printed::Key(Subject::Agent(self.agent()?), key),
                    false => Printed::Key(self.owner(key, &token)?, key),
                }
            }
        };
        Ok(Step::Print(printed, label))
    }
}

impl Player {
    pub(crate) fn show(&mut self, printed: &Printed) -> Result<String, Error> {
        Ok(match printed {
            Printed::Key(subject, key) => self.show_key(subject, *key)?,
            Printed::Tree(agent) => self.crowd.tree_of(self.cast.agents[agent])?.to_owned(),
            Printed::Group(agent) => match self.crowd.group_of(self.cast.agents[agent])? {
                Some(group) => {
                    let named = self.cast.groups.iter().find(|&(_, &it)| it == group);
                    named.map_or_else(|| format!("group {}", group.index()), |it| it.0.clone())
                }
                None => "none".to_owned(),
            },
            Printed::Members(group) => self.show_all(self.crowd.members(self.cast.groups[group])?),
            Printed::Holders(ty, thing) | Printed::Waiters(ty, thing) => {
                let Some(thing) = self.thing(*ty, thing)? else { return Ok(notation::list([])) };
                match printed {
                    Printed::Holders(..) => self.show_all(self.crowd.holders(thing)?),
                    _ => self.show_all(self.crowd.waiters(thing)?),
                }
            }
        })
    }

    fn show_all(&self, agents: impl Iterator<Item = AgentId>) -> String {
        notation::list(agents.map(|agent| self.show_value(Type::Agent, Value::Agent(Some(agent)))))
    }

    fn show_value(&self, ty: Type, value: Value) -> String {
        self.log.value(self.crowd.program(), ty, value, |id| self.crowd.text(id))
    }

    fn show_key(&self, subject: &Subject, id: KeyId) -> Result<String, Error> {
        let (crowd, program) = (&self.crowd, self.crowd.program());
        let key = &program.module().keys[id];
        let of_group = |group| crowd.get_group_key(group, program.group_key(&key.name)?);
        let value = match (subject, key.home) {
            (Subject::Crowd, _) | (_, Home::Shared) => {
                crowd.get_shared(program.shared(&key.name)?)?
            }
            (Subject::Group(group), _) => of_group(self.cast.groups[group])?,
            (Subject::Agent(agent), Home::Group) => {
                match crowd.group_of(self.cast.agents[agent])? {
                    Some(group) => of_group(group)?,
                    None => key.initial.to_value(key.ty),
                }
            }
            (Subject::Agent(agent), Home::Host) => {
                match self.log.inner().property(self.cast.agents[agent], id) {
                    // The tree reads it so.
                    Some(Value::Agent(who)) => Value::Agent(who.filter(|&it| crowd.contains(it))),
                    value => value.unwrap_or(key.initial.to_value(key.ty)),
                }
            }
            (Subject::Agent(agent), _) if key.capacity().is_some() => {
                let items =
                    crowd.get_list(self.cast.agents[agent], program.list_key(&key.name)?)?;
                return Ok(notation::list(items.map(|item| self.show_value(key.ty, item))));
            }
            (Subject::Agent(agent), _) => {
                crowd.get(self.cast.agents[agent], program.key(&key.name)?)?
            }
        };
        Ok(self.show_value(key.ty, value))
    }
}
