//! Turns a scenario's text into steps, checking each against the program.

use std::time::Duration;

use treeherd_vm::format::{EventId, Home, KeyId, LeafId, LeafKind, Module, Passing};
use treeherd_vm::{Outcome, Program, Status, Type, Value};

use super::folder::Folder;
use super::lines::{Line, lines};
use super::literal::{self, Literal};
use super::mistake::{Checked, Mistakes};
use super::settings::{SETTINGS, Settings, setter};
use super::step::{Outs, Step};
use super::tokens::Tokens;
use crate::FRAME;
use crate::wording::{counted, suggestion};

const OUTCOMES: [(&str, Outcome); 2] =
    [("success", Outcome::Success), ("failure", Outcome::Failure)];
const ANSWERS: [(&str, Status); 3] =
    [("running", Status::Running), ("success", Status::Success), ("failure", Status::Failure)];

/// Reads what follows a step's first word.
type StepReader = fn(&mut Reader<'_>) -> Checked<Step>;

const STEPS: [(&str, StepReader); 15] = [
    ("tick", |reader| reader.tick()),
    ("set", |reader| reader.set()),
    ("print", |reader| reader.key().map(|(key, name)| Step::Print(key, name))),
    ("send", |reader| reader.event().map(|(event, fields)| Step::Send(event, fields))),
    ("broadcast", |reader| reader.event().map(|(event, fields)| Step::Broadcast(event, fields))),
    ("finish", |reader| reader.finish()),
    ("answer", |reader| reader.answer()),
    ("invalidate", |reader| reader.invalidate()),
    ("interval", |reader| reader.time().map(Step::Interval)),
    ("suspend", |_| Ok(Step::Suspend)),
    ("resume", |_| Ok(Step::Resume)),
    ("restart", |_| Ok(Step::Restart)),
    ("save", |reader| reader.file().map(Step::Save)),
    ("load", |reader| reader.file().map(Step::Load)),
    ("reload", |reader| reader.reload()),
];

/// The steps of `scenario`, for an agent of `tree`; or every line's mistake.
pub fn read<'a>(
    program: &Program,
    tree: &str,
    scenario: &'a str,
    folder: &mut dyn Folder,
) -> Result<Vec<(Line<'a>, Step)>, Mistakes> {
    let (mut steps, mut settings) = (Vec::new(), Settings::default());
    let mut program = Some(program.clone());
    Mistakes::gather(lines(scenario).filter(|line| line.is_instruction()), |line, tokens| {
        // After a `reload` that fails, there is nothing to check the lines against.
        let Some(present) = program.clone() else { return Ok(()) };
        program.take_if(|_| tokens.rest().first().is_some_and(|word| word.text == "reload"));
        let mut reader = Reader { module: present.module(), tree, tokens, folder };
        let step = reader.line(steps.is_empty().then_some(&mut settings))?;
        if let Some(Step::Reload(next)) = &step {
            program = Some(next.clone());
        }
        steps.extend(step.map(|step| (line, step)));
        Ok(())
    })?;
    Ok(steps)
}

/// Reads one line.
struct Reader<'a> {
    module: &'a Module,
    tree: &'a str,
    tokens: Tokens<'a>,
    folder: &'a mut dyn Folder,
}

impl Reader<'_> {
    /// Reads a step, or a setting while `settings` are still taken.
    fn line(&mut self, settings: Option<&mut Settings>) -> Checked<Option<Step>> {
        let word = self.tokens.take("a step")?;
        let step = if let Some(set) = setter(&word) {
            let late = || word.mistake(format!("`{}` must come before the first step", word.text));
            set(settings.ok_or_else(late)?, &word, &mut self.tokens)?;
            None
        } else {
            let known =
                STEPS.map(|(name, _)| name).into_iter().chain(SETTINGS.map(|(name, _)| name));
            let read = word.choose("a step", STEPS);
            Some(read.map_err(|mistake| mistake.help(suggestion(&word.text, known)))?(self)?)
        };
        self.tokens.expect_end()?;
        Ok(step)
    }

    fn tick(&mut self) -> Checked<Step> {
        Ok(Step::Tick(if self.tokens.rest().is_empty() { FRAME } else { self.time()? }))
    }

    fn set(&mut self) -> Checked<Step> {
        let (key, _) = self.key()?;
        self.tokens.expect('=')?;
        Ok(Step::Set(key, literal::read(&mut self.tokens, self.module, self.module.keys[key].ty)?))
    }

    fn finish(&mut self) -> Checked<Step> {
        let leaf = self.leaf("an action", LeafKind::is_action)?;
        let outs = self.outs(leaf)?;
        Ok(Step::Finish(leaf, outs, self.tokens.choose("`success` or `failure`", OUTCOMES)?))
    }

    fn answer(&mut self) -> Checked<Step> {
        let leaf = self.leaf("an action, instant or condition", |_| true)?;
        let outs = self.outs(leaf)?;
        let answer = if self.module.leaves[leaf].kind.is_action() {
            self.tokens.choose("`running`, `success` or `failure`", ANSWERS)?
        } else {
            let what = "an answer of an instant or condition";
            self.tokens.choose(what, ANSWERS[1..].iter().copied())?
        };
        Ok(Step::Answer(leaf, outs, answer))
    }

    fn invalidate(&mut self) -> Checked<Step> {
        let is_cached = |kind| kind == LeafKind::CachedCondition;
        self.leaf("a `cached` condition", is_cached).map(Step::Invalidate)
    }

    fn file(&mut self) -> Checked<String> {
        self.tokens.take("a file's name").map(|token| token.text)
    }

    /// Compiles the new tree already, since the later lines are about it.
    fn reload(&mut self) -> Checked<Step> {
        let first = self.tokens.take("a file's name")?;
        let mut names = vec![first.text.clone()];
        while !self.tokens.rest().is_empty() {
            names.push(self.file()?);
        }
        let program = self.folder.program(&names).map_err(|message| first.mistake(message))?;
        if program.trees().all(|name| name != self.tree) {
            let message = format!("`{}` has no root tree called `{}`", first.text, self.tree);
            return Err(first.mistake(message));
        }
        Ok(Step::Reload(program))
    }

    /// A duration that is not negative.
    fn time(&mut self) -> Checked<Duration> {
        let negative = self.tokens.expected("a duration that is not negative");
        let time = literal::duration(&mut self.tokens)?;
        if time.0 < 0 { Err(negative) } else { Ok(time.to_duration()) }
    }

    fn leaf(&mut self, what: &str, wanted: impl Fn(LeafKind) -> bool) -> Checked<LeafId> {
        let leaves = &self.module.leaves;
        let rows: Vec<_> = leaves.rows().filter(|(_, leaf)| wanted(leaf.kind)).collect();
        self.tokens.choose(what, rows.iter().map(|(id, leaf)| (leaf.name.as_str(), *id)))
    }

    /// A key or property. A private key goes by its path, or by any end of it that only it has.
    fn key(&mut self) -> Checked<(KeyId, String)> {
        let Self { module, tree, .. } = *self;
        let token = self.tokens.take("a key")?;
        let visible = module.keys.rows().filter(|(_, key)| match key.home {
            Home::Private(owner) => module.trees[owner].name == tree && !key.is_internal(),
            _ => true,
        });
        let keys: Vec<_> = visible.map(|(id, key)| (key.name.as_str(), id)).collect();
        let tail = format!(".{}", token.text);
        let ending: Vec<_> = keys.iter().filter(|(path, _)| path.ends_with(&tail)).collect();
        let key = match (keys.iter().find(|(name, _)| *name == token.text), &ending[..]) {
            (Some((_, key)), _) | (None, [(_, key)]) => *key,
            (None, []) => token.choose("a key or property", keys.iter().copied())?,
            (None, [(first, _), (second, _), ..]) => {
                let message = format!("several private keys are called `{}`", token.text);
                let help = format!("give more of its path, as in `{first}` or `{second}`");
                return Err(token.mistake(message).help(help));
            }
        };
        Ok((key, token.text))
    }

    /// An event with its payload. A field that is left out is zero.
    fn event(&mut self) -> Checked<(EventId, Vec<Literal>)> {
        let events = &self.module.events;
        let names =
            events.iter().map(|event| event.name.as_str()).zip(events.ids().collect::<Vec<_>>());
        let id = self.tokens.choose("an event", names)?;
        let fields = &events[id].fields;
        let places = fields.iter().enumerate().map(|(at, field)| (&*field.name, (at, field.ty)));
        let given = self.arguments("field", &events[id].name, &places.collect::<Vec<_>>())?;
        let mut values: Vec<_> =
            fields.iter().map(|field| Literal::Value(Value::zero(field.ty))).collect();
        for (at, value) in given {
            values[at] = value;
        }
        Ok((id, values))
    }

    fn outs(&mut self, leaf: LeafId) -> Checked<Outs> {
        let leaf = &self.module.leaves[leaf];
        let outs =
            leaf.params.iter().enumerate().filter(|(_, param)| param.passing == Passing::Out);
        let places: Vec<_> = outs.map(|(at, param)| (&*param.name, (at, param.ty))).collect();
        self.arguments("`out` parameter", &leaf.name, &places)
    }

    /// Values in parentheses, if any follow, each for one of `owner`'s `places`.
    fn arguments(
        &mut self,
        noun: &str,
        owner: &str,
        places: &[(&str, (usize, Type))],
    ) -> Checked<Vec<(usize, Literal)>> {
        let mut given: Vec<(usize, Literal)> = Vec::new();
        if !self.tokens.accept('(') {
            return Ok(given);
        }
        while !self.tokens.accept(')') {
            let first = match self.tokens.rest().first() {
                Some(first) => first.clone(),
                None => return Err(self.tokens.expected("`)`")),
            };
            let (at, ty) = if self.tokens.sees(1, ':') {
                let what = format!("one of the {noun}s of `{owner}`");
                let place = self.tokens.choose(&what, places.iter().copied())?;
                self.tokens.expect(':')?;
                place
            } else {
                let all = counted(places.len(), noun);
                let extra = || first.mistake(format!("one value too many: `{owner}` has {all}"));
                places.get(given.len()).ok_or_else(extra)?.1
            };
            if given.iter().any(|(earlier, _)| *earlier == at) {
                return Err(first.mistake(format!("this {noun} is given twice")));
            }
            given.push((at, literal::read(&mut self.tokens, self.module, ty)?));
            if !self.tokens.accept(',') && !self.tokens.sees(0, ')') {
                return Err(self.tokens.expected("`,` or `)`"));
            }
        }
        Ok(given)
    }
}
