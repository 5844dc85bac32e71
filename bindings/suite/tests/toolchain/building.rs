//! The build script under cargo.

use crate::project::{MAIN, Project, WARRIOR};

#[test]
fn a_game_links_only_the_vm() {
    let project = Project::new();
    let said = project.cargo("run").passes(&["warrior 7 attacks"]);
    assert!(!said.contains("warning"), "{said}");
    let linked = project.cargo("tree --edges normal --prefix none").passes(&[]);
    let ours: Vec<_> = linked.lines().filter(|line| line.starts_with("treeherd")).collect();
    assert!(matches!(ours[..], [only] if only.starts_with("treeherd-vm ")), "{linked}");
}

#[test]
fn a_missing_or_mistyped_action_does_not_compile() {
    let project = Project::new();
    project.write("warrior.bt", &WARRIOR.replace("Patrol", "Stroll"));
    project.cargo("build").fails(&["missing: `stroll`", "`patrol` is not a member of trait"]);

    project.write("warrior.bt", &WARRIOR.replace("action RunAway", "action RunAway(by: int = 1)"));
    let by_float = "run_away(&mut self, _: &mut Call<'_>, _: Ticket, _: f32";
    let main = MAIN.replace("run_away(&mut self, _: &mut Call<'_>, _: Ticket", by_float);
    project.write("src/main.rs", &main.replace("HAS_TARGET, true", "HEALTH, true"));
    project.cargo("build").fails(&["expected `i32`, found `f32`", "expected `i32`, found `bool`"]);
}

#[test]
fn diagnostics_show_in_cargo_s_output() {
    let project = Project::new();
    project.write("warrior.bt", &WARRIOR.replace("{ Attack }", "{ Atack }"));
    project.cargo("build").fails(&["no node called `Atack`", "warrior.bt:9:", "mean `Attack`?"]);

    project.write("warrior.bt", &format!("blackboard {{ spare: int }}\n{WARRIOR}"));
    project.cargo("build").passes(&["warning", "`spare`", "warrior.bt:1:14"]);
    project.script(r#"Builder::new("warrior.bt").deny_warnings(true).build();"#);
    project.cargo("build").fails(&["`spare`"]);
}

#[test]
fn every_mistake_in_a_script_is_reported() {
    let project = Project::new();
    project.script(
        r#"build("warrior.bt"); build("old/Warrior.bt"); build("lost.bt");
        Builder::new("warrior.bt").name("../up").build();"#,
    );
    project.cargo("build").fails(&["two trees would write", "`lost.bt`", "has a folder in it"]);
}

#[test]
fn editing_an_import_or_a_second_file_rebuilds() {
    let project = Project::new();
    project.script(r#"Builder::new("warrior.bt").file("more.bt").build();"#);
    project
        .write("warrior.bt", &format!("import \"ai/low.bt\"\n{}", WARRIOR.replace("500", "LOW")));
    project.write("ai/low.bt", "const LOW = 500");
    project.write("more.bt", "tree Sentry { Patrol }");
    project.cargo("run").passes(&["attacks"]);
    project.write("notes.txt", "This is no source.");
    assert!(!project.cargo("build").passes(&[]).contains("Compiling"));

    project.write("ai/low.bt", "const LOW = 5000");
    assert!(!project.cargo("run").passes(&[]).contains("attacks"), "now he runs away");
    project.write("more.bt", "action Sleep tree Sentry { Sleep }");
    project.cargo("build").fails(&["missing: `sleep`"]);
}
