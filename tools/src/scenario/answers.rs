//! Carries a scenario's answers and properties over a `load` or a `reload`. A load gives strings and
//! agents new ids, and a reload gives leaves, keys and variants new ones, so all are kept by name.

use std::collections::HashMap;
use std::convert::Infallible;

use treeherd_vm::format::{Home, KeyDef, KeyId, LeafDef, Passing};
use treeherd_vm::{Crowd, Error, Status, Type, Value, Variant};

use super::cast::Cast;
use super::given::Given;
use super::host::{Answer, ScriptedHost};
use super::step::Agent;
use crate::notation::type_name;

/// An answer for a leaf that one reload removes is kept, in case a later one brings the leaf back.
#[derive(Default)]
pub struct SavedAnswers {
    /// By leaf, and then by agent. `None` is for all.
    answers: HashMap<String, HashMap<Option<Agent>, SavedAnswer>>,
    properties: HashMap<Agent, HashMap<String, SavedValue>>,
}

struct SavedAnswer {
    status: Status,
    outs: HashMap<String, Given<SavedValue>>,
    writes: Vec<(String, Given<SavedValue>)>,
}

/// A value that depends on no program and no crowd.
struct SavedValue {
    type_name: String,
    value: Value,
    /// A string's text, or the name of a variant or an agent.
    word: String,
}

impl SavedAnswers {
    /// Keeps the answers and properties of `host`.
    pub fn keep(&mut self, host: &ScriptedHost, crowd: &Crowd, cast: &Cast) {
        let module = crowd.program().module();
        for (leaf, answers) in module.leaves.iter().zip(host.answers.iter()) {
            let own = answers.own.iter();
            let own = own.filter_map(|(&agent, it)| Some((Some(cast.own_name(agent)?.into()), it)));
            let all = answers.usual.iter().map(|it| (None, it)).chain(own);
            let all = all.map(|(agent, it)| (agent, SavedAnswer::new(crowd, cast, leaf, it)));
            let all = HashMap::from_iter(all);
            self.answers.extend((!all.is_empty()).then(|| (leaf.name.clone(), all)));
        }
        for (&(agent, key), &value) in &host.properties {
            let (Some(agent), key) = (cast.own_name(agent), &module.keys[key]) else { continue };
            let properties = self.properties.entry(agent.into()).or_default();
            properties.insert(key.name.clone(), SavedValue::new(crowd, cast, key.ty, value));
        }
    }

    /// Forgets what was kept for an earlier agent of this name.
    pub fn forget(&mut self, agent: &str) {
        let key = Some(agent.to_owned());
        self.answers.values_mut().for_each(|answers| _ = answers.remove(&key));
        self.properties.remove(agent);
    }

    /// A host for `crowd` as it now is, with every kept answer and property that still fits.
    pub fn host(&self, crowd: &mut Crowd, cast: &Cast) -> Result<ScriptedHost, Error> {
        let program = crowd.program().clone();
        let (module, mut host) = (program.module(), ScriptedHost::new(&program));
        for (id, leaf) in module.leaves.rows() {
            let kept = self.answers.get(&leaf.name).into_iter().flatten();
            let fitting =
                kept.filter(|(_, it)| it.status != Status::Running || leaf.kind.is_action());
            for (agent, kept) in fitting {
                let (answer, answers) = (kept.answer(crowd, cast, leaf)?, &mut host.answers[id]);
                match agent {
                    Some(agent) => {
                        answers.own.extend(cast.agents.get(agent).map(|&it| (it, answer)))
                    }
                    None => answers.usual = Some(answer),
                }
            }
        }
        cast.agents.values().for_each(|&agent| host.admit(&program, agent));
        for (&(agent, key), value) in &mut host.properties {
            let (key, kept) = (&module.keys[key], self.properties.get(&cast.names[&agent]));
            if let Some(kept) = kept.and_then(|kept| kept.get(&key.name)) {
                *value = kept.value(crowd, cast, key.ty)?.unwrap_or(*value);
            }
        }
        Ok(host)
    }
}

impl SavedAnswer {
    fn new(crowd: &Crowd, cast: &Cast, leaf: &LeafDef, answer: &Answer) -> Self {
        let keep = |(at, given): &(usize, Given<Value>)| {
            let param = &leaf.params[*at];
            let Ok(saved) = given
                .try_map(|&it| Ok::<_, Infallible>(SavedValue::new(crowd, cast, param.ty, it)));
            (param.name.clone(), saved)
        };
        let keep_write = |(key, given): &(KeyId, Given<Value>)| {
            let key = &crowd.program().module().keys[*key];
            let Ok(saved) =
                given.try_map(|&it| Ok::<_, Infallible>(SavedValue::new(crowd, cast, key.ty, it)));
            (key.name.clone(), saved)
        };
        let writes = answer.writes.iter().map(keep_write).collect();
        Self { status: answer.status, outs: answer.outs.iter().map(keep).collect(), writes }
    }

    /// The answer, with those of its values that `leaf` still has a place for.
    fn answer(&self, crowd: &mut Crowd, cast: &Cast, leaf: &LeafDef) -> Result<Answer, Error> {
        let mut outs = Vec::new();
        for (at, param) in leaf.params.iter().enumerate() {
            if let (Some(kept @ Given::One(_)), Passing::Out)
            | (Some(kept @ Given::List(_)), Passing::OutList) =
                (self.outs.get(&param.name), param.passing)
            {
                let values = kept.try_map(|it| it.value(crowd, cast, param.ty))?;
                outs.extend(values.try_map(|it| it.ok_or(())).map(|given| (at, given)));
            }
        }
        let (program, mut writes) = (crowd.program().clone(), Vec::new());
        for (name, kept) in &self.writes {
            let fits = |(_, key): &(KeyId, &KeyDef)| {
                key.name == *name
                    && !matches!(key.home, Home::Shared | Home::Group)
                    && key.capacity().is_some() == matches!(kept, Given::List(_))
            };
            let Some((id, key)) = program.module().keys.rows().find(fits) else { continue };
            let values = kept.try_map(|it| it.value(crowd, cast, key.ty))?;
            writes.extend(values.try_map(|it| it.ok_or(())).map(|given| (id, given)));
        }
        Ok(Answer { status: self.status, outs, writes })
    }
}

impl SavedValue {
    fn new(crowd: &Crowd, cast: &Cast, ty: Type, value: Value) -> Self {
        let module = crowd.program().module();
        let word = match (value, ty) {
            (Value::String(id), _) => crowd.text(id).unwrap_or_default(),
            (Value::Agent(Some(agent)), _) => cast.own_name(agent).unwrap_or_default(),
            (Value::Enum(variant), Type::Enum(id)) => {
                &module.enums[id].variants[variant.0 as usize]
            }
            _ => "",
        };
        Self { type_name: type_name(module, ty), value, word: word.into() }
    }

    /// The value, if it is still one of type `ty`.
    fn value(&self, crowd: &mut Crowd, cast: &Cast, ty: Type) -> Result<Option<Value>, Error> {
        let module = crowd.program().module();
        Ok(match ty {
            _ if type_name(module, ty) != self.type_name => None,
            Type::String => Some(Value::String(crowd.intern(&self.word)?)),
            Type::Agent => Some(Value::Agent(cast.agents.get(&self.word).copied())),
            Type::Enum(id) => {
                let position = module.enums[id].variants.iter().position(|name| *name == self.word);
                position.map(|position| Value::Enum(Variant(position as u32)))
            }
            _ => Some(self.value),
        })
    }
}
