//! Seeded random numbers, for the inputs and for trees that draw.

/// SplitMix64, drawn from as the VM draws from an agent's stream. The rivals share no code with
/// the VM, so that their agreeing with it means something.
#[derive(Clone, Copy)]
pub(crate) struct Random(pub u64);

impl Random {
    #[inline]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        mix(self.0)
    }

    /// A number in `0..1`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number in `0..bound`.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next()) * u128::from(bound)) >> 64) as u64
    }

    /// A number in `low..=high`.
    #[inline]
    pub fn between(&mut self, low: u64, high: u64) -> u64 {
        low + self.below(high - low + 1)
    }

    /// The place of one of `weights`, of which none is negative and the last is positive.
    #[inline(always)]
    pub fn pick<const N: usize>(&mut self, weights: [f64; N]) -> usize {
        let drawn = self.unit() * weights.iter().sum::<f64>();
        let (mut sum, mut passed) = (0.0, 0);
        for weight in &weights[..N - 1] {
            sum += weight;
            passed += usize::from(sum <= drawn);
        }
        passed
    }
}

/// SplitMix64's finaliser, which also serves as a hash.
#[inline]
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// Xorshift, for the inputs of the formulas and of the warrior's forms.
pub(crate) struct Dice(pub u64);

impl Dice {
    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % bound
    }

    /// A number in `0..1`.
    pub fn unit(&mut self) -> f32 {
        self.below(1 << 20) as f32 / (1 << 20) as f32
    }

    /// A point in the box from the origin to `corner`.
    pub fn point<const N: usize>(&mut self, corner: [f32; N]) -> [f32; N] {
        corner.map(|size| self.unit() * size)
    }
}

/// Draws agents from a crowd, in random order and none twice.
pub(crate) struct Lottery {
    agents: Vec<u32>,
    random: Random,
}

impl Lottery {
    pub fn new(agents: usize, seed: u64) -> Self {
        Self { agents: (0..agents as u32).collect(), random: Random(seed) }
    }

    /// A fresh shuffle of the whole crowd, which costs only as much as is taken from it.
    pub fn draw(&mut self) -> impl Iterator<Item = u32> {
        let len = self.agents.len();
        (0..len).map(move |place| {
            self.agents.swap(place, place + self.random.below((len - place) as u64) as usize);
            self.agents[place]
        })
    }
}
