//! Tests on generated cases. This file runs a check on them, and shrinks one that fails.

mod differential;
mod explanations;
mod imported;
mod keeping;
mod lets;
mod probes;
mod regressions;
mod replays;
mod together;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use treeherd_tests::generate::{Case, Family, Profile};
use treeherd_tests::stage::Checked;

/// Multiplies the number of cases.
const SCALE: &str = "TREEHERD_SCALE";

/// Picks other cases.
const SEED: &str = "TREEHERD_SEED";

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}")))
}

/// Requires `check` to pass on `cases` of one kind.
fn for_all(profile: Profile, cases: u64, check: impl Fn(&Case) -> Checked) {
    for_each(profile, profile as u8, cases, check);
}

/// Makes a test of each of these functions for each [`Family`], as `function::family`.
macro_rules! test_each_family {
    ($($function:ident),* $(,)?) => {$(
        mod $function {
            use treeherd_tests::generate::Family;

            #[test]
            fn plain() {
                super::$function(Family::Plain);
            }

            #[test]
            fn holds() {
                super::$function(Family::Holds);
            }

            #[test]
            fn stores() {
                super::$function(Family::Stores);
            }

            #[test]
            fn mixed() {
                super::$function(Family::Mixed); }

            #[test]
            fn referring() {
                super::$function(Family::References);
            }

            #[test]
            fn claiming() {
                super::$function(Family::Claims);
            }

            #[test]
            fn becoming() {
                super::$function(Family::Trees);
            }

            #[test]
            fn society() {
                super::$function(Family::Together);
            }

        }
    )*};
}
pub(crate) use test_each_family;

/// What a family must reach of a count, for which `plain` is the least in the largest one.
pub fn share_of(family: Family, plain: usize) -> usize {
    let cases = |family: Family| family.profiles().iter().map(|(_, share)| share).sum::<usize>();
    // A few cases vary more than many do.
    if family == Family::Plain { plain } else { plain * cases(family) / cases(Family::Plain) / 4 }
}

/// Requires `check` to pass on the kinds of a family, with `times` each one's share of cases.
pub fn for_every_kind(family: Family, times: u64, check: impl Fn(&Case) -> Checked) {
    for &(profile, share) in family.profiles() {
        for_all(profile, share as u64 * times, &check);
    }
}

/// The same for the cases of any `strategy`, whose `salt` sets them apart from others'.
fn for_each<S: Strategy>(strategy: S, salt: u8, cases: u64, check: impl Fn(&S::Value) -> Checked) {
    let scale = setting(SCALE).unwrap_or(1);
    let seed = setting(SEED).unwrap_or(scale);
    let mut runner = TestRunner::new(Config {
        cases: u32::try_from(cases * scale).unwrap(),
        rng_seed: RngSeed::Fixed(seed << 8 | u64::from(salt)),
        failure_persistence: None,
        max_shrink_iters: 20_000,
        max_shrink_time: 60_000,
        ..Config::default()
    });
    match runner.run(&strategy, |case| check(&case).map_err(TestCaseError::fail)) {
        Err(TestError::Fail(why, case)) => panic!("{SEED}={seed}: {case:?}\n{why}"),
        other => other.unwrap(),
    }
}
