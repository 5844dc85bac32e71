//! Renames in a scenario. Each is read again afterwards, and refused unless it means the same.

use std::collections::{BTreeSet, HashMap};
use std::mem::discriminant;
use std::ops::Range;

use treeherd_compiler::analysis::{Analysis, Place, Symbol};

use super::mention::{Meaning, Mention};
use super::navigation::is_ordinal;
use super::version::{Declared, Version, VersionIndex, Versions};
use super::{MOST_PROBLEMS, Programs, Scenario};
use crate::scenario::lexer::{Kind, Lexer, Token, spelling};
use crate::scenario::lines::Line;
use crate::scenario::roster::{Member, Roster};

/// What to put in place of some of the text, in its order.
type Edits = Vec<(Range<usize>, String)>;

impl Scenario<'_> {
    /// Gives the agent or group at `offset` another name.
    pub fn rename_own(&self, offset: usize, name: &str) -> Result<Edits, String> {
        let old = self.mention_at(offset).filter(|it| matches!(it.meaning, Meaning::Member { .. }));
        let old = &old.ok_or("there is no agent or group here")?.text;
        let mut others = Roster::default();
        for mention in self.mentions.iter().filter(|it| it.text != *old) {
            if let Meaning::Member { is_group, .. } = mention.meaning {
                others.insert(&mention.text, if is_group { Member::Group } else { Member::Agent });
            }
        }
        let token = Token { kind: Kind::Word, text: name.to_owned(), span: 0..name.len() };
        others.add(&token, Member::Agent).map_err(|mistake| mistake.summary())?;
        self.require_all_read(old)?;

        let edits =
            Vec::from_iter(self.of_member(old).map(|it| (it.range.clone(), name.to_owned())));
        let text = self.edited(&edits);
        self.require_same(&Scenario::new(self.path, &text, &self.versions.programs()))?;
        Ok(edits)
    }

    /// The declarations that a `reload` takes for the same as the one at `declaration`, by its name.
    pub fn counterparts(&self, declaration: &Place) -> Vec<Place> {
        let analyses = self.versions.all.iter().filter_map(|it| it.compiled.analysis);
        let found = analyses.clone().find_map(|analysis| {
            Some((analysis, analysis.symbols().iter().find(|it| it.place == *declaration)?))
        });
        let Some((analysis, symbol)) = found else { return Vec::new() };
        let mut places = Vec::new();
        for other in analyses {
            let mut alike = other.symbols().iter().filter(|it| it.name == symbol.name);
            let same = alike.find(|it| lineage(other, it).eq(lineage(analysis, symbol)));
            let new = same.filter(|it| it.place != *declaration && !places.contains(&it.place));
            places.extend(new.map(|it| it.place.clone()));
        }
        places
    }

    /// What must change for it to mean in the `renamed` programs what it does now.
    pub fn follow_rename(&self, renamed: &Programs<'_>) -> Result<Edits, String> {
        let after = Versions::new(self.text, renamed);
        let sound = |it: &Versions<'_>| Vec::from_iter(it.all.iter().map(Version::is_sound));
        let is_parallel =
            |(old, new): (&Version<'_>, &Version<'_>)| old.declared().eq(new.declared());
        if sound(&self.versions) != sound(&after)
            || !self.versions.all.iter().zip(&after.all).all(is_parallel)
        {
            return Err("that would change what its tree declares".to_owned());
        }
        if matches_of(&self.versions) != matches_of(&after) {
            return Err("that would change what a `reload` keeps".to_owned());
        }
        for (old, new) in self.versions.all.iter().zip(&after.all) {
            let analyses = old.compiled.analysis.zip(new.compiled.analysis).into_iter();
            let symbols = analyses.flat_map(|(old, new)| old.symbols().iter().zip(new.symbols()));
            let mut changed = symbols.filter(|(old, new)| old.name != new.name);
            changed.try_for_each(|(old, _)| self.require_all_read(&old.name))?;
        }
        // Which private keys there are depends on the trees that the text names, so those go first.
        let draft = self.edited(&self.respell(&after));
        let edits = self.respell(&Versions::new(&draft, renamed));
        self.require_same(&Scenario::new(self.path, &self.edited(&edits), renamed))?;
        Ok(edits)
    }

    fn respell(&self, after: &Versions<'_>) -> Edits {
        let members =
            self.mentions.iter().filter(|it| matches!(it.meaning, Meaning::Member { .. }));
        let members = BTreeSet::from_iter(members.map(|it| it.text.as_str()));
        let edits = self.mentions.iter().filter_map(|mention| {
            let (old, new) = (&self.versions.all[mention.version], &after.all[mention.version]);
            let name = new_name(mention, mention.meaning.declared()?, old, new, &members);
            let text = match mention.is_quoted {
                true => name.escape_debug().to_string(),
                false => spelling(&name),
            };
            (name != mention.text).then(|| (mention.range.clone(), text))
        });
        edits.collect()
    }

    fn edited(&self, edits: &Edits) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for (range, new) in edits {
            text.extend([&self.text[done..range.start], new]);
            done = range.end;
        }
        text + &self.text[done..]
    }

    /// Fails if `name` is among the words that a mistake has kept the reader from.
    fn require_all_read(&self, name: &str) -> Result<(), String> {
        if self.problems.len() == MOST_PROBLEMS {
            return Err("there are too many mistakes to read to the end".to_owned());
        }
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let hides = |line: &Line<'_>| {
            let text = &line.text[..line.text.len() - Lexer::new(line.text).comment().len()];
            text.match_indices(name).any(|(at, _)| {
                !text[..at].ends_with(is_in_name)
                    && !text[at + name.len()..].starts_with(is_in_name)
                    && self.mention_at(line.start + at).is_none()
            })
        };
        match self.problems.iter().map(|it| it.line).find(hides) {
            Some(Line { number, .. }) => {
                Err(format!("line {number} may use `{name}`, but cannot be read that far"))
            }
            None => Ok(()),
        }
    }

    /// Fails unless each word means `after` the rename what it does here.
    fn require_same(&self, after: &Scenario<'_>) -> Result<(), String> {
        let wrong = BTreeSet::from_iter(self.problems.iter().map(|it| it.line.number));
        let meanings = |scenario: &Scenario<'_>| {
            let all = scenario.mentions.iter().map(|it| (it.line, it.meaning));
            Vec::from_iter(all.filter(|(line, _)| !wrong.contains(line)))
        };
        let (old, new) = (meanings(self), meanings(after));
        let changed = (0..old.len().max(new.len())).find(|&at| old.get(at) != new.get(at));
        match changed.and_then(|at| old.get(at).or(new.get(at))) {
            Some((line, _)) => Err(format!("that would change the meaning of line {line}")),
            None => Ok(()),
        }
    }
}

/// How `mention` is written in the `new` program: as it is now, unless that no longer tells it apart.
fn new_name(
    mention: &Mention,
    declared: Declared,
    old: &Version<'_>,
    new: &Version<'_>,
    members: &BTreeSet<&str>,
) -> String {
    let (name, was_whole) = (new.name(declared), mention.text == old.name(declared));
    match (declared, new.owner(declared)) {
        (Declared::Key(key), _) if !was_whole => {
            let ends = name.rmatch_indices('.').map(|(dot, _)| &name[dot + 1..]);
            let mut ends = ends.skip(mention.text.matches('.').count());
            let is_fit = |end: &str| is_ordinal(&mention.text) || !is_ordinal(end);
            ends.find(|end| is_fit(end) && new.names.keys_called(end) == [key])
                .unwrap_or(name)
                .into()
        }
        (Declared::Variant(id, _), Some(owner)) => {
            let token = Lexer::new(name).next().and_then(Result::ok);
            let alone = || token.and_then(|it| new.names.enum_of(&it)?.ok()) == Some(id);
            let is_clear =
                mention.meaning != Meaning::Thing(declared) || !members.contains(name) && alone();
            if was_whole && is_clear { name.to_owned() } else { format!("{owner}.{name}") }
        }
        _ => name.to_owned(),
    }
}

/// The kind and name of `symbol`, and of what it is part of.
fn lineage<'a>(
    analysis: &'a Analysis,
    symbol: &'a Symbol,
) -> impl Iterator<Item = impl PartialEq + 'a> {
    let outward = std::iter::successors(Some(symbol), |it| Some(&analysis[it.parent?]));
    outward.map(|it| (it.kind, &it.name))
}

/// The sets of declarations that have one name in several programs.
fn matches_of(versions: &Versions<'_>) -> BTreeSet<Vec<(VersionIndex, Declared)>> {
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for (index, version) in versions.all.iter().enumerate() {
        for it in version.declared() {
            let name = (discriminant(&it), version.owner(it), version.name(it));
            by_name.entry(name).or_default().push((index, it));
        }
    }
    by_name.into_values().filter(|alike| alike.len() > 1).collect()
}
