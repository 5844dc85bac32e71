//! Generates the bindings under test.

use treeherd_bindings::Builder;

fn main() {
    treeherd_bindings::build("trees/scout.bt");
    Builder::new("trees/scout.bt").name("stripped").strip(true).deny_warnings(true).build();
}
