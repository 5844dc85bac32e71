//! Any bytes as the choices of the generator.

use crate::generate::{Case, Change};
use crate::stage::keeping::{rolled_back, undisturbed};
use crate::stage::{Checked, compare, recorded};

/// Holds the VM against the walker on the case that all but the first byte choose. That one may add
/// saves, rollbacks, reloads or a recorder.
pub fn differential(bytes: &[u8]) -> bool {
    let Some((&trial, choices)) = bytes.split_first() else { return false };
    let case = Case::chosen(choices);
    play(&case, trial).unwrap_or_else(|problem| panic!("{case:?}\n{problem}"));
    true
}

fn play(case: &Case, trial: u8) -> Checked {
    let (program, script, setup) = (&case.compile()?, &case.script[..], case.setup);
    compare(program, script, setup)?;
    match trial % 16 {
        0 => undisturbed(program, program, script, setup),
        1 => rolled_back(program, script, setup),
        2 => recorded::faithful(program, script, setup).map(drop),
        3 | 4 => case.play_edited(&Change::ALL, 2, |_| Ok(())),
        _ => Ok(()),
    }
}
