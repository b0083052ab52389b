//! A write that is cut off leaves every file whole, and an output that fails gets no panic.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::project::Project;

/// Each after the commands that prepare for it.
const WRITES: [(&str, &str); 13] = [
    ("", "fault toggle F_AB_1 -C faults"),
    ("", "fault seed faults/leap.c:18"),
    ("", "fault rename F_AB_1 F_AB_7 -C faults"),
    ("", "fault remove F_AB_1 -C faults"),
    ("", "fault mark F_AB_1 easy -C faults"),
    ("fault apply -C faults --out out", "fault apply F_AB_1 -C faults --out out"),
    ("fault seed java/A.java:1 --initials AB", "fault toggle F_A_AB_1 -C java"),
    ("", "fmt machines/untidy.kiss2"),
    ("", "check --fix machines/untidy.kiss2"),
    ("", "model generate models/checkout.acts -o suite"),
    ("", "fsm derive machines/door.dot -o suite"),
    ("", "fsm minimize machines/turnstile.kiss2 -o machines/turnstile.kiss2"),
    ("", "setup helix"),
];

/// The kernel kills the process at the first write past `ulimit -f`, which counts 512 bytes.
#[test]
fn a_kill_during_a_write_leaves_each_file_as_it_was_or_as_it_would_be() {
    for (preparation, command) in WRITES {
        let [before, after, outcomes @ ..] =
            ["exit", "", "ulimit -f 0", "ulimit -f 1"].map(|cap| {
                let project = Project::from_examples();
                project.write("java/A.java", "int a;\n".repeat(200));
                project
                    .write("machines/untidy.kiss2", format!(".p 1\n{}", "0  a a 0\n".repeat(200)));
                project.write("suite", "an earlier one");
                project.write("helix/languages.toml", "# mine\n");
                if !preparation.is_empty() {
                    project.run(preparation).assert_success();
                }
                let script =
                    format!("export XDG_CONFIG_HOME=\"$PWD\"\n{cap}\nfaultsmith {command}");
                (project.shell(&script).status, project.files())
            });
        assert!(after.0 == 0 && after.1 != before.1 && outcomes[0].0 > 128, "{command}");
        for (_, left) in outcomes {
            for name in before.1.keys().chain(after.1.keys()) {
                let whole = [before.1.get(name), after.1.get(name)];
                assert!(whole.contains(&left.get(name)), "{command}: {}", name.display());
            }
        }
    }
}

const PRINTING: [&str; 10] = [
    "--help",
    "explain",
    "completions bash",
    "check",
    "check --format sarif",
    "fault list -C faults",
    "fault diff F_AB_1 -C faults",
    "model generate models/checkout.acts",
    "fsm derive machines/door.dot",
    "fsm draw machines/door.dot",
];

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::from_examples();
    for command in PRINTING {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(command);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(0), "{command:?}");
    }
}

#[test]
fn a_full_disk_is_named() {
    let project = Project::from_examples();
    for command in &PRINTING[1..] {
        project.shell(&format!("faultsmith {command} > /dev/full")).assert_refused("No space left");
    }
    project.run("fsm derive machines/door.dot -o /dev/full").assert_refused("No space left");
}

/// Changes to several files, each after the command that prepares for it.
const MULTI_FILE_CHANGES: [(&str, &str); 4] = [
    ("", "fault rename F_AB_1 F_AB_7 -C faults"),
    ("", "fault seed java/A.java:1"),
    ("fault seed java/A.java:1; faultsmith fault on F_A_XX_1 -C java", "fault off -C java"),
    (
        "fault apply -C faults --out out; rm faults/old.txt",
        "fault apply F_AB_1 -C faults --out out",
    ),
];

fn prepare_project(preparation: &str) -> Project {
    let project =
        Project::from_directory(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/faults"));
    project.shell("mkdir faults; mv FaultSeeds.* leap.c faults").assert_success();
    project.write("faults/old.txt", "old");
    project.write("java/A.java", "int a;\n");
    if !preparation.is_empty() {
        project.shell(&format!("faultsmith {preparation}")).assert_success();
    }
    project
}

/// Runs `command` with `signal` at the `index`th call of each of `system_calls`. Needs strace.
/// Returns whether the signal ended it.
fn run_with_signal(
    project: &Project,
    command: &str,
    signal: &str,
    system_calls: &str,
    index: usize,
) -> bool {
    let inject =
        format!("-e trace={system_calls} -e inject={system_calls}:signal={signal}:when={index}");
    let status =
        project.shell(&format!("strace -o /dev/null {inject} faultsmith {command}")).status;
    assert!(status == 0 || status > 128, "{command}: status {status}");
    status > 128
}

/// Interrupts each change at each of its steps, runs `next_command`, and expects all of the change or none.
fn check_atomicity(signal: &str, next_command: &str) {
    for (preparation, command) in MULTI_FILE_CHANGES {
        let project = prepare_project(preparation);
        let before = project.files();
        project.run(command).assert_success();
        let after = project.files();
        let mut outcomes = BTreeSet::new();
        // The journal's own creation is the first `renameat2`, and leaves at most a temporary file.
        for system_calls in ["?rename,?renameat", "fsync", "?unlink,?unlinkat"] {
            for index in 1.. {
                let project = prepare_project(preparation);
                if !run_with_signal(&project, command, signal, system_calls, index) {
                    break;
                }
                project.shell(next_command);
                let files = project.files();
                assert!(
                    files == before || files == after,
                    "{command}, {system_calls} {index}: {:?}",
                    files.keys()
                );
                outcomes.insert(files == after);
            }
        }
        assert!(outcomes.contains(&true), "{command} was never interrupted after it had started");
    }
}

#[test]
fn a_termination_signal_does_not_split_a_change() {
    check_atomicity("TERM", "true");
    let project = prepare_project("");
    assert!(run_with_signal(&project, MULTI_FILE_CHANGES[0].1, "INT", "?rename,?renameat", 1));
    assert!(project.read("faults/leap.c").contains("F_AB_7"));
}

#[test]
fn after_a_kill_the_next_command_completes_or_rolls_back_the_change() {
    check_atomicity("KILL", "faultsmith check faults java out");
}

#[test]
fn a_killed_change_is_rolled_back_around_a_later_edit() {
    let project = prepare_project("");
    let mut expected = project.files();
    assert!(run_with_signal(&project, MULTI_FILE_CHANGES[0].1, "KILL", "?rename,?renameat", 2));
    // The kill has split the change, so without a recovery the assertions below would fail.
    assert!(project.read("faults/FaultSeeds.h").contains("F_AB_7"));
    let edited = project.read("faults/leap.c") + "/* mine */\n";
    project.write("faults/leap.c", &edited);

    let output = project.run("fault list -C faults").assert_success();

    assert!(output.stderr.contains("Rolled back an interrupted change"), "{}", output.stderr);
    expected.insert("faults/leap.c".into(), edited.into());
    assert_eq!(project.files(), expected);
}
