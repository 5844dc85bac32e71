//! The generator's choices, all from one seed.

use std::ops::RangeInclusive;

use crate::walker::random::Stream;

pub struct Dice(Stream);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Stream(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.draw()
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound as u64) as usize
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
