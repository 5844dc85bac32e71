//! The calls of one frame: the steps that answer them, and the lines that they must give.

use std::collections::BTreeMap;

use treeherd_vm::Status;
use treeherd_vm::format::{KeyId, LeafId, Param, Passing};
use treeherd_vm::internals::recording::{Cue, Datum, Exchange, Verb};

use super::stage::{Played, Stage};
use crate::notation;
use crate::scenario::lexer::spelling;
use crate::wording::printable;

/// The latest `answer` step for each leaf.
#[derive(Default)]
pub struct Answers(BTreeMap<LeafId, String>);

impl Answers {
    /// Writes the steps that have the host say what it did in the `cues` of a frame.
    pub fn give(&mut self, stage: &mut Stage<'_>, cues: &[Cue]) -> Played {
        let mut replies: Vec<(&Exchange, String)> = Vec::new();
        let mut properties: BTreeMap<KeyId, &Datum> = BTreeMap::new();
        for cue in cues {
            if let Cue::Call(call) = cue {
                let writes = call.writes.iter().map(|(key, value)| write(stage, *key, value));
                let word = call.status.map_or(verb_word(call.verb), status_word);
                let reply = reply(stage, call.leaf, "", &call.outs, word);
                replies.push((call, reply + &String::from_iter(writes)));
            } else if let Cue::Wrote { key, value } = cue {
                properties.insert(*key, value);
            } else if let Cue::Read { key, value } = cue {
                let data = std::slice::from_ref(value);
                match (properties.insert(*key, value), replies.last_mut()) {
                    (None, _) => {
                        stage.set(&stage.own.clone(), *key, &stage.key_value(*key, data))?
                    }
                    // The game has changed it since, and the latest call can do the same.
                    (Some(old), Some((_, reply))) if old != value => {
                        *reply += &write(stage, *key, data)
                    }
                    (Some(_), _) => {}
                }
            }
        }
        let (answers, notices): (Vec<_>, Vec<_>) =
            replies.into_iter().partition(|(call, _)| call.status.is_some());
        self.answer(stage, &answers)?;
        // An `abort` that writes nothing needs a `reply` only to keep its place before one that does.
        let writes = |(call, text): &(&Exchange, String)| {
            *text != reply(stage, call.leaf, "", &[], verb_word(call.verb))
        };
        let needed = notices.iter().rposition(writes).map_or(0, |last| last + 1);
        notices[..needed].iter().try_for_each(|(_, text)| stage.own_step(&format!("reply {text}")))
    }

    /// Writes one `answer` for a leaf whose `replies` are all alike, and otherwise a `reply` for each.
    fn answer(&mut self, stage: &mut Stage<'_>, replies: &[(&Exchange, String)]) -> Played {
        let mut common = BTreeMap::new();
        for (call, reply) in replies {
            let all = common.entry(call.leaf).or_insert(Some(reply));
            *all = all.filter(|&it| it == reply);
        }
        for &(&Exchange { leaf, .. }, ref text) in replies {
            let is_action = stage.module.leaves[leaf].kind.is_action();
            let usual = status_word(if is_action { Status::Running } else { Status::Success });
            let given = self.0.entry(leaf).or_insert_with(|| reply(stage, leaf, "", &[], usual));
            if common[&leaf].is_none() {
                stage.own_step(&format!("reply {text}"))?;
            } else if given != text {
                given.clone_from(text);
                stage.own_step(&format!("answer {text}"))?;
            }
        }
        Ok(())
    }
}

/// What follows the first word of `answer`, `reply` or `finish`: `Walk[1](reached: 3) success`.
pub fn reply(
    stage: &Stage<'_>,
    leaf: LeafId,
    position: &str,
    outs: &[(u32, Vec<Datum>)],
    word: &str,
) -> String {
    let def = &stage.module.leaves[leaf];
    let outs = outs.iter().filter_map(|(at, data)| Some((def.params.get(*at as usize)?, data)));
    let outs = outs.map(|(param, data)| (spelling(&param.name), argument(stage, param, data)));
    format!("{} {word}", notation::call(&(spelling(&def.name) + position), outs))
}

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::Running => "running",
        Status::Success => "success",
        Status::Failure => "failure",
    }
}

fn verb_word(verb: Verb) -> &'static str {
    match verb {
        Verb::Start => "start",
        Verb::Update => "update",
        Verb::Abort => "abort",
        Verb::Suspend => "suspend",
        Verb::Resume => "resume",
        Verb::Call => "call",
    }
}

fn write(stage: &Stage<'_>, key: KeyId, data: &[Datum]) -> String {
    format!(" set {} = {}", spelling(&stage.module.keys[key].name), stage.key_value(key, data))
}

fn argument(stage: &Stage<'_>, param: &Param, data: &[Datum]) -> String {
    stage.value(param.ty, matches!(param.passing, Passing::List | Passing::OutList), data)
}

/// Requires the lines that a `tick` has `given` to be the calls among `cues`.
pub fn compare(stage: &Stage<'_>, cues: &[Cue], given: Vec<String>) -> Played {
    let mut given = given.into_iter();
    for cue in cues {
        if let Cue::Call(call) = cue {
            let (recorded, given) = (line(stage, call), given.next());
            if given.as_ref() != Some(&recorded) {
                let given = given.map_or("no call".to_owned(), |line| format!("`{line}`"));
                return Err(format!("a replay gives {given}, where the game had `{recorded}`"));
            }
        } else if *cue == Cue::OwedCall {
            given.next().ok_or("a replay lacks a call that a reload had left")?;
        }
    }
    given
        .next()
        .map_or(Ok(()), |it| Err(format!("a replay gives `{it}`, where the game had no call")))
}

fn line(stage: &Stage<'_>, Exchange { verb, leaf, args, .. }: &Exchange) -> String {
    let (verb, def) = (verb_word(*verb), &stage.module.leaves[*leaf]);
    let args = def.params.iter().zip(args).map(|(it, data)| (&it.name, argument(stage, it, data)));
    format!("{}{verb} {}", stage.prefix(), printable(&notation::call(&def.name, args)))
}
