//! Cues as bytes. Their numbers never change.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Checkpoint, Cue, Datum, Exchange, Verb};
use crate::format::{EventId, KeyId, LeafId, Listed, Module, Reader, TreeId, Word, Writer};
use crate::record::RecordingError;
use crate::values::Raw;
use crate::{AgentId, Nanos, StateError, Status, Type};

const UNKNOWN: StateError = StateError::Invalid("its transcript has an unknown number");

impl Cue {
    /// Reads one frame of a transcript. Any bytes are safe to try, and every id is one of `module`'s.
    ///
    /// # Errors
    ///
    /// If the bytes are not that.
    pub fn read_all(bytes: &[u8], module: &Module) -> Result<Vec<Self>, RecordingError> {
        let (mut reader, mut cues) = (Reader(bytes), Vec::new());
        while !reader.is_at_end() {
            cues.push(Self::read(&mut reader, module).map_err(RecordingError)?);
        }
        Ok(cues)
    }
}

pub trait Wire: Sized {
    fn write(&self, w: &mut Writer);
    fn read(r: &mut Reader<'_>, module: &Module) -> Result<Self, StateError>;
}

/// For each type, how it is written and how it is read.
macro_rules! wire {
    ($($ty:ty $([$($generic:ident),*])?: |$it:ident, $w:ident| $write:expr, |$r:ident, $module:pat_param| $read:expr;)*) => {$(
        impl $(<$($generic: Wire),*>)? Wire for $ty {
            fn write(&self, $w: &mut Writer) {
                let $it = self;
                $write;
            }

            fn read($r: &mut Reader<'_>, $module: &Module) -> Result<Self, StateError> {
                $read
            }
        }
    )*};
}

wire! {
    bool: |it, w| w.flag(*it), |r, _| r.flag();
    u32: |it, w| w.number(*it), |r, _| r.word();
    Nanos: |it, w| w.time(it.0), |r, _| r.time().map(Nanos);
    String: |it, w| w.blob(it.as_bytes()), |r, _| r.text().map(String::from);
    Vec<u8>: |it, w| w.blob(it), |r, _| r.blob().map(Vec::from);
    Raw: |it, w| w.value(Type::Vec3, *it), |r, _| r.value(Type::Vec3);
    AgentId: |it, w| w.number(it.to_bits()), |r, _| AgentId::from_bits(r.number()?).ok_or(UNKNOWN);
    KeyId: |it, w| w.number(it.0), |r, module| below(r, module.keys.len()).map(KeyId);
    LeafId: |it, w| w.number(it.0), |r, module| below(r, module.leaves.len()).map(LeafId);
    EventId: |it, w| w.number(it.0), |r, module| below(r, module.events.len()).map(EventId);
    TreeId: |it, w| w.number(it.0), |r, module| below(r, module.trees.len()).map(TreeId);
    Type: |it, w| w.number(it.number().get()), |r, module| read_type(r, module);
    Box<T> [T]: |it, w| T::write(it, w), |r, module| T::read(r, module).map(Box::new);
    Option<T> [T]: |it, w| w.maybe(it.as_ref(), |w, it| it.write(w)), |r, module| r.maybe(|r| T::read(r, module));
    Vec<T> [T]: |it, w| w.list(it.iter(), |w, it| it.write(w)), |r, module| r.list(|r| T::read(r, module));
    (A, B) [A, B]: |it, w| (it.0.write(w), it.1.write(w)), |r, module| Ok((A::read(r, module)?, B::read(r, module)?));
}

fn below(r: &mut Reader<'_>, count: usize) -> Result<u32, StateError> {
    Some(r.word()?).filter(|&it| (it as usize) < count).ok_or(UNKNOWN)
}

fn read_type(r: &mut Reader<'_>, module: &Module) -> Result<Type, StateError> {
    let exists = |ty: &Type| !matches!(*ty, Type::Enum(id) if module.enums.row(id).is_none());
    Type::numbered(Word::new(r.word()?)).filter(exists).ok_or(UNKNOWN)
}

/// A struct is its fields, in this order.
macro_rules! wire_struct {
    ($ty:ty { $($field:ident),* }) => {
        wire! {
            $ty: |it, w| { $(it.$field.write(w);)* },
                |r, module| Ok(Self { $($field: Wire::read(r, module)?),* });
        }
    };
}

/// An enum is its variant's number, and then the fields of that.
macro_rules! wire_enum {
    ($ty:ty { $($number:literal => $variant:ident $(($only:ident))? $({ $($field:ident),* })?,)* }) => {
        wire! {
            $ty: |it, w| match it {
                $(Self::$variant $(($only))? $({ $($field),* })? => {
                    w.count($number);
                    $($only.write(w);)?
                    $($($field.write(w);)*)?
                })*
            }, |r, _module| match r.word()? {
                $($number => {
                    $(let $only = Wire::read(r, _module)?;)?
                    $($(let $field = Wire::read(r, _module)?;)*)?
                    Ok(Self::$variant $(($only))? $({ $($field),* })?)
                })*
                _ => Err(UNKNOWN),
            };
        }
    };
}

wire_struct!(Checkpoint { is_break, is_fresh, clock, agent, tree, others, gone, state });
wire_struct!(Exchange { verb, leaf, args, status, outs, writes });
wire_enum!(Datum { 0 => Bits(bits), 1 => Text(text), });
wire_enum!(Status { 0 => Running, 1 => Success, 2 => Failure, });
wire_enum!(Verb { 0 => Start, 1 => Update, 2 => Abort, 3 => Suspend, 4 => Resume, 5 => Call, });
wire_enum!(Cue {
    0 => Checkpoint(checkpoint),
    1 => Gone(agent),
    2 => Grouped(is_member),
    3 => Finished { leaf, nth, status, outs },
    4 => Key { key, value },
    5 => Sent { event, waiting, latest },
    6 => Invalidated(leaf),
    7 => Interval(interval),
    8 => Suspend(suspends),
    9 => Restart(tree),
    10 => Claim { ty, thing, is_granted },
    11 => Despawned,
    12 => Call(exchange),
    13 => OwedCall,
    14 => Read { key, value },
    15 => Wrote { key, value },
    16 => Deferred,
    17 => Room { ty, thing, places, has_room },
});
