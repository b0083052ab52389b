use serde_json::json;

use crate::subject::{self, MATRIX, detections, edit, report, run, subject};
use crate::support::project::Project;

#[test]
fn the_matrix_is_in_sirs_format_and_the_users_files_are_unchanged() {
    let project = subject(&[r#"ON("b") puts("!");"#, ""], "a\r\n\r\nb\r\n");
    edit(&project, "faultsmith.toml", "output = 'v/fault-matrix'\n", "");
    let before = project.files();
    assert_eq!(
        run(&project).stdout,
        "\t2 listversions\n\t2 listtests\na\nb\n\
         unitest0:\nv1:\n\t0\nv2:\n\t0\nunitest1:\nv1:\n\t1\nv2:\n\t0\n"
    );
    assert!(project.files().into_iter().filter(|(path, _)| !path.starts_with("cache")).eq(before));
}

#[test]
fn crashes_hangs_and_floods_are_detections_of_their_kinds() {
    let faults = [
        r#"ON("crash") abort();"#,
        r#"ON("hang") { if (!fork()) { NOTE } close(1); close(2); for (;;) pause(); }"#,
        r#"ON("flood") for (;;) puts("y");"#,
        r#"ON("fill") for (FILE *f = fopen("big", "w");;) fputs("y", f);"#,
        r#"ON("status") { puts("status"); return 3; }"#,
    ];
    let project = subject(&faults, "crash\ncrash $NEEDS_A_SHELL\nhang\nflood\nfill\nstatus\n");
    edit(&project, "v/main.c", "NOTE", &subject::note_process(&project, "grandchild"));
    run(&project);
    let expected = json!([{"crash": [0, 1]}, {"hang": [2]}, {"flood": [3]}, {"flood": [4]}, {}]);
    assert_eq!(detections(&project), expected);
    subject::wait_until(|| subject::has_ended(&project.read("grandchild")));

    project.run("matrix run --exit-status --fault F_5").assert_success();
    let partial = project.run("matrix report v/fault-matrix.partial").assert_success().stdout;
    assert!(partial.starts_with("v1 F_5  1 of 6   16.7%  kept       status 1\n"), "{partial}");
}

#[test]
fn clocks_paths_and_line_numbers_are_never_detections() {
    let project = subject(&["\n\n\n", r#"ON("time") abort();"#], "time\npid\nwhere\nsleep\n");
    let outcome = project.run("matrix run --timeout 2").assert_success();
    assert!(outcome.stderr.contains("unitest0 and unitest1: unstable"), "{}", outcome.stderr);
    assert_eq!(detections(&project), json!([{}, {}]));
    assert_eq!(
        report(&project)["ignoredTests"],
        json!({"0": "unstable", "1": "unstable", "3": "hang"})
    );
}

#[test]
fn a_machine_that_has_become_slow_makes_no_hang() {
    // Once the fault has started, every variant takes longer than the first limit.
    let project = subject(&["NOTE"], "a\n");
    let slow = format!(
        "if (!access(\"{}\", F_OK)) sleep(2);\n    ON(\"pid\")",
        project.path("load").display()
    );
    edit(&project, "v/main.c", "NOTE", &subject::note_process(&project, "load"));
    edit(&project, "v/main.c", "ON(\"pid\")", &slow);
    run(&project);
    assert_eq!(detections(&project), json!([{}]));
}

#[test]
fn a_fault_that_does_not_build_has_no_column() {
    let project = subject(&["not C", "puts(\"!\");"], "a\n");
    let outcome = project.run("matrix run").assert_status(1);
    assert!(outcome.stderr.contains("`F_1` does not build"), "{}", outcome.stderr);
    let report = report(&project);
    assert_eq!((&report["notBuilt"], &report["faults"][0]["id"]), (&json!(["F_1"]), &json!("F_2")));
    assert!(project.read(&format!("v/{MATRIX}")).starts_with("\t1 listversions"));

    project.run("matrix run --build false").assert_refused("the original does not build");
    project.run("matrix run --program other").assert_refused("the build made no other");
    project.run("matrix run --command ./nowhere").assert_refused("does not start");
    project.run("matrix run --fault F_3").assert_refused("`F_3` is not in FaultSeeds.h");
}

#[test]
fn a_fault_that_hangs_its_own_build_is_reported() {
    let project = subject(&["pause();"], "a\n");
    edit(&project, "faultsmith.toml", "main.c'", "main.c && ./main'");
    let outcome = project.run("matrix run --timeout 1").assert_status(1);
    assert!(outcome.stderr.contains("the build did not finish"), "{}", outcome.stderr);
}

#[test]
fn a_product_of_the_users_own_build_is_not_trusted() {
    let project = subject(&["puts(\"!\");"], "a\n");
    project.write("v/main", "#!/bin/sh\n");
    edit(&project, "faultsmith.toml", "cc -g", "[ main -nt main.c ] || cc");
    run(&project);
    assert_eq!(detections(&project), json!([{"output": [0]}]));
}

#[test]
fn overlays_in_a_sir_tree_need_only_the_build_and_the_program() {
    let source = |code: &str| {
        format!("#include <stdio.h>\nint main(void) {{\n{code}\nprintf(\"%d\", __LINE__);\n}}\n")
    };
    let project = Project::new(&[
        ("source.alt/source.orig/a.c", &source("putchar(getchar());")),
        ("versions.alt/versions.orig/v1/a.c", &source("int c = getchar();\nputchar(c);")),
        ("versions.alt/versions.orig/v2/a.c", &source("putchar('x');")),
        ("testplans.alt/universe", "< x\n< y\n"),
        ("inputs/x", "x"),
        ("inputs/y", "y"),
        ("faultsmith.toml", "matrix = { build = 'cc a.c', program = 'a.out', cache = 'cache' }"),
    ]);
    project.run("matrix run -o info/fault-matrix").assert_success();
    let lines = project.run("check --format short").assert_success().stdout;
    assert!(
        lines.contains("`v1` is found by 0 of 2") && lines.contains("`v2` is found by 1 of 2"),
        "{lines}"
    );
}

#[test]
fn equal_variants_and_equal_tests_are_run_once() {
    let source = |code: &str| format!("#include <stdio.h>\nint main(void) {{ {code} }}\n");
    let project = Project::new(&[
        ("source.alt/source.orig/a.c", &source("putchar(getchar());")),
        ("versions.alt/versions.orig/v1/a.c", &source("putchar('x');")),
        ("versions.alt/versions.orig/v2/a.c", &source("putchar('x');")),
        ("versions.alt/versions.orig/v3/a.c", &source("broken")),
        ("versions.alt/versions.orig/v4/a.c", &source("broken")),
        ("testplans.alt/universe", "< y\n< x\n< y\n"),
        ("inputs/x", "x"),
        ("inputs/y", "y"),
        ("faultsmith.toml", "matrix = { build = 'cc a.c', program = 'a.out', cache = 'cache' }"),
    ]);
    let said = project.run("matrix run -o fault-matrix").stderr;
    assert!(said.contains("2 cells run, 4 equal to those, 0 reused"), "{said}");
    assert_eq!(said.matches("does not build").count(), 2);
    let report = project.run("matrix report fault-matrix --format json").assert_success().json();
    for column in 0..2 {
        assert_eq!(report["faults"][column]["detections"], json!({ "output": [0, 2] }));
    }
}

#[test]
fn a_large_file_is_a_flood_through_a_shell_and_under_a_caller_that_ignores_the_signal() {
    let fault = r#"{ FILE *f = fopen("big", "w"); fseek(f, 2 << 20, SEEK_SET); fputs("y", f); }"#;
    // A limit that is set after the shell has started misses only some of them.
    let project = subject(&[fault], &(0..100).map(|n| format!("{n} $EMPTY\n")).collect::<String>());
    let mut caller = std::process::Command::new("sh");
    caller.args(["-c", "trap '' XFSZ; exec \"$0\" matrix run", crate::support::FAULTSMITH]);
    assert!(caller.current_dir(project.root()).output().unwrap().status.success());
    assert_eq!(detections(&project), json!([{ "flood": (0..100).collect::<Vec<_>>() }]));
}

#[test]
fn a_test_starts_as_it_would_from_a_shell() {
    let faults = [
        r#"if (signal(SIGPIPE, SIG_IGN) != SIG_DFL) puts("ignores SIGPIPE");"#,
        r#"if (getpgrp() != getpid()) puts("shares a group");"#,
        r#"if (getenv("PATH") && getchar() == EOF) puts("has variables and no input");"#,
    ];
    let project = subject(&faults, "a\nb\n");
    edit(&project, "v/main.c", "#include <stdio.h>", "#include <signal.h>\n#include <stdio.h>");
    run(&project);
    assert_eq!(detections(&project), json!([{}, {}, {"output": [0, 1]}]));
}

#[test]
fn what_one_test_leaves_in_tmpdir_does_not_reach_the_next() {
    let lock = r#"if (chdir(getenv("TMPDIR")) || !access("lock", F_OK)) abort();
        ON("a") { fopen("lock", "w"); abort(); }"#;
    let project = subject(&[lock], "a\nb\nc\n");
    run(&project);
    assert_eq!(detections(&project), json!([{"crash": [0]}]));
}

#[test]
fn files_in_a_directory_of_outputs_are_compared() {
    let project = subject(&[r#"ON("a") system("echo 2 > ../outputs/d/o");"#], "a\nb\n");
    let write = "char line[4096];\nsystem(\"mkdir ../outputs/d; echo 1 > ../outputs/d/o\");";
    edit(&project, "v/main.c", "char line[4096];", write);
    project.write("v/old~/notes", "a folder that is named as a backup");
    run(&project);
    assert_eq!(detections(&project), json!([{"output": [0]}]));
}

#[test]
fn a_run_without_a_test_that_counts_gives_no_zeros() {
    let project = subject(&["not C"], "a\nf(x)\nsetenv N it's\nb\n");
    let notes = project.run("matrix run").assert_status(1).stderr;
    assert!(notes.contains("universe:2: this test cannot") && notes.contains("universe:4:"));
    project.write("universe", "sleep\n");
    project.run("matrix run --timeout 1").assert_refused("no test counts");
}

#[test]
fn the_matrix_never_replaces_what_a_run_reads() {
    let project = subject(&[""], "a\n");
    for name in ["inputs/one", "testscripts/start.sh", "v/Makefile"] {
        project.write(name, "1");
    }
    std::os::unix::fs::symlink(project.path("universe"), project.path("link")).unwrap();
    let settings = project.read("faultsmith.toml");
    for output in [
        "v/main.c",
        "v/FaultSeeds.h",
        "v/Makefile",
        "universe",
        "link",
        "inputs/one",
        "testscripts/start.sh",
    ] {
        project.run(&format!("matrix run -o {output}")).assert_refused("cannot go to");
        project.write("faultsmith.toml", settings.replace(&format!("v/{MATRIX}"), output));
        project.run("matrix run").assert_refused("the result cannot go to");
        project.write("faultsmith.toml", &settings);
    }
}

#[test]
fn a_comment_that_starts_on_a_faults_line_stays_whole() {
    let project = subject(&[r#"puts("!");"#, ""], "a\n");
    project
        .write("v/FaultSeeds.h", "#define F_1 /* off by one,\n see the notes */\n//#define F_2\n");
    run(&project);
    assert_eq!(detections(&project), json!([{"output": [0]}, {}]));
    project.run("fault off -C v").assert_success();
    assert!(project.read("v/FaultSeeds.h").starts_with("/* #define F_1 */ /* off by one,\n"));
    project.run("fault remove F_1 -C v").assert_success();
    assert_eq!(
        project.read("v/FaultSeeds.h"),
        " /* off by one,\n see the notes */\n//#define F_2\n"
    );
}

#[test]
fn columns_that_were_saved_for_other_cells_name_no_fault() {
    let project = subject(&[r#"ON("a") puts("!");"#, ""], "a\n");
    run(&project);
    project.write("v/FaultSeeds.h", "//#define F_2\n//#define F_1\n");
    edit(&project, "faultsmith.toml", "output = 'v/fault-matrix'\n", "");
    project.write("v/fault-matrix", run(&project).stdout);
    assert_eq!(report(&project)["faults"][0]["id"], json!(null));
}

#[test]
fn a_test_that_does_not_count_does_not_make_a_fault_look_hard() {
    let project = subject(&[r#"ON("a") puts("!");"#], "a\nb\n< gone\n< gone\n< gone\n");
    run(&project);
    let report = report(&project);
    assert_eq!(
        (&report["faults"][0]["verdict"], &report["idleTests"]),
        (&json!("easy"), &json!([1]))
    );
}
