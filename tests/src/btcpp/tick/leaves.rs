//! The leaves that call the host, and `SetBlackboard`.

use treeherd_vm::LeafKind;

use super::Run;
use crate::btcpp::Result;
use crate::btcpp::blackboard::Place;
use crate::btcpp::tree::Status::{Failure, Running, Success};
use crate::btcpp::tree::{Element, Leaf, Port, Source, Status};
use crate::btcpp::value::Value;

impl Run {
    pub(super) fn leaf(
        &mut self,
        element: &Element,
        leaf: &Leaf,
        inputs: &[Port],
        output: Option<&Place>,
    ) -> Result<Status> {
        let Leaf { name, kind, .. } = leaf;
        if let Some(result) = self.state(element).result.take() {
            return Ok(result);
        }
        if !self.is_running(element) {
            let mut args = Vec::new();
            for ((name, _), port) in leaf.inputs.iter().zip(inputs) {
                args.push(format!("{name}: {}", self.read(port)?));
            }
            if let Some((name, place)) = leaf.output.zip(output) {
                args.push(format!("{name}: {}", self.boards.read(place)?));
            }
            let verb = if kind.is_action() { "start" } else { "call" };
            let args =
                if args.is_empty() { String::new() } else { format!("({})", args.join(", ")) };
            self.told.push(format!("{verb} {name}{args}"));
        } else if *kind == LeafKind::UpdatingAction {
            self.told.push(format!("update {name}"));
        } else {
            return Ok(Running);
        }
        let unprompted = (if kind.is_action() { Running } else { Success }, None);
        let (status, written) = self.answers.get(name).cloned().unwrap_or(unprompted);
        if let Some((place, value)) = output.zip(written) {
            self.boards.write(place, value)?;
        }
        Ok(status)
    }

    /// Text is stored in an untyped entry, which repairs `setblackboard-empties`.
    pub(super) fn set_blackboard(&mut self, target: &Place, value: &Source) -> Result<Status> {
        let value = match value {
            Source::Literal(text) => Value::Text(text.clone()),
            Source::Entry(place) => {
                let Ok(value) = self.boards.read(place) else { return Ok(Failure) };
                self.boards.create(target, self.boards.entry(place).and_then(|it| it.declared));
                value
            }
        };
        self.boards.write(target, value).map(|()| Success)
    }
}
