//! These tests cover the parts of file discovery that depend on the process's environment.
#![cfg(unix)]

use crate::support::project::Project;

const INVALID_MODEL: &str = "[Parameter]\np (int) : 1, 2\n[Constraint]\nq = 1\n";

/// Runs `check` on the directory `repository` after `script`, and asserts that it reports only
/// `sub/m.acts`. The user's global ignore file has a pattern that is anchored to the repository.
#[track_caller]
fn check_global_ignores(script: &str) {
    let project = Project::new(&[
        ("home/.config/git/ignore", "/m.acts\n"),
        ("repository/.git/HEAD", ""),
        ("repository/m.acts", INVALID_MODEL),
        ("repository/sub/m.acts", INVALID_MODEL),
    ]);
    let outcome = project.shell(&format!(
        r#"root=$PWD; export HOME="$root/home"; unset XDG_CONFIG_HOME GIT_CONFIG_GLOBAL
        {script}
        faultsmith check --format short "$root/repository""#
    ));
    let stdout = outcome.assert_status(1).stdout;
    let [diagnostic] = stdout.lines().collect::<Vec<_>>()[..] else { panic!("{stdout}") };
    assert!(diagnostic.contains("sub/m.acts:4"), "{diagnostic}");
}

#[test]
fn global_ignores_are_relative_to_the_repository() {
    for working_directory in [".", "home", "repository"] {
        check_global_ignores(&format!("cd {working_directory}"));
    }
}

#[test]
fn a_deleted_working_directory_does_not_affect_a_search() {
    check_global_ignores("mkdir deleted; cd deleted; rmdir ../deleted");
}
