//! The lines at the top of a scenario that say what it is played on.

use treeherd_vm::format::limits::{FILES, STRINGS};
use treeherd_vm::{Drive, Options};

use super::lexer::Token;
use super::lines::{Line, lines};
use super::literal;
use super::mistake::{Checked, Mistakes};
use super::role::Role;
use super::tokens::Tokens;

/// Each drive by name.
#[doc(hidden)]
pub const DRIVES: [(&str, Drive); 3] =
    [("events", Drive::Events), ("polling", Drive::Polling), ("hybrid", Drive::Hybrid)];

/// What a scenario is played on. Whatever is left out has a default.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The tree's files, relative to the scenario.
    pub files: Vec<String>,
    /// The root tree's name.
    pub tree: Option<String>,
    /// The crowd's drive.
    pub drive: Option<Drive>,
    /// The crowd's seed.
    pub seed: Option<u64>,
}

/// Reads what follows a setting's first word.
type Setter = fn(&mut Settings, &Token, &mut Tokens<'_>) -> Checked<()>;

pub(crate) const SETTINGS: [(&str, Setter); 4] = [
    ("file", |settings, word, tokens| add_file(&mut settings.files, word, tokens.file()?)),
    ("tree", |settings, word, tokens| {
        set_once(&mut settings.tree, word, tokens.want(Role::Tree).take("a tree's name")?.text)
    }),
    ("drive", |settings, word, tokens| {
        set_once(&mut settings.drive, word, tokens.keyword("a drive", &DRIVES)?)
    }),
    ("seed", |settings, word, tokens| set_once(&mut settings.seed, word, literal::seed(tokens)?)),
];

/// Adds one to the files of a program.
pub(crate) fn add_file(files: &mut Vec<String>, at: &Token, name: String) -> Checked<()> {
    if files.len() == FILES {
        return Err(at.mistake(format!("too many source files: the limit is {FILES}")));
    }
    files.push(name);
    Ok(())
}

fn set_once<T>(place: &mut Option<T>, word: &Token, value: T) -> Checked<()> {
    match place.replace(value) {
        Some(_) => Err(word.mistake(format!("`{}` is given twice", word.text))),
        None => Ok(()),
    }
}

pub(crate) fn setter(word: &Token) -> Option<Setter> {
    SETTINGS.into_iter().find(|(name, _)| *name == word.text).map(|(_, setter)| setter)
}

/// Whether `line` sets out to be a setting, however broken the rest of it is.
pub(crate) fn is_setting(line: Line<'_>) -> bool {
    let first = line.text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    // An agent may be called `tree2`.
    let has_prefix = || {
        let tokens = Tokens::new(line.text);
        tokens.is_ok_and(|it| it.sees(1, ':') && setter(&it.rest()[0]).is_none())
    };
    line.is_instruction() && SETTINGS.iter().any(|(name, _)| Some(*name) == first) && !has_prefix()
}

impl Settings {
    /// The options that `treeherd test` plays a scenario with.
    pub fn options(&self) -> Options {
        Options::new()
            .drive(self.drive.unwrap_or(Drive::Events))
            .seed(self.seed.unwrap_or(0))
            .report_ends(true)
            .max_strings(STRINGS)
    }

    /// Reads the settings alone, which needs no program.
    ///
    /// # Errors
    ///
    /// With every mistake in a line that begins with `file`, `tree`, `drive` or `seed`.
    pub fn read(scenario: &str) -> Result<Self, Mistakes> {
        let mut settings = Self::default();
        settings.add(scenario).map(|()| settings)
    }

    /// Takes each of the settings of `scenario` that can be read.
    pub(crate) fn add(&mut self, scenario: &str) -> Result<(), Mistakes> {
        Mistakes::gather(lines(scenario).filter(|&line| is_setting(line)), |tokens| {
            let word = tokens.take("a setting")?;
            word.choose("a setting", SETTINGS)?(self, &word, tokens)?;
            tokens.expect_end()
        })
    }
}
