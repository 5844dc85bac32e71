//! Answers an editor's questions about trees and scenarios. It knows no protocol and opens no file:
//! `treeherd lsp` is a thin layer over it, and a web page can link it as it is.
//!
//! A path has `/` between its parts, and no `.` or `..`. Its extension tells the language, so a
//! buffer that has never been saved needs a name such as `untitled.bt`. An offset counts bytes of
//! [`Workspace::text`]. An unknown path, or an offset that is out of range, gets an empty answer.
//! The answers' types are in [`treeherd_compiler::analysis`].
//!
//! ```
//! use treeherd_compiler::Resolver;
//! use treeherd_tools::editor::{Entry, Files, Workspace};
//!
//! struct NoFiles;
//!
//! impl Resolver for NoFiles {
//!     fn read(&mut self, _: &str) -> Result<Vec<u8>, String> {
//!         Err("there is no such file".to_owned())
//!     }
//! }
//!
//! impl Files for NoFiles {
//!     fn list(&mut self, _: &str) -> Vec<Entry> {
//!         Vec::new()
//!     }
//! }
//!
//! let mut workspace = Workspace::new(NoFiles);
//! workspace.edit("guard.bt", "action Patrol  tree Guard { Patrl }".to_owned());
//! assert_eq!(workspace.diagnostics("guard.bt")[0].code, "unknown-name");
//!
//! workspace.edit("guard.bt", "action Patrol  tree Guard { Patrol }".to_owned());
//! workspace.edit("guard.scenario", "tick\n".to_owned());
//! assert_eq!(workspace.bless("guard.scenario")?, "tick\n> start Patrol\n");
//! # Ok::<(), String>(())
//! ```

// The `index` skims the `files`, and the `finder` works out the `programs` that they form. The
// `workspace` keeps a `build` of each. The other modules answer questions from those.
mod build;
mod completion;
mod diagnostics;
mod drawing;
mod files;
mod finder;
mod index;
mod playing;
mod programs;
mod queries;
mod references;
mod rename;
mod scenario;
mod workspace;

pub use drawing::{Choice, Drawing};
pub use files::{Entry, Files, is_scenario};
pub use playing::Run;
pub use workspace::Workspace;
