use crate::support::project::Project;

#[test]
fn every_language_gets_a_parser_and_queries() {
    let project = Project::new(&[]);
    project.run("setup grammars runtime").assert_success();
    for name in ["acts", "kiss2", "faultseeds", "universe", "faultmatrix"] {
        let (library, symbol) =
            (project.bytes(&format!("runtime/parser/{name}.so")), format!("tree_sitter_{name}"));
        assert!(memchr::memmem::find(&library, symbol.as_bytes()).is_some(), "{name}");
        assert!(project.read(&format!("runtime/queries/{name}/highlights.scm")).contains('@'));
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_subcommand() {
    let script = Project::new(&[]).run("completions bash").assert_success().stdout
        + "COMP_WORDS=(faultsmith fault tog) COMP_CWORD=2\n\
           _faultsmith faultsmith tog fault; echo \"${COMPREPLY[@]}\"";
    let mut bash = std::process::Command::new("bash");
    let project = Project::new(&[("script", &script)]);
    assert_eq!(bash.arg(project.path("script")).output().unwrap().stdout, b"toggle\n");
}
