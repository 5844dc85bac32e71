//! The sockets of `treeherd live`: to a game, and for the page. What passes through them is the
//! business of [`treeherd_tools::live`].

mod browser;
pub mod games;
mod routes;
mod server;

pub use browser::Redirect;
pub use routes::Routes;
pub use server::Server;
