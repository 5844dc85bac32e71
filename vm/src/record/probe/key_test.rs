//! A test on an agent's keys, which arrives while the crowd runs.
//!
//! Its bytes are a compiled file whose one tree is one `check`, so the loader and the verifier of
//! programs serve it too. Its keys are then found by name among the crowd's.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use smallvec::SmallVec;

use super::ProbeError;
use crate::agent::time_left;
use crate::arena::Row;
use crate::format::{
    Home, KeyId, KeyShape, Kind, Module, Node, Op, TextId, TreeId, Typing, limits,
};
use crate::plan::{ColumnId, ListRef, Operation};
use crate::values::Raw;
use crate::world::{Forest, World};
use crate::{AgentId, Program, Type};

/// A verified test, for one crowd's program. Cloning one shares it.
#[derive(Clone)]
pub struct Test {
    /// The file that it came in, which has its strings and its constant lists.
    file: Program,
    forest: Forest,
    code: Arc<[Instr]>,
}

/// An operation of postfix code. Its keys are the crowd's.
#[derive(Clone, Copy)]
enum Instr {
    Const(Type, Raw),
    Key(KeyId),
    Counting(KeyId),
    Remote(KeyId),
    Myself,
    List(ListRef),
    Length,
    Item,
    Apply(Operation),
    /// `&&` or `||`, whose left side decides if it has this value.
    Logic(bool),
}

impl Test {
    pub(crate) fn load(world: &World, bytes: &[u8]) -> Result<Self, ProbeError> {
        Self::new(world, Program::load(bytes).map_err(ProbeError::Unreadable)?)
    }

    /// The same test, on the keys of another program.
    pub(crate) fn carried(&self, world: &World) -> Result<Self, ProbeError> {
        Self::new(world, self.file.clone())
    }

    fn new(world: &World, file: Program) -> Result<Self, ProbeError> {
        let module = file.module();
        let [_, Node { kind: Kind::Check(ops), .. }] = &*module.trees[TreeId(0)].nodes else {
            return Err(ProbeError::NotATest);
        };
        if ops.len() > limits::TEST_OPERATIONS {
            let (what, limit) = ("operations in a test", limits::TEST_OPERATIONS);
            return Err(ProbeError::TooMany { what, limit });
        }
        let mut stack: Vec<Typing> = Vec::new();
        let lower = |&op: &Op| {
            let operands = stack.split_off(stack.len() - op.operands(module));
            stack.extend(op.result(module, &operands));
            lower(world, module, op, &Vec::from_iter(operands.iter().map(|it| it.1)))
        };
        let code = ops.iter().map(lower).collect::<Result<_, _>>()?;
        Ok(Self { file, forest: world.forest.clone(), code })
    }

    /// Checks that it is for the program that the crowd now has.
    pub(crate) fn check(&self, world: &World) -> Result<(), ProbeError> {
        if self.forest.is_like(&world.forest) { Ok(()) } else { Err(ProbeError::Stale) }
    }

    /// How many operations it has.
    pub(crate) fn cost(&self) -> usize {
        self.code.len()
    }

    pub(crate) fn remote_keys(&self) -> impl Iterator<Item = KeyId> {
        self.code
            .iter()
            .filter_map(|it| if let Instr::Remote(key) = it { Some(*key) } else { None })
    }

    /// Whether it holds for `agent`, whose columns `own` reads. `other` reads a key of any agent.
    ///
    /// A read past the end of a list has no value, and a test that comes to need one does not hold.
    pub(crate) fn passes(
        &self,
        world: &World,
        agent: AgentId,
        row: &Row,
        own: impl Fn(ColumnId) -> Raw,
        other: impl Fn(AgentId, KeyId) -> Option<Raw>,
    ) -> bool {
        let (keys, lists) = (&world.module().keys, &self.file.module().lists);
        let current = |key: KeyId, value| world.roster.current(keys[key].ty, value);
        let left = |key: KeyId| time_left(world, row, own(key.into()));
        let length = |list: ListRef| match list {
            ListRef::Constant(list) => lists[list].items.len(),
            ListRef::Key(key) => (own(key.into()).word() as usize).min(world.plan.items(key).len()),
        };
        let item = |list: ListRef, index: usize| match list {
            _ if index >= length(list) => None,
            ListRef::Constant(id) => {
                Some(self.constant(world, lists[id].ty, lists[id].items[index]))
            }
            ListRef::Key(key) => Some(current(key, own(world.plan.items(key).at(index)))),
        };
        let read = |key: KeyId| match keys[key].home {
            _ if keys[key].shape == KeyShape::Timer => left(key),
            Home::Agent | Home::Private(_) => own(key.into()),
            Home::Shared | Home::Host => world.shared[key],
            Home::Group => world.groups.get(world.groups.of(agent.slot()), key),
        };
        let remote = |who: Raw, key: KeyId| {
            let value = who.get::<Option<AgentId>>().and_then(|who| other(who, key));
            current(key, value.unwrap_or(world.plan.columns[key.into()].initial))
        };

        let mut stack = SmallVec::<[Option<Raw>; 16]>::new();
        for &instr in self.code.iter() {
            let mut pop = || stack.pop().flatten();
            let value = match instr {
                Instr::Const(ty, value) => Some(self.constant(world, ty, value)),
                Instr::Key(key) => Some(current(key, read(key))),
                Instr::Counting(key) => Some(Raw::of(left(key) != Raw::ZERO)),
                Instr::Remote(key) => pop().map(|who| remote(who, key)),
                Instr::Myself => Some(Raw::of(Some(agent))),
                Instr::List(list) => Some(list.to_raw()),
                Instr::Length => pop().map(|it| Raw::of(length(ListRef::from_raw(it)) as i32)),
                Instr::Item => pop().zip(pop()).and_then(|(index, list)| {
                    item(ListRef::from_raw(list), usize::try_from(index.get::<i32>()).ok()?)
                }),
                Instr::Apply(Operation { overload, .. }) => {
                    let operands = stack.drain(stack.len() - overload.operands.len()..);
                    let operands: Option<SmallVec<[Raw; 3]>> = operands.collect();
                    operands.map(|operands| (overload.scalar)(&operands))
                }
                Instr::Logic(decisive) => {
                    let (right, left) = (pop(), pop());
                    left.and_then(|it| if it.get::<bool>() == decisive { left } else { right })
                }
            };
            stack.push(value);
        }
        stack.pop().flatten().is_some_and(|it| it.get())
    }

    /// A string is looked up each time, since the game may intern it at any moment. Until it has,
    /// the string has a number that no other has.
    fn constant(&self, world: &World, ty: Type, value: Raw) -> Raw {
        if ty != Type::String {
            return value;
        }
        let text = &self.file.module().texts[TextId(value.word())];
        world.strings.id(text).map_or(Raw::from_word(!value.word()), Raw::of)
    }
}

/// `op` of the test's `module`, on operands of `types`.
fn lower(world: &World, module: &Module, op: Op, types: &[Type]) -> Result<Instr, ProbeError> {
    let find = |key| find_key(world, module, key);
    Ok(match op {
        Op::Const(ty, value) => Instr::Const(ty, value),
        Op::Key(key) => Instr::Key(find(key)?),
        Op::Counting(key) => Instr::Counting(find(key)?),
        Op::Remote(key) => {
            let found = find(key)?;
            let is_public = world.module().keys[found].home == Home::Agent;
            is_public.then_some(Instr::Remote(found)).ok_or(ProbeError::NotATest)?
        }
        Op::Myself => Instr::Myself,
        Op::List(list) => Instr::List(ListRef::Constant(list)),
        Op::ListKey(key) => Instr::List(ListRef::Key(find(key)?)),
        Op::Length => Instr::Length,
        Op::Item => Instr::Item,
        Op::Unary(_) | Op::Binary(_) | Op::Ternary(_) => Instr::Apply(Operation::new(op, types)),
        Op::And | Op::Or => Instr::Logic(op == Op::Or),
        Op::Changed(_)
        | Op::Delivered(_)
        | Op::Count(_)
        | Op::Field(..)
        | Op::Out(_)
        | Op::Ask(_)
        | Op::Chance
        | Op::Random => return Err(ProbeError::NotATest),
    })
}

/// The crowd's key that has the name, shape and type of `key` in `module`.
fn find_key(world: &World, module: &Module, key: KeyId) -> Result<KeyId, ProbeError> {
    let (wanted, own) = (&module.keys[key], world.module());
    let fits = |&key: &KeyId| {
        let has_type = match (wanted.ty, own.keys[key].ty) {
            (Type::Enum(wanted), Type::Enum(found)) => module.enums[wanted] == own.enums[found],
            (wanted, found) => wanted == found,
        };
        let is_held = match own.keys[key].home {
            Home::Agent | Home::Private(_) => world.plan.columns[key.into()].exists,
            Home::Shared | Home::Group => true,
            Home::Host => false,
        };
        has_type && is_held && own.keys[key].shape == wanted.shape
    };
    let found = world.forest.planned.0.keys.named(&own.keys, &wanted.name);
    found.filter(fits).ok_or_else(|| ProbeError::NoSuchKey(wanted.name.clone()))
}

impl fmt::Debug for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Test").field("operations", &self.code.len()).finish()
    }
}
