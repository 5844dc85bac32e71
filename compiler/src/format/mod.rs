//! Lays a `.bt` file out in the one style, which `docs/cli.md` describes.
//!
//! `layout` walks the syntax tree and asks `spacing` what goes between each two things in it.
//! `printer` then chooses the line breaks that were left open.

mod layout;
mod printer;
mod spacing;

use treeherd_vm::format::limits::FILE_BYTES;

use crate::diagnostic::{Code, Report};
use crate::source::{Resolver, Sources, with_line_feeds};
use crate::{Compilation, CompileError, front, syntax};

/// Formats `text`, which is the file at `path`. Every line ends as its first does.
///
/// The `resolver` is asked for the files that it imports, because their names win over keywords.
/// If one cannot be had, the result still means the same.
///
/// ```
/// let no_files = &mut |_: &str| Err("no such file".to_owned());
/// let text = treeherd_compiler::format::format("a.bt", "tree T{wait 1s;success}", no_files)?;
/// assert_eq!(text, "tree T { wait 1s  success }\n");
/// # Ok::<(), treeherd_compiler::CompileError>(())
/// ```
///
/// # Errors
///
/// If the file has syntax errors, or would be too large to compile.
pub fn format(
    path: &str,
    text: &str,
    resolver: &mut impl Resolver,
) -> Result<String, CompileError> {
    let names = front::names(path, &mut WithText { path, text, resolver });
    let (source, mut report) = (with_line_feeds(text), Report::default());
    let tree = syntax::parse_reporting(&source, &names, &mut report);
    // Two nodes with one name are the only mistake that the parser finds in sound syntax.
    if report.has_only(Code::Duplicate) {
        if let Some(formatted) = printer::print(&layout::pieces(&tree), line_end(text)) {
            return Ok(formatted);
        }
        let most = FILE_BYTES >> 20;
        let message =
            format!("`{path}` would be too large once formatted: the limit is {most} MiB");
        report.general(Code::Limit, None, message);
    }
    let mut sources = Sources::default();
    let file = sources.add(path.to_owned());
    sources.file_mut(file).set_text(source);
    Err(Compilation::new(None, report.finish(&sources), sources).into_error())
}

fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// The files of a `resolver`, with `text` as the one at `path`.
struct WithText<'a> {
    path: &'a str,
    text: &'a str,
    resolver: &'a mut dyn Resolver,
}

impl Resolver for WithText<'_> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        if path == self.path { Ok(self.text.into()) } else { self.resolver.read(path) }
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        self.resolver.real_folder(path)
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        self.resolver.real_name(path)
    }
}
