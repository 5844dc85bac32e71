//! Copying between bound fields and keys, in both directions.

use bevy_ecs::prelude::*;
use bevy_reflect::PartialReflect;
use treeherd_vm::{AgentId, Crowd, StringId, Value, Write};

use super::Herd;
use super::keys::{Mirror, Wire};
use crate::binding::Binding;
use crate::data::{Codec, identical};
use crate::registry::Registry;

impl Herd {
    /// Gives the keys of a new or reloaded agent the values of its components.
    pub(super) fn adopt_components(&mut self, agent: AgentId, world: &World, registry: &Registry) {
        let bindings = registry.bindings.iter().enumerate();
        for (index, binding) in bindings.filter(|(_, binding)| !binding.is_resource()) {
            let Mirror { blackboard, agreed, .. } = &mut self.keys.mirrors[index];
            agreed.resize(self.crowd.slots() * blackboard.len(), Value::Bool(false));
            for (wire, agreed) in blackboard.iter().zip(row(agreed, agent, blackboard.len())) {
                *agreed = self.crowd.get(agent, wire.to).unwrap_or(*agreed);
            }
            if let Some(component) = (binding.get)(world, self.members[agent.slot()].entity) {
                self.read_components(index, [(agent, component)].into_iter());
            }
        }
    }

    /// Writes the keys whose fields have changed, in components of the binding at `index`.
    pub fn read_components<'w>(
        &mut self,
        index: usize,
        components: impl Iterator<Item = (AgentId, &'w dyn PartialReflect)> + Clone,
    ) {
        let Self { crowd, strings, log, writes, members, .. } = self;
        self.keys.mirrors[index].complain(log);
        let Mirror { blackboard, agreed, .. } = &mut self.keys.mirrors[index];
        // Cache misses overlap in a short loop, and would each be waited for in the long one or in
        // the tick.
        for (agent, _) in components.clone() {
            let (row, member) = (row(agreed, agent, blackboard.len()), &members[agent.slot()]);
            let ends = [row.first(), row.last()].map(|end| matches!(end, Some(Value::Bool(_))));
            std::hint::black_box((ends, member.entity, member.runs.len()));
        }
        // Field by field, so that the calls through reflection are predicted.
        for (column, wire) in blackboard.iter().enumerate() {
            for (agent, component) in components.clone() {
                let agreed = &mut agreed[agent.slot() * blackboard.len() + column];
                if wire.pull(component, agreed, |text| strings.intern(text, crowd, log)) {
                    writes.push(Write::new(agent, wire.to, *agreed));
                }
            }
        }
        log.check(crowd.set_many(writes.drain(..)));
    }

    /// Writes the shared keys whose fields have changed.
    pub fn read_resources(&mut self, world: &World, registry: &Registry) {
        let Self { crowd, strings, log, .. } = self;
        let mirrors = registry.bindings.iter().zip(&mut self.keys.mirrors);
        for (binding, mirror) in mirrors.filter(|(binding, _)| binding.is_resource()) {
            if mirror.agreed.is_empty() {
                mirror.agreed.extend(mirror.shared.iter().flat_map(|it| crowd.get_shared(it.to)));
            }
            let Some(resource) = (binding.get)(world, Entity::PLACEHOLDER) else { continue };
            mirror.complain(log);
            for (wire, agreed) in mirror.shared.iter().zip(&mut mirror.agreed) {
                if wire.pull(resource, agreed, |text| strings.intern(text, crowd, log)) {
                    log.check(crowd.set_shared(wire.to, *agreed));
                }
            }
        }
    }

    /// Writes the fields whose keys the tree or an `out` argument has changed.
    pub fn write_back(&mut self, world: &mut World, registry: &Registry) {
        let Self { crowd, members, touched, .. } = self;
        for (binding, mirror) in registry.bindings.iter().zip(&mut self.keys.mirrors) {
            let Mirror { blackboard, shared, agreed, .. } = mirror;
            for (wire, agreed) in shared.iter().zip(&mut *agreed) {
                if crowd.get_shared(wire.to).is_ok_and(|value| renew(agreed, value)) {
                    wire.push(*agreed, crowd, binding, world, Entity::PLACEHOLDER);
                }
            }
            for (column, wire) in blackboard.iter().enumerate() {
                for &agent in &*touched {
                    let agreed = &mut row(agreed, agent, blackboard.len())[column];
                    if crowd.get(agent, wire.to).is_ok_and(|value| renew(agreed, value)) {
                        wire.push(*agreed, crowd, binding, world, members[agent.slot()].entity);
                    }
                }
            }
        }
        touched.clear();
    }
}

impl<T> Wire<T> {
    /// Takes the field's value as the `agreed` one, and says whether that is news.
    #[inline(always)]
    fn pull(
        &self,
        whole: &dyn PartialReflect,
        agreed: &mut Value,
        intern: impl FnOnce(&str) -> Option<StringId>,
    ) -> bool {
        let field = self.field.of(whole).filter(|&field| !Codec::surely_holds(field, agreed));
        let value = field.and_then(|field| self.codec.read(field, intern));
        value.filter(|&value| !Codec::shows(value, *agreed)).map(|value| *agreed = value).is_some()
    }

    fn push(&self, value: Value, crowd: &Crowd, binding: &Binding, world: &mut World, to: Entity) {
        if let Some(field) = (binding.get_mut)(world, to).and_then(|it| self.field.of_mut(it)) {
            self.codec.write(field, value, |id| crowd.string(id));
        }
    }
}

/// Takes a key's `value` as the `agreed` one, and says whether that is news.
#[inline]
fn renew(agreed: &mut Value, value: Value) -> bool {
    !identical(std::mem::replace(agreed, value), value)
}

#[inline]
fn row(agreed: &mut [Value], agent: AgentId, width: usize) -> &mut [Value] {
    &mut agreed[agent.slot() * width..][..width]
}
