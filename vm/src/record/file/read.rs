//! Reads a recording, and checks every id and value in it against its program.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use super::{StoredPhase, causes, facts, upgrade};
use crate::format::{
    Envelope, EventId, Id, Kind, Listed, Module, NodeId, Reader, Table, TreeDef, TreeId, Word,
    limits,
};
use crate::record::*;
use crate::values::{Raw, Thing};
use crate::{AgentId, Drive, Nanos, Program, StateError, Type};

pub type Result<T> = core::result::Result<T, StateError>;

const UNKNOWN_NUMBER: StateError = StateError::Invalid("it uses an unknown number");
pub const NO_SUCH_THING: StateError = StateError::Invalid("it names something that its tree lacks");
pub const OUT_OF_ORDER: StateError = StateError::Invalid("its frames or agents are out of order");
const TOO_LATE: StateError = StateError::Invalid("its frames run past the highest number");
pub const TOO_MANY_PARTS: StateError = StateError::Invalid("it has too many parts, or none");

pub fn recording(bytes: &[u8]) -> Result<Recording> {
    let mut reader = Reader::open(&Envelope::RECORDING, bytes)?;
    let r = &mut reader;
    let mut latest = part(r)?;
    if !r.is_at_end() {
        latest.names = r.list(name)?.into();
    }
    if !r.is_at_end() {
        supplement(r, &mut latest)?;
        let count = Some(r.count()?).filter(|&count| count < limits::RECORDING_PARTS);
        for _ in 0..count.ok_or(TOO_MANY_PARTS)? {
            let mut earlier = Recording { names: latest.names.clone(), ..part(r)? };
            supplement(r, &mut earlier)?;
            latest.earlier.push(earlier);
        }
    }
    reader.end()?;
    let are_in_order = latest.parts().zip(latest.parts().skip(1)).all(|(part, next)| {
        part.end() == next.first_frame && !part.frames.is_empty() && !next.frames.is_empty()
    });
    are_in_order.then_some(latest).ok_or(OUT_OF_ORDER)
}

fn part(r: &mut Reader<'_>) -> Result<Recording> {
    let ((program, tree, drive), population) = (program(r)?, r.number()?);
    let strings = r.list(|r| Ok((r.word()?, r.text()?.into())))?.into_iter().collect();
    let (first_frame, frames) = (FrameNumber(r.number()?), frames(r)?);
    let (context, span) =
        (Context::new(&program, tree), first_frame..end_of(first_frame, &frames)?);
    let (agents, counts) = (r.list(|r| context.history(r, &span))?, context.counts(r)?);
    if !agents.is_sorted_by(|a, b| a.slot < b.slot) {
        return Err(OUT_OF_ORDER);
    }
    let (names, landmarks, earlier) = Default::default();
    Ok(Recording {
        program,
        tree,
        drive,
        population,
        strings,
        first_frame,
        frames,
        agents,
        counts,
        names,
        landmarks,
        earlier,
    })
}

fn supplement(r: &mut Reader<'_>, part: &mut Recording) -> Result<()> {
    part.landmarks = landmarks(r, &(part.first_frame..part.end()))?;
    sampling(r, &mut part.counts)?;
    let end = part.end();
    for agent in &mut part.agents {
        agent.transcript = transcript(r, &(agent.first_frame..end))?;
    }
    Ok(())
}

pub fn transcript(
    r: &mut Reader<'_>,
    span: &Range<FrameNumber>,
) -> Result<Vec<(FrameNumber, Box<[u8]>)>> {
    let mut frame = span.start;
    let frames = r.list(|r| Ok((next_frame(r, &mut frame, span)?, r.blob()?.into())))?;
    frames.is_sorted_by(|a, b| a.0 < b.0).then_some(frames).ok_or(OUT_OF_ORDER)
}

/// Reads how many frames after `frame` the next item is, and moves that on. It must stay in `span`.
pub fn next_frame(
    r: &mut Reader<'_>,
    frame: &mut FrameNumber,
    span: &Range<FrameNumber>,
) -> Result<FrameNumber> {
    *frame = frame.plus(r.number()?);
    span.contains(frame).then_some(*frame).ok_or(OUT_OF_ORDER)
}

pub fn sampling(r: &mut Reader<'_>, counts: &mut Counts) -> Result<()> {
    (counts.sampled_frames, counts.is_estimate) = (r.number()?, r.flag()?);
    Ok(())
}

pub fn program(r: &mut Reader<'_>) -> Result<(Program, TreeId, Drive)> {
    let program = Program::load(r.blob()?);
    let program = program.map_err(|_| StateError::Invalid("the tree in it does not load"))?;
    let (program, tree) = program.read_tree(r)?;
    Ok((program, tree, listed(r)?))
}

pub fn frames(r: &mut Reader<'_>) -> Result<Vec<FrameRecord>> {
    let mut clock = 0;
    r.list(|r| {
        clock = r.time()?.wrapping_add(clock);
        Ok(FrameRecord { clock: Nanos(clock), ticks: r.number()? })
    })
}

/// The frame after the last of `frames`.
pub fn end_of(first: FrameNumber, frames: &[FrameRecord]) -> Result<FrameNumber> {
    first.0.checked_add(frames.len() as u64).map(FrameNumber).ok_or(TOO_LATE)
}

pub fn landmarks(r: &mut Reader<'_>, span: &Range<FrameNumber>) -> Result<Vec<Landmark>> {
    let mut frame = span.start;
    r.list(|r| {
        let frame = next_frame(r, &mut frame, span)?;
        Ok(Landmark { frame, kind: listed(r)?, clock: Nanos(r.time()?) })
    })
}

fn name(r: &mut Reader<'_>) -> Result<Name> {
    let of = match r.flag()? {
        true => Named::Group(r.word()?),
        false => Named::Agent(AgentId::from_bits(r.number()?).ok_or(NO_SUCH_THING)?),
    };
    let (since, text) = (FrameNumber(r.number()?), r.text()?);
    let fits = text.len() <= crate::format::limits::NAME_BYTES;
    fits.then(|| Name { of, since, text: text.into() })
        .ok_or(StateError::Invalid("a name is too long"))
}

pub fn id<I: Id, T>(r: &mut Reader<'_>, table: &Table<I, T>) -> Result<I> {
    let index = r.word()? as usize;
    (index < table.len()).then(|| I::at(index)).ok_or(NO_SUCH_THING)
}

fn listed<T: Listed>(r: &mut Reader<'_>) -> Result<T> {
    T::numbered(Word::new(r.word()?)).ok_or(UNKNOWN_NUMBER)
}

/// The program and the tree that ids are checked against.
pub struct Context<'a> {
    pub module: &'a Module,
    pub tree: &'a TreeDef,
}

impl<'a> Context<'a> {
    pub fn new(program: &'a Program, tree: TreeId) -> Self {
        Self { module: program.module(), tree: &program.module().trees[tree] }
    }

    fn history(&self, r: &mut Reader<'_>, span: &Range<FrameNumber>) -> Result<History> {
        let (slot, first_frame, start) = (r.word()?, FrameNumber(r.number()?), self.picture(r)?);
        let mut frame = first_frame;
        let facts = r.list(|r| {
            frame = frame.plus(r.number()?);
            Ok((frame, self.fact(r)?))
        })?;
        let facts = upgrade::with_dropped_results(facts);
        let fits = (span.start..=span.end).contains(&first_frame)
            && (facts.is_empty() || frame < span.end);
        fits.then_some(History { slot, first_frame, start, facts, transcript: Vec::new() })
            .ok_or(OUT_OF_ORDER)
    }

    pub fn picture(&self, r: &mut Reader<'_>) -> Result<Picture> {
        let (present, suspended) = (r.flag()?, r.flag()?);
        let keys = self
            .module
            .keys
            .iter()
            .map(|key| self.value(r, key.stored_type()))
            .collect::<Result<_>>()?;
        let mark = |node| {
            let StoredPhase(phase, dropped) = listed(r)?;
            Ok(Mark {
                phase,
                dropped: dropped.map(DroppedResult::Known),
                since: FrameNumber(r.number()?),
                was_found: r.flag()?,
                run: r.number()?,
                verdict: r.maybe(|r| self.verdict(r, node))?,
                tested: FrameNumber(r.number()?),
                cooling_until: r.maybe(Reader::time)?.map(Nanos),
                aborted_by: None,
            })
        };
        let mut nodes: Table<_, Mark> = self.tree.nodes.ids().map(mark).collect::<Result<_>>()?;
        let mut items = alloc::collections::BTreeMap::new();
        for (key, def) in self.module.keys.rows() {
            for index in 0..def.capacity().unwrap_or(0) {
                items.insert((key, index), self.value(r, def.ty)?);
            }
        }
        for (node, _) in self.tree.nodes.rows().filter(|(_, node)| node.kind == Kind::SlowAbort) {
            nodes[node].aborted_by = r.maybe(|r| self.node(r))?;
        }
        let runs = nodes.iter().map(|mark| mark.run).max().unwrap_or(0);
        let mut relations = Relations::default();
        if involves_others(self.module, self.tree) {
            r.list(|r| self.fact(r))?.into_iter().for_each(|fact| relations.apply(fact));
        }
        Ok(Picture { present, suspended, keys, items, nodes, runs, relations })
    }

    pub fn fact(&self, r: &mut Reader<'_>) -> Result<Fact> {
        let Module { keys, events, .. } = self.module;
        Ok(match r.word()? {
            facts::SPAWNED => Fact::Arrived(Arrival::Spawned),
            facts::RESTORED => Fact::Arrived(Arrival::Restored),
            facts::HAS => {
                let key = id(r, keys)?;
                Fact::Has { key, value: self.value(r, keys[key].stored_type())? }
            }
            facts::RUNS => Fact::Runs(self.node(r)?),
            facts::IS_SUSPENDED => Fact::IsSuspended,
            facts::IS_VACANT => Fact::IsVacant,
            facts::WROTE => {
                let key = id(r, keys)?;
                let value = self.value(r, keys[key].stored_type())?;
                Fact::Wrote { key, value, by: r.maybe(|r| self.node(r))? }
            }
            facts::RECEIVED => Fact::Received { event: id(r, events)?, count: r.word()? },
            facts::FIELD => {
                let (event, index, ty) = self.field(r)?;
                Fact::Field { event, index, value: self.value(r, ty)? }
            }
            facts::DELIVERED => Fact::Delivered { event: id(r, events)?, count: r.word()? },
            facts::IS => Fact::Is(AgentId::from_bits(r.number()?).ok_or(NO_SUCH_THING)?),
            facts::IS_IN => Fact::IsIn(r.word()?),
            facts::FROM_AGENT => Fact::From(Origin::Agent(Sender {
                slot: r.word()?,
                node: r.maybe(|r| self.node(r))?,
            })),
            facts::FROM_DESPAWN => Fact::From(Origin::Despawn(r.word()?)),
            facts::FROM_MOVE => Fact::From(Origin::Move),
            facts::MOVED => Fact::Moved(r.maybe(Reader::word)?),
            facts::SAW => {
                let (slot, key) = (r.word()?, id(r, keys)?);
                Fact::Saw { slot, key, value: self.value(r, keys[key].ty)? }
            }
            facts::LOST_SIGHT => Fact::LostSight { slot: r.word()?, key: id(r, keys)? },
            facts::CLEARED => {
                self.field(r).map(|(event, index, _)| Fact::Cleared { event, index })?
            }
            facts::QUEUED => {
                let (node, standing, ty) = (self.node(r)?, listed(r)?, listed(r)?);
                let thing = Thing::of(ty, self.value(r, ty)?).ok_or(NO_SUCH_THING)?;
                Fact::Queued { node, thing, standing }
            }
            facts::RIVAL => Fact::Rival { node: self.node(r)?, holds: r.flag()?, slot: r.word()? },
            facts::MORE_RIVALS => {
                Fact::MoreRivals { node: self.node(r)?, holds: r.flag()?, count: r.word()? }
            }
            facts::SUSPENDED => Fact::Suspended,
            facts::RESUMED => Fact::Resumed,
            facts::RESTARTED => Fact::Restarted,
            facts::BECAME => Fact::Became(self.node(r)?),
            facts::DESPAWNED => Fact::Despawned,
            facts::WOKE => Fact::Woke(self.cause(r)?),
            facts::AWAITS_TURN => Fact::Deferred(Delay::Interval),
            facts::CONTROL_ONLY => Fact::Deferred(Delay::Budget),
            facts::PASSED_OVER => Fact::Deferred(Delay::Host),
            facts::RANKED => Fact::Ranked(self.node(r)?),
            facts::ENTERED => Fact::Entered(self.node(r)?),
            facts::TESTED => {
                let node = self.node(r)?;
                Fact::Tested(node, self.verdict(r, node)?)
            }
            facts::ENDED => Fact::Ended(self.node(r)?, r.flag()?.into()),
            facts::DROPPED => Fact::Dropped(self.node(r)?, DroppedResult::Known(r.flag()?.into())),
            facts::ITEM => {
                let (key, index) = (id(r, keys)?, r.word()?);
                keys[key].capacity().filter(|&capacity| index < capacity).ok_or(NO_SUCH_THING)?;
                let value = self.value(r, keys[key].ty)?;
                Fact::Item { key, index, value, by: r.maybe(|r| self.node(r))? }
            }
            facts::ABORTING => Fact::Aborting { node: self.node(r)?, by: self.node(r)? },
            facts::RELEASED => Fact::Released(self.node(r)?),
            facts::AGAIN => Fact::Again,
            facts::SPENT => Fact::Spent(self.node(r)?),
            facts::ABORTED => Fact::Aborted(self.node(r)?),
            facts::COOLING => Fact::Cooling { node: self.node(r)?, until: Nanos(r.time()?) },
            _ => return Err(UNKNOWN_NUMBER),
        })
    }

    fn cause(&self, r: &mut Reader<'_>) -> Result<Cause> {
        Ok(match r.word()? {
            causes::KEY => Cause::Key(id(r, &self.module.keys)?),
            causes::EVENT => Cause::Event(id(r, &self.module.events)?),
            causes::TIMER => Cause::Timer(self.node(r)?),
            causes::FINISHED => Cause::Finished(self.node(r)?),
            causes::INVALIDATED => Cause::Invalidated(id(r, &self.module.leaves)?),
            causes::UNSETTLED => Cause::Unsettled(self.node(r)?),
            causes::ANSWERED => Cause::Answered(self.node(r)?),
            causes::ROOM => Cause::Room(self.node(r)?),
            causes::FRESH => Cause::Fresh,
            causes::REVIEW => Cause::Review,
            causes::POLLED => Cause::Polled,
            _ => return Err(UNKNOWN_NUMBER),
        })
    }

    pub fn counts(&self, r: &mut Reader<'_>) -> Result<Counts> {
        Ok(Counts {
            frames: r.number()?,
            ticks: r.number()?,
            visits: self.tree.nodes.iter().map(|_| r.number()).collect::<Result<_>>()?,
            wakes: r.list(|r| Ok((self.cause(r)?, r.number()?)))?.into_iter().collect(),
            ..Counts::default()
        })
    }

    fn node(&self, r: &mut Reader<'_>) -> Result<NodeId> {
        id(r, &self.tree.nodes)
    }

    fn field(&self, r: &mut Reader<'_>) -> Result<(EventId, u8, Type)> {
        let (event, index) = (id(r, &self.module.events)?, r.word()?);
        let index = u8::try_from(index).map_err(|_| NO_SUCH_THING)?;
        let field = self.module.events[event].fields.get(usize::from(index));
        Ok((event, index, field.ok_or(NO_SUCH_THING)?.ty))
    }

    fn verdict(&self, r: &mut Reader<'_>, node: NodeId) -> Result<Verdict> {
        let verdict = Verdict { holds: r.flag()?, term: r.word()? };
        let terms = self.tree.nodes[node].kind.test().map_or(1, |test| test.len());
        ((verdict.term as usize) < terms).then_some(verdict).ok_or(NO_SUCH_THING)
    }

    fn value(&self, r: &mut Reader<'_>, ty: Type) -> Result<Raw> {
        let value = r.value(ty)?;
        let Type::Enum(id) = ty else { return Ok(value) };
        let exists =
            self.module.enums.row(id).is_some_and(|it| (value.word() as usize) < it.variants.len());
        exists.then_some(value).ok_or(NO_SUCH_THING)
    }
}
