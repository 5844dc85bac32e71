//! `treeherd view`.

use std::path::PathBuf;

use crate::failure::Failure;
use crate::overwrite::Product;
use crate::{files, recordings};

#[derive(clap::Args)]
pub struct Arguments {
    /// A recording, from a game or from `--record`
    #[arg(value_name = "RECORDING")]
    recording: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
}

pub fn execute(Arguments { recording, output }: &Arguments) -> Result<(), Failure> {
    let loaded = recordings::load(recording)?;
    Product::Text.may_replace(output, [recording])?;
    files::write(output, treeherd::view::page(&loaded).as_bytes())
}
