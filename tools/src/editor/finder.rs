//! Finds the programs that the files of a workspace form.
//!
//! A file of parts may use names that only its importer declares, so it cannot be judged alone.
//! The programs that judge files are those of the trees that nothing imports, and those that are
//! put together from several files: by a scenario's `file` lines, or as `guard.xml` is with a
//! `guard.bt` that only declares.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::rc::Rc;

use treeherd_compiler::{Compiler, skim};

use super::files::{Entry, Overlay, is_scenario, kind, split};
use super::index::Index;
use super::programs::{Inputs, Members, Programs, ScenarioPrograms};
use crate::files::{Kind, Trees, only_declares};

impl Programs {
    /// Finds those of the open files, and of the files in `folders`.
    pub fn find(folders: &BTreeSet<String>, index: &mut Index, overlay: &mut Overlay) -> Self {
        let (names, trees) = Default::default();
        let mut finder = Finder { index, overlay, names, trees, found: Self::default() };
        let (wanted, beside) = finder.files(folders);
        let all = BTreeSet::from_iter(wanted.iter().chain(&beside));
        for &scenario in all.iter().filter(|path| is_scenario(path)) {
            let played = finder.played(scenario);
            finder.found.scenarios.insert(scenario.clone(), played);
        }
        let judges = finder.judges(&all);

        let mut found = finder.found;
        for inputs in judges {
            let files = &found.members[&inputs].files;
            if !files.is_disjoint(&wanted) {
                found.reported.extend(files.iter().cloned());
            }
            for file in files {
                found.judges.entry(file.clone()).or_default().push(inputs.clone());
            }
        }
        found.reported.extend(wanted.into_iter().filter(|path| is_scenario(path)));
        index.sweep();
        found
    }
}

struct Finder<'a, 'b> {
    index: &'a mut Index,
    overlay: &'a mut Overlay<'b>,
    /// The one path that each file goes by, by its identity.
    names: HashMap<String, String>,
    /// By folder.
    trees: HashMap<String, Trees>,
    found: Programs,
}

impl Finder<'_, '_> {
    /// The files that are open or in `folders`, and those that lie beside an open one, among which
    /// may be its importers and its scenarios.
    fn files(&mut self, folders: &BTreeSet<String>) -> (BTreeSet<String>, BTreeSet<String>) {
        let open = self.overlay.buffers;
        let mut wanted = BTreeSet::from_iter(open.keys().map(|path| self.name(path)));
        let mut by_folder = HashMap::<String, Vec<String>>::new();
        let mut pending = Vec::from_iter(folders.iter().cloned());
        while let Some(folder) = pending.pop() {
            by_folder.entry(folder).or_insert_with_key(|folder| {
                let names = self.list(folder, &mut pending);
                wanted.extend(names.iter().map(|name| self.name(&format!("{folder}{name}"))));
                names
            });
        }
        let mut beside = BTreeSet::new();
        for (folder, name) in open.keys().map(|path| split(path)) {
            // A buffer that has never been saved is in no folder.
            if !folder.is_empty() && !by_folder.contains_key(folder) {
                let names = self.list(folder, &mut Vec::new());
                beside.extend(names.iter().map(|name| self.name(&format!("{folder}{name}"))));
                by_folder.insert(folder.to_owned(), names);
            }
            by_folder.entry(folder.to_owned()).or_default().push(name.to_owned());
        }
        let trees = |names: Vec<String>| {
            Trees::among(BTreeSet::from_iter(names).into_iter().map(Into::into))
        };
        self.trees = by_folder.into_iter().map(|(folder, names)| (folder, trees(names))).collect();
        (wanted, beside)
    }

    /// The names of the files in `folder`. Its folders are added to `below`.
    fn list(&mut self, folder: &str, below: &mut Vec<String>) -> Vec<String> {
        let mut names = Vec::new();
        for entry in self.index.list(folder, self.overlay).iter() {
            match entry {
                Entry::File(name) => names.push(name.clone()),
                Entry::Folder(name) => below.push(format!("{folder}{name}/")),
            }
        }
        names
    }

    /// The path that the file at `path` goes by: the first under which it was met.
    fn name(&mut self, path: &str) -> String {
        let identity = self.index.summary(path, self.overlay).identity.clone();
        self.names.entry(identity).or_insert_with(|| path.to_owned()).clone()
    }

    fn played(&mut self, scenario: &str) -> ScenarioPrograms {
        let links = self.index.links(scenario, self.overlay);
        let tree = links.tree.as_deref();
        let own =
            if links.files.is_empty() { self.named_like(scenario) } else { links.files.clone() };
        let reloads = links.reloads.iter().filter_map(|written| {
            let files = written.iter().map(|name| skim::beside(scenario, name, self.overlay));
            let files = Vec::from_iter(files);
            Some((written.clone(), self.add(&files, tree)?))
        });
        ScenarioPrograms { reloads: reloads.collect(), own: self.add(&own, tree) }
    }

    /// The files that `treeherd test` would find for a scenario at `path`.
    fn named_like(&mut self, path: &str) -> Vec<String> {
        let folder = split(path).0;
        let beside = |name: &OsStr| format!("{folder}{}", name.display());
        let only_declares = |name: &OsStr| {
            let compilation = Compiler::new().compile(&[beside(name)], self.overlay);
            self.found.consulted.extend(compilation.files().map(str::to_owned));
            only_declares(&compilation)
        };
        let found = self.trees.get(folder).map(|it| it.named_like(Path::new(path), only_declares));
        found.into_iter().flatten().map(beside).collect()
    }

    /// Notes the program of `files`, if there are any.
    fn add(&mut self, files: &[String], tree: Option<&str>) -> Option<Inputs> {
        let files: Rc<[_]> = files.iter().map(|path| self.name(path)).collect();
        let (mut members, mut pending) = (Members::default(), files.to_vec());
        while let Some(path) = pending.pop() {
            let name = self.name(&path);
            if name != path && self.index.summary(&name, self.overlay).is_readable() {
                members.given.insert(name.clone());
            }
            if members.files.insert(name.clone()) {
                pending.extend_from_slice(&self.index.links(&name, self.overlay).files);
                let guessed = self.guessed_imports(&name);
                members.given.extend(guessed.iter().cloned());
                pending.extend(guessed);
            }
        }
        let has_xml = members.files.iter().any(|path| kind(path).is_some_and(Kind::is_xml));
        let inputs = Inputs { files, xml_root: tree.filter(|_| has_xml).map(str::to_owned) };
        (!inputs.files.is_empty()).then(|| {
            self.found.members.insert(inputs.clone(), members);
            inputs
        })
    }

    /// The programs that between them judge every tree among `files`.
    fn judges(&mut self, files: &BTreeSet<&String>) -> BTreeSet<Inputs> {
        let played = self.found.scenarios.values().flat_map(ScenarioPrograms::all);
        let mut played = Vec::from_iter(played.map(|inputs| inputs.files.to_vec()));
        played.retain(|files| files.iter().all(|it| self.is_source(it)));
        // What a scenario is played on is a tree, whatever it looks like.
        let mut trees = BTreeSet::from_iter(played.iter().flatten().cloned());
        trees.extend(
            files
                .iter()
                .filter(|it| self.index.summary(it, self.overlay).is_tree)
                .map(|&it| it.clone()),
        );

        let mut joined = BTreeSet::from_iter(played);
        for xml in trees.iter().filter(|path| kind(path).is_some_and(Kind::is_xml)) {
            joined.extend(Some(self.named_like(xml)).filter(|files| files.contains(xml)));
        }
        joined.retain(|files| files.len() > 1);

        let mut imported = HashSet::new();
        for tree in &trees {
            let links = self.index.links(tree, self.overlay);
            imported.extend(links.files.iter().map(|path| self.name(path)));
            imported.extend(self.guessed_imports(tree));
        }
        joined.retain(|files| !files.iter().all(|file| imported.contains(file)));
        let (parts, roots): (Vec<_>, Vec<_>) =
            trees.into_iter().partition(|it| imported.contains(it));

        // A part is left over only if it is in a cycle, or below one.
        let (mut judges, mut covered) = (Vec::new(), HashSet::new());
        for files in joined.into_iter().chain(roots.into_iter().chain(parts).map(|it| vec![it])) {
            if matches!(&files[..], [only] if covered.contains(only)) {
                continue;
            }
            let Some(inputs) = self.add(&files, None) else { continue };
            covered.extend(self.found.members[&inputs].files.iter().cloned());
            judges.push(inputs);
        }
        // A program of one file gives way to a later one that has that file in it.
        let mut later = HashSet::new();
        let mut is_needed = |inputs: &Inputs| {
            let is_needed = !matches!(&inputs.files[..], [only] if later.contains(only));
            later.extend(&self.found.members[inputs].files);
            is_needed
        };
        judges.into_iter().rev().filter(|inputs| is_needed(inputs)).collect()
    }

    /// The trees that the file at `path` seems to import, if it is broken. They stay its parts, so
    /// that they are not judged alone while it is being typed.
    fn guessed_imports(&mut self, path: &str) -> Vec<String> {
        let links = self.index.links(path, self.overlay);
        let mut names = Vec::from_iter(links.guessed.iter().map(|path| self.name(path)));
        names.retain(|it| self.is_source(it) && self.index.summary(it, self.overlay).is_tree);
        names
    }

    fn is_source(&mut self, path: &str) -> bool {
        !matches!(kind(path), Some(Kind::Compiled | Kind::Scenario))
            && self.index.summary(path, self.overlay).is_readable()
    }
}
