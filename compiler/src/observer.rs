//! How the stages tell an editor what they find.

use treeherd_vm::format::Raw;

use crate::check::Sort;
use crate::inline::Inlined;
use crate::model::{Model, Name};
use crate::source::Span;
use crate::template::Checked;

/// Follows one run of the stages. A plain compilation has none.
pub trait Observer {
    /// The front ends have read `model`, with or without errors.
    fn read(&mut self, model: &Model);

    /// The text at `span` means the `name` that is declared at `declared`.
    fn resolved(&mut self, span: Span, name: &str, declared: Span);

    /// What is declared as `name` has this type.
    fn typed(&mut self, name: &Name, typing: Typing);

    /// The stages are done with what they made. `inlined` is `None` if there was an error.
    fn finished(&mut self, checked: Checked, inlined: Option<Inlined>);
}

/// What the checker has found out about a declaration.
#[cfg_attr(not(feature = "editor"), expect(dead_code))]
pub struct Typing {
    pub sort: Sort,
    /// The value of a constant.
    pub constant: Option<Raw>,
    /// Whether it is a number that takes its type from each use.
    pub is_untyped_number: bool,
}
