//! Renaming across programs and their scenarios: all of it, or none.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::rc::Rc;

use treeherd_compiler::analysis::Place;

use super::Workspace;
use super::build::Build;
use super::files::{Files, Overlay, split};
use super::programs::{Inputs, ScenarioPrograms};
use super::references::{Named, in_order, place, symbol_at};

const NO_NAME: &str = "there is no name here that can be changed";

/// The part of a rename that is in trees.
#[derive(Default)]
struct Reach {
    places: HashSet<Place>,
    /// Each program with one of the places in it.
    programs: BTreeSet<Inputs>,
}

impl<F: Files> Workspace<F> {
    /// The range of the name at `offset`.
    ///
    /// # Errors
    ///
    /// With the reason, if there is nothing there that can be renamed.
    pub fn prepare_rename(&mut self, path: &str, offset: usize) -> Result<Range<usize>, String> {
        let (range, named) = self.named_at(path, offset).ok_or(NO_NAME)?;
        let Named::Declared(declarations) = named else { return Ok(range) };
        for declaration in declarations {
            for inputs in self.programs.containing(&declaration.path) {
                let build = self.build(&inputs);
                let Some(analysis) = build.analysis() else { continue };
                let Some(symbol) = symbol_at(analysis, &declaration) else { continue };
                analysis.can_rename(symbol.id).map_err(|why| refusal(&inputs, path, why))?;
            }
        }
        Ok(range)
    }

    /// The text for each place that must change if the name at `offset` is to be `name`, by path
    /// and then by range. They are in every program that shares it, and in their scenarios.
    ///
    /// # Errors
    ///
    /// With the reason, if any of those would no longer mean what it does.
    pub fn rename(
        &mut self,
        path: &str,
        offset: usize,
        name: &str,
    ) -> Result<Vec<(Place, String)>, String> {
        // An edit to a file that has changed unnoticed would damage it.
        self.index.doubt_all_under("");
        let declarations = match self.named_at(path, offset).ok_or(NO_NAME)?.1 {
            Named::Declared(declarations) => declarations,
            Named::InScenario(_) => {
                let edits = self.stage(path)?.scenario().rename_own(offset, name)?;
                return Ok(edits
                    .into_iter()
                    .map(|(range, text)| (place(path, range), text))
                    .collect());
            }
        };
        let reach = self.reach(declarations, path, name)?;
        let renamed = self.build_renamed(&reach, name)?;
        let mut edits = Vec::from_iter(reach.places.into_iter().map(|it| (it, name.to_owned())));
        for scenario in self.programs.played_on(&reach.programs) {
            let builds = self.builds_for(&scenario, |this, inputs| {
                renamed.get(inputs).cloned().unwrap_or_else(|| this.build(inputs))
            });
            let followed = self.stage(&scenario)?.scenario().follow_rename(&builds.programs());
            let followed = followed.map_err(|why| format!("in `{}`: {why}", split(&scenario).1))?;
            edits.extend(followed.into_iter().map(|(range, text)| (place(&scenario, range), text)));
        }
        edits.sort_by(|(a, _), (b, _)| (&a.path, a.range.start).cmp(&(&b.path, b.range.start)));
        Ok(edits)
    }

    /// All that must be renamed along with `pending`. If two programs each declare a key that a
    /// file of parts uses, neither can rename it alone. Nor can the two sides of a `reload`.
    fn reach(
        &mut self,
        mut pending: Vec<Place>,
        asked_in: &str,
        name: &str,
    ) -> Result<Reach, String> {
        let (mut reach, mut done) = (Reach::default(), HashSet::new());
        reach.places.extend(pending.iter().cloned());
        while !pending.is_empty() {
            let mut by_program = BTreeMap::<_, Vec<_>>::new();
            for same_file in in_order(pending.drain(..)).chunk_by(|a, b| a.path == b.path) {
                for inputs in self.programs.containing(&same_file[0].path) {
                    by_program.entry(inputs).or_default().extend_from_slice(same_file);
                }
            }
            for (inputs, places) in by_program {
                let build = self.build(&inputs);
                let Some(analysis) = build.analysis() else { continue };
                let scenarios = self.programs.played_on(&BTreeSet::from([inputs.clone()]));
                for place in places {
                    let Some(symbol) = symbol_at(analysis, &place) else {
                        let why = format!("the name in `{}` is unknown", split(&place.path).1);
                        return Err(refusal(&inputs, "", why));
                    };
                    if !done.insert((inputs.clone(), symbol.id)) {
                        continue;
                    }
                    let found = analysis.rename(symbol.id, name);
                    let mut found = found.map_err(|why| refusal(&inputs, asked_in, why))?;
                    for scenario in &scenarios {
                        found.extend(self.stage(scenario)?.scenario().counterparts(&symbol.place));
                    }
                    pending.extend(found.into_iter().filter(|it| reach.places.insert(it.clone())));
                }
                reach.programs.insert(inputs);
            }
        }
        Ok(reach)
    }

    /// The programs as they will be, for their scenarios to follow.
    fn build_renamed(
        &mut self,
        reach: &Reach,
        name: &str,
    ) -> Result<BTreeMap<Inputs, Rc<Build>>, String> {
        let mut buffers = self.buffers.clone();
        for places in in_order(reach.places.iter().cloned()).chunk_by(|a, b| a.path == b.path) {
            let path = &places[0].path;
            let old = self.text(path).ok_or_else(|| format!("cannot read `{path}`"))?;
            let (mut new, mut copied) = (String::new(), 0);
            for Place { range, .. } in places {
                new.extend([&old[copied..range.start], name]);
                copied = range.end;
            }
            buffers.insert(path.clone(), (new + &old[copied..]).into());
        }
        let mut overlay = Overlay { files: &mut self.files, buffers: &buffers };
        let played = self.programs.scenarios.values().flat_map(ScenarioPrograms::all);
        let played = BTreeSet::from_iter(played.filter(|inputs| reach.programs.contains(inputs)));
        let build = |inputs: &Inputs| {
            let members = &self.programs.members[inputs];
            (inputs.clone(), Rc::new(Build::new(inputs, members, &mut overlay)))
        };
        Ok(played.into_iter().map(build).collect())
    }
}

/// `why`, with the program that it is true of, unless that is the file at hand.
fn refusal(inputs: &Inputs, asked_in: &str, why: impl ToString) -> String {
    match &inputs.files[0] {
        root if root == asked_in => why.to_string(),
        root => format!("in the program of `{}`: {}", split(root).1, why.to_string()),
    }
}
