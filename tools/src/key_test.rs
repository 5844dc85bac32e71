//! A debugger's test on an agent's keys, such as `health < 20 && target != none`.

use treeherd_vm::Program;
use treeherd_vm::format::{ExprLets, NodeId, Op, TreeDef};

use crate::postfix;

/// Compiles `text` for a crowd of `program`, whose `load_test` takes the bytes.
///
/// # Errors
///
/// What the compiler has to say, in lines that are meant for a font of one width.
pub fn compile(program: &Program, text: &str) -> Result<Vec<u8>, String> {
    let (module, lets) = (program.module(), program.lets());
    let mut defs = Vec::from_iter(lets.defs.iter().map(|def| (def, None)));
    // A `let` is inlined, so its code is found at a use. A damaged file can say anything of those.
    for (tree, exprs) in module.trees.iter().zip(&lets.trees) {
        for (code, uses) in exprs.iter().filter_map(|it| Some((code_of(tree, it)?, &it.uses))) {
            let starts = postfix::starts(module, code);
            for used in uses {
                let (def, last) = (defs.get_mut(used.def as usize), used.position as usize);
                if let Some(((_, known @ None), &first)) = def.zip(starts.get(last)) {
                    *known = Some(&code[first..=last]);
                }
            }
        }
    }
    let compilation = treeherd_compiler::compile_test(module, &defs, text);
    compilation.into_bytes().map_err(|error| error.to_string())
}

fn code_of<'a>(tree: &'a TreeDef, expr: &ExprLets) -> Option<&'a [Op]> {
    Some(tree.nodes.row(NodeId(expr.node))?.kind.exprs().nth(expr.expr as usize)?)
}
