//! Holds the contenders to the same result.

use std::fmt;

use super::mix;
use crate::Contender;

/// A run's checksum after each of its frames.
#[derive(Clone, Default)]
pub struct History(Vec<u64>);

impl History {
    /// Criterion plays hundreds of millions of idle frames; only this many are remembered.
    const LIMIT: usize = 1 << 16;

    pub(super) fn push(&mut self, frame: u64) {
        if self.0.len() < Self::LIMIT {
            self.0.push(mix(self.0.last().unwrap_or(&1).wrapping_add(frame)));
        }
    }
}

/// Two contenders told the host different things.
#[derive(Debug, PartialEq)]
pub struct Disagreement {
    contenders: [Contender; 2],
    /// The first frame that differs, from 1.
    frame: usize,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] = self.contenders;
        write!(f, "the checksums of `{a}` and `{b}` differ from frame {}", self.frame)
    }
}

impl std::error::Error for Disagreement {}

/// Checks every frame of every run against the longest run, since a slow contender may have
/// played fewer. Gives the checksum at the last frame that they all played.
pub fn compare(runs: &[(Contender, History)]) -> Result<u64, Disagreement> {
    let by_length = |run: &&(Contender, History)| run.1.0.len();
    let Some((reference, expected)) = runs.iter().max_by_key(by_length) else { return Ok(0) };
    for (contender, history) in runs {
        if let Some(index) = history.0.iter().zip(&expected.0).position(|(a, b)| a != b) {
            return Err(Disagreement { contenders: [*contender, *reference], frame: index + 1 });
        }
    }
    let shortest = runs.iter().min_by_key(by_length);
    Ok(shortest.and_then(|(_, history)| history.0.last().copied()).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Contender::{Boxed, Events, Polling};

    fn history(frames: &[u64]) -> History {
        let mut history = History::default();
        frames.iter().for_each(|&frame| history.push(frame));
        history
    }

    #[test]
    fn a_shorter_run_agrees_with_the_start_of_a_longer_one() {
        let runs = [(Events, history(&[1, 2, 3])), (Boxed, history(&[1, 2]))];
        assert_eq!(compare(&runs), Ok(history(&[1, 2]).0[1]));
    }

    #[test]
    fn a_difference_is_found_past_the_end_of_the_shortest_run() {
        let runs = [
            (Boxed, history(&[1])),
            (Polling, history(&[1, 2, 4])),
            (Events, history(&[1, 2, 3, 4])),
        ];
        assert_eq!(compare(&runs), Err(Disagreement { contenders: [Polling, Events], frame: 3 }));
    }
}
