//! Turns a scenario's lines into steps, and follows the program through each `reload`.

use std::collections::HashMap;
use std::rc::Rc;

use super::grammar::{Grammar, STEPS};
use super::lexer::Token;
use super::mistake::{Checked, Mistake};
use super::names::Names;
use super::role::Role;
use super::roster::{Member, Roster};
use super::settings::{SETTINGS, Settings, add_file, setter};
use super::step::Step;
use super::subject::Prefix;
use super::tokens::Tokens;

pub const RELOAD: &str = "reload";

/// Gives the names in the program that a `reload`'s files form, or a whole message.
pub type Load<'a> = dyn FnMut(&[String]) -> Result<Rc<Names>, String> + 'a;

pub struct Reader {
    /// What the next line is checked against. After a `reload` that fails, there is nothing.
    pub present: Option<Rc<Names>>,
    /// Those so far, until the first step.
    settings: Option<Settings>,
    pub roster: Roster,
    /// The roster at the latest `save` to each file, which a `load` of it brings back.
    saved: HashMap<String, Roster>,
}

impl Reader {
    /// A reader of the first line, before which there are the agents and groups of `roster`.
    pub fn new(names: Rc<Names>, roster: Roster) -> Self {
        let settings = Some(Settings::default());
        Self { present: Some(names), settings, roster, saved: HashMap::new() }
    }

    /// Reads the next line that is a step or a setting. A setting is only checked.
    pub fn read(&mut self, tokens: &mut Tokens<'_>, load: &mut Load<'_>) -> Checked<Option<Step>> {
        let Some(names) = &self.present else { return Ok(None) };
        if self.settings.is_some() {
            tokens.want(Role::Setting);
        }
        let mut word = tokens.want(Role::Prefix).want(Role::Step).take("a step")?;
        if let Some(set) = setter(&word) {
            let late = || word.mistake(format!("`{}` must come before the first step", word.text));
            set(self.settings.as_mut().ok_or_else(late)?, &word, tokens)?;
            return tokens.expect_end().map(|()| None);
        }
        let mut prefix = None;
        if tokens.sees(0, ':') {
            tokens.took(Role::Prefix);
            tokens.expect(':')?;
            let wanted = [Member::Agent, Member::Group];
            let is_group =
                self.roster.find(&word, "an agent or a group", &wanted)? == Member::Group;
            let token = std::mem::replace(&mut word, tokens.want(Role::Step).take("a step")?);
            prefix = Some(Prefix { token, is_group });
        }
        let step = if word.text == RELOAD {
            self.reload(tokens, load)?
        } else {
            let rule = word.choose("a step", STEPS).map_err(|_| self.not_a_step(&word))?;
            let (roster, prefix) = (&mut self.roster, &mut prefix);
            rule(&mut Grammar { names, roster, prefix, word: &word, tokens })?
        };
        if let Some(Prefix { token, .. }) = prefix {
            let message = format!("this `{}` is for the whole crowd", word.text);
            let mistake = token.mistake(message).help(format!("leave out `{}:`", token.text));
            return Err(mistake.fix(token.span.start..word.span.start, ""));
        }
        tokens.expect_end()?;
        match &step {
            Step::Save(file) => _ = self.saved.insert(file.clone(), self.roster.clone()),
            Step::Load(file) if self.saved.contains_key(file) => {
                self.roster = self.saved[file].clone();
            }
            _ => {}
        }
        self.settings = None;
        Ok(Some(step))
    }

    /// The mistake of a `word` that is not a step.
    fn not_a_step(&self, word: &Token) -> Mistake {
        let mistake = word.mistake(format!("`{}` is not a step", word.text));
        if self.roster.get(&word.text).is_some() {
            let help = format!("a colon follows the name: `{}: …`", word.text);
            return mistake.help(help).fix(word.span.end..word.span.end, ":");
        }
        let steps = STEPS.map(|(name, _)| name).into_iter().chain([RELOAD]);
        word.suggest(mistake, steps.chain(SETTINGS.map(|(name, _)| name)))
    }

    /// Compiles the new tree already, since the later lines are about it.
    fn reload(&mut self, tokens: &mut Tokens<'_>, load: &mut Load<'_>) -> Checked<Step> {
        self.present = None;
        let first = tokens.want(Role::File).take("a file's name")?;
        let mut files = vec![first.text.clone()];
        while !tokens.rest().is_empty() {
            let name = tokens.want(Role::File).take("a file's name")?;
            add_file(&mut files, &name, name.text.clone())?;
        }
        self.present = Some(load(&files).map_err(|message| first.mistake(message))?);
        Ok(Step::Reload(files))
    }
}
