//! The options, and the order of the stages.

use treeherd_vm::format;

use crate::diagnostic::{Code, Report};
use crate::inline::Inlined;
use crate::observer::Observer;
use crate::source::{Resolver, Sources};
use crate::template::Checked;
use crate::{Compilation, check, front, inline, lint};

/// Compiles source files into one program.
///
/// ```
/// use treeherd_compiler::Compiler;
///
/// let mut files = |path: &str| match path {
///     "ai/guard.bt" => Ok(br#"import "../leaves.bt"  tree Guard { Patrol }"#.to_vec()),
///     "leaves.bt" => Ok(b"action Patrol".to_vec()),
///     _ => Err("no such file".to_owned()),
/// };
/// let compilation = Compiler::new().strip(true).compile(&["ai/guard.bt"], &mut files);
/// assert!(compilation.bytes().is_some(), "{}", compilation.render(false));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    strip: bool,
    deny_warnings: bool,
    #[cfg(feature = "xml")]
    nodes_model: bool,
    pub(crate) xml: front::xml::Options,
}

impl Compiler {
    /// A compiler that keeps descriptions and lets warnings pass.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to leave the source map and the documentation out of the compiled file.
    pub fn strip(self, strip: bool) -> Self {
        Self { strip, ..self }
    }

    /// Whether to report warnings as errors.
    pub fn deny_warnings(self, deny_warnings: bool) -> Self {
        Self { deny_warnings, ..self }
    }

    /// Makes the bytes a `TreeNodesModel` for Groot, in place of a program.
    #[cfg(feature = "xml")]
    #[doc(hidden)]
    pub fn nodes_model(self) -> Self {
        Self { nodes_model: true, ..self }
    }

    /// Compiles the files at `paths`, and all that they import, as one program.
    ///
    /// A file's extension says what it is written in: `.bt` (or none), `.json`, or for
    /// BehaviorTree.CPP's format `.xml` or `.btproj`, which need the `xml` feature.
    pub fn compile(&self, paths: &[impl AsRef<str>], resolver: &mut impl Resolver) -> Compilation {
        self.observed(paths, resolver, None)
    }

    pub(crate) fn observed(
        &self,
        paths: &[impl AsRef<str>],
        resolver: &mut dyn Resolver,
        observer: Option<&mut (dyn Observer + 'static)>,
    ) -> Compilation {
        let paths: Vec<&str> = paths.iter().map(AsRef::as_ref).collect();
        let (mut sources, mut report) = (Sources::default(), Report::new(self.deny_warnings));
        let bytes = self.run(&paths, resolver, &mut sources, &mut report, observer);
        Compilation::new(bytes, report.finish(&sources), sources)
    }

    fn run(
        &self,
        paths: &[&str],
        resolver: &mut dyn Resolver,
        sources: &mut Sources,
        report: &mut Report,
        mut observer: Option<&mut (dyn Observer + 'static)>,
    ) -> Option<Vec<u8>> {
        let model = front::read(paths, &self.xml, resolver, sources, report)?;
        if let Some(observer) = &mut observer {
            observer.read(&model);
        }
        let mut checked = check::check(model, report, observer.as_deref_mut());
        #[cfg(feature = "xml")]
        if self.nodes_model && !report.has_errors() {
            let model = crate::palette::write(&checked, report);
            return (!report.has_failed()).then(|| model.into_bytes());
        }
        let inlined = inline_and_lint(&mut checked, sources, report);
        let bytes = inlined.as_ref().filter(|_| !report.has_failed()).map(|inlined| {
            format::encode(&inlined.module, (!self.strip).then_some(&inlined.descriptions))
        });
        if let Some(observer) = observer {
            observer.finished(checked, inlined);
        }
        bytes
    }
}

/// The program, if it has no errors.
fn inline_and_lint(
    checked: &mut Checked,
    sources: &Sources,
    report: &mut Report,
) -> Option<Inlined> {
    if report.has_errors() {
        return None;
    }
    let inlined = inline::inline(checked, sources, report).filter(|_| !report.has_errors())?;
    checked.remove_marks();
    lint::lint(checked, &inlined, sources, report);
    if let Err(error) = format::verify(&inlined.module) {
        report.general(Code::Refused, None, format!("the VM would refuse this program: {error}"));
    }
    (!report.has_errors()).then_some(inlined)
}

/// Compiles one file that imports nothing. `name` appears in diagnostics, and its extension says
/// what `text` is written in.
pub fn compile_text(name: &str, text: &str) -> Compilation {
    Compiler::new().compile(&[name], &mut |path: &str| {
        if path == name {
            Ok(text.as_bytes().to_vec())
        } else {
            Err("`compile_text` reads no files; use `Compiler::compile`".to_owned())
        }
    })
}
