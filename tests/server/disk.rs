use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::FAULTSMITH;
use crate::support::client::{Client, capabilities, uri};
use crate::support::project::Project;

const BLOCK: &str = "#ifdef F_1\nf();\n#endif\n";
const BAD_MODEL: &str = "[Parameter]\np (int) : 1, 1\n";

#[test]
fn a_new_block_above_another_flags_the_record_at_once() {
    let project = Project::from_examples();
    let (source, record) = (project.path("faults/leap.c"), project.path("faults/FaultSeeds.org"));
    let mut client = Client::start(&[]);
    client.open(&source);
    assert_eq!(client.wait_for_current_diagnostics(&source), [Value::Null; 0]);

    client.edit(&source, [17, 0, 17, 0], "#ifdef F_AB_3\n    year++;\n#endif\n");

    let codes: Vec<_> = client
        .wait_for_current_diagnostics(&source)
        .iter()
        .map(|found| found["code"].clone())
        .collect();
    assert_eq!(codes, ["orphaned-fault-block", "order-mismatch"]);
    client.wait_for_codes(&record, &["order-mismatch"]);

    // Closing without saving goes back to the disk.
    client.close(&source);
    client.wait_for_codes(&record, &[]);
}

#[test]
fn changes_to_closed_files_reach_the_files_that_depend_on_them() {
    let project = Project::new(&[("v1/FaultSeeds.org", "F_1 1 a.c\n")]);
    let record = project.path("v1/FaultSeeds.org");
    let mut client = Client::start(&[project.root()]);
    client.wait_for_codes(&record, &["orphaned-fault-id"]);

    project.write("v1/lib/deep/a.c", BLOCK);
    client.wait_for_codes(&record, &[]);
    fs::rename(project.path("v1/lib/deep/a.c"), project.path("v1/lib/b.c")).unwrap();
    client.wait_for_codes(&record, &["wrong-fault-file"]);
    fs::rename(project.path("v1/lib"), project.path("lib")).unwrap();
    client.wait_for_codes(&record, &["orphaned-fault-id"]);
    project.write("faultsmith.toml", "rules.orphaned-fault-id = 'off'");
    client.wait_for_codes(&record, &[]);
}

#[test]
fn a_version_can_appear_and_go() {
    let project = Project::new(&[("a.c", BLOCK), ("m.txt", BAD_MODEL)]);
    let mut client = Client::start(&[project.root()]);
    client.wait_for_codes(&project.path("m.txt"), &["duplicate-value"]);

    project.write("FaultSeeds.org", "");
    client.wait_for_codes(&project.path("a.c"), &["orphaned-fault-block"]);
    fs::remove_file(project.path("FaultSeeds.org")).unwrap();
    client.wait_for_codes(&project.path("a.c"), &[]);
}

#[test]
fn a_workspace_folder_is_followed_after_it_is_deleted_and_made_again() {
    let project = Project::new(&[("out/v1/m.txt", BAD_MODEL)]);
    let (mut client, path) =
        (Client::start(&[&project.path("out/v1")]), project.path("out/v1/m.txt"));
    client.wait_for_codes(&path, &["duplicate-value"]);

    fs::remove_dir_all(project.path("out")).unwrap();
    client.wait_for_codes(&path, &[]);
    project.write("out/v1/m.txt", BAD_MODEL);
    client.wait_for_codes(&path, &["duplicate-value"]);
    project.write("out/v1/m.txt", "[Parameter]\np (int) : 1\n");
    client.wait_for_codes(&path, &[]);
}

#[test]
fn an_open_buffer_wins_over_the_disk() {
    let project = Project::new(&[("m.txt", BAD_MODEL)]);
    let (mut client, path) = (Client::start(&[project.root()]), project.path("m.txt"));
    client.open(&path);
    client.wait_for_current_diagnostics(&path);
    project.write("m.txt", "[Parameter]\np (int) : 1\n");
    project.write("later.txt", BAD_MODEL);
    client.wait_for_codes(&project.path("later.txt"), &["duplicate-value"]);
    client.wait_for_codes(&path, &["duplicate-value"]);

    client.close(&path);
    client.wait_for_codes(&path, &[]);
}

#[test]
fn directories_can_be_added_and_removed() {
    let projects = [(); 3].map(|()| Project::new(&[("m.txt", BAD_MODEL)]));
    let mut client = Client::start(&[projects[0].root(), projects[1].root()]);
    projects[..2]
        .iter()
        .for_each(|project| client.wait_for_codes(&project.path("m.txt"), &["duplicate-value"]));

    let [removed, _, added] =
        projects.each_ref().map(|project| json!([{ "uri": uri(project.root()), "name": "" }]));
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        &json!({ "event": { "added": added, "removed": removed } }),
    );
    client.wait_for_codes(&projects[2].path("m.txt"), &["duplicate-value"]);
    client.wait_for_codes(&projects[0].path("m.txt"), &[]);
    client.wait_for_codes(&projects[1].path("m.txt"), &["duplicate-value"]);
}

#[cfg(unix)]
#[test]
fn closed_files_are_named_through_the_editors_link() {
    let project = Project::new(&[("real/m.txt", BAD_MODEL)]);
    std::os::unix::fs::symlink(project.path("real"), project.path("link")).unwrap();
    let mut client = Client::start(&[&project.path("link")]);
    client.wait_for_codes(&project.path("link/m.txt"), &["duplicate-value"]);
}

/// The system reports nothing to a watch of a deleted directory while a process is still in it.
#[test]
fn a_recreated_working_directory_is_watched_again() {
    let project = Project::new(&[("root/old.txt", BAD_MODEL)]);
    let root = project.path("root");
    let mut command = Command::new(FAULTSMITH);
    let mut client =
        Client::launch(command.arg("lsp").current_dir(&root), &[&root], &capabilities());
    client.wait_for_codes(&root.join("old.txt"), &["duplicate-value"]);

    fs::remove_dir_all(&root).unwrap();
    client.wait_for_codes(&root.join("old.txt"), &[]);
    for name in ["root/new.txt", "root/later.txt"] {
        project.write(name, BAD_MODEL);
        client.wait_for_codes(&project.path(name), &["duplicate-value"]);
    }
}

#[cfg(unix)]
#[test]
fn an_unreadable_directory_causes_no_rescan() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;

    let project = Project::new(&[("root/m.txt", BAD_MODEL), ("root/private/m.txt", BAD_MODEL)]);
    let set_mode = |name: &str, mode| {
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(mode)).unwrap();
    };
    set_mode("", 0o755);
    set_mode("root/private", 0o000);
    // Root can read everything, and another user may not reach the build directory.
    project.shell(&format!("cp '{FAULTSMITH}' server")).assert_success();
    let mut command = Command::new(project.path("server"));
    command.arg("lsp").env("FAULTSMITH_LOG", "faultsmith=debug").stderr(Stdio::null());
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY);
    }
    let mut client = Client::launch(&mut command, &[&project.path("root")], &capabilities());
    client.wait_for_codes(&project.path("root/m.txt"), &["duplicate-value"]);
    for name in ["root/first.txt", "root/second.txt"] {
        project.write(name, BAD_MODEL);
        client.wait_for_codes(&project.path(name), &["duplicate-value"]);
    }

    let reloads: Vec<_> =
        client.log_lines.iter().filter(|line| line.starts_with("reloading")).collect();
    assert!(
        !reloads.is_empty() && reloads.iter().all(|line| line.contains(".txt")),
        "{reloads:#?}"
    );

    set_mode("root/private", 0o755);
    client.wait_for_codes(&project.path("root/private/m.txt"), &["duplicate-value"]);
    project.write("root/private/m.txt", "[Parameter]\np (int) : 1\n");
    client.wait_for_codes(&project.path("root/private/m.txt"), &[]);
}

#[test]
fn an_edited_gitignore_applies_at_once() {
    let project = Project::new(&[("build/m.txt", BAD_MODEL)]);
    let mut client = Client::start(&[project.root()]);
    client.wait_for_codes(&project.path("build/m.txt"), &["duplicate-value"]);
    project.write(".gitignore", "build\n");
    client.wait_for_codes(&project.path("build/m.txt"), &[]);
}
