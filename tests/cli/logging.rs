use crate::support::project::Project;

#[test]
fn the_log_goes_to_standard_error_only_on_request() {
    let project = Project::from_examples();
    let command = "faultsmith fault list -C faults";
    let quiet = project.shell(command).assert_success();
    assert_eq!(quiet.stderr, "");
    for (script, has_debug_events) in [
        (format!("{command} -v"), false),
        (command.replace("faultsmith", "faultsmith -vv"), true),
        (format!("FAULTSMITH_LOG=faultsmith::commands=debug {command}"), true),
    ] {
        let output = project.shell(&script).assert_success();
        assert_eq!(output.stdout, quiet.stdout);
        assert!(output.stderr.contains("finished `fault list`"), "{}", output.stderr);
        assert_eq!(output.stderr.contains("DEBUG"), has_debug_events, "{}", output.stderr);
    }
    project
        .shell(&format!("FAULTSMITH_LOG=faultsmith=loud {command}"))
        .assert_refused("FAULTSMITH_LOG");
}
