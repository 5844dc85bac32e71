//! What a script may rely on. A release may add to these lists, but never take from them.

use serde_json::Value;

use crate::calls::{commands, parameters};
use crate::sandbox::{Sandbox, examples};

#[test]
fn the_commands_and_their_flags() {
    let entry = |name: &String| format!("{name}\n  {}\n", parameters(name).join("\n  "));
    insta::assert_snapshot!(String::from_iter(commands().iter().map(entry)));
}

#[test]
fn the_fields_of_json() {
    let sandbox = Sandbox::new();
    sandbox.write("twice.bt", "action Walk\naction Walk\ntree Main { Walk }");
    let mut found = Vec::new();
    list_fields("check", &sandbox.run("check twice.bt --json").json(), &mut found);
    sandbox.write("typo.bt", "action Walk\ntree Main { Wolk }");
    list_fields("check", &sandbox.run("check typo.bt --json").json(), &mut found);
    sandbox.write("fuel.bt", "blackboard { fuel: int } action Go tree Main { Go }");
    let report = sandbox.run("bench fuel.bt --agents 9 --drift fuel --json").json();
    list_fields("bench", &report, &mut found);
    found.sort();
    found.dedup();
    insta::assert_snapshot!(found.join("\n"));
}

fn list_fields(path: &str, value: &Value, found: &mut Vec<String>) {
    let ty = match value {
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(name, it)| list_fields(&format!("{path}.{name}"), it, found));
        }
        Value::Array(items) => {
            return items.iter().for_each(|item| list_fields(&format!("{path}[]"), item, found));
        }
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) | Value::Null => "string",
    };
    found.push(format!("{path}: {ty}"));
}

#[test]
fn the_manual_has_every_command_and_flag() {
    let manual = std::fs::read_to_string(examples().join("../docs/cli.md")).unwrap();
    for command in commands() {
        assert!(manual.contains(&format!("[`{command}`](#")), "{command}");
        for word in parameters(&command).iter().flat_map(|it| it.split(' ')) {
            assert!(!word.starts_with("--") || manual.contains(word), "{command} {word}");
        }
    }
}
