//! The strings that the game has given a crowd. The VM frees none by itself.

use std::mem::take;

use bevy_platform::collections::HashSet;
use treeherd_vm::{Crowd, StringId};

use super::Log;

/// How many strings there must be before any is released.
const FLOOR: usize = 1 << 16;

#[derive(Default)]
pub struct Strings {
    /// Those given since the last collection. They survive the next, because an event's field or a
    /// `finally` may hold one, and those cannot be searched.
    recent: HashSet<StringId>,
    older: HashSet<StringId>,
}

impl Strings {
    pub fn intern(&mut self, text: &str, crowd: &mut Crowd, log: &mut Log) -> Option<StringId> {
        let id = log.check(crowd.intern(text))?;
        self.recent.insert(id);
        Some(id)
    }

    /// Once enough have been given, releases the older ones that no key holds.
    pub fn collect(&mut self, crowd: &mut Crowd) {
        if self.recent.len() < FLOOR.max(crowd.len()) {
            return;
        }
        let program = crowd.program();
        let mut kept = take(&mut self.recent);
        for name in program.keys().map(|key| key.name()) {
            if let Ok(key) = program.key::<StringId>(name) {
                kept.extend(crowd.agents().flat_map(|agent| crowd.get(agent, key)));
            }
            kept.extend(program.shared::<StringId>(name).and_then(|key| crowd.get_shared(key)));
        }
        self.older.difference(&kept).for_each(|&id| _ = crowd.release(id));
        self.older = kept;
    }
}

#[cfg(all(test, feature = "compiler"))]
mod tests {
    use treeherd_vm::{Options, Program};

    use super::*;

    #[test]
    fn endless_strings_fit_in_a_bounded_table_and_held_ones_stay() {
        let text = "blackboard { name: string } shared { town: string } tree T { running }";
        let bytes = treeherd_compiler::compile_text("t.bt", text).into_bytes().unwrap();
        let program = Program::load(&bytes).unwrap();
        let options = Options::new().max_strings(2 * FLOOR + 2);
        let mut crowd = Crowd::with_options(&program, "T", options).unwrap();
        let (mut strings, mut log) = (Strings::default(), Log::new(&Default::default(), "T"));

        let [name, town] =
            ["Ann", "Ely"].map(|it| strings.intern(it, &mut crowd, &mut log).unwrap());
        let agent = crowd.spawn();
        crowd.set(agent, program.key("name").unwrap(), name).unwrap();
        crowd.set_shared(program.shared("town").unwrap(), town).unwrap();
        for number in 0..3 * FLOOR {
            assert!(strings.intern(&number.to_string(), &mut crowd, &mut log).is_some());
            strings.collect(&mut crowd);
        }
        assert_eq!([name, town].map(|id| crowd.text(id)), [Some("Ann"), Some("Ely")]);
    }
}
