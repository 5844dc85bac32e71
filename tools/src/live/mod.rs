//! The debugger's end of the link to a running game, for `treeherd live`. `docs/live.md` is its manual.
//!
//! The game sends recorded facts, and obeys commands. A [`Session`] assembles the facts, gives the
//! [`page`] its updates, and turns the page's requests into commands.

// The `session` shares the `state` between the thread that listens to the game and those that
// answer the page. The state has the `past`, the `pace`, and each crowd's `breakpoints`. The page
// gets an `update`, and makes a `request`, whose `values` are read against the game's `tree`.
mod breakpoints;
mod link;
mod pace;
mod past;
mod request;
mod session;
mod state;
mod tree;
mod update;
mod values;

pub use request::{Problem, Request, Response};
pub use session::Session;
pub use update::Seen;

use crate::view::{Extension, empty_page};

/// The files of `view/page/live/` with these names, joined.
macro_rules! page_files {
    ($($name:literal),+ $(,)?) => {
        concat!($(include_str!(concat!("../view/page/live/", $name))),+)
    };
}

/// The HTML of the replay page, with the controls of a running game.
pub fn page() -> String {
    empty_page(&Extension {
        policy: "connect-src 'self'",
        style: page_files!("live.css"),
        markup: page_files!("live.html"),
        script: page_files!(
            "game.js",
            "form.js",
            "bar.js",
            "find.js",
            "breakpoints.js",
            "changes.js",
            "downloads.js",
            "updates.js",
        ),
    })
}
