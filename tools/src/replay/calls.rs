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
        let mut replies: Vec<(LeafId, String)> = Vec::new();
        let mut properties: BTreeMap<KeyId, &Datum> = BTreeMap::new();
        for cue in cues {
            if let Cue::Call(call @ Exchange { status: Some(status), .. }) = cue {
                let writes = call.writes.iter().map(|(key, value)| write(stage, *key, value));
                let reply = reply(stage, call.leaf, "", &call.outs, *status);
                replies.push((call.leaf, reply + &String::from_iter(writes)));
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
        let mut common = BTreeMap::new();
        for (leaf, reply) in &replies {
            let all = common.entry(*leaf).or_insert(Some(reply));
            *all = all.filter(|&it| it == reply);
        }
        for (leaf, text) in &replies {
            let is_action = stage.module.leaves[*leaf].kind.is_action();
            let usual = if is_action { Status::Running } else { Status::Success };
            let given = self.0.entry(*leaf).or_insert_with(|| reply(stage, *leaf, "", &[], usual));
            if common[leaf].is_none() {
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
    status: Status,
) -> String {
    let def = &stage.module.leaves[leaf];
    let outs = outs.iter().filter_map(|(at, data)| Some((def.params.get(*at as usize)?, data)));
    let outs = outs.map(|(param, data)| (spelling(&param.name), argument(stage, param, data)));
    let status = match status {
        Status::Running => "running",
        Status::Success => "success",
        Status::Failure => "failure",
    };
    format!("{} {status}", notation::call(&(spelling(&def.name) + position), outs))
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
    let verb = match verb {
        Verb::Start => "start",
        Verb::Update => "update",
        Verb::Abort => "abort",
        Verb::Suspend => "suspend",
        Verb::Resume => "resume",
        Verb::Call => "call",
    };
    let def = &stage.module.leaves[*leaf];
    let args = def.params.iter().zip(args).map(|(it, data)| (&it.name, argument(stage, it, data)));
    format!("{}{verb} {}", stage.prefix(), printable(&notation::call(&def.name, args)))
}
