//! An outline as an SVG picture.
//!
//! No font is known, so text is measured in a terminal's columns and then held to that: by
//! `textLength` where the viewer has it, and everywhere by a viewport of its own, which clips.

mod contour;
mod layout;

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::caption;
use crate::outline::{Category, Outline, OutlineNode};
use layout::{FRAME_PADDING, Place, Rect, STUB, Size};

const STYLE: &str = include_str!("style.css");
const MARGIN: i64 = 16;
/// From the side of a box to its text, and from its top.
const PADDING: (i64, i64) = (14, 6);
/// How far a slanted side leans.
const SLANT: i64 = 9;

/// The room that one column of text takes, at a font size of `style.css`.
#[derive(Clone, Copy)]
struct Cell {
    width: i64,
    height: i64,
}

const NODE_CELL: Cell = Cell { width: 8, height: 16 };
const EDGE_CELL: Cell = Cell { width: 7, height: 14 };

impl Cell {
    fn measure(self, lines: &[String]) -> i64 {
        lines.iter().map(|line| line.width() as i64 * self.width).max().unwrap_or(0)
    }

    fn write(self, f: &mut Formatter, lines: &[String], (x, top): (i64, i64)) -> fmt::Result {
        for (row, line) in (1..).zip(lines) {
            let (y, length) = (top + row * self.height - 4, line.width() as i64 * self.width);
            write!(f, r#"<text x="{x}" y="{y}" textLength="{length}" "#)?;
            write!(f, r#"lengthAdjust="spacingAndGlyphs">{}</text>"#, escaped(line))?;
        }
        Ok(())
    }
}

/// Displays as a whole SVG file, with its own background, and nothing to fetch or run.
pub struct Svg<'a>(pub &'a Outline<'a>);

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Subtree::new(self.0, self.0.root()).fmt(f)
    }
}

/// One node of an outline and all below it. It displays as an [`Svg`] does.
pub(crate) struct Subtree<'a> {
    outline: &'a Outline<'a>,
    /// The top one first.
    pub nodes: &'a [OutlineNode<'a>],
}

impl<'a> Subtree<'a> {
    pub fn new(outline: &'a Outline<'a>, top: &OutlineNode) -> Self {
        let rest = &outline.nodes()[top.index..];
        let below = rest[1..].iter().take_while(|node| node.parent >= Some(top.id)).count();
        Self { outline, nodes: &rest[..=below] }
    }

    /// For each of `nodes`, the positions there of those that are drawn under it.
    fn branches(&self) -> Vec<Vec<usize>> {
        let top = self.nodes[0].index;
        let own = self.outline.branches().into_iter().skip(top).take(self.nodes.len());
        own.map(|children| children.into_iter().map(|index| index - top).collect()).collect()
    }

    /// Frames alternate between two shades as they nest. The top node has the page instead.
    fn write_frames(&self, f: &mut Formatter, places: &[Place]) -> fmt::Result {
        let (top, mut is_odd) = (self.nodes[0].index, vec![false]);
        for (node, Place { extent, .. }) in self.nodes.iter().zip(places).skip(1) {
            let around = node.parent.is_some_and(|parent| is_odd[self.outline[parent].index - top]);
            is_odd.push(around != node.begins_subtree);
            if node.begins_subtree {
                let (shade, id) = (if around { "even" } else { "odd" }, node.id.0);
                write!(f, r#"<rect class="frame {shade}" data-node="{id}" {extent} rx="8">"#)?;
                writeln!(f, "<title>{}</title></rect>", escaped(&node.text))?;
            }
        }
        Ok(())
    }
}

impl Display for Subtree<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (nodes, branches) = (self.nodes, self.branches());
        let mut sizes = Vec::from_iter(nodes.iter().map(size));
        sizes[0] = Size { lead: 0, is_framed: false, ..sizes[0] };
        let places = layout::arrange(&sizes, &branches);

        let page = places[0].extent.grown(MARGIN);
        let (width, height) = (page.right - page.left, page.bottom - page.top);
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" class="treeherd" "#)?;
        write!(f, r#"width="{width}" height="{height}" "#)?;
        writeln!(
            f,
            r#"viewBox="{} {} {width} {height}" xml:space="preserve">"#,
            page.left, page.top
        )?;
        writeln!(f, "<title>{}</title>", escaped(&nodes[0].text))?;
        writeln!(f, "<style>\n{STYLE}</style>")?;
        writeln!(f, r#"<rect class="page" {page} rx="8"/>"#)?;

        self.write_frames(f, &places)?;
        for (index, (parent, children)) in nodes.iter().zip(&branches).enumerate() {
            let (Some(&first), Some(&last)) = (children.first(), children.last()) else { continue };
            let from = places[index].node;
            // Edges start and end under the boxes, whose sides may slant.
            let (start, trunk) = (from.right - SLANT, from.right + STUB);
            let [level, top, bottom] = [index, first, last].map(|at| places[at].node.middle());
            write!(f, r#"<path class="trunk" data-node="{}" "#, parent.id.0)?;
            writeln!(f, r#"d="M{start} {level}H{trunk}M{trunk} {top}V{bottom}"/>"#)?;
            for &child in children {
                write_branch(f, &nodes[child], trunk, places[child].node)?;
            }
        }
        for (node, place) in nodes.iter().zip(&places) {
            write_node(f, node, place.node)?;
        }
        f.write_str("</svg>\n")
    }
}

fn size(node: &OutlineNode) -> Size {
    let lines = caption::of_node(node);
    Size {
        width: NODE_CELL.measure(&lines) + 2 * PADDING.0,
        height: lines.len() as i64 * NODE_CELL.height + 2 * PADDING.1,
        lead: EDGE_CELL.measure(&caption::of_edge(node)),
        is_framed: node.begins_subtree,
    }
}

fn write_branch(f: &mut Formatter, node: &OutlineNode, trunk: i64, to: Rect) -> fmt::Result {
    let (id, level, end) = (node.id.0, to.middle(), to.left + SLANT);
    writeln!(f, r#"<path class="branch" data-node="{id}" d="M{trunk} {level}H{end}"/>"#)?;

    // The first line of a label stands on the edge, and a second hangs from it.
    let lines = caption::of_edge(node);
    if !lines.is_empty() {
        let (left, top) = (trunk + (STUB - FRAME_PADDING) / 2, level - EDGE_CELL.height);
        let bottom = top + lines.len() as i64 * EDGE_CELL.height;
        let rect = Rect { left, top, right: left + EDGE_CELL.measure(&lines) + 2, bottom };
        write!(f, r#"<g class="label" data-node="{id}">"#)?;
        write!(f, "<title>{}</title><svg {rect}>", escaped(&node.line()))?;
        EDGE_CELL.write(f, &lines[..1], (1, 0))?;
        EDGE_CELL.write(f, &lines[1..], (1, EDGE_CELL.height + 1))?;
        f.write_str("</svg></g>\n")?;
    }
    Ok(())
}

fn write_node(f: &mut Formatter, node: &OutlineNode, rect: Rect) -> fmt::Result {
    write!(f, r#"<g class="node {}" data-node="{}">"#, node.category.name(), node.id.0)?;
    write!(f, "<title>{}</title><svg {rect}>", escaped(&caption::tooltip(node).join("\n")))?;
    let shape = shape(node.category, rect.right - rect.left, rect.bottom - rect.top);
    write!(f, r#"<path d="{shape}"/>"#)?;
    NODE_CELL.write(f, &caption::of_node(node), PADDING)?;
    f.write_str("</svg></g>\n")
}

/// The path around a box, which leaves room for its stroke.
fn shape(category: Category, width: i64, height: i64) -> String {
    let (right, bottom, middle) = (width - 1, height - 1, height / 2);
    let (near, far) = (1 + SLANT, right - SLANT);
    let plain = format!("M1 1H{right}V{bottom}H1Z");
    match category {
        Category::Action | Category::Builtin => plain,
        Category::Tree => format!("{plain}M6 1V{bottom}M{} 1V{bottom}", width - 6),
        Category::Composite => format!("M1 1H{far}L{right} {middle} {far} {bottom}H1Z"),
        Category::Guard => {
            format!("M{near} 1H{far}L{right} {middle} {far} {bottom}H{near}L1 {middle}Z")
        }
        Category::Decorator => format!("M{near} 1H{right}L{far} {bottom}H1Z"),
        Category::Condition => {
            let (round, start) = (format!("A{} {} 0 0 1", PADDING.0 - 1, middle - 1), PADDING.0);
            let end = width - start;
            format!("M{start} 1H{end}{round} {end} {bottom}H{start}{round} {start} 1Z")
        }
    }
}

/// As the attributes of an element.
impl Display for Rect {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { left, top, right, bottom } = self;
        write!(f, r#"x="{left}" y="{top}" width="{}" height="{}""#, right - left, bottom - top)
    }
}

/// Printable text, as the content of an element. None of a tree's text goes in an attribute.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
