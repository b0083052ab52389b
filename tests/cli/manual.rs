//! Runs the commands that the manual shows, and compares what they print.
#![cfg(target_os = "linux")]

use std::path::Path;

use crate::support::project::Project;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn blocks(page: &Path, language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap();
    let fence = format!("```{language}\n");
    page.split(&fence).skip(1).map(|block| block.split("```").next().unwrap().into()).collect()
}

/// In `console` blocks, `$` starts a command, `>` continues it, and other lines are its output.
fn check_page(page: &str, directory: &str) {
    let project = Project::from_directory(&Path::new(REPOSITORY).join(directory));
    let cache = tempfile::tempdir().unwrap();
    for block in blocks(page.as_ref(), "console") {
        let (commands, expected): (Vec<_>, Vec<_>) =
            block.lines().partition(|line| line.starts_with(['$', '>']));
        let script: String = commands.iter().map(|line| format!("{}\n", &line[2..])).collect();
        let setting = format!("export XDG_CACHE_HOME='{}'", cache.path().display());
        let printed = project.shell(&format!("{setting}\n{script}")).assert_success().stdout;
        assert_eq!(printed.lines().collect::<Vec<_>>(), expected, "{script}");
    }
}

/// `sh` blocks show no output, and start from the repository.
#[test]
fn every_other_command_of_every_page_succeeds() {
    let (project, mut count) = (Project::new(&[]), 0);
    for (name, content) in Project::from_examples().files() {
        project.write(Path::new("examples").join(name), content);
    }
    project.write(".local/share/bash-completion/completions/other", "");
    let pages = faultsmith::text::disk::list_directory(&Path::new(REPOSITORY).join("docs"));
    for page in pages.filter(|page| page.is_file()).chain(["README.md".into()]) {
        let script = blocks(&page, "sh").concat();
        for line in script.lines().filter(|line| line.starts_with("faultsmith ")) {
            project
                .shell(&format!("export HOME=\"$PWD\" XDG_CONFIG_HOME=\"$PWD\"\n{line}"))
                .assert_success();
            count += 1;
        }
    }
    assert!(count > 5);
}

#[test]
fn the_walk_through_seeding() {
    check_page("docs/seeding.md", "examples/seeding");
}

/// Needs GNU parallel.
#[test]
fn the_page_on_matrices() {
    check_page("docs/matrices.md", "examples/faults");
}

#[test]
fn the_page_on_machine_files() {
    check_page("docs/machine-files.md", "examples/machines");
}

#[test]
fn the_pages_on_deriving_tests() {
    check_page("docs/machines.md", "examples/machines");
    check_page("docs/context.md", "examples/machines");
}

#[test]
fn the_page_on_covering_arrays() {
    check_page("docs/covering.md", "examples/models");
}
