//! The picture that `treeherd graph` draws, with the way from each node back to its source.

use std::collections::{BTreeMap, HashMap};

use treeherd_compiler::Compilation;
use treeherd_compiler::analysis::{Place, SymbolKind};
use treeherd_vm::Program;
use treeherd_vm::format::{Kind, NodeId};

use super::Workspace;
use super::build::Build;
use super::files::{Files, is_scenario};
use super::references::place;
use crate::graph::Subtree;
use crate::outline::{Outline, OutlineNode};

/// Which of a file's trees to draw. One that cannot be drawn gives way to the first that can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice<'a> {
    /// The one of this name.
    Named(&'a str),
    /// The one at this offset, or else the nearest above it.
    At(usize),
    /// The first. For a scenario it is the one that is played.
    First,
}

/// A picture of one tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    /// The trees to choose from: those of the file, or if it has none the roots of its program.
    pub trees: Vec<String>,
    /// The one that is drawn.
    pub tree: String,
    /// A whole SVG file, in which the parts of each node have its number as their `data-node`.
    pub svg: String,
    /// Where each node begins, by its number.
    pub places: Vec<(u32, Place)>,
}

/// Where a tree is to be seen: at this node of the root of this name.
type Sightings<'a> = HashMap<&'a str, (&'a str, NodeId)>;

impl<F: Files> Workspace<F> {
    /// Draws a tree of the file at `path`; `None` unless one of its programs compiles.
    ///
    /// A tree that needs arguments exists only where it is used, so its first use is drawn.
    pub fn drawing(&mut self, path: &str, choice: Choice<'_>) -> Option<Drawing> {
        if is_scenario(path) {
            self.update();
            let own = self.programs.scenarios.get(path)?.own.clone()?;
            let settings = super::scenario::settings(&self.text(path)?);
            let choice = match (choice, &settings.tree) {
                (Choice::At(_) | Choice::First, Some(played)) => Choice::Named(played),
                _ => choice,
            };
            return draw(&[self.build(&own).as_ref()], path, choice);
        }
        let builds = Vec::from_iter(self.judges(path));
        draw(&Vec::from_iter(builds.iter().map(AsRef::as_ref)), path, choice)
    }
}

fn draw(builds: &[&Build], path: &str, choice: Choice) -> Option<Drawing> {
    let compiled = builds.iter().filter_map(|it| Some((it.analysis()?, it.program()?)));
    let compiled = Vec::from_iter(compiled.map(|(analysis, it)| (analysis, it, sightings(it))));
    let (analysis, program, _) = compiled.first()?;
    let showing = |name: &str| compiled.iter().find(|(.., seen)| seen.contains_key(name));

    let mut own = analysis.outline(path);
    own.retain(|it| it.kind == Some(SymbolKind::Tree) && showing(&it.name).is_some());
    let trees: Vec<String> = match own.is_empty() {
        true => program.module().trees.iter().map(|root| root.name.clone()).collect(),
        false => own.iter().map(|it| it.name.clone()).collect(),
    };
    let chosen = match choice {
        Choice::Named(name) => trees.iter().find(|it| *it == name),
        Choice::At(offset) => own.iter().rfind(|it| it.range.start <= offset).map(|it| &it.name),
        Choice::First => None,
    };
    let tree = chosen.or(trees.first())?.clone();

    let (analysis, program, seen) = showing(&tree)?;
    let (root, top) = seen[tree.as_str()];
    let outline = Outline::new(program, root).ok()?;
    let picture = Subtree::new(&outline, &outline[top]);
    let places = places(picture.nodes, program, analysis.compilation());
    Some(Drawing { trees, tree, svg: picture.to_string(), places })
}

fn sightings(program: &Program) -> Sightings<'_> {
    let roots = &program.module().trees;
    let mut seen =
        Sightings::from_iter(roots.iter().map(|it| (&*it.name, (&*it.name, NodeId::ROOT))));
    for root in roots.iter() {
        for (id, node) in root.nodes.rows() {
            if let Kind::Tree(name) = &node.kind {
                seen.entry(name).or_insert((&root.name, id));
            }
        }
    }
    seen
}

/// A compiled node knows its line and column. Each file is gone through once for their offsets.
fn places(
    nodes: &[OutlineNode],
    program: &Program,
    compilation: &Compilation,
) -> Vec<(u32, Place)> {
    let mut wanted = HashMap::<_, BTreeMap<_, Vec<u32>>>::new();
    for (id, at) in nodes.iter().filter_map(|node| Some((node.id, node.position?))) {
        wanted.entry(at.file).or_default().entry((at.line, at.column)).or_default().push(id.0);
    }
    let names = program.descriptions().into_iter().flat_map(|it| it.files.iter());
    let mut places = Vec::new();
    for (name, path) in names.zip(compilation.files()) {
        let Some(wanted) = wanted.remove(name.as_str()) else { continue };
        let mut characters = compilation.source(path).unwrap_or_default().chars();
        let (mut at, mut offset) = ((1, 1), 0);
        for (position, ids) in wanted {
            while at < position
                && let Some(character) = characters.next()
            {
                at = if character == '\n' { (at.0 + 1, 1) } else { (at.0, at.1 + 1) };
                offset += character.len_utf8();
            }
            places.extend(ids.into_iter().map(|id| (id, place(path, offset..offset))));
        }
    }
    places.sort_by_key(|&(id, _)| id);
    places
}
