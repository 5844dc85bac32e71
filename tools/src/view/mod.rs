//! A recording as one web page that needs nothing else.
//!
//! ```
//! use treeherd_tools::{FRAME, Recording, view};
//! use treeherd_vm::{Collector, Crowd};
//!
//! let source = "action Patrol  tree Guard { Patrol }";
//! let bytes = treeherd_compiler::compile_text("guard.bt", source).into_bytes()?;
//! let program = treeherd_vm::Program::load(&bytes)?;
//! let mut crowd = Crowd::new(&program, "Guard")?;
//! let guard = crowd.spawn();
//! crowd.record_agent(guard)?;
//! crowd.tick(FRAME, &mut Collector::new());
//! let recording = Recording::from_bytes(&crowd.recording().unwrap())?;
//!
//! let html = view::page(&recording);
//! assert!(html.contains("tree Guard"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// All that takes an understanding of trees is worked out here, and stored as tracks of values over
// time. The scripts in `page/` only look those up and draw them.
mod agent;
mod crowd;
mod data;
mod derived;
mod pool;
mod program;
mod timeline;
mod track;

use crate::Recording;

/// The files of `page/` with these names, joined.
macro_rules! page_files {
    ($($name:literal),+ $(,)?) => { concat!($(include_str!(concat!("page/", $name))),+) };
}

const TEMPLATE: &str = page_files!("page.html");
const STYLE: &str = page_files!("theme.css", "layout.css", "timeline.css", "tree.css", "panes.css");
/// They share one scope, and run in this order.
const SCRIPT: &str = page_files!(
    "bidi.js",
    "dom.js",
    "keyboard.js",
    "data.js",
    "track.js",
    "bookmark.js",
    "agent.js",
    "hooks.js",
    "address.js",
    "row.js",
    "tree.js",
    "looks.js",
    "lanes.js",
    "timeline.js",
    "why.js",
    "values.js",
    "crowd.js",
    "header.js",
    "viewer.js",
    "main.js",
);

/// The HTML of a recording's page.
pub fn page(recording: &Recording) -> String {
    // Only a `<` can end a script element or begin a comment in one.
    html(&Extension::default(), &data(recording).replace('<', r"\u003c"))
}

/// What a program adds to the page, to feed it recordings and to give it controls. All of it goes
/// into the HTML as it is.
#[doc(hidden)]
#[derive(Default)]
pub struct Extension<'a> {
    /// Further directives for the page's security policy, such as `connect-src 'self'`.
    pub policy: &'a str,
    /// CSS, which follows the page's own.
    pub style: &'a str,
    /// HTML for the end of the body.
    pub markup: &'a str,
    /// JavaScript, which runs after the page's own and in its scope.
    pub script: &'a str,
}

/// The HTML of a page that waits for its script to call `viewer.load`.
#[doc(hidden)]
pub fn empty_page(extension: &Extension) -> String {
    html(extension, "null")
}

/// A recording as the JSON that `viewer.load` takes.
#[doc(hidden)]
pub fn data(recording: &Recording) -> String {
    serde_json::to_string(&data::Page::new(&recording.0)).expect("the data has no maps")
}

fn html(Extension { policy, style, markup, script }: &Extension, recording: &str) -> String {
    // From the last placeholder to the first, so that nothing that is filled in is taken for one.
    TEMPLATE
        .replacen("{{script}}", &[SCRIPT, script].concat(), 1)
        .replacen("{{recording}}", recording, 1)
        .replacen("{{markup}}", markup, 1)
        .replacen("{{style}}", &[STYLE, style].concat(), 1)
        .replacen("{{policy}}", policy, 1)
}
