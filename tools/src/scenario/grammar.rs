//! What follows the first word of each step, checked against the program.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use treeherd_vm::format::limits::LIST_ITEMS;
use treeherd_vm::format::{Home, KeyId, LeafId, LeafKind, Module, Passing};
use treeherd_vm::internals::recording::Verb;
use treeherd_vm::{Outcome, Status, Value};

use super::given::Given;
use super::lexer::Token;
use super::literal::{self, Literal};
use super::mistake::Checked;
use super::names::Names;
use super::role::{Arguments, Places, Role};
use super::roster::Roster;
use super::step::{Calls, Outs, Reply, Step, Subject};
use super::subject::Prefix;
use super::tokens::Tokens;
use crate::FRAME;
use crate::wording::counted;

const OUTCOMES: [(&str, Outcome); 2] =
    [("success", Outcome::Success), ("failure", Outcome::Failure)];
const NOTICES: [(&str, Verb); 3] =
    [("abort", Verb::Abort), ("suspend", Verb::Suspend), ("resume", Verb::Resume)];

const ANSWERS: [(&str, Status); 3] =
    [("running", Status::Running), ("success", Status::Success), ("failure", Status::Failure)];

type Rule = fn(&mut Grammar<'_, '_>) -> Checked<Step>;

/// Every step but `reload`, which changes the program that the others are checked against.
pub const STEPS: [(&str, Rule); 26] = [
    ("tick", |it| it.tick()),
    ("set", |it| it.set()),
    ("print", |it| it.print()),
    ("send", |it| it.agent_or_group().and_then(|to| it.send(to))),
    ("broadcast", |it| it.send(Subject::Crowd)),
    ("finish", |it| it.finish()),
    ("answer", |it| it.answer(Calls::All)),
    ("reply", |it| it.answer(Calls::Next)),
    ("invalidate", |it| it.invalidate()),
    ("interval", |it| Ok(Step::Interval(it.agent()?, it.time()?))),
    ("suspend", |it| it.agent().map(Step::Suspend)),
    ("resume", |it| it.agent().map(Step::Resume)),
    ("restart", |it| it.agent().map(Step::Restart)),
    ("defer", |it| it.agent().map(Step::Defer)),
    ("become", |it| Ok(Step::Become(it.agent()?, it.tree()?))),
    ("spawn", |it| it.spawn()),
    ("despawn", |it| it.despawn()),
    ("group", |it| it.add_group()),
    ("join", |it| Ok(Step::SetGroup(it.named_agent()?, Some(it.named_group()?)))),
    ("leave", |it| Ok(Step::SetGroup(it.named_agent()?, None))),
    ("occupy", |it| it.occupy()),
    ("vacate", |it| it.vacate()),
    ("grant", |it| it.grant()),
    ("save", |it| it.tokens.file().map(Step::Save)),
    ("load", |it| it.tokens.file().map(Step::Load)),
    ("restore", |it| it.restore()),
];

/// Reads the rest of one line.
pub struct Grammar<'a, 'line> {
    pub names: &'a Names,
    pub roster: &'a mut Roster,
    /// Whom the step is for, until its rule has taken that.
    pub prefix: &'a mut Option<Prefix>,
    /// The step's first word.
    pub word: &'a Token,
    pub tokens: &'a mut Tokens<'line>,
}

impl<'a> Grammar<'a, '_> {
    pub fn module(&self) -> &'a Module {
        &self.names.module
    }

    fn tick(&mut self) -> Checked<Step> {
        Ok(Step::Tick(if self.tokens.rest().is_empty() { FRAME } else { self.time()? }))
    }

    fn set(&mut self) -> Checked<Step> {
        let name = self.tokens.want(Role::Key).take("a key")?;
        let key = self.names.key(&name)?;
        let owner = self.owner(key, &name)?;
        Ok(Step::Set(owner, key, self.assigned(key)?))
    }

    /// The `=` after `key`, and its value.
    fn assigned(&mut self, key: KeyId) -> Checked<Given<Literal>> {
        self.tokens.expect('=')?;
        self.tokens.refuse_comma_in_number()?;
        let def = &self.module().keys[key];
        let capacity = def.capacity().map(|capacity| capacity as usize);
        literal::given(self.tokens, self.names, self.roster, def.ty, capacity)
    }

    fn finish(&mut self) -> Checked<Step> {
        let leaf = self.leaf("an action", LeafKind::is_action)?;
        let position = self.tokens.accept('[').then(|| self.position()).transpose()?;
        let outs = self.outs(leaf)?;
        let outcome = self.tokens.keyword("`success` or `failure`", &OUTCOMES)?;
        Ok(Step::Finish(self.agent_or_all()?, leaf, position, outs, outcome))
    }

    /// What follows the `[` of `Walk[0]`.
    pub fn position(&mut self) -> Checked<usize> {
        let token = self.tokens.take("a position")?;
        let wrong = |_| token.mistake("a position is a whole number, from 0");
        let position = token.text.parse().map_err(wrong)?;
        self.tokens.expect(']').map(|()| position)
    }

    fn answer(&mut self, mut calls: Calls) -> Checked<Step> {
        let leaf = self.leaf("an action, instant or condition", |_| true)?;
        let outs = self.outs(leaf)?;
        let is_action = self.module().leaves[leaf].kind.is_action();
        let next = self.tokens.rest().first();
        let is_notice = next.is_some_and(|token| NOTICES.iter().any(|it| token.text == it.0));
        let status = if is_action && is_notice && matches!(calls, Calls::Next) {
            calls = Calls::Notice(self.tokens.keyword("`abort`, `suspend` or `resume`", &NOTICES)?);
            Status::Running
        } else if is_action {
            self.tokens.keyword("`running`, `success` or `failure`", &ANSWERS)?
        } else {
            let what = "an answer of an instant or condition";
            self.tokens.keyword(what, &ANSWERS[1..])?
        };
        let mut writes = Vec::new();
        while self.tokens.rest().first().is_some_and(|token| token.text == "set") {
            self.tokens.keyword("`set`", &[("set", ())])?;
            let name = self.tokens.want(Role::Key).take("a key")?;
            let key = self.names.key(&name)?;
            if matches!(self.module().keys[key].home, Home::Shared | Home::Group) {
                let message = format!("`{}` is not the agent's own key or property", name.text);
                return Err(name
                    .mistake(message)
                    .help("give it a `set` step of its own".to_owned()));
            }
            writes.push((key, self.assigned(key)?));
        }
        let agent = match calls {
            Calls::All => self.agent_or_all()?,
            Calls::Next | Calls::Notice(_) => Some(self.agent()?),
        };
        Ok(Step::Answer(agent, leaf, calls, Reply { outs, status, writes }))
    }

    fn restore(&mut self) -> Checked<Step> {
        let token = self.tokens.take("a save in quotes")?;
        let help = "`treeherd scenario` writes these from a recording".to_owned();
        let wrong = |_| token.mistake("this is not a save in Base64").help(help);
        BASE64_STANDARD.decode(&token.text).map(Step::Restore).map_err(wrong)
    }

    fn invalidate(&mut self) -> Checked<Step> {
        let is_cached = |kind| kind == LeafKind::CachedCondition;
        Ok(Step::Invalidate(self.agent_or_all()?, self.leaf("a `cached` condition", is_cached)?))
    }

    /// A duration that is not negative.
    fn time(&mut self) -> Checked<Duration> {
        self.tokens.refuse_comma_in_number()?;
        let negative = self.tokens.expected("a duration that is not negative");
        let time = literal::duration(self.tokens)?;
        if time.0 < 0 { Err(negative) } else { Ok(time.to_duration()) }
    }

    pub fn leaf(&mut self, what: &str, wanted: fn(LeafKind) -> bool) -> Checked<LeafId> {
        self.names.leaf(&self.tokens.want(Role::Leaf(wanted)).take(what)?, what, wanted)
    }

    /// An event with its payload. A field that is left out is zero.
    fn send(&mut self, to: Subject) -> Checked<Step> {
        let events = &self.module().events;
        let id = self.names.event(&self.tokens.want(Role::Event).take("an event")?)?;
        let fields = &events[id].fields;
        let given = self.arguments(Arguments::Fields(id), |it, at| {
            literal::read(it.tokens, it.names, it.roster, fields[at].ty)
        })?;
        let mut values: Vec<_> =
            fields.iter().map(|field| Literal::Value(Value::zero(field.ty))).collect();
        for (at, value) in given {
            values[at] = value;
        }
        Ok(Step::Send(to, id, values))
    }

    fn outs(&mut self, id: LeafId) -> Checked<Outs> {
        let leaf = &self.module().leaves[id];
        self.arguments(Arguments::Outs(id), |it, at| {
            // The room in the key that it stands for is known only at the call.
            let capacity = (leaf.params[at].passing == Passing::OutList).then_some(LIST_ITEMS);
            literal::given(it.tokens, it.names, it.roster, leaf.params[at].ty, capacity)
        })
    }

    /// Values in parentheses, if any follow, each for one of the `arguments`. `read` takes the one
    /// for a position.
    pub fn arguments<T>(
        &mut self,
        arguments: Arguments,
        read: impl Fn(&mut Self, usize) -> Checked<T>,
    ) -> Checked<Vec<(usize, T)>> {
        let mut given: Vec<(usize, T)> = Vec::new();
        if !self.tokens.accept('(') {
            return Ok(given);
        }
        let Places { noun, owner, places } = arguments.places(self.module());
        while !self.tokens.accept(')') {
            self.tokens.want(Role::ArgumentName(arguments));
            let first = match self.tokens.rest().first() {
                Some(first) => first.clone(),
                None => return Err(self.tokens.expected("`)`")),
            };
            let at = if self.tokens.sees(1, ':') {
                let what = format!("one of the {noun}s of `{owner}`");
                let place = self.tokens.choose(&what, places.iter().copied())?;
                self.tokens.expect(':')?;
                self.tokens.refuse_comma_in_number()?;
                place
            } else {
                let all = counted(places.len(), noun);
                let extra = || {
                    let message = format!("one value too many: `{owner}` has {all}");
                    self.tokens.with_comma_advice(first.mistake(message))
                };
                places.get(given.len()).ok_or_else(extra)?.1
            };
            if given.iter().any(|(earlier, _)| *earlier == at) {
                return Err(first.mistake(format!("this {noun} is given twice")));
            }
            self.tokens.want(Role::Argument(arguments, at));
            given.push((at, read(self, at)?));
            if !self.tokens.accept(',') && !self.tokens.sees(0, ')') {
                return Err(self.tokens.expected("`,` or `)`"));
            }
        }
        Ok(given)
    }
}
