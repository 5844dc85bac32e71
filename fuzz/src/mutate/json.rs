//! Edits of a tree in JSON, whose nodes are linked by ids that an edit of its text would break.

use fastrand::Rng;
use serde_json::{Value, json};

use super::text;

/// Changes a node or a member, and leaves the file well formed.
pub fn json(input: &mut Vec<u8>, rng: &mut Rng) {
    let Ok(mut file) = serde_json::from_slice(input) else { return text(input, rng) };
    let edited = match rng.u8(..8) {
        0 => None,
        1 | 2 => graft(&mut file, rng),
        _ => change_member(&mut file, rng),
    };
    match edited {
        Some(()) => *input = file.to_string().replace("},", "},\n").into(),
        None => text(input, rng),
    }
}

/// Puts a copy of one node in another's place, and that one inside it or beside it.
fn graft(file: &mut Value, rng: &mut Rng) -> Option<()> {
    let nodes = file.get_mut("nodes")?.as_array_mut()?;
    let mut copy = rng.choice(nodes.iter())?.as_object()?.clone();
    let (place, id) = (rng.choice(nodes.iter_mut())?.as_object_mut()?, json!(rng.u16(..)));
    if copy.contains_key("children") {
        copy.insert("id".into(), place.insert("id".into(), id.clone())?);
        copy.insert("children".into(), json!([id]));
        std::mem::swap(place, &mut copy);
    } else {
        place.get_mut("children")?.as_array_mut()?.push(id.clone());
        copy.insert("id".into(), id);
    }
    nodes.push(copy.into());
    Some(())
}

/// Removes a member, edits its text, or gives it the value of another, mostly of the same name.
fn change_member(file: &mut Value, rng: &mut Rng) -> Option<()> {
    let mut members = Vec::new();
    list_members(file, "", &mut members);
    members.retain(|(_, name)| !["id", "children", "nodes"].contains(&&name[..]));
    let (owner, name) = rng.choice(&members)?.clone();
    if rng.u8(..4) > 0 {
        members.retain(|(_, other)| *other == name);
    }
    let (donor, other) = rng.choice(&members)?;
    let gift = file.pointer(donor)?.get(other)?.clone();
    let owner = file.pointer_mut(&owner)?.as_object_mut()?;
    match (rng.u8(..6), owner.get_mut(&name)?) {
        (0, _) => _ = owner.remove(&name),
        (1 | 2, Value::String(old)) if !old.is_empty() => {
            let mut bytes = old.clone().into_bytes();
            text(&mut bytes, rng);
            *old = String::from_utf8_lossy(&bytes).into();
        }
        (3, _) => _ = owner.insert(other.clone(), gift),
        (_, old) => *old = gift,
    }
    Some(())
}

/// Adds each member under `value`, as a pointer to its object and its name.
fn list_members(value: &Value, pointer: &str, members: &mut Vec<(String, String)>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        list_members(item, &format!("{pointer}/{index}"), members);
    }
    for (name, member) in value.as_object().into_iter().flatten() {
        members.push((pointer.into(), name.clone()));
        list_members(member, &format!("{pointer}/{name}"), members);
    }
}
