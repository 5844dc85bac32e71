//! A herd's part in the registry's columns.

use ::log::Level;
use bevy_asset::Assets;
use treeherd_vm::{Key, KeyKind, KeyShape, Program};

use super::Herd;
use super::keys::keys_of;
use crate::BehaviorTree;
use crate::binding::ColumnValue;
use crate::data::identical;
use crate::registry::Registry;

pub struct ColumnLink {
    key: Option<Key>,
    /// Held back until an agent has the component, as it may be meant for other trees.
    complaint: Option<(Level, String)>,
}

impl Herd {
    pub(super) fn link_columns(&mut self, registry: &Registry, assets: &Assets<BehaviorTree>) {
        let (crowd, program) = (&self.crowd, self.crowd.program());
        let links = registry.columns.iter().map(|column| {
            let ((_, name), component) = (column.identity(), column.component_name());
            let refuse = |level, why: &str| {
                let message = format!("the column `{name}` of `{component}` is not bound: {why}");
                ColumnLink { key: None, complaint: Some((level, message)) }
            };
            let has_it = |program: &Program| program.keys().any(|key| key.name() == name);
            match keys_of(crowd).find(|key| key.name() == name) {
                Some(key)
                    if key.kind() != KeyKind::Blackboard
                        || matches!(key.shape(), KeyShape::List { .. }) =>
                {
                    refuse(Level::Error, "that is not a blackboard key of one value")
                }
                Some(_) => match column.find_key(program) {
                    Ok(key) => ColumnLink { key: Some(key), complaint: None },
                    Err(error) => refuse(Level::Error, &error.to_string()),
                },
                None if assets.iter().any(|(_, it)| has_it(it.program())) => {
                    ColumnLink { key: None, complaint: None }
                }
                None => refuse(Level::Warn, "no loaded tree has such a key"),
            }
        });
        self.columns = links.collect();
    }

    #[cfg(feature = "live")]
    pub(super) fn has_column(&self, key: Key) -> bool {
        self.columns.iter().any(|link| link.key == Some(key))
    }

    /// Gives `values` a place for each slot, or none if the column at `index` is not bound here. If
    /// `reads`, they are what the key now holds.
    pub fn prepare_column<T: ColumnValue>(
        &mut self,
        index: usize,
        values: &mut Vec<T>,
        reads: bool,
    ) {
        let key = self.columns[index].key.and_then(Key::typed);
        values.resize(key.map_or(0, |_| self.crowd.slots()), T::default());
        if let Some(key) = key.filter(|_| reads) {
            self.log.check(self.crowd.read_column(key, values));
        }
    }

    pub fn set_column<T: ColumnValue>(&mut self, index: usize, values: &[T]) {
        let link = &mut self.columns[index];
        if let Some((level, message)) = link.complaint.take() {
            self.log.once(level, &message);
        }
        let Some((key, typed)) = link.key.and_then(|key| Some((key, key.typed()?))) else { return };
        let Self { crowd, keys, touched, log, .. } = self;
        // A field on the same key must follow it, or its old value would be taken for news.
        let mut before = Vec::new();
        if keys.holders[key.index()] > 0 {
            before.extend(crowd.agents().filter_map(|it| Some((it, crowd.get(it, key).ok()?))));
        }
        log.check(crowd.set_column(typed, values));
        before.retain(|&(agent, old)| crowd.get(agent, key).is_ok_and(|it| !identical(it, old)));
        touched.extend(before.into_iter().map(|(agent, _)| (agent, key)));
    }
}
