//! Pictures of an [outline](crate::outline): as text, as SVG, and for Graphviz. Each is a value that
//! displays as the whole file.
//!
//! They grow from left to right, since names are wide and short. Children stand in the order of
//! their source, the first on top.
//!
//! ```
//! use treeherd_tools::graph::{Svg, Text};
//! use treeherd_tools::outline::Outline;
//!
//! let source = "action Walk  action Rest  tree Guard { cycle { Walk; Rest } }";
//! let bytes = treeherd_compiler::compile_text("guard.bt", source).into_bytes()?;
//! let program = treeherd_vm::Program::load(&bytes)?;
//!
//! let outline = Outline::new(&program, "Guard")?;
//! assert_eq!(Text(&outline).to_string(), "tree Guard\n└ cycle\n  ├ Walk\n  └ Rest\n");
//! assert!(Svg(&outline).to_string().starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bidi;
mod caption;
mod dot;
mod svg;
mod text;

pub use dot::Dot;
#[cfg(feature = "editor")]
pub(crate) use svg::Subtree;
pub use svg::Svg;
pub use text::{Text, TextLine};
