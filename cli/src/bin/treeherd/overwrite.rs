//! What an output may take the place of. A slip such as `-o *.bt` must not cost anybody a file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use treeherd_vm::format::SAVE_MAGIC;
use treeherd_vm::format::recording::Recording;

use crate::failure::Failure;
use crate::files;

/// What the command writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Program,
    Recording,
    Save,
    /// A drawing, a page or a model.
    Text,
}

impl Product {
    /// Fails if writing this to `output` would destroy one of the `inputs`, a source, a scenario,
    /// or a product of another kind.
    pub fn may_replace(
        self,
        output: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), Failure> {
        // Opening a pipe to look at it would wait for a writer.
        if !output.is_file() {
            return Ok(());
        }
        let is_output = |input: &Path| {
            input.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
        };
        let start = start_of(output);
        let victim = match Self::signed(&start) {
            Some(Self::Program) if self != Self::Program => "the compiled tree",
            Some(Self::Recording) if self != Self::Recording => "the recording",
            Some(Self::Save) if self != Self::Save => "the save",
            _ if inputs.into_iter().any(|input| is_output(input.as_ref())) => "the source",
            None if files::is_source(output) => "the source",
            // A scenario can have any name, and can name more files as it plays.
            None if self == Self::Recording && !start.is_empty() => "the file",
            _ => return Ok(()),
        };
        Err(Failure::new(format!("the output would overwrite {victim} `{}`", output.display())))
    }

    /// What a file that starts so sets out to be, however damaged.
    fn signed(start: &[u8]) -> Option<Self> {
        match start {
            _ if files::is_compiled(start) => Some(Self::Program),
            _ if Recording::is_signed(start) => Some(Self::Recording),
            _ => start.starts_with(&SAVE_MAGIC[..SIGNATURE]).then_some(Self::Save),
        }
    }
}

/// The bytes that tell the products apart.
const SIGNATURE: usize = 4;

/// A file that cannot be read is taken to hold something, though no product.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|it| it.take(SIGNATURE as u64).read_to_end(&mut start));
    read.map_or_else(|_| vec![0], |_| start)
}
