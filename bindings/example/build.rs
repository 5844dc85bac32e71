fn main() {
    treeherd_bindings::build("warrior.bt");
    treeherd_bindings::Builder::new("porter.bt").strip(true).deny_warnings(true).build();
}
