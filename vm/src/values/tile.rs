//! Tiles: one value for each of 64 agents, laid out for vector code, and the loops over them.
//!
//! A tile of `bool`s is 64 bits. One of a vector has all of the `x`s, then the `y`s. Any other is
//! its values one after another, just as they lie in a column.

use super::{Handle, Nanos, Plain, Raw, StringId, Type, Variant};
use crate::simd::{self, Vectors};

/// The values in a tile.
pub const LANES: usize = 64;

/// The most tiles that a kernel is given at once.
pub const BLOCK: usize = 8;

impl Type {
    /// The words in a tile of this type.
    #[inline(always)]
    pub(crate) const fn tile_words(self) -> usize {
        if matches!(self, Self::Bool) { LANES / 32 } else { LANES * self.words() as usize }
    }
}

/// A Rust type that tiles are read and written as.
pub trait Lane: Plain {
    const TY: Type = Self::TYPE.expect("a plain type stands for one type");
    const WORDS: usize = Self::TY.tile_words();

    fn get(tile: &[u32], lane: usize) -> Self;

    /// Gives the first so many `lanes` their values. The others are left with any value.
    fn fill(tile: &mut [u32], lanes: usize, value: impl Fn(usize) -> Self);
}

/// The bits of a tile of `bool`s.
#[inline(always)]
pub fn tile_bits(tile: &[u32]) -> u64 {
    join([tile[0], tile[1]])
}

/// A 64-bit value from its words, the low one first, in a way that compiles to one load.
#[inline(always)]
fn join(words: [u32; 2]) -> u64 {
    bytemuck::cast::<_, u64>(words).rotate_left(if cfg!(target_endian = "big") { 32 } else { 0 })
}

/// The reverse of [`join`].
#[inline(always)]
pub fn split(value: u64) -> [u32; 2] {
    bytemuck::cast(value.rotate_left(if cfg!(target_endian = "big") { 32 } else { 0 }))
}

impl Lane for bool {
    #[inline(always)]
    fn get(tile: &[u32], lane: usize) -> Self {
        tile_bits(tile) & 1 << lane != 0
    }

    #[inline(always)]
    fn fill(tile: &mut [u32], lanes: usize, value: impl Fn(usize) -> Self) {
        tile.copy_from_slice(&split(simd::mask(lanes, value)));
    }
}

macro_rules! narrow_lanes {
    ($($ty:ty),*) => {$(
        impl Lane for $ty {
            #[inline(always)]
            fn get(tile: &[u32], lane: usize) -> Self {
                Raw::from_word(tile[lane]).get()
            }

            #[inline(always)]
            fn fill(tile: &mut [u32], lanes: usize, value: impl Fn(usize) -> Self) {
                for lane in 0..lanes {
                    tile[lane] = Raw::of(value(lane)).word();
                }
            }
        }
    )*};
}
narrow_lanes!(i32, f32, StringId, Variant);

macro_rules! wide_lanes {
    ($($ty:ty),*) => {$(
        impl Lane for $ty {
            #[inline(always)]
            fn get(tile: &[u32], lane: usize) -> Self {
                Raw::from_long(join(tile.as_chunks().0[lane])).get()
            }

            #[inline(always)]
            fn fill(tile: &mut [u32], lanes: usize, value: impl Fn(usize) -> Self) {
                for lane in 0..lanes {
                    tile.as_chunks_mut().0[lane] = split(Raw::of(value(lane)).low);
                }
            }
        }
    )*};
}
wide_lanes!(i64, f64, Nanos, Handle);

macro_rules! vector_lanes {
    ($($ty:ty: $($axis:literal)+),*) => {$(
        impl Lane for $ty {
            #[inline(always)]
            fn get(tile: &[u32], lane: usize) -> Self {
                [$(f32::from_bits(tile[$axis * LANES..][lane])),+]
            }

            #[inline(always)]
            fn fill(tile: &mut [u32], lanes: usize, value: impl Fn(usize) -> Self) {
                for lane in 0..lanes {
                    let vector = value(lane);
                    $(tile[$axis * LANES..][lane] = vector[$axis].to_bits();)+
                }
            }
        }
    )*};
}
vector_lanes!([f32; 2]: 0 1, [f32; 3]: 0 1 2);

/// An operand of a kernel: some of the tiles in `words`.
///
/// One form serves for a register (tiles 0, 1, 2...), for a value that every agent shares (tile 0
/// again and again), and for whichever tiles of a column have been written.
#[derive(Clone, Copy)]
pub struct Tiles<'a> {
    pub words: &'a [u32],
    pub picks: &'a [u8; BLOCK],
}

impl<'a> Tiles<'a> {
    /// The tile at `index` of the block, where each is `length` words long.
    #[inline(always)]
    pub fn tile(self, index: usize, length: usize) -> &'a [u32] {
        &self.words[usize::from(self.picks[index % BLOCK]) * length..][..length]
    }
}

/// One operation's work on a block of tiles.
pub struct Kernel<'a> {
    pub vectors: Vectors,
    /// How many results are wanted. The rest of the last tile may be given any values.
    pub lanes: usize,
    pub operands: [Tiles<'a>; 3],
    pub results: &'a mut [u32],
}

impl Kernel<'_> {
    /// Applies `rule` in vector code. `lengths` gives the words in a tile of each operand: as a
    /// function, so that they are still constants in the code for each instruction set.
    #[inline(always)]
    pub fn vector<const N: usize, R: Lane>(
        self,
        lengths: impl Fn() -> [usize; N],
        rule: impl Fn([&[u32]; N], usize) -> R,
    ) {
        self.vectors.run(
            #[inline(always)]
            || self.each_tile(lengths(), |_| LANES, rule),
        );
    }

    /// Applies `rule` to just the lanes that are wanted.
    #[inline(always)]
    pub fn serial<const N: usize, R: Lane>(
        self,
        lengths: [usize; N],
        rule: impl Fn([&[u32]; N], usize) -> R,
    ) {
        self.each_tile(lengths, |left| left.min(LANES), rule);
    }

    /// Applies `rule` to the bits of each tile of `bool`s.
    #[inline(always)]
    pub fn bitwise(self, rule: impl Fn([u64; 3]) -> u64) {
        for index in 0..self.lanes.div_ceil(LANES) {
            let bits = self.operands.map(|tiles| tile_bits(tiles.tile(index, bool::WORDS)));
            self.results.as_chunks_mut().0[index] = split(rule(bits));
        }
    }

    #[inline(always)]
    fn each_tile<const N: usize, R: Lane>(
        self,
        lengths: [usize; N],
        lanes_of: impl Fn(usize) -> usize,
        rule: impl Fn([&[u32]; N], usize) -> R,
    ) {
        for index in 0..self.lanes.div_ceil(LANES) {
            let mut tiles: [&[u32]; N] = [&[]; N];
            for operand in 0..N {
                tiles[operand] = self.operands[operand].tile(index, lengths[operand]);
            }
            R::fill(
                &mut self.results[index * R::WORDS..][..R::WORDS],
                lanes_of(self.lanes - index * LANES),
                #[inline(always)]
                |lane| rule(tiles, lane),
            );
        }
    }
}
