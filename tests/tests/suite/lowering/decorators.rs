//! Decorators that a `.bt` file defines.

use super::scene;

#[test]
fn a_skip_passes_through_whatever_the_decorator_makes_of_results() {
    for decorator in ["Around", "Contrary", "Twice"] {
        let skipped = format!("<{decorator}><Note _skipIf='level == 0'/></{decorator}>");
        for parent in ["Sequence", "Fallback"] {
            let mut scene = scene(&format!("<{parent}>{skipped}<Work/></{parent}>"));
            assert_eq!(scene.next(), ["start Work"], "{decorator} in {parent}");
        }
    }
}

#[test]
fn an_earlier_skip_is_not_taken_for_the_decorators_own_result() {
    let mut scene =
        scene("<Sequence><Around><Note _skipIf='level == 0'/></Around><Work/></Sequence>");
    assert_eq!(scene.next(), ["start Work"]);
    scene.finish("Work");
    scene.tick();
    scene.set(0, "flag", true);
    assert!(scene.next().is_empty());
    scene.set(0, "flag", false);
    scene.set(0, "level", 1);
    assert_eq!(scene.next(), ["call Note", "start Work"]);
}
