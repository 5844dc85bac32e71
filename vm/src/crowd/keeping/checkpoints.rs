//! A chosen agent's state in its transcript, and the save that brings it back without its crowd.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

use super::slots::Slots;
use crate::format::{Reader, Writer, limits};
use crate::record::{Checkpoint, Recording};
use crate::state::save::Schema;
use crate::state::{Broadcasts, Exporter, Migration};
use crate::{AgentId, Crowd, Nanos, Options, StateError, StringId};

const MISFIT: StateError = StateError::Invalid("a checkpoint does not fit its recording");

impl Crowd {
    /// The state of the agent in `slot`; `None` if that is vacant.
    pub(in crate::crowd) fn checkpoint(&self, slot: usize) -> Option<Checkpoint> {
        let world = &self.world;
        let mut exporter = Exporter::new(world, &self.rows, &self.cells, Broadcasts::Copied);
        let record = exporter.export(slot)?;
        let mut written = Writer { agents: Some(BTreeSet::new()), ..Writer::default() };
        Schema::new(world.module(), world.tree).write(&mut written, record);

        let mut state = Writer::default();
        state.flag(world.plan.layout.is_overlapping());
        state.list(written.strings.iter(), |w, &id| {
            w.number(id);
            w.blob(world.text(StringId::from_bits(id)).unwrap_or_default().as_bytes());
        });
        state.bytes.append(&mut written.bytes);
        let agent = AgentId::new(slot, self.generation(slot), world.lineage.own);
        let referred = written.agents.into_iter().flatten().filter(|&it| it != agent.to_bits());
        let (others, gone) =
            referred.filter_map(AgentId::from_bits).partition(|it| self.contains(*it));
        Some(Checkpoint {
            is_break: false,
            is_fresh: record.running.is_empty() && record.last.is_none(),
            clock: Nanos(world.now),
            agent,
            tree: record.tree,
            others,
            gone,
            state: state.bytes,
        })
    }

    /// A [`save`](Self::save) of a crowd that has the agent of a `checkpoint` in `recording`, a suspended
    /// stand-in for each agent that it refers to, and one group if it `has_group`. Shared and group keys
    /// have their defaults.
    ///
    /// Slots and the clock are as they were, since an agent's turns in its interval follow from them.
    ///
    /// # Errors
    ///
    /// If the checkpoint is damaged.
    #[doc(hidden)]
    pub fn save_of(
        recording: &Recording,
        checkpoint: &Checkpoint,
        has_group: bool,
    ) -> Result<Vec<u8>, StateError> {
        let (module, mut reader) = (recording.program.module(), Reader(&checkpoint.state));
        let overlapping = reader.flag()?;
        let texts = reader.list(|r| Ok((r.word()?, r.text()?)))?;
        let mut record = Schema::new(module, recording.tree).read(&mut reader)?;
        reader.end()?;
        if record.standing.leaving {
            return Err(MISFIT);
        }

        let trees = module.members(recording.tree);
        let trees = Vec::from_iter(trees.iter().map(|it| &*module.trees[it.tree].name));
        let options = Options::new().max_strings(limits::STRINGS);
        let empty =
            Self::with_trees(recording.program.source(), &trees, options).or(Err(MISFIT))?;
        let mut surroundings = empty.surroundings();
        (surroundings.now, surroundings.overlapping) = (checkpoint.clock.0.max(0), overlapping);
        surroundings.slots = slots(checkpoint)?;
        let mut crowd = empty.successor(empty.world.forest.clone(), &surroundings)?;

        let (strings, all) = (&mut crowd.world.strings, texts.iter().map(|it| it.1));
        strings.make_room(all, limits::STRINGS).or(Err(StateError::TooManyStrings))?;
        let ids = texts.into_iter().map(|(saved, text)| (saved, strings.add(text))).collect();
        let mut migration = Migration::new(module, recording.tree, &crowd.world, Some(ids));
        let group = has_group.then(|| crowd.add_group()).transpose().or(Err(MISFIT))?;
        record.group = record.group.and(group).map(|group| group.to_bits());
        for (slot, generation) in surroundings.slots.generations.into_iter().enumerate() {
            if slot == checkpoint.agent.slot() {
                crowd.adopt(slot, Some(&record), &mut migration)?;
            } else if generation % 2 == 0 {
                crowd.adopt(slot, None, &mut migration)?;
            }
        }
        checkpoint.others.iter().try_for_each(|&other| crowd.suspend(other)).or(Err(MISFIT))?;
        crowd.count_strings();
        Ok(crowd.save())
    }
}

/// Slots with the living agents of a `checkpoint`. The others are free, and past any id that it remembers.
fn slots(Checkpoint { agent, others, gone, .. }: &Checkpoint) -> Result<Slots, StateError> {
    let living = others.iter().chain([agent]).map(|it| (it.slot(), it.generation()));
    let gone = gone.iter().map(|it| (it.slot(), it.generation().wrapping_add(1).max(2)));
    let known = BTreeMap::from_iter(gone.chain(living));
    let count = known.last_key_value().map_or(0, |(&slot, _)| slot.saturating_add(1));
    if count > limits::AGENTS {
        return Err(StateError::TooManyAgents);
    }
    let generations = Vec::from_iter((0..count).map(|slot| known.get(&slot).copied().unwrap_or(2)));
    let (mut free, mut first) = (Vec::<Range<u32>>::new(), 0);
    for run in generations.chunk_by(|a, b| a % 2 == b % 2) {
        let end = first + run.len() as u32;
        free.extend((run[0] % 2 == 0).then_some(first..end));
        first = end;
    }
    Ok(Slots { generations, free })
}
