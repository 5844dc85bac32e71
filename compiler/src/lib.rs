//! Compiles behavior trees for the Treeherd VM.
//!
//! Text goes in, and compiled bytes and diagnostics come out. The compiler opens no file: it asks
//! a [`Resolver`] for each one.
//!
//! ```
//! let source = "action Patrol  tree Guard { Patrol }";
//! let bytes = treeherd_compiler::compile_text("guard.bt", source).into_bytes()?;
//! # assert!(!bytes.is_empty());
//! # Ok::<(), treeherd_compiler::CompileError>(())
//! ```
//!
//! No input makes it panic or hang. Past a limit on size, it reports an error that names the limit.
//! It needs no more stack than a Rust thread has by default, also in a debug build.
//!
//! The `xml` feature, which is on by default, reads the XML of BehaviorTree.CPP and Groot. Without
//! it, an XML file is an error.
//!
//! What is hidden from this documentation serves the `treeherd` command, and may change.
#![forbid(unsafe_code)]
// A few shared helpers have only the importer for a caller. The default build finds dead code.
#![cfg_attr(not(feature = "xml"), allow(dead_code, unused_imports))]

// The stages, in order. `front` reads each format into the one `model`, `check` resolves and types
// each tree once, `inline` expands it into the VM's module, and `lint` reads both.
mod check;
mod front;
mod inline;
mod lint;
mod model;
// In place of the last two, for Groot.
#[cfg(feature = "xml")]
mod palette;

// The API, and what the stages share.
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod analysis;
mod compilation;
mod compiler;
mod diagnostic;
mod fold;
#[cfg(feature = "editor")]
pub mod format;
mod graph;
mod key_test;
mod limits;
mod marks;
mod observer;
mod outcomes;
mod postfix;
#[doc(hidden)]
pub mod protocol;
mod source;
mod substitute;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod syntax;
mod template;

pub use compilation::{Compilation, CompileError};
pub use compiler::{Compiler, compile_text};
pub use diagnostic::{Diagnostic, Edit, Fix, Location, Related, Severity};
#[cfg(feature = "editor")]
#[doc(hidden)]
pub use front::skim;
#[cfg(feature = "xml")]
pub use front::xml::{Nav2Version, Version as XmlVersion};
pub use source::Resolver;
// What the command shares with the compiler, to read scenarios and tests. It is not a stable API.
#[doc(hidden)]
pub use {
    diagnostic::{nearest, render},
    key_test::compile_test,
    model::{BadLiteral, Literal, unescape},
    source::{EncodingError, decode_text},
};
