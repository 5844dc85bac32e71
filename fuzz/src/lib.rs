//! What the targets share. What each does with its input is in `treeherd_tests::hostile`.

pub mod mutate;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use libfuzzer_sys::Corpus;

/// Defines a target from a function of `hostile` and one of [`mutate`].
#[macro_export]
macro_rules! target {
    ($feed:ident, $mutate:ident) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| -> libfuzzer_sys::Corpus {
            $crate::try_input(treeherd_tests::hostile::$feed, input)
        });
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate::apply($crate::mutate::$mutate, buffer, size, most, seed)
        });
    };
}

/// Feeds one input, and says if it may join the corpus. Few refused ones may: what is bred from
/// them is refused too, and they would crowd out the rest.
pub fn try_input(feed: fn(&[u8]) -> bool, input: &[u8]) -> Corpus {
    let began = Instant::now();
    let is_accepted = feed(input);
    count(is_accepted, began.elapsed());
    let is_lucky = || input.iter().fold(0, |sum, byte| byte.wrapping_add(sum)) < 16;
    if is_accepted || is_lucky() { Corpus::Keep } else { Corpus::Reject }
}

/// Now and then prints how much of the run has got past every refusal.
fn count(is_accepted: bool, time: Duration) {
    static TOTALS: Mutex<[(u64, Duration); 2]> = Mutex::new([(0, Duration::ZERO); 2]);
    let [all, accepted] = &mut *TOTALS.lock().unwrap();
    *all = (all.0 + 1, all.1 + time);
    if is_accepted {
        *accepted = (accepted.0 + 1, accepted.1 + time);
    }
    if all.0.is_multiple_of(10_000) {
        let (inputs, time) = (100 * accepted.0 / all.0, 100.0 * accepted.1.div_duration_f64(all.1));
        eprintln!("accepted {inputs}% of the inputs, which took {time:.0}% of the time");
    }
}
