use crate::sandbox::Sandbox;

#[test]
fn every_shell_gets_the_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(sandbox.run(&format!("completions {shell}")).ok().contains("deny-warnings"));
    }
    sandbox.run("completions dos").ends(2, "bash");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_flags_and_values() {
    let script = Sandbox::new().run("completions bash").ok();
    for (typed, offered) in
        [("insp", "inspect"), ("compile --str", "--strip"), ("bench --drive po", "polling")]
    {
        let press_tab = format!(
            r#"COMP_WORDS=(treeherd {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _treeherd treeherd "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        );
        let mut bash = std::process::Command::new("bash");
        let ran = crate::sandbox::Ran::from(bash.arg("-c").arg(format!("{script}\n{press_tab}")));
        assert_eq!(ran.ok().trim(), offered);
    }
}
