//! Takes the scenario's reader through its lines, and keeps it going past every mistake.

use std::rc::Rc;

use super::diagnostics::{Certainty, Problem};
use super::expectation;
use super::mention::{Meaning, Mention};
use super::version::{MISSING, OWN, VersionIndex, Versions};
use crate::scenario::lexer::{Kind, Token};
use crate::scenario::lines::Line;
use crate::scenario::mistake::{Checked, Mistake};
use crate::scenario::reader::Reader;
use crate::scenario::role::Role;
use crate::scenario::roster::{IMPLICIT, Member, Roster};
use crate::scenario::tokens::Tokens;

/// A place between two lines.
pub struct Reading<'a, 'program> {
    versions: &'a Versions<'program>,
    pub reader: Reader,
    /// All who have been named so far. A `>` line can tell of an agent that has gone.
    pub everyone: Roster,
    pub version: VersionIndex,
    /// The program before the latest `reload`, whose actions may still be aborted.
    earlier: Option<VersionIndex>,
}

/// What was found in one line.
#[derive(Default)]
pub struct Read<'a> {
    pub mentions: Vec<Mention>,
    pub problem: Option<Problem<'a>>,
    /// For a `>` line, those after the `>`.
    pub tokens: Option<Tokens<'a>>,
}

impl<'a, 'program> Reading<'a, 'program> {
    pub fn new(versions: &'a Versions<'program>) -> Self {
        let mut roster = Roster::default();
        if !versions.spawns {
            roster.insert(IMPLICIT, Member::Agent);
        }
        let reader = Reader::new(versions.all[OWN].names.clone(), roster.clone());
        Self { versions, reader, everyone: roster, version: OWN, earlier: None }
    }

    pub fn read<'line>(&mut self, line: Line<'line>) -> Read<'line> {
        match line.expectation() {
            Some(text) => {
                let start = line.start + line.text.len() - text.len();
                self.expectation(Line { start, text, ..line })
            }
            None if line.is_instruction() => self.instruction(line),
            None => Read::default(),
        }
    }

    fn instruction<'line>(&mut self, line: Line<'line>) -> Read<'line> {
        let mut tokens = match Tokens::new(line.text) {
            Ok(tokens) => tokens,
            Err(mistake) => return Read::unreadable(line, mistake, Certainty::Error),
        };
        let (versions, version) = (self.versions, self.version);
        let mut next = version;
        let result = self.reader.read(&mut tokens, &mut |files| {
            next = MISSING;
            let index = versions.reloaded.get(files).cloned().unwrap_or(Ok(MISSING))?;
            let names = &versions.all[index].names;
            next = index;
            if versions.all[OWN].is_sound() && versions.all[index].is_sound() {
                names.require_root(&files[0], &versions.root)?;
            }
            Ok(Rc::clone(names))
        });
        if self.reader.present.is_none() && next == version {
            next = MISSING;
        }
        if next != version {
            (self.earlier, self.version) = (Some(version), next);
        }
        self.reader.present = Some(versions.all[next].names.clone());

        let mut result = result.map(drop);
        for (at, role) in &tokens.roles {
            let Some(token) = tokens.all.get(*at) else { continue };
            if let (Role::NewMember, Some(member)) = (role, self.reader.roster.get(&token.text)) {
                self.everyone.insert(&token.text, member);
            } else if let Role::Tree = role {
                // The reader leaves the setting `tree` to whoever makes the crowd.
                result = result.and_then(|()| versions.all[version].names.tree(token).map(drop));
            }
        }
        self.conclude(line, tokens, result, version, Certainty::Error)
    }

    fn expectation<'line>(&mut self, line: Line<'line>) -> Read<'line> {
        let read = self.expectation_in(line, self.version);
        let earlier = self.earlier.filter(|_| read.problem.is_some());
        let earlier = earlier.map(|version| self.expectation_in(line, version));
        earlier.filter(|read| read.problem.is_none()).unwrap_or(read)
    }

    fn expectation_in<'line>(&mut self, line: Line<'line>, version: VersionIndex) -> Read<'line> {
        let mut tokens = match Tokens::new(line.text) {
            Ok(tokens) => tokens,
            Err(mistake) => return Read::unreadable(line, mistake, Certainty::Warning),
        };
        let names = &self.versions.all[version].names;
        let result = expectation::read(&mut tokens, names, &mut self.everyone);
        // A line that cannot be read may be right: a trace puts no quotes around `nav::Go`, and
        // calls an agent that has no name `agent 7`.
        let is_numbered = |pair: &[Token]| {
            matches!(&*pair[0].text, "agent" | "group") && pair[1].text.parse::<u32>().is_ok()
        };
        let is_odd = result.is_err()
            && (tokens.all.windows(2).any(is_numbered)
                || self.versions.all[version].has_odd_names());
        let certainty = if is_odd { Certainty::Unknown } else { Certainty::Warning };
        self.conclude(line, tokens, result, version, certainty)
    }

    fn conclude<'line>(
        &self,
        line: Line<'line>,
        tokens: Tokens<'line>,
        result: Checked<()>,
        version: VersionIndex,
        certainty: Certainty,
    ) -> Read<'line> {
        let program = &self.versions.all[version];
        let (mut mentions, mut rests_on_program) = (Vec::new(), false);
        for roles in tokens.roles.chunk_by(|a, b| a.0 == b.0) {
            let Some((at, role)) = roles.last() else { continue };
            let Some(token) = tokens.all.get(*at) else { continue };
            let is_thing = roles.iter().any(|(_, role)| matches!(role, Role::Thing));
            let meaning = Meaning::of(token, role, &program.names, &self.everyone);
            let is_name = matches!(role, Role::Key | Role::Leaf(_) | Role::Event | Role::Tree);
            rests_on_program |= is_name && meaning.is_none()
                || matches!(role, Role::ArgumentName(_) | Role::Value(_) | Role::Thing);
            let quotes = usize::from(token.kind == Kind::Text);
            mentions.extend(meaning.map(|meaning| Mention {
                range: line.start + token.span.start + quotes..line.start + token.span.end - quotes,
                is_quoted: quotes > 0,
                text: token.text.clone(),
                line: line.number,
                meaning: meaning.declared().filter(|_| is_thing).map_or(meaning, Meaning::Thing),
                version,
            }));
        }
        let is_known = program.is_sound() || !rests_on_program;
        let certainty = if is_known { certainty } else { Certainty::Unknown };
        let problem = result.err().map(|mistake| Problem { line, mistake, certainty });
        Read { mentions, problem, tokens: Some(tokens) }
    }
}

impl<'a> Read<'a> {
    fn unreadable(line: Line<'a>, mistake: Mistake, certainty: Certainty) -> Self {
        Self { problem: Some(Problem { line, mistake, certainty }), ..Self::default() }
    }
}
