//! `treeherd lsp`, over its pipes.

mod client;
mod editor;
mod features;
mod files;
mod protocol;
mod scenarios;
mod typing;
