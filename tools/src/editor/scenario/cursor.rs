//! What fits at the cursor, which is whatever the grammar looks for there.

use std::ops::Range;

use treeherd_compiler::analysis::{Completions, Signature, SignatureHelp, SignatureParameter};

use super::Scenario;
use super::mention::argument;
use super::reading::Reading;
use super::version::{Declared, Version};
use crate::scenario::lexer::{Kind, Lexer};
use crate::scenario::lines::{Line, is_blank, lines};
use crate::scenario::role::{Arguments, Role};
use crate::scenario::roster::{Member, Roster};

/// The reader's state where the word at the cursor begins.
pub struct Cursor<'a, 'program> {
    /// That word, with any quotes. It may be empty.
    pub range: Range<usize>,
    /// The roles that it can have.
    roles: Vec<Role>,
    pub version: &'a Version<'program>,
    pub roster: Roster,
    /// Whom the line is for.
    pub subject: Option<Member>,
    /// Whether a colon follows the word.
    pub has_colon: bool,
    /// Inside parentheses, the arguments so far, with their positions where those are known.
    pub arguments: Vec<(Arguments, Option<usize>)>,
}

impl<'a> Scenario<'a> {
    pub fn completions(&self, offset: usize) -> Completions {
        let Some(cursor) = self.cursor(offset) else { return Completions::Items(Vec::new()) };
        if cursor.roles.iter().any(|role| matches!(role, Role::File)) {
            let word = &self.text[cursor.range.clone()];
            let start = cursor.range.start + usize::from(word.starts_with('"'));
            let end = cursor.range.end - usize::from(word.len() > 1 && word.ends_with('"'));
            return Completions::ImportPath(start.min(offset)..end.max(offset));
        }
        // The last role is the most particular.
        Completions::Items(cursor.roles.iter().rev().flat_map(|it| cursor.offers(it)).collect())
    }

    /// The fields or parameters, inside the parentheses of an event or a leaf.
    pub fn signature(&self, offset: usize) -> Option<SignatureHelp> {
        let cursor = self.cursor(offset)?;
        let (arguments, active) = *cursor.arguments.last()?;
        let places = arguments.places(&cursor.version.names.module);
        let typed = &self.text[cursor.range.clone()];
        let named = places.places.iter().position(|&(name, _)| cursor.has_colon && name == typed);
        let active_parameter = named.or(places.places.iter().position(|it| Some(it.1) == active));

        let (mut label, mut parameters) = (format!("{}(", places.owner), Vec::new());
        for (name, at) in places.places {
            label.push_str(if parameters.is_empty() { "" } else { ", " });
            let (start, declared) = (label.len(), argument(arguments, at));
            label.push_str(&format!("{name}: {}", cursor.detail(declared)));
            let documentation = cursor.doc(declared);
            parameters.push(SignatureParameter { range: start..label.len(), documentation });
        }
        label.push(')');
        let documentation = cursor.doc(match arguments {
            Arguments::Fields(event) => Declared::Event(event),
            Arguments::Outs(leaf) | Arguments::Parameters(leaf) => Declared::Leaf(leaf),
        });
        let signature = Signature { label, documentation, parameters, active_parameter };
        Some(SignatureHelp { signatures: vec![signature], active: 0 })
    }

    /// Reads the lines before `offset`, and its own with a stand-in for the word there.
    fn cursor(&self, offset: usize) -> Option<Cursor<'_, 'a>> {
        let line = self.line_at(offset)?;
        let body = line.expectation().unwrap_or(line.text);
        let start = line.start + line.text.len() - body.len();
        let word = word_at(body, offset.checked_sub(start)?)?;
        let has_colon = body[word.end..].trim_start_matches(is_blank).starts_with(':');
        let range = start + word.start..start + word.end;

        let mut reading = Reading::new(&self.versions);
        for above in lines(self.text).take_while(|it| it.start < line.start) {
            if above.is_instruction() {
                reading.read(above);
            }
        }
        let version = &self.versions.all[reading.version];
        let is_expectation = line.expectation().is_some();
        let roster =
            if is_expectation { &reading.everyone } else { &reading.reader.roster }.clone();
        let text = format!("{} _", &self.text[line.start..range.start]);
        let tokens = reading.read(Line { text: &text, ..line }).tokens?;

        let last = tokens.all.len() - 1;
        let count =
            |mark| tokens.all.iter().filter(|it| it.kind != Kind::Text && it.text == mark).count();
        let is_open = count("(") > count(")");
        let arguments =
            tokens.roles.iter().filter(|_| is_open).filter_map(|(at, role)| match *role {
                Role::Argument(arguments, position) => Some((arguments, Some(position))),
                Role::ArgumentName(arguments) if *at == last => Some((arguments, None)),
                _ => None,
            });
        let has_prefix = tokens.all.get(1).is_some_and(|it| it.text == ":");
        Some(Cursor {
            range,
            roles: tokens
                .roles
                .iter()
                .filter(|(at, _)| *at == last)
                .map(|it| it.1.clone())
                .collect(),
            version,
            subject: roster.get(&tokens.all[0].text).filter(|_| has_prefix),
            roster,
            has_colon,
            arguments: arguments.collect(),
        })
    }
}

/// The word or string that touches `column`, or else nothing there. `None` in a comment.
fn word_at(line: &str, column: usize) -> Option<Range<usize>> {
    let mut end = 0;
    for token in Lexer::new(line).map_while(Result::ok).take_while(|it| it.span.start <= column) {
        if token.kind != Kind::Punctuation && column <= token.span.end {
            return Some(token.span);
        }
        end = token.span.end.min(column);
    }
    match line[end..column].find(['#', '"']).map(|at| end + at) {
        Some(quote) => line[quote..].starts_with('"').then_some(quote..column),
        None => Some(column..column),
    }
}
