//! Compiles a debugger's test on an agent's keys, against a program of which there is no source.

use treeherd_vm::format::limits::{TEST_BYTES, TEST_OPERATIONS};
use treeherd_vm::format::{self, LetDef, Module, Op};

use crate::diagnostic::{Code, Report};
use crate::source::{Sources, Span};
use crate::{Compilation, check, front, inline};

/// A `let` of a compiled program, with the code of one of its uses if it has any.
pub type CompiledLet<'a> = (&'a LetDef, Option<&'a [Op]>);

/// Compiles `text` for a crowd of `module`, which has been verified. The bytes are a program whose one
/// tree is one `check`.
pub fn compile_test(module: &Module, lets: &[CompiledLet<'_>], text: &str) -> Compilation {
    let (mut sources, mut report) = (Sources::default(), Report::default());
    let file = sources.add("test".to_owned());
    let mut bytes = None;
    if text.len() > TEST_BYTES {
        report.general(Code::Limit, None, format!("a test can have at most {TEST_BYTES} bytes"));
    } else {
        sources.file_mut(file).set_text(text.to_owned());
        bytes = run(module, lets, Span::new(file, 0..text.len()), &sources, &mut report);
    }
    Compilation::new(bytes, report.finish(&sources), sources)
}

fn run(
    module: &Module,
    lets: &[CompiledLet<'_>],
    span: Span,
    sources: &Sources,
    report: &mut Report,
) -> Option<Vec<u8>> {
    let declared = check::Compiled::new(module, lets, Span { end: 0, ..span });
    let test = front::key_test(sources[span.file].text(), span, &declared.model, report)?;
    let checked = Some(declared.check(&test, report)?).filter(|_| !report.has_errors())?;
    let module = inline::inline(&checked, sources, report)?.module;
    let nodes = module.trees.iter().flat_map(|tree| tree.nodes.iter());
    if nodes.flat_map(|node| node.kind.exprs()).any(|code| code.len() > TEST_OPERATIONS) {
        let message = format!("a test can have at most {TEST_OPERATIONS} values and operators");
        report.error(Code::Limit, span, message);
    }
    (!report.has_errors()).then(|| format::encode(&module, None))
}
