//! Agents who walk, and a player among them.

/// The places of a crowd and of the player, in `N` dimensions.
pub(super) struct Motion<const N: usize> {
    pub places: Vec<[f32; N]>,
    pub player: [f32; N],
    /// Each agent's velocity plus a half, so that every component is in `0..1`.
    steps: Vec<[f32; N]>,
    frame: usize,
}

impl<const N: usize> Motion<N> {
    /// Everyone turns back after this many frames. Otherwise a long run would scatter the crowd
    /// until no guard ever changed its answer.
    const LEG: usize = 51;

    pub fn new(places: Vec<[f32; N]>, steps: Vec<[f32; N]>, player: [f32; N]) -> Self {
        Self { places, player, steps, frame: 0 }
    }

    fn direction(&self) -> f32 {
        [1.0, -1.0][self.frame / Self::LEG % 2]
    }

    /// Where the agent's next step takes it.
    pub fn stepped(&self, agent: usize) -> [f32; N] {
        let (place, step, direction) = (self.places[agent], self.steps[agent], self.direction());
        std::array::from_fn(|axis| place[axis] + direction * step[axis] - direction * 0.5)
    }

    /// Everyone takes a step.
    pub fn advance(&mut self) {
        for agent in 0..self.places.len() {
            self.places[agent] = self.stepped(agent);
        }
        self.player[0] += self.direction();
        self.frame += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_walks_there_and_back() {
        let mut motion = Motion::new(vec![[0.0, 0.0]], vec![[1.0, 0.25]], [400.0, 500.0]);
        let mut walk_a_leg = || {
            (0..51).for_each(|_| motion.advance());
            (motion.places[0], motion.player)
        };
        assert_eq!(walk_a_leg(), ([25.5, -12.75], [451.0, 500.0]));
        assert_eq!(walk_a_leg(), ([0.0, 0.0], [400.0, 500.0]));
    }
}
