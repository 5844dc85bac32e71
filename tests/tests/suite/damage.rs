//! A damaged compiled file is refused. One whose checksum was mended is refused or runs safely.

use std::panic::catch_unwind;

use treeherd_tests::hostile;
use treeherd_vm::Program;

use crate::support::{EVERY_NODE, WARRIOR};

fn compiled(text: &str, strip: bool) -> Vec<u8> {
    let mut read = |_: &str| Ok(text.as_bytes().to_vec());
    let compiler = treeherd_compiler::Compiler::new().strip(strip);
    compiler.compile(&["test.bt"], &mut read).into_bytes().unwrap()
}

/// Every truncation of `file`, and for each byte its flip by the masks that `masks` gives.
fn damaged<const N: usize>(
    file: &[u8],
    masks: fn(usize) -> [u8; N],
) -> impl Iterator<Item = (String, Vec<u8>)> {
    let cuts = (0..file.len()).map(|length| (format!("cut to {length}"), file[..length].to_vec()));
    let flip = move |at: usize| {
        masks(at).map(|mask| {
            let mut file = file.to_vec();
            file[at] ^= mask;
            (format!("byte {at} flipped by {mask:#x}"), file)
        })
    };
    cuts.chain((0..file.len()).flat_map(flip))
}

#[test]
fn every_truncation_and_flip_is_refused() {
    let file = compiled(WARRIOR, false);
    for (what, file) in damaged(&file, |_| [1, 2, 4, 8, 16, 32, 64, 128, 255]) {
        assert!(Program::load(&file).is_err(), "{what} was accepted");
    }
}

/// Returns how many of the files were accepted.
fn run_resealed(files: impl Iterator<Item = (String, Vec<u8>)>) -> usize {
    files.filter(|(what, file)| catch_unwind(|| hostile::compiled(file)).expect(what)).count()
}

#[test]
fn past_the_checksum_a_small_file_is_refused_or_runs() {
    assert!(run_resealed(damaged(&compiled(WARRIOR, false), |_| [1, 255])) > 100);
}

#[test]
fn past_the_checksum_a_file_with_every_node_is_refused_or_runs() {
    assert!(run_resealed(damaged(&compiled(EVERY_NODE, true), |at| [1 << (at / 4 % 3)])) > 100);
}

#[test]
fn a_misaligned_file_loads() {
    let file = compiled(WARRIOR, false);
    for offset in 0..16 {
        let shifted = [&vec![0; offset][..], &file].concat();
        let program = Program::load(&shifted[offset..]).unwrap();
        assert!(program.nodes("Warrior").unwrap().all(|node| node.position().is_some()));
    }
}
