//! Writing keys and sending events for the client.

use treeherd_vm::{AgentId, Crowd, Handle, Nanos, StringId, Value, Variant};

use super::Failure;
use crate::protocol::{Agent, Literal};

/// The living agent that the client means.
pub fn resolve(crowd: &Crowd, agent: Agent) -> Result<AgentId, Failure> {
    let slot = agent.slot;
    match crowd.agent_in(slot as usize) {
        Some(id) if agent.generation.is_none() || agent == id.into() => Ok(id),
        Some(_) => Err(format!("agent {slot} has been despawned, and another has its slot").into()),
        None => Err(format!("there is no agent in slot {slot}").into()),
    }
}

pub fn write(
    crowd: &mut Crowd,
    agent: Option<Agent>,
    name: &str,
    literals: &[Literal],
) -> Result<(), Failure> {
    let program = crowd.program().clone();
    let owner = |crowd: &Crowd| resolve(crowd, agent.ok_or(format!("`{name}` needs an agent"))?);
    with_values(crowd, literals, |crowd, values| {
        if let Ok(key) = program.list_key(name) {
            return Ok(crowd.set_list(owner(crowd)?, key, values)?);
        }
        let &[value] = values else { return Err(format!("`{name}` takes one value").into()) };
        if let Ok(key) = program.shared(name) {
            Ok(crowd.set_shared(key, value)?)
        } else if let Ok(key) = program.group_key(name) {
            let member = owner(crowd)?;
            let group = crowd.group_of(member)?;
            let group = group.ok_or(format!("agent {} is in no group", member.slot()))?;
            Ok(crowd.set_group_key(group, key, value)?)
        } else {
            let key = program.key(name)?;
            Ok(crowd.set(owner(crowd)?, key, value)?)
        }
    })
}

pub fn send(
    crowd: &mut Crowd,
    agent: Option<Agent>,
    name: &str,
    fields: &[Literal],
) -> Result<(), Failure> {
    let event = crowd.program().event(name)?;
    with_values(crowd, fields, |crowd, fields| match agent {
        Some(agent) => Ok(crowd.send(resolve(crowd, agent)?, event, fields)?),
        None => Ok(crowd.broadcast(event, fields)?),
    })
}

/// Holds the strings among the `literals` only for as long as it takes to `apply` them.
fn with_values(
    crowd: &mut Crowd,
    literals: &[Literal],
    apply: impl FnOnce(&mut Crowd, &[Value]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut held = Vec::new();
    let values: Result<Vec<_>, _> = literals.iter().map(|it| value(crowd, it, &mut held)).collect();
    let result = values.and_then(|values| apply(crowd, &values));
    held.into_iter().try_for_each(|string| crowd.release(string))?;
    result
}

fn value(crowd: &mut Crowd, literal: &Literal, held: &mut Vec<StringId>) -> Result<Value, Failure> {
    Ok(match *literal {
        Literal::Bool(value) => Value::Bool(value),
        Literal::Int(value) => Value::Int(value),
        Literal::Float(value) => Value::Float(value),
        Literal::Long(value) => Value::Long(value),
        Literal::Double(value) => Value::Double(value),
        Literal::Duration(nanos) => Value::Duration(Nanos(nanos)),
        Literal::String(ref text) => {
            Value::String(crowd.intern(text).inspect(|&id| held.push(id))?)
        }
        Literal::Handle(bits) => Value::Handle(Handle(bits)),
        Literal::Vec2(value) => Value::Vec2(value),
        Literal::Vec3(value) => Value::Vec3(value),
        Literal::Variant(position) => Value::Enum(Variant(position)),
        Literal::Agent(agent) => Value::Agent(agent.map(|it| resolve(crowd, it)).transpose()?),
    })
}
