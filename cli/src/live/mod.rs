//! The sockets of `treeherd live`: to a game, and for the page. What passes through them is the
//! business of [`treeherd_tools::live`].

pub mod games;
mod routes;
mod server;

pub use server::Server;
