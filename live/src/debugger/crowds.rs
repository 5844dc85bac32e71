//! Which crowds the game has, going by the names that it updates.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::protocol::CrowdStatus;

/// For how long a crowd may be left out.
const MAX_ABSENCE: Duration = Duration::from_secs(2);
/// A round counts for no more than this, so that a game which stalls loses no crowd by it.
const LONGEST_ROUND: Duration = Duration::from_millis(100);

/// A **round** is the updates between two of the game's frames. It ends when a name comes up again.
pub struct Crowds {
    by_name: BTreeMap<String, Entry>,
    arrivals: u64,
    round_began: Instant,
    /// The lengths of all rounds so far.
    pub clock: Duration,
}

struct Entry {
    /// How many crowds came before it.
    arrival: u64,
    agents: usize,
    is_in_round: bool,
    absence: Duration,
}

impl Crowds {
    pub fn new() -> Self {
        Self {
            by_name: BTreeMap::new(),
            arrivals: 0,
            round_began: Instant::now(),
            clock: Duration::ZERO,
        }
    }

    /// Notes an update, and returns whether it begins a round.
    pub fn note(&mut self, name: &str, agents: usize) -> bool {
        let begins_round = self.by_name.get(name).is_some_and(|entry| entry.is_in_round);
        if begins_round {
            self.end_round();
        }
        let present =
            |arrival| Entry { arrival, agents, is_in_round: true, absence: Duration::ZERO };
        match self.by_name.get_mut(name) {
            Some(entry) => *entry = present(entry.arrival),
            None => {
                self.by_name.insert(name.into(), present(self.arrivals));
                self.arrivals += 1;
            }
        }
        begins_round
    }

    fn end_round(&mut self) {
        let began = std::mem::replace(&mut self.round_began, Instant::now());
        let length = (self.round_began - began).min(LONGEST_ROUND);
        self.clock += length;
        self.by_name.retain(|_, entry| {
            entry.is_in_round = false;
            entry.absence += length;
            entry.absence < MAX_ABSENCE
        });
    }

    pub fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The name of the crowd that came first.
    pub fn oldest(&self) -> String {
        let oldest = self.by_name.iter().min_by_key(|(_, entry)| entry.arrival);
        oldest.map(|(name, _)| name.clone()).unwrap_or_default()
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<CrowdStatus> {
        let mut entries = Vec::from_iter(&self.by_name);
        entries.sort_unstable_by_key(|(_, entry)| entry.arrival);
        let status = |(name, entry): (&String, &Entry)| CrowdStatus {
            name: name.clone(),
            agents: entry.agents as u64,
        };
        entries.into_iter().map(status).collect()
    }
}
