//! The column evaluator: runs a batch's register program on a block of agents.
//!
//! Each step is one loop over the block, so choosing the step is paid for once in 512 agents.

use crate::agent::{Defaults, Environment};
use crate::arena::PAGE;
use crate::plan::{Column, Formulas, Operand, Tests, Uniform, Work};
use crate::simd::Vectors;
use crate::values::{BLOCK, Kernel, LANES, Raw, Tiles, Type, split, tile_bits};
use crate::world::World;

const IN_ORDER: &[u8; BLOCK] = &{
    let (mut picks, mut index) = ([0; BLOCK], 0);
    while index < BLOCK {
        picks[index] = index as u8;
        index += 1;
    }
    picks
};

/// Some agents of one page.
#[derive(Clone, Copy)]
pub enum Block<'a> {
    /// The first `count` of these tiles, whole.
    Tiles { picks: &'a [u8; BLOCK], count: usize },
    /// Those at these places, of which there are no more than fill a block's tiles.
    Agents(&'a [u32]),
}

pub struct Machine<'a> {
    world: &'a World,
    formulas: &'a Formulas,
    columns: &'a [u32],
    registers: &'a mut [u32],
    pub vectors: Vectors,
}

impl<'a> Machine<'a> {
    /// Gets ready to run `formulas` on the page that has these `columns`.
    #[inline(always)]
    pub fn new(
        world: &'a World,
        formulas: &'a Formulas,
        columns: &'a [u32],
        registers: &'a mut [u32],
    ) -> Self {
        for &Uniform { code, ty, at } in &formulas.uniforms {
            spread(Defaults(world).value(code), ty, &mut registers[at..]);
        }
        Self { world, formulas, columns, registers, vectors: Vectors::widest() }
    }

    /// Works out the answers of `tests`.
    #[inline(always)]
    pub fn run(&mut self, block: Block<'_>, tests: Tests) {
        let lanes = match block {
            Block::Tiles { count, .. } => count * LANES,
            Block::Agents(places) => places.len(),
        };
        for step in self.formulas.steps.iter().filter(|step| step.tests & tests != 0) {
            let (below, rest) = self.registers.split_at_mut(step.result.start);
            let (results, above) = rest.split_at_mut(step.result.len());
            match step.work {
                Work::Load(column) => {
                    load(&self.world.plan.columns[column], self.columns, block, results)
                }
                Work::Apply(overload, [a, b, c]) => {
                    let register = |at: usize| match at.checked_sub(step.result.end) {
                        Some(at) => &above[at..],
                        None => &below[at..],
                    };
                    let [a, b, c] = [
                        tiles(a, block, self.columns, register),
                        tiles(b, block, self.columns, register),
                        tiles(c, block, self.columns, register),
                    ];
                    (overload.column)(Kernel {
                        vectors: self.vectors,
                        lanes,
                        operands: [a, b, c],
                        results,
                    });
                }
            }
        }
    }

    /// For each tile of the `block` that has just been run, the answers of the test at `index`.
    #[inline(always)]
    pub fn answers<'s>(
        &'s self,
        block: Block<'s>,
        index: usize,
        inverted: bool,
    ) -> impl Fn(usize) -> u64 {
        let answers =
            tiles(self.formulas.answers[index], block, self.columns, |at| &self.registers[at..]);
        let invert = u64::from(inverted).wrapping_neg();
        move |tile| tile_bits(answers.tile(tile, Type::Bool.tile_words())) ^ invert
    }
}

#[inline(always)]
fn tiles<'a>(
    operand: Operand,
    block: Block<'a>,
    columns: &'a [u32],
    register: impl Fn(usize) -> &'a [u32],
) -> Tiles<'a> {
    match (operand, block) {
        (Operand::Column { offset, .. }, Block::Tiles { picks, .. }) => {
            Tiles { words: &columns[offset..], picks }
        }
        (Operand::Register(at) | Operand::Column { register: at, .. }, _) => {
            Tiles { words: register(at), picks: IN_ORDER }
        }
        (Operand::Uniform(at), _) => Tiles { words: register(at), picks: &[0; BLOCK] },
    }
}

/// Fills the first tile of `register` with `value`.
#[inline(always)]
fn spread(value: Raw, ty: Type, register: &mut [u32]) {
    match (ty, ty.words()) {
        (Type::Bool, _) => register[..2].fill(value.word().wrapping_neg()),
        (Type::Vec2 | Type::Vec3, words) | (_, words @ 1) => {
            for axis in 0..words as usize {
                register.as_chunks_mut().0[axis] = [value.words()[axis]; LANES];
            }
        }
        _ => register.as_chunks_mut().0[..LANES].fill(split(value.low)),
    }
}

/// Brings a block's values of `column` into a `register`, unless they can be read in place.
#[inline(always)]
fn load(column: &Column, columns: &[u32], block: Block<'_>, register: &mut [u32]) {
    let cells = &columns[column.offset..];
    match (column.ty, block) {
        (Type::Vec2, Block::Tiles { picks, count }) => {
            part_axes::<2>(cells, &picks[..count], register)
        }
        (Type::Vec3, Block::Tiles { picks, count }) => {
            part_axes::<3>(cells, &picks[..count], register)
        }
        (_, Block::Tiles { .. }) => {}
        (Type::Vec2, Block::Agents(places)) => gather_axes::<2>(cells, places, register),
        (Type::Vec3, Block::Agents(places)) => gather_axes::<3>(cells, places, register),
        (Type::Bool, Block::Agents(places)) => {
            let bit = |place: u32| u64::from(cells[place as usize / 32] >> (place % 32) & 1);
            for (tile, places) in register.as_chunks_mut().0.iter_mut().zip(places.chunks(LANES)) {
                *tile = split(places.iter().rfold(0, |bits, &place| 2 * bits + bit(place)));
            }
        }
        (_, Block::Agents(places)) if column.words == 1 => gather::<1>(cells, places, register),
        (_, Block::Agents(places)) => gather::<2>(cells, places, register),
    }
}

/// A column keeps a vector's components together, so that one agent's is one cache miss. A tile
/// keeps them apart, so that each is a plain vector loop.
#[inline(always)]
fn part_axes<const N: usize>(cells: &[u32], picks: &[u8], register: &mut [u32]) {
    let tiles = cells.as_chunks::<N>().0.as_chunks::<LANES>().0;
    let register = register.as_chunks_mut::<LANES>().0.as_chunks_mut::<N>().0;
    for (axes, &pick) in register.iter_mut().zip(picks) {
        let vectors = &tiles[usize::from(pick)];
        for lane in 0..LANES {
            for axis in 0..N {
                axes[axis][lane] = vectors[lane][axis];
            }
        }
    }
}

#[inline(always)]
fn gather_axes<const N: usize>(cells: &[u32], places: &[u32], register: &mut [u32]) {
    let vectors = &cells.as_chunks::<N>().0[..PAGE];
    let register = register.as_chunks_mut::<LANES>().0.as_chunks_mut::<N>().0;
    for (axes, places) in register.iter_mut().zip(places.chunks(LANES)) {
        for (lane, &place) in places.iter().enumerate() {
            for axis in 0..N {
                axes[axis][lane % LANES] = vectors[place as usize % PAGE][axis];
            }
        }
    }
}

#[inline(always)]
fn gather<const N: usize>(cells: &[u32], places: &[u32], register: &mut [u32]) {
    let values = &cells.as_chunks::<N>().0[..PAGE];
    for (value, &place) in register.as_chunks_mut().0.iter_mut().zip(places) {
        *value = values[place as usize % PAGE];
    }
}
