//! Reads what is typed into the page's fields, as a scenario would.

use std::collections::BTreeSet;

use treeherd_live::protocol::{Agent, Literal};
use treeherd_vm::format::Module;
use treeherd_vm::{AgentId, Type, Value};

use crate::scenario::given::Given;
use crate::scenario::literal;
use crate::scenario::mistake::{Checked, Mistake};
use crate::scenario::names::Names;
use crate::scenario::roster::{Member, Roster};
use crate::scenario::tokens::Tokens;

const AGENT_HELP: &str = "an agent is written as its slot: `12` or `agent 12`";

/// A value of type `ty` or, if there is a `capacity`, the items of a list.
pub fn read(
    module: &Module,
    ty: Type,
    capacity: Option<u32>,
    text: &str,
) -> Result<Vec<Literal>, String> {
    let given = || -> Checked<_> {
        let mut tokens = Tokens::new(text)?;
        let roster = if ty == Type::Agent { name_agents(&mut tokens)? } else { Roster::default() };
        tokens.refuse_comma_in_number()?;
        let names = Names::new(module, "", &BTreeSet::new());
        let capacity = capacity.map(|capacity| capacity as usize);
        let given = literal::given(&mut tokens, &names, &roster, ty, capacity)?;
        tokens.expect_end().map(|()| given)
    };
    let items = match given().map_err(Mistake::summary)? {
        Given::One(value) => vec![value],
        Given::List(items) => items,
    };
    let convert = |item| match item {
        literal::Literal::Value(value) => plain(value),
        literal::Literal::Text(text) => Ok(Literal::String(text)),
        literal::Literal::Agent(name) => agent(&name).map(|agent| Literal::Agent(Some(agent))),
    };
    items.into_iter().map(convert).collect()
}

/// What a field that is left out has.
pub fn zero(ty: Type) -> Result<Literal, String> {
    if ty == Type::String { Ok(Literal::String(String::new())) } else { plain(Value::zero(ty)) }
}

/// The agent in a slot, or the one whose id has these bits.
pub fn agent(text: &str) -> Result<Agent, String> {
    let text = text.trim();
    let wrong = || format!("`{text}` is not an agent; {AGENT_HELP}");
    let digits = text.strip_prefix("agent").or(text.strip_prefix("Agent")).unwrap_or(text);
    let number: u64 = digits.trim().parse().map_err(|_| wrong())?;
    let by_id = || AgentId::from_bits(number).map(Agent::from);
    u32::try_from(number).ok().map(Agent::in_slot).or_else(by_id).ok_or_else(wrong)
}

/// A scenario's agents have names. Makes each number in `tokens` the name of the agent that it is.
fn name_agents(tokens: &mut Tokens<'_>) -> Checked<Roster> {
    let mut roster = Roster::default();
    tokens.all.retain(|token| token.text != "agent");
    for token in tokens.all.iter().filter(|it| !matches!(&*it.text, "[" | "," | "]" | "none")) {
        agent(&token.text).map_err(|message| token.mistake(message))?;
        roster.insert(&token.text, Member::Agent);
    }
    Ok(roster)
}

/// A value that means the same in any crowd.
#[allow(clippy::wildcard_enum_match_arm, reason = "`Value` is not exhaustive")]
fn plain(value: Value) -> Result<Literal, String> {
    Ok(match value {
        Value::Bool(truth) => Literal::Bool(truth),
        Value::Int(number) => Literal::Int(number),
        Value::Long(number) => Literal::Long(number),
        Value::Float(number) => Literal::Float(number),
        Value::Double(number) => Literal::Double(number),
        Value::Duration(span) => Literal::Duration(span.0),
        Value::Handle(handle) => Literal::Handle(handle.0),
        Value::Vec2(vector) => Literal::Vec2(vector),
        Value::Vec3(vector) => Literal::Vec3(vector),
        Value::Enum(variant) => Literal::Variant(variant.0),
        Value::Agent(agent) => Literal::Agent(agent.map(Agent::from)),
        _ => return Err("a value of this type cannot be sent to a game".to_owned()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(ty: Type, capacity: Option<u32>, text: &str) -> Result<Vec<Literal>, String> {
        super::read(&Module::default(), ty, capacity, text)
    }

    #[test]
    fn values_are_written_as_in_a_scenario() {
        assert_eq!(
            read(Type::Duration, None, " 1.5s "),
            Ok(vec![Literal::Duration(1_500_000_000)])
        );
        assert_eq!(read(Type::Vec2, None, "(1, -2)"), Ok(vec![Literal::Vec2([1.0, -2.0])]));
        assert_eq!(
            read(Type::String, None, "\"agent\""),
            Ok(vec![Literal::String("agent".into())])
        );
        assert_eq!(read(Type::Int, Some(2), "[]"), Ok(vec![]));
    }

    #[test]
    fn agents_go_by_slot_or_by_the_bits_of_their_ids() {
        let id = AgentId::from_bits(3 << 32 | 7).unwrap();
        let agents = [Some(Agent::in_slot(12)), None, Some(Agent::in_slot(4)), Some(id.into())];
        let text = format!("[agent 12, none, 4, {}]", id.to_bits());
        assert_eq!(read(Type::Agent, Some(4), &text), Ok(agents.map(Literal::Agent).to_vec()));
    }

    #[test]
    fn a_mistake_says_what_to_write() {
        for (ty, capacity, text, words) in [
            (Type::Duration, None, "5", "a number joined to its unit"),
            (Type::Float, None, "1,5", "write a point before a fraction"),
            (Type::Int, None, "1 2", "expected the end of the line"),
            (Type::Int, None, "", "expected a value of type `int`"),
            (Type::Int, Some(1), "[1, 2]", "there is room for 1 item"),
            (Type::Agent, None, "bob", "`bob` is not an agent; an agent is written as its slot"),
        ] {
            let message = read(ty, capacity, text).unwrap_err();
            assert!(message.contains(words), "{text}: {message}");
        }
    }
}
