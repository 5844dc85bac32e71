//! Saves of a crowd or of some of its agents, and the hash of what a save would hold.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::links::{Links, SavedGroups};
use super::reload::{Surroundings, shared_keys};
use super::slots::{Packing, Slots};
use crate::arena::Flags;
use crate::format::{Envelope, Kind, Module, Op, Reader, TextId, TreeId, Writer};
use crate::random::mix;
use crate::record::LandmarkKind;
use crate::state::save::{self, Extent, Saved, Schema};
use crate::state::{Broadcasts, Exporter, Migration, Record};
use crate::world::Strings;
use crate::{AgentId, Crowd, Error, Options, Report, StateError, StringId, Type};

/// Among the flags that a save of a crowd begins with: its slots have [`Packing::Runs`].
const IN_RUNS: u32 = 1 << 2;

/// Another of them: it has groups, which follow its slots.
const HAS_GROUPS: u32 = 1 << 3;

impl Crowd {
    /// The whole crowd as bytes that any later release can [`load`](Self::load), on any platform
    /// and under an edited tree.
    pub fn save(&self) -> Vec<u8> {
        let mut writer = save::begin(&self.world.forest.planned, self.world.tree, Extent::Crowd);
        let surroundings = self.surroundings();
        let has_broadcasts = !surroundings.broadcasts.is_empty();
        let flags = u32::from(surroundings.overlapping) | u32::from(has_broadcasts) << 1 | IN_RUNS;
        writer.number(flags | if surroundings.groups.is_empty() { 0 } else { HAS_GROUPS });
        if has_broadcasts {
            let schema = Schema::new(self.world.module(), self.world.tree);
            writer.list(surroundings.broadcasts.iter(), |w, it| schema.write_letter(w, it));
        }
        writer.count(surroundings.next_in_budget);
        self.write_state(&mut writer, &surroundings, (Broadcasts::Counted, Packing::Runs), |_| {});
        write_holds(&mut writer, &self.world.strings);
        writer.list(self.world.lineage.issuers().into_iter(), Writer::number);
        writer.number(self.tag);
        writer.number(self.events.dropped);
        writer.finish(&Envelope::SAVE)
    }

    /// Replaces the crowd's agents, clock, shared keys, groups and strings with those of a
    /// [`save`](Self::save), as a [`reload`](Self::reload) from the saved tree to this one would.
    ///
    /// The crowd must have one of the save's trees, and gains the others.
    ///
    /// Ids and tickets are as they were saved, and this crowd now takes those that the saved one gave
    /// out. The host is not told of the actions that are
    /// replaced, and can ask for the new ones with [`list_running`](Self::list_running).
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use treeherd_vm::*;
    /// # let load = |text| Program::load(&treeherd_compiler::compile_text("t.bt", text).into_bytes().unwrap());
    /// let program = load("blackboard { hp: int = 9 } action Flee tree Guard { when hp < 5 { Flee } }")?;
    /// let mut crowd = Crowd::new(&program, "Guard")?;
    /// let (guard, mut later) = (crowd.spawn(), Crowd::new(&program, "Guard")?);
    /// assert!(later.load(&crowd.save())?.is_lossless());
    /// assert_eq!(later.get(guard, program.key::<i32>("hp")?)?, 9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`StateError`] if the bytes are not such a save of this tree, or it does not fit. The
    /// crowd is then as it was.
    pub fn load(&mut self, save: &[u8]) -> Result<Report, StateError> {
        let (Saved { program, tree }, mut reader) = save::open(save, Extent::Crowd)?;
        let (old, positions) = (program.module(), program.copy_descriptions());
        let (forest, schema) = (self.forest_with(old, tree)?, Schema::new(old, tree));
        let (surroundings, packing) = read_surroundings(&mut reader, old, &schema)?;
        let mut crowd = self.successor(forest, &surroundings)?;
        let mut migration = Migration::new(old, tree, &crowd.world, None);
        crowd.adopt_surroundings(old, &surroundings, &mut migration);

        let slots = surroundings.slots.generations.iter().zip(surroundings.slots.are_free());
        for (slot, (&generation, is_free)) in slots.enumerate() {
            let is_left_out = is_free && packing == Packing::Runs;
            let record =
                if is_left_out { None } else { reader.maybe(|reader| schema.read(reader))? };
            let is_alive = record.as_ref().is_some_and(|record| !record.standing.leaving);
            if is_alive != (generation % 2 == 1) || is_free != (record.is_none() && generation != 0)
            {
                return Err(StateError::Invalid("a slot's generation does not fit its agent"));
            }
            crowd.adopt(slot, record.as_ref(), &mut migration)?;
            if record.is_some() && !is_alive {
                let despawned = crowd.agent(slot).id();
                crowd.unlisted.push(despawned);
            }
        }
        crowd.read_ending(&mut reader)?;
        reader.end()?;
        crowd.count_strings();
        crowd.index_all_claims();
        let report = migration.report(&crowd.world, positions, true);
        crowd.inherit_recording(self, LandmarkKind::Load);
        *self = crowd;
        Ok(report)
    }

    /// The crowd of a [`save`](Self::save), under the copy of the program that is in it, for a game
    /// that has yet to load its own. [`reload`](Self::reload) moves it to that.
    ///
    /// It is made for `tree`, as by [`with_options`](Self::with_options), and gains the save's others.
    ///
    /// # Errors
    ///
    /// Those of [`load`](Self::load), and [`StateError::TreeGone`] if that program has no `tree`.
    pub fn from_save(save: &[u8], tree: &str, options: Options) -> Result<Self, StateError> {
        let (Saved { program, .. }, _) = save::open(save, Extent::Crowd)?;
        let mut crowd =
            Self::with_options(program.source(), tree, options).map_err(|error| match error {
                Error::TooManyNodes { .. } => StateError::TooManyNodes,
                _ => StateError::TreeGone(tree.into()),
            })?;
        crowd.load(save)?;
        Ok(crowd)
    }

    /// Some agents as bytes, for [`load_agents`](Self::load_agents) to put into any crowd that has
    /// one of this one's trees. They stay in this one. Each save has a copy of the tree, so save many at once.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if any is despawned, or of another crowd.
    pub fn save_agents(&self, agents: &[AgentId]) -> Result<Vec<u8>, Error> {
        let world = &self.world;
        let (schema, mut records) = (Schema::new(world.module(), world.tree), Writer::default());
        let mut exporter = Exporter::new(world, &self.rows, &self.cells, Broadcasts::Copied);
        records.agents = Some(BTreeSet::new());
        records.count(agents.len());
        for &agent in agents {
            schema.write(
                &mut records,
                exporter.export(self.find(agent)?).ok_or(Error::StaleAgent(agent))?,
            );
        }
        let mut writer = save::begin(&world.forest.planned, world.tree, Extent::Agents);
        let texts = records
            .strings
            .iter()
            .filter_map(|&id| Some((id, world.strings.text(StringId::from_bits(id))?)));
        writer.list(Vec::from_iter(texts).into_iter(), |writer, (id, text)| {
            writer.number(id);
            writer.blob(text.as_bytes());
        });
        writer.bytes.append(&mut records.bytes);
        let referred = records.agents.unwrap_or_default();
        if !referred.is_empty() || agents.iter().any(|it| world.groups.of(it.slot()).is_some()) {
            Links::write(&mut writer, world, agents, &referred);
        }
        Ok(writer.finish(&Envelope::SAVE))
    }

    /// Adds the agents of [`save_agents`](Self::save_agents), and returns their new ids in order.
    ///
    /// The crowd gains those of the saving crowd's trees that it lacks, as by [`add_tree`](Self::add_tree).
    ///
    /// Their running actions have new tickets, which [`list_running`](Self::list_running) gives.
    /// This crowd's host never knew those that no longer exist, and is not told to abort them.
    /// A `finally` that no longer exists makes its call in the next frame.
    ///
    /// References among them follow them to their new ids. Any other, and an agent's group, is kept if
    /// this crowd takes the saving crowd's ids and still has that agent or group, and is otherwise reported.
    ///
    /// # Errors
    ///
    /// A [`StateError`] if the bytes are not such a save of this tree, or it does not fit. The
    /// crowd is then as it was.
    pub fn load_agents(&mut self, save: &[u8]) -> Result<(Vec<AgentId>, Report), StateError> {
        let (Saved { program, tree }, mut reader) = save::open(save, Extent::Agents)?;
        let (old, positions) = (program.module(), program.copy_descriptions());
        let forest = self.forest_with(old, tree)?;
        let texts = reader.list(|reader| Ok((reader.word()?, reader.text()?)))?;
        let schema = Schema::new(old, tree);
        let records = reader.list(|reader| schema.read(reader))?;
        let links = Links::read(&mut reader)?;
        reader.end()?;
        if records.iter().any(|record| record.standing.leaving) {
            return Err(StateError::Invalid("an agent in it is despawned"));
        }
        let tree_of = |record: &Record| {
            let name = old.trees[record.tree].name.as_str();
            forest.find(name).map_err(|_| StateError::TreeGone(name.into()))
        };
        let trees = records.iter().map(tree_of).collect::<Result<Vec<_>, _>>()?;
        self.check_room(records.len()).map_err(|_| StateError::TooManyAgents)?;

        let (room, strings) = (self.world.options.max_strings, self.settled_strings());
        let listed = listed_texts(old, tree, &records);
        let all = BTreeSet::from_iter(texts.iter().map(|it| it.1).chain(listed.iter().copied()));
        strings.make_room(all.iter().copied(), room).map_err(|_| StateError::TooManyStrings)?;
        self.gain_trees(forest);
        let strings = &mut self.world.strings;
        listed.into_iter().for_each(|text| _ = strings.add(text));
        // Only the agents will hold them.
        let ids = texts.into_iter().map(|(saved, text)| (saved, strings.add(text))).collect();
        self.world.owed_strings().for_each(|string| self.world.strings.let_go(string));
        // The newcomers test the shared keys as they now are, so everyone else must have too.
        self.spread_shared();
        let mut migration = Migration::new(old, tree, &self.world, Some(ids));
        let agents = self.spawn_many(records.len());
        migration.agents = Some(self.relink(links.as_ref(), &agents));
        migration.keeps_groups = self.shares_ids(links.as_ref());
        // A newcomer may have the slot of an agent whose calls were made but are still in the list.
        if let Some(all) = self.world.owed_calls.take() {
            let is_owed = |slot: u32| self.row(slot as usize).flags().any(Flags::RELOADED);
            let owed = all.iter().filter(|&&(slot, _)| is_owed(slot)).cloned().collect();
            self.world.owed_calls = Some(Arc::new(owed));
        }
        for ((agent, record), tree) in agents.iter().zip(&records).zip(trees) {
            let mut owed_calls = self.import(agent.slot(), tree, record, &mut migration);
            owed_calls.retain(|owed| !owed.leaf.kind.is_action());
            self.owe(agent.slot(), owed_calls);
            self.agent(agent.slot()).hold_kept_strings();
        }
        agents.iter().for_each(|agent| self.index_claims(agent.slot()));
        self.world.owed_strings().for_each(|string| self.world.strings.hold(string));
        if let Some(all) = &mut self.world.owed_calls {
            Arc::make_mut(all).sort_by_key(|&(slot, _)| slot);
        }
        Ok((agents, migration.report(&self.world, positions, false)))
    }

    /// A hash of the crowd's logical state, for lockstep games to compare.
    ///
    /// Crowds of one program that were given the same inputs have the same hash under `events` and
    /// `polling`, on any number of threads and on any platform. It reads every agent.
    pub fn state_hash(&self) -> u64 {
        let mut hash = 0;
        let mut fold = |bytes: &mut Vec<u8>| {
            hash = mix(hash ^ bytes.len() as u64);
            bytes.resize(bytes.len().next_multiple_of(8), 0);
            hash = bytes
                .as_chunks()
                .0
                .iter()
                .fold(hash, |hash, &word| mix(hash ^ u64::from_le_bytes(word)));
            bytes.clear();
        };
        let mut writer = Writer { one_nan: true, ..Writer::default() };
        self.write_state(
            &mut writer,
            &self.surroundings(),
            (Broadcasts::Copied, Packing::Each),
            &mut fold,
        );
        if self.world.strings.unusual_holds().next().is_some() {
            write_holds(&mut writer, &self.world.strings);
        }
        fold(&mut writer.bytes);
        hash
    }

    /// Reads what [`save`](Self::save) writes after the agents. A save of format 1 has none of it.
    fn read_ending(&mut self, r: &mut Reader<'_>) -> Result<(), StateError> {
        let mut issuers = Vec::new();
        if !r.0.is_empty() {
            for (id, holds) in r.list(|r| Ok((r.word()?, r.number()?)))? {
                self.world.strings.set_holds(StringId::from_bits(id), holds);
            }
            (issuers, self.tag) = (r.list(Reader::word)?, r.word()?);
            self.events.dropped = r.number()?;
        }
        let forest = &self.world.forest;
        self.world.lineage.inherit(issuers, forest.trees().map(|(tree, _)| forest.name(tree)));
        Ok(())
    }

    /// Writes what does not depend on the drive or the plan, calling `flush` between agents.
    fn write_state(
        &self,
        w: &mut Writer,
        surroundings: &Surroundings,
        (broadcasts, packing): (Broadcasts, Packing),
        mut flush: impl FnMut(&mut Vec<u8>),
    ) {
        let (world, module) = (&self.world, self.world.module());
        w.number(surroundings.seed);
        w.time(surroundings.now);
        surroundings.strings.write(w);
        shared_keys(module)
            .zip(&surroundings.shared)
            .for_each(|(key, &value)| w.value(module.keys[key].ty, value));
        surroundings.slots.write(w, packing);
        if !surroundings.groups.is_empty() {
            surroundings.groups.write(w, module);
        }

        let (schema, mut exporter) = (
            Schema::new(module, world.tree),
            Exporter::new(world, &self.rows, &self.cells, broadcasts),
        );
        let are_free = surroundings.slots.are_free();
        for slot in (0..self.slots()).filter(|&slot| packing == Packing::Each || !are_free[slot]) {
            flush(&mut w.bytes);
            w.maybe(exporter.export(slot), |w, record| schema.write(w, record));
        }
    }
}

/// The strings in the lists of the `finally`s that `records` are in. One that is gone from the new tree
/// is still called with them.
fn listed_texts<'a>(module: &'a Module, tree: TreeId, records: &[Record]) -> BTreeSet<&'a str> {
    let running = BTreeSet::from_iter(records.iter().flat_map(|it| &it.running).map(|it| it.0));
    let kinds = running.into_iter().map(|node| &module.trees[tree].nodes[node].kind);
    let ops = kinds.filter(|kind| matches!(kind, Kind::Finally(_))).flat_map(Kind::exprs).flatten();
    let lists =
        ops.filter_map(|&op| if let Op::List(id) = op { Some(&module.lists[id]) } else { None });
    let items = lists.filter(|list| list.ty == Type::String).flat_map(|list| &list.items);
    items.map(|item| &*module.texts[TextId(item.word())]).collect()
}

fn write_holds(w: &mut Writer, strings: &Strings) {
    w.list(Vec::from_iter(strings.unusual_holds()).into_iter(), |w, (id, holds)| {
        w.number(id.to_bits());
        w.number(holds);
    });
}

fn read_surroundings(
    r: &mut Reader<'_>,
    old: &Module,
    schema: &Schema<'_>,
) -> Result<(Surroundings, Packing), StateError> {
    let flags = r.word()?;
    let packing = if flags & IN_RUNS != 0 { Packing::Runs } else { Packing::Each };
    let surroundings = Surroundings {
        overlapping: flags & 1 != 0,
        broadcasts: if flags & 2 != 0 { r.list(|r| schema.read_letter(r))? } else { Vec::new() },
        next_in_budget: r.word()? as usize,
        seed: r.number()?,
        now: r.time()?.max(0),
        strings: Strings::read(r)?,
        shared: shared_keys(old).map(|key| r.value(old.keys[key].ty)).collect::<Result<_, _>>()?,
        slots: Slots::read(r, packing)?,
        groups: if flags & HAS_GROUPS != 0 {
            SavedGroups::read(r, old)?
        } else {
            SavedGroups::default()
        },
    };
    Ok((surroundings, packing))
}
