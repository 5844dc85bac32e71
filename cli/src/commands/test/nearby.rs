//! Looks on disk for the tree that a scenario is named after.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use treeherd_compiler::Compiler;
use treeherd_tools::files::Trees;

use crate::files::{Kind, folder_of};
use crate::inputs::build::Build;

/// The trees in each folder, which is listed once however many scenarios it holds.
#[derive(Default)]
pub struct Nearby(HashMap<PathBuf, Trees>);

impl Nearby {
    /// The tree beside `scenario` that it is named after, and any file of that name that serves it.
    pub fn files(&mut self, scenario: &Path) -> Vec<PathBuf> {
        let trees = self.0.entry(folder_of(scenario).to_owned()).or_insert_with_key(|it| list(it));
        let beside = |name: &OsStr| scenario.with_file_name(name);
        let only_declares = |name: &OsStr| {
            Build::new(&[beside(name)], Compiler::new()).is_ok_and(|it| it.only_declares())
        };
        trees.named_like(scenario, only_declares).into_iter().map(beside).collect()
    }
}

fn list(folder: &Path) -> Trees {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_tree = |file: PathBuf| Kind::of(&file).is_some_and(Kind::is_tree) && file.is_file();
    Trees::among(entries.filter(|entry| is_tree(entry.path())).map(|entry| entry.file_name()))
}
