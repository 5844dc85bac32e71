//! The recent frames of one crowd.

use std::collections::BTreeMap;

use treeherd_vm::RecordOptions;
use treeherd_vm::internals::recording::{Assembler, FrameNumber, Recording, RecordingError};

use super::tree::Tree;

/// How many versions of the tree are remembered.
const MOST_TREES: usize = 64;

pub struct Past {
    assembler: Assembler,
    /// Each tree that a page has been given, by its first frame. A page can stay on a frame for
    /// longer than the assembler keeps it.
    trees: BTreeMap<FrameNumber, Tree>,
}

impl Past {
    pub fn new(frames: usize) -> Self {
        let assembler = Assembler::new(RecordOptions::new().frames(frames));
        Self { assembler, trees: BTreeMap::new() }
    }

    /// Takes in a message of the game's feed, and says whether it had new frames.
    pub fn push(&mut self, feed: &[u8]) -> Result<bool, RecordingError> {
        let end = self.assembler.end();
        self.assembler.push(feed)?;
        Ok(self.assembler.end() != end)
    }

    /// The game's tree now. It has no frames yet if it was reloaded during a pause.
    pub fn tree(&self) -> Option<Tree> {
        self.assembler.program().map(|(program, id)| Tree { program: program.clone(), id })
    }

    pub fn recording(&mut self) -> Option<Recording> {
        let recording = self.assembler.recording()?;
        for part in recording.parts() {
            let tree = Tree { program: part.program.clone(), id: part.tree };
            if !self.tree_at(part.first_frame).is_some_and(|known| known.is(&tree)) {
                self.trees.insert(part.first_frame, tree);
            }
        }
        while self.trees.len() > MOST_TREES {
            self.trees.pop_first();
        }
        Some(recording)
    }

    /// The newest tree that a page has been given.
    pub fn latest_shown(&self) -> Option<&Tree> {
        self.trees.values().next_back()
    }

    /// The tree that a page shows in `frame`.
    pub fn tree_at(&self, frame: FrameNumber) -> Option<&Tree> {
        self.trees.range(..=frame).next_back().map(|(_, tree)| tree)
    }
}
