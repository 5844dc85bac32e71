//! The manual's first page is the example.

#[test]
fn the_manual_quotes_the_example() {
    let manual = include_str!("../../../../docs/bevy.md");
    let first = |fence: &str| manual.split(fence).nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(first("```bt\n"), include_str!("../../examples/assets/guard.bt"));
    assert!(include_str!("../../examples/guard.rs").contains(first("```rust\n")));
}
