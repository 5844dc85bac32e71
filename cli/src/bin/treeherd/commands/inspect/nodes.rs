//! The node array, drawn as a tree.

use anstyle::Style;
use treeherd::notation;
use treeherd::wording::printable;
use treeherd_vm::Program;
use treeherd_vm::format::{Kind, Module, NodeId, TreeDef, TreeId};
use unicode_width::UnicodeWidthStr;

use crate::terminal::{ACCENT, FAINT, Output, padding};

/// Source positions line up, unless a node reaches past this column.
const WIDEST: usize = 72;

struct Row {
    /// The lines that join it to its parent.
    guides: String,
    text: String,
}

/// A node whose children are being drawn.
struct Ancestor {
    id: NodeId,
    children_drawn: usize,
    /// What stands before its children's own guides.
    guides: String,
    /// The same for its `else`, if it is a link of a chain.
    else_guides: Option<String>,
}

pub fn show(program: &Program, id: TreeId, out: &mut Output) {
    let module = program.module();
    let tree = &module.trees[id];
    let descriptions = program.descriptions();
    let widths = rows(module, tree).map(|row| row.guides.width() + row.text.width());
    let width = widths.filter(|&width| width <= WIDEST).max().unwrap_or(0);
    let digits = (tree.nodes.len() - 1).to_string().len();

    for ((node, def), Row { guides, text }) in tree.nodes.rows().zip(rows(module, tree)) {
        let style = if matches!(def.kind, Kind::Leaf(_)) { ACCENT } else { Style::new() };
        write!(out, "  {FAINT}{:digits$}  {guides}{FAINT:#}{style}{text}{style:#}", node.0);
        if let Some((file, source)) = descriptions.and_then(|all| all.source(id, node)) {
            let gap = padding(&text, width.saturating_sub(guides.width()));
            let (file, line, column) = (printable(file), source.line, source.column);
            write!(out, "{gap}  {FAINT}{file}:{line}:{column}{FAINT:#}");
        }
        writeln!(out);
    }
}

fn rows(module: &Module, tree: &TreeDef) -> impl Iterator<Item = Row> {
    let mut ancestors: Vec<Ancestor> = Vec::new();
    tree.nodes.rows().map(move |(id, node)| {
        while ancestors.pop_if(|above| tree.nodes[above.id].end <= id).is_some() {}
        let mut text = notation::node(module, &node.kind);
        if !node.label.is_empty() {
            text = format!("{}: {text}", node.label);
        }
        let (mut guides, mut inside, mut else_guides) = (String::new(), String::new(), None);
        if let Some(parent) = ancestors.last_mut() {
            let above = &tree.nodes[parent.id];
            text.insert_str(0, &role(module, &above.kind, parent.children_drawn));
            parent.children_drawn += 1;
            // A chain of `else when` stays in one column, as in source: its next link is drawn
            // as a sibling, and comes after this one's body.
            let is_else = is_choice(&above.kind) && id != parent.id.next();
            let is_link = is_else && is_choice(&node.kind);
            let goes_on = node.end < above.end || (is_link && tree.children(id).count() == 2);
            let outer = if is_else { parent.else_guides.as_ref() } else { None };
            let outer = outer.unwrap_or(&parent.guides).clone();
            let is_last = !goes_on || (parent.else_guides.is_some() && !is_else);
            let (joint, rail) = if is_last { ("└ ", "  ") } else { ("├ ", "│ ") };
            (guides, inside) = (outer.clone() + joint, outer.clone() + rail);
            else_guides = is_link.then_some(outer);
        }
        ancestors.push(Ancestor { id, children_drawn: 0, guides: inside, else_guides });
        Row { guides, text: printable(&text).into_owned() }
    })
}

fn is_choice(kind: &Kind) -> bool {
    matches!(kind, Kind::If(_) | Kind::When(_))
}

/// What the `parent` says of its child at `position`.
fn role(module: &Module, parent: &Kind, position: usize) -> String {
    match parent {
        Kind::If(_) | Kind::When(_) if position == 1 => "else ".to_owned(),
        Kind::Random(weights) => format!("weight {}: ", notation::expr(module, &weights[position])),
        Kind::Utility { scores, .. } => {
            format!("score {}: ", notation::expr(module, &scores[position]))
        }
        _ => String::new(),
    }
}
