//! Every call, when a pipe closes, a folder is in a file's place, or the disk is full.

use std::fs;

use crate::calls::{self, contents, sandbox};

#[test]
fn a_closed_pipe_changes_no_exit_code_and_no_file() {
    let closed = || std::io::pipe().unwrap().1;
    let [heard, unheard] = [sandbox(), sandbox()];
    let code = |line: &str| {
        unheard.command(line).stdout(closed()).stderr(closed()).status().unwrap().code()
    };
    for call in calls::all() {
        heard.run(&call.line()).ends(0, "");
        assert_eq!(code(&call.line()), Some(0), "{call:?}");
        assert!(contents(&heard) == contents(&unheard), "{call:?}");
        for input in call.files("<") {
            assert_eq!(code(&call.line_with(input, "gone.bt")), Some(1), "{call:?}");
        }
        assert_eq!(code(&format!("--no {}", call.line())), Some(2), "{call:?}");
    }
}

#[test]
fn a_folder_in_place_of_a_file_is_named_and_left_alone() {
    let sandbox = sandbox();
    for call in calls::all() {
        for file in call.files("<>+") {
            let (path, aside) = (sandbox.path(file), sandbox.path("aside"));
            let existed = fs::rename(&path, &aside).is_ok();
            fs::create_dir_all(&path).unwrap();
            let before = contents(&sandbox);

            let ran = sandbox.run(&call.line());
            let (said, name) = (ran.err + &ran.out, path.file_name().unwrap().to_str().unwrap());
            // `test` and `fmt` look inside a folder, and `new` refuses whatever is there.
            let causes = ["it is a folder", "found no ", "exists already"];
            assert!(causes.iter().any(|cause| said.contains(cause)), "{call:?}: {said}");
            assert!(ran.code == Some(1) && said.contains(name), "{call:?}: {said}");
            assert!(contents(&sandbox) == before, "{call:?}");

            fs::remove_dir(&path).unwrap();
            if existed {
                fs::rename(&aside, &path).unwrap();
            }
        }
    }
}

#[test]
fn an_output_needs_a_name_and_a_folder_that_exists() {
    let sandbox = sandbox();
    let before = contents(&sandbox);
    for call in calls::all() {
        for output in call.files(">") {
            sandbox.run(&call.line_with(output, "-")).ends(2, "standard output");
            sandbox.run(&call.line_with(output, "no/such")).ends(1, "cannot write `no/such`");
            sandbox.run(&call.line_with(output, "such/")).ends(1, "cannot write `such/`");
        }
    }
    assert!(contents(&sandbox) == before);
}

#[cfg(target_os = "linux")]
mod full_disk {
    use std::process::Command;

    use super::*;
    use crate::sandbox::{Ran, Sandbox};

    fn full() -> fs::File {
        fs::File::options().write(true).open("/dev/full").unwrap()
    }

    #[test]
    fn under_standard_output_is_an_error_if_anything_was_lost() {
        let [roomy, cramped] = [sandbox(), sandbox()];
        for call in calls::all() {
            let ran = Ran::from(cramped.command(&call.line()).stdout(full()));
            match roomy.run(&call.line()).out.as_str() {
                "" => ran.ends(0, ""),
                _ => ran.ends(1, "the disk is full"),
            };
        }
    }

    #[test]
    fn under_standard_error_changes_no_exit_code() {
        let sandbox = sandbox();
        for call in calls::all() {
            let code = |line: String| Ran::from(sandbox.command(&line).stderr(full())).code;
            assert_eq!(code(call.line()), Some(0), "{call:?}");
            for input in call.files("<") {
                assert_eq!(code(call.line_with(input, "gone.bt")), Some(1), "{call:?}");
            }
        }
    }

    #[test]
    fn under_an_output_that_is_a_device_is_an_error_and_a_closed_pipe_is_not() {
        let sandbox = sandbox();
        for call in calls::all() {
            for output in call.files(">") {
                sandbox.run(&call.line_with(output, "/dev/full")).ends(1, "the disk is full");
            }
        }
        // More than a pipe holds, so its reader leaves in the middle.
        sandbox.write("wide.bt", format!("action A tree Main {{ {} }}", "A ".repeat(2_000)));
        let script =
            r#"set -o pipefail; "$0" graph wide.bt --format svg -o /dev/stdout | head -c 1"#;
        assert_eq!(shell(&sandbox, script).ok(), "<");
    }

    /// Runs `script` with the command as its `$0`.
    fn shell(sandbox: &Sandbox, script: &str) -> Ran {
        let mut bash = Command::new("bash");
        bash.args(["--posix", "-c", script, env!("CARGO_BIN_EXE_treeherd")]);
        Ran::from(bash.current_dir(sandbox.path("")))
    }

    /// A limit of one block on the size of files lets each write begin, and then stops it.
    #[test]
    fn in_the_middle_of_a_file_leaves_everything_as_it_was() {
        for call in calls::all().filter(|call| !call.files(">+").is_empty()) {
            let sandbox = sandbox();
            let attempt = || {
                let before = contents(&sandbox);
                let script = format!(r#"ulimit -f 1; exec "$0" {}"#, call.line());
                shell(&sandbox, &script).ends(1, "cannot write");
                assert!(contents(&sandbox) == before, "{call:?}");
            };
            attempt();
            if !call.files(">").is_empty() {
                sandbox.run(&call.line()).ends(0, "");
                attempt();
            }
        }
    }
}
