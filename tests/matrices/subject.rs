//! A C program whose faults each misbehave when an argument names them.

use serde_json::Value;

use crate::support::project::{ProcessOutput, Project};
pub use crate::support::wait_until;

const START: &str = r#"#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include "FaultSeeds.h"
#define ON(word) if (argc > 1 && !strcmp(argv[1], word))
int main(int argc, char **argv) {
    char line[4096];
"#;

const END: &str = r#"    ON("time") printf("%ld\n", (long) time(0));
    ON("pid") printf("%d\n", getpid());
    ON("where") printf("%s %s %s:%d %s\n", argv[0], getcwd(line, 4096), __FILE__, __LINE__, __TIME__);
    ON("sleep") for (;;) pause();
    for (int i = 1; i < argc; i++) puts(argv[i]);
    while (fgets(line, sizeof line, stdin)) fputs(line, stdout);
    return 0;
}
"#;

pub const MATRIX: &str = "fault-matrix";

/// The version is in `v`. Fault N is `F_N`, and adds the Nth of the statements.
pub fn subject(faults: &[&str], universe: &str) -> Project {
    let numbered = || (1..).zip(faults);
    let blocks: String =
        numbered().map(|(n, code)| format!("#ifdef F_{n}\n{code}\n#endif\n")).collect();
    let header: String = numbered().map(|(n, _)| format!("//#define F_{n}\n")).collect();
    let settings = format!(
        "[matrix]\nbuild = 'cc -g -o main main.c'\nprogram = 'main'\nuniverse = 'universe'\n\
         output = 'v/{MATRIX}'\ncache = 'cache'\nmax-output = 1\njobs = 2\n"
    );
    Project::new(&[
        ("v/main.c", &format!("{START}{blocks}{END}")),
        ("v/FaultSeeds.h", &header),
        ("universe", universe),
        ("faultsmith.toml", &settings),
    ])
}

pub fn run(project: &Project) -> ProcessOutput {
    project.run("matrix run").assert_success()
}

pub fn report(project: &Project) -> Value {
    project.run(&format!("matrix report v/{MATRIX} --format json")).assert_success().json()
}

/// For each column, the tests that find it by their kinds.
pub fn detections(project: &Project) -> Value {
    report(project)["faults"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fault| fault["detections"].clone())
        .collect()
}

pub fn edit(project: &Project, name: &str, old: &str, new: &str) {
    assert!(project.read(name).contains(old));
    project.write(name, project.read(name).replace(old, new));
}

/// A zombie has ended too.
pub fn has_ended(process: &str) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.trim()));
    status.map_or(true, |status| status.contains("zombie"))
}

/// A statement that writes the process's id to a file of the project.
pub fn note_process(project: &Project, name: &str) -> String {
    let path = project.path(name);
    format!(
        "FILE *f = fopen(\"{}\", \"w\"); fprintf(f, \"%d\\n\", getpid()); fclose(f);",
        path.display()
    )
}
