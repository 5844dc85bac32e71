//! The fuzz targets on a few of their seeds, and on what they have found.

use treeherd_tests::hostile::TARGETS;

#[test]
fn every_target_has_seeds_that_it_accepts() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        let tried = Vec::from_iter(seeds.iter().step_by(seeds.len().div_ceil(12)));
        let accepted = tried.iter().filter(|seed| (target.feed)(seed)).count();
        assert!(accepted * 4 > tried.len(), "{}: {accepted} of {}", target.name, tried.len());
    }
}

#[test]
fn every_target_has_its_binary() {
    let manifest = include_str!("../../../fuzz/Cargo.toml");
    assert_eq!(manifest.matches("[[bin]]").count(), TARGETS.len());
    for target in TARGETS {
        assert!(manifest.contains(&format!("fuzz_targets/{}.rs", target.name)), "{}", target.name);
    }
}
