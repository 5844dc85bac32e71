//! `treeherd lsp`.

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// Use standard input and output, as it does anyway; some editors pass this
    #[arg(long)]
    stdio: bool,
}

pub fn execute(_: &Arguments) -> Result<(), Failure> {
    crate::lsp::serve()
}
