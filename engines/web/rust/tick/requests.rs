//! What a handler asks of its call.

use treeherd_vm::Call;
use wasm_bindgen::JsValue;

use super::Strings;
use crate::ids;
use crate::refusal::{Refusal, Result};
use crate::values::{AgentKey, Contents, Reader, Writer, key_type};

/// Serves the method `request` of `Call` in `src/call.ts`. `id` is an agent or a group.
pub fn answer(
    call: &mut Call,
    strings: &Strings,
    (request, id, name, given): (&str, f64, &str, &JsValue),
) -> Result<JsValue> {
    let program = call.program();
    let mut reader = Reader { program, string: &mut |text| strings.id(text) };
    match request {
        "set" => match AgentKey::find(program, name)? {
            AgentKey::One(key) => call.set(key, reader.key(key.index(), given)?)?,
            AgentKey::List(key) => {
                call.set_list(key, &reader.items(name, key_type(program, key.index()), given)?)?;
            }
        },
        "setOut" => match reader.out(call.params(), name, given)? {
            (at, Contents::One(value)) => call.set_out(at, value)?,
            (at, Contents::Items(items)) => call.set_out_list(at, &items)?,
        },
        "setShared" => {
            let key = program.shared(name)?;
            call.set_shared(key, reader.key(key.index(), given)?)?;
        }
        "setGroupKey" => {
            let key = program.group_key(name)?;
            call.set_group_key(key, reader.key(key.index(), given)?)?;
        }
        "send" | "sendToGroup" | "broadcast" => {
            let (event, fields) = reader.event(name, given)?;
            match request {
                "send" => call.send(ids::agent(id)?, event, &fields)?,
                "sendToGroup" => call.send_to_group(ids::group(id)?, event, &fields)?,
                _ => call.broadcast(event, &fields)?,
            }
        }
        "despawn" => call.despawn(ids::agent(id)?),
        "setTree" => call.set_tree(ids::agent(id)?, name)?,
        _ => return read(call, request, name),
    }
    Ok(JsValue::UNDEFINED)
}

fn read(call: &Call, request: &str, name: &str) -> Result<JsValue> {
    let program = call.program();
    let writer = Writer { program, text: &|id| call.text(id) };
    Ok(match request {
        "get" => match AgentKey::find(program, name)? {
            AgentKey::One(key) => writer.key(key.index(), call.get(key)?),
            AgentKey::List(key) => {
                writer.items(key_type(program, key.index()), call.get_list(key)?)
            }
        },
        "getShared" => {
            let key = program.shared(name)?;
            writer.key(key.index(), call.get_shared(key)?)
        }
        "getGroupKey" => {
            let key = program.group_key(name)?;
            writer.key(key.index(), call.get_group_key(key)?)
        }
        "group" => call.group().map_or(JsValue::NULL, |group| ids::of_group(group).into()),
        "tree" => call.tree().into(),
        _ => return Err(Refusal(format!("a call has no `{request}`"))),
    })
}
