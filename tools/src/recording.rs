//! A recording, opened for the tools.

use treeherd_vm::Program;
use treeherd_vm::internals::recording::{self, RecordingError};

/// What a crowd recorded, for [`explain`](crate::explain) and [`view`](crate::view) to read.
#[derive(Clone, Debug)]
pub struct Recording(pub(crate) recording::Recording);

impl Recording {
    /// Reads what [`Crowd::recording`](treeherd_vm::Crowd::recording) gave: a `.btr` file.
    ///
    /// # Errors
    ///
    /// If `bytes` are not a recording, are damaged, or are of a later version of the format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordingError> {
        recording::Recording::from_bytes(bytes).map(Self)
    }

    /// Whether `bytes` begin as a recording does, whatever follows.
    pub fn is_signed(bytes: &[u8]) -> bool {
        recording::Recording::is_signed(bytes)
    }

    /// The program that the crowd ran in the last frame.
    pub fn program(&self) -> &Program {
        self.0.program.source()
    }

    /// The name of the crowd's tree, or of the first of its [`trees`](Self::trees).
    pub fn tree(&self) -> &str {
        self.trees().next().unwrap_or_default()
    }

    /// The names of the crowd's trees, in the program's order.
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        let module = self.0.program.module();
        module.members(self.0.tree).into_owned().into_iter().map(|it| &*module.trees[it.tree].name)
    }

    /// The slots of the agents that were recorded, in order.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = u32> {
        self.0.agents.iter().map(|agent| agent.slot)
    }
}

#[doc(hidden)]
impl From<recording::Recording> for Recording {
    fn from(recording: recording::Recording) -> Self {
        Self(recording)
    }
}
