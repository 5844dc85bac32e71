//! What the bound `bool` keys hold. Most fields of a changed component are no news, and a byte for
//! each agent tells that sooner than the VM can.

use treeherd_vm::{AgentId, Key};

const UNKNOWN: u8 = 2;

/// By the key's index and the agent's slot: 0, 1 or [`UNKNOWN`].
#[derive(Default)]
pub struct KnownBools(Vec<Vec<u8>>);

impl KnownBools {
    pub fn new(keys: usize) -> Self {
        Self(vec![Vec::new(); keys])
    }

    /// Drops the `words` that `key` is known to hold. The others must then be written.
    pub fn keep_news(&mut self, key: Key, words: &mut Vec<(AgentId, u32)>) {
        let (column, mut kept) = (&mut self.0[key.index()], 0);
        // Unlike `retain`, this has no branch on the value.
        for index in 0..words.len() {
            let (agent, word) = words[index];
            if column.len() <= agent.slot() {
                column.resize(agent.slot() + 1, UNKNOWN);
            }
            words[kept] = (agent, word);
            let old = std::mem::replace(&mut column[agent.slot()], word as u8);
            kept += usize::from(old != word as u8);
        }
        words.truncate(kept);
    }

    /// For a key that something other than its field has changed.
    pub fn forget(&mut self, agent: AgentId, key: Key) {
        forget(&mut self.0[key.index()], agent);
    }

    /// For an agent that may have taken another's slot.
    pub fn forget_all(&mut self, agent: AgentId) {
        self.0.iter_mut().for_each(|column| forget(column, agent));
    }
}

fn forget(column: &mut [u8], agent: AgentId) {
    if let Some(known) = column.get_mut(agent.slot()) {
        *known = UNKNOWN;
    }
}
