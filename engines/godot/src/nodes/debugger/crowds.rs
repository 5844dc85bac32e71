//! Which crowds there are, and what the viewer calls them.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use crate::nodes::{TreeherdCrowd, living};

/// Those that have a herd, oldest first. It is kept with or without a debugger, which may come later.
static CROWDS: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

fn ids() -> MutexGuard<'static, Vec<InstanceId>> {
    CROWDS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add_crowd(crowd: InstanceId) {
    ids().push(crowd);
}

pub fn remove_crowd(crowd: InstanceId) {
    ids().retain(|&other| other != crowd);
}

/// Leaves out those that are about to go, so that a successor can have their name.
pub fn all() -> Vec<Gd<TreeherdCrowd>> {
    let crowds = ids().clone().into_iter().filter_map(|id| living::<TreeherdCrowd>(Some(id)));
    crowds.filter(|crowd| !crowd.bind().is_deserted()).collect()
}

/// A crowd keeps its first name, even if it is moved or given another file.
#[derive(Default)]
pub struct Names(HashMap<InstanceId, String>);

impl Names {
    pub fn of(&mut self, crowd: &Gd<TreeherdCrowd>) -> &str {
        if !self.0.contains_key(&crowd.instance_id()) {
            self.0.retain(|&id, _| {
                living::<TreeherdCrowd>(Some(id)).is_some_and(|it| !it.bind().is_deserted())
            });
            let plain = plain_name(crowd);
            let numbered = (2..).map(|number| format!("{plain} ({number})"));
            let is_free = |name: &String| self.0.values().all(|other| other != name);
            let name = std::iter::once(plain.clone()).chain(numbered).find(is_free);
            self.0.insert(crowd.instance_id(), name.unwrap_or(plain));
        }
        &self.0[&crowd.instance_id()]
    }
}

/// The node's name, or its file's if Godot has made that up, as in `@TreeherdCrowd@7`.
fn plain_name(crowd: &Gd<TreeherdCrowd>) -> String {
    let name = crowd.get_name().to_string();
    match crowd.bind().behavior() {
        Some(behavior) if name.is_empty() || name.starts_with('@') || name == "TreeherdCrowd" => {
            behavior.bind().name().trim_start_matches("res://").into()
        }
        _ => name,
    }
}
