//! Goes through the tokens of a step or a setting.

use treeherd_compiler::nearest;
use treeherd_vm::format::limits::{FILES, LIST_ITEMS};

use super::lexer::{Kind, Lexer, Token, ends_word, spelling};
use super::mistake::{Checked, Mistake};
use super::role::Role;
use crate::wording::choices;

/// No more of a line's tokens are held than this. It is enough for a `reload` of the most files, or
/// for several full lists of `vec3`s, each of which takes nine.
const MOST_TOKENS: usize = 2 * FILES + 32 * LIST_ITEMS;

/// More fixes than this are no quicker than typing.
const MOST_OFFERED: usize = 8;

impl Token {
    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.span.clone(), message)
    }

    /// The choice that this token names; `what` says what the choices are.
    pub fn choose<'a, T>(
        &self,
        what: &str,
        choices: impl IntoIterator<Item = (&'a str, T), IntoIter: Clone>,
    ) -> Checked<T> {
        let choices = choices.into_iter();
        let found = choices.clone().find(|(name, _)| *name == self.text);
        found.map(|(_, choice)| choice).ok_or_else(|| {
            let names = choices.map(|(name, _)| name);
            let is_cut_short = |name: &&str| {
                name.strip_prefix(&self.text).is_some_and(|it| it.starts_with(ends_word))
            };
            let mistake = self.mistake(format!("`{}` is not {what}", self.text));
            match names.clone().find(is_cut_short) {
                Some(name) if self.kind == Kind::Word => {
                    let help = format!("for `{name}`, write it in quotes: {name:?}");
                    Mistake { unquoted: Some(name.to_owned()), ..mistake.help(help) }
                }
                _ => self.suggest(mistake, names),
            }
        })
    }

    /// Adds to `mistake` the name among the `known` that this token is nearest to, or else a few.
    pub fn suggest<'a>(
        &self,
        mistake: Mistake,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Mistake {
        match nearest(&self.text, known.clone()) {
            Some(name) => self.correct(mistake, name),
            None if known.clone().nth(MOST_OFFERED).is_some() => mistake.help(choices(known)),
            None => {
                known.clone().fold(mistake.help(choices(known)), |all, it| self.respell(all, it))
            }
        }
    }

    /// Adds to `mistake` that `name` was probably meant.
    pub fn correct(&self, mistake: Mistake, name: &str) -> Mistake {
        self.respell(mistake.help(format!("did you mean `{name}`?")), name)
    }

    fn respell(&self, mistake: Mistake, name: &str) -> Mistake {
        // The text of `Pace.Hurry` has lost its `Pace.` by now, which the fix leaves.
        let is_word = self.kind == Kind::Word && !name.contains(ends_word);
        let start = if is_word { self.span.end - self.text.len() } else { self.span.start };
        mistake.fix(start..self.span.end, spelling(name))
    }
}

/// A line's tokens, and a place among them.
pub struct Tokens<'a> {
    line: &'a str,
    pub all: Vec<Token>,
    next: usize,
    /// What has been looked for, with the position of the token. The last for each one holds.
    pub roles: Vec<(usize, Role)>,
}

impl<'a> Tokens<'a> {
    pub fn new(line: &'a str) -> Checked<Self> {
        let all = Lexer::new(line).take(MOST_TOKENS).collect::<Checked<_>>()?;
        Ok(Self { line, all, next: 0, roles: Vec::new() })
    }

    /// Notes that the next token can have this role.
    pub fn want(&mut self, role: Role) -> &mut Self {
        self.roles.push((self.next, role));
        self
    }

    /// Notes the role that the token just taken has turned out to have.
    pub fn took(&mut self, role: Role) {
        self.roles.push((self.next - 1, role));
    }

    /// The tokens not yet taken.
    pub fn rest(&self) -> &[Token] {
        &self.all[self.next..]
    }

    /// Their text in the line.
    pub fn rest_as_written(&self) -> &str {
        let ends = self.rest().first().zip(self.rest().last());
        ends.map_or("", |(first, last)| &self.line[first.span.start..last.span.end])
    }

    /// Whether the token `ahead` of the next is this punctuation.
    pub fn sees(&self, ahead: usize, mark: char) -> bool {
        let is_mark = |token: &Token| token.kind == Kind::Punctuation && token.text.contains(mark);
        self.rest().get(ahead).is_some_and(is_mark)
    }

    /// Takes this punctuation if it is next.
    pub fn accept(&mut self, mark: char) -> bool {
        let found = self.sees(0, mark);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, mark: char) -> Checked<()> {
        if self.accept(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    /// Takes a word or a string; `what` says what it should be.
    pub fn take(&mut self, what: &str) -> Checked<Token> {
        let token = self.rest().first().filter(|token| token.kind != Kind::Punctuation).cloned();
        let token = token.ok_or_else(|| self.expected(what))?;
        self.next += 1;
        Ok(token)
    }

    /// Takes the name of one of the `choices`.
    pub fn choose<'n, T>(
        &mut self,
        what: &str,
        choices: impl IntoIterator<Item = (&'n str, T), IntoIter: Clone>,
    ) -> Checked<T> {
        self.take(what)?.choose(what, choices)
    }

    /// Takes one of some words of the language.
    pub fn keyword<T: Copy>(&mut self, what: &str, words: &[(&'static str, T)]) -> Checked<T> {
        self.want(Role::Keyword(words.iter().map(|&(word, _)| word).collect()));
        self.choose(what, words.iter().copied())
    }

    /// Takes the name of a file, which must end the line.
    pub fn file(&mut self) -> Checked<String> {
        let name = self.want(Role::File).take("a file's name")?;
        let help = || "put a name that has a space or punctuation in quotes".to_owned();
        self.expect_end().map_err(|mistake| {
            let all = name.span.start..self.all.last().map_or(0, |last| last.span.end);
            mistake.help(help()).fix(all.clone(), spelling(&self.line[all].replace('"', "")))
        })?;
        Ok(name.text)
    }

    /// Fails if a number is next that goes on after a comma. Call it where no list can be meant.
    pub fn refuse_comma_in_number(&self) -> Checked<()> {
        let Some([whole, _, fraction]) = self.rest().first_chunk().filter(|it| is_one_number(it))
        else {
            return Ok(());
        };
        let help = "write a point before a fraction, and nothing between thousands".to_owned();
        let span = whole.span.start..fraction.span.end;
        let mistake = Mistake::new(span.clone(), "a comma in a number").help(help);
        let joined = |between| [&*whole.text, &*fraction.text].join(between);
        Err(mistake.fix(span.clone(), joined(".")).fix(span, joined("")))
    }

    /// Adds advice to `mistake`, if the line has what may be a decimal comma. In a list, only its
    /// author can tell.
    pub fn with_comma_advice(&self, mistake: Mistake) -> Mistake {
        let mut threes = self.all.windows(3).filter_map(<[_]>::first_chunk);
        let Some([whole, _, fraction]) = threes.find(|it| is_one_number(it)) else {
            return mistake;
        };
        let (span, whole, fraction) =
            (whole.span.start..fraction.span.end, &whole.text, &fraction.text);
        let help =
            format!("if `{whole},{fraction}` has a decimal comma, write `{whole}.{fraction}`");
        mistake.help(help).fix(span, format!("{whole}.{fraction}"))
    }

    /// Adds to `mistake` the fix that puts the numbers or names that are next, and the commas between
    /// them, between `open` and `close`. Call it before taking any.
    pub fn enclose(&self, mistake: Mistake, open: &str, close: &str) -> Mistake {
        let is_part = |&(at, token): &(usize, &Token)| match at % 2 {
            0 => token.kind != Kind::Punctuation,
            _ => token.text == ",",
        };
        let parts = self.rest().iter().enumerate().take_while(is_part).step_by(2);
        match self.rest().first().zip(parts.last()) {
            Some((first, (_, last))) => {
                let span = first.span.start..last.span.end;
                mistake.fix(span.clone(), format!("{open}{}{close}", &self.line[span]))
            }
            None => mistake,
        }
    }

    pub fn expect_end(&self) -> Checked<()> {
        if self.rest().is_empty() && self.all.len() < MOST_TOKENS {
            Ok(())
        } else {
            Err(self.expected("the end of the line"))
        }
    }

    /// The mistake of finding the next token in place of `what`.
    pub fn expected(&self, what: &str) -> Mistake {
        match self.rest().first() {
            Some(token) => {
                let found = &self.line[token.span.clone()];
                token.mistake(format!("expected {what}, found `{found}`"))
            }
            None => {
                let end = self.all.last().map_or(0, |token| token.span.end);
                let message = match self.all.len() < MOST_TOKENS {
                    true => format!("expected {what}, but the line ends"),
                    false => format!(
                        "too many words and marks in a line: the limit is {}",
                        MOST_TOKENS - 1
                    ),
                };
                Mistake::new(end..end, message)
            }
        }
    }
}

/// Whether these are digits on both sides of a comma, with no space.
fn is_one_number([whole, comma, fraction]: &[Token; 3]) -> bool {
    let has_only =
        |text: &str, more: &str| text.chars().all(|c| c.is_ascii_digit() || more.contains(c));
    [whole.kind, fraction.kind] == [Kind::Word; 2]
        && comma.text == ","
        && whole.span.end + 1 == fraction.span.start
        && has_only(&whole.text, "-_.")
        && fraction.text.starts_with(|c: char| c.is_ascii_digit())
}
