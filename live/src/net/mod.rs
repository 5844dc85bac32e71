//! The transport: WebSockets without blocking, on one thread at each end.

pub mod client;
mod link;
pub mod server;
mod worker;

/// The header in which a client names its version. The protocol and the feed change between versions.
const VERSION_HEADER: &str = "treeherd-version";
const VERSION: &str = env!("CARGO_PKG_VERSION");
