//! The generator's choices, from a seed or from a fuzzer's bytes.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::walker::random::Stream;

pub struct Dice {
    /// These make the choices for as long as they last.
    bytes: VecDeque<u8>,
    stream: Stream,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { bytes: VecDeque::new(), stream: Stream(seed) }
    }

    /// Each byte makes one choice, so that a small change to them is a small change to the case.
    pub fn loaded(bytes: impl IntoIterator<Item = u8>) -> Self {
        Self { bytes: bytes.into_iter().collect(), stream: Stream(0) }
    }

    pub fn bits(&mut self) -> u64 {
        self.bytes.pop_front().map_or_else(|| self.stream.draw(), u64::from)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        match self.bytes.pop_front() {
            Some(byte) => usize::from(byte) * bound / 256,
            None => self.stream.below(bound as u64) as usize,
        }
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn pick_any<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices = Vec::from_iter(choices);
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }

    pub fn weighted<T: Copy>(&mut self, choices: &[(T, usize)]) -> T {
        let mut mark = self.below(choices.iter().map(|(_, weight)| weight).sum());
        for &(choice, weight) in choices {
            if mark < weight {
                return choice;
            }
            mark -= weight;
        }
        unreachable!("the mark is below the total")
    }

    /// Keeps the first choice and about half of the rest, and favours a few. A case that uses few
    /// things often finds how they interact; one that uses everything once does not.
    pub fn swarm<T: Copy>(&mut self, choices: &[(T, usize)]) -> Vec<(T, usize)> {
        let scale =
            |&(choice, weight): &(T, usize)| (choice, weight * self.pick(&[0, 0, 0, 1, 1, 4]));
        choices[..1].iter().copied().chain(choices[1..].iter().map(scale)).collect()
    }
}
