use std::process::{Command, Stdio};

use serde_json::json;

use crate::subject::{self, detections, edit, run, subject};
use crate::support::FAULTSMITH;
use crate::support::project::Project;

#[track_caller]
fn assert_runs(project: &Project, cells: usize) {
    let summary = run(project).stderr;
    assert!(summary.contains(&format!("\n{cells} cell")), "{summary}");
}

#[test]
fn a_killed_run_leaves_no_process_and_resumes() {
    for signal in ["-INT", "-KILL"] {
        let project = subject(
            &[r#"ON("a") puts("!");"#, r#"ON("b") if (!access("GATE", F_OK)) { NOTE pause(); }"#],
            "a\nb\n",
        );
        edit(&project, "v/main.c", "NOTE", &subject::note_process(&project, "waiting"));
        edit(&project, "v/main.c", "GATE", project.path("gate").to_str().unwrap());
        project.write("gate", "");
        project.write("tmp/.keep", "");
        let mut command = Command::new("env");
        command.args(["--default-signal=INT", FAULTSMITH, "matrix", "run", "--jobs", "1"]);
        command.current_dir(project.root()).env("TMPDIR", project.path("tmp"));
        let mut first = command.stderr(Stdio::null()).spawn().unwrap();
        subject::wait_until(|| {
            std::fs::read(project.path("waiting")).is_ok_and(|id| !id.is_empty())
        });
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill {signal} {}", first.id()))
                .status()
                .unwrap()
                .success()
        );
        assert!(!first.wait().unwrap().success());
        subject::wait_until(|| subject::has_ended(&project.read("waiting")));
        subject::wait_until(|| project.path("tmp").read_dir().unwrap().count() == 1);

        std::fs::remove_file(project.path("gate")).unwrap();
        assert_runs(&project, 1);
        assert_eq!(detections(&project), json!([{"output": [0]}, {}]));
    }
}

#[test]
fn an_edit_reruns_what_it_can_affect() {
    let project = subject(
        &[r#"ON("a") puts("1");"#, r#"ON("a") puts("2");"#],
        "a\nb ../inputs/one\nc ../inputs/*\n",
    );
    project.write("inputs/one", "1");
    assert_runs(&project, 6);
    for litter in ["slurm-1.out", "run.log", "report.html"] {
        project.write(format!("v/{litter}"), "text");
    }
    assert_runs(&project, 0);

    edit(&project, "v/main.c", r#"ON("a") puts("2")"#, r#"ON("b") puts("2")"#);
    assert_runs(&project, 3);
    assert_eq!(detections(&project), json!([{"output": [0]}, {"output": [1]}]));

    edit(&project, "universe", "a\n", "b\na\n");
    assert_runs(&project, 2);
    assert_eq!(detections(&project), json!([{"output": [1]}, {"output": [0, 2]}]));

    project.write("inputs/one", "2");
    assert_runs(&project, 4);
    project.write("inputs/named-by-no-test", "");
    assert_runs(&project, 8);
    edit(&project, "v/FaultSeeds.h", "//#define F_1\n", "");
    assert_runs(&project, 0);
    assert!(project.run("matrix run --fresh").stderr.contains("4 cells run"));
}

#[test]
fn a_change_outside_the_version_is_noticed_in_what_is_built() {
    let project = subject(&["if (limit > 1) puts(\"!\");"], "a\n");
    let include = format!("#include \"{}\"\n#define ON", project.path("between.h").display());
    project.write("between.h", "#include \"outside.h\"\n");
    edit(&project, "v/main.c", "#define ON", &include);
    for start in ["--program main", "--command ../source/main"] {
        for (limit, expected) in [(1, json!([{}])), (2, json!([{"output": [0]}]))] {
            project.write("outside.h", format!("int limit = {limit};\n"));
            project.run(&format!("matrix run {start}")).assert_success();
            assert_eq!(detections(&project), expected);
        }
    }
}

#[test]
fn an_outside_header_that_only_a_fault_uses_is_followed() {
    for is_absolute in [true, false] {
        let project = subject(&[r#"if (LIMIT > 1) puts("!");"#], "a\n");
        let directory = project.path("outside").display().to_string();
        let prefix = if is_absolute { format!("{directory}/") } else { String::new() };
        edit(
            &project,
            "v/main.c",
            "#define ON",
            &format!("#include \"{prefix}limit.h\"\n#define ON"),
        );
        if !is_absolute {
            edit(&project, "faultsmith.toml", "cc -g", &format!("cc -I\"{directory}\""));
        }
        for (limit, expected) in [(1, json!([{}])), (20, json!([{"output": [0]}]))] {
            project.write("outside/limit.h", format!("#define LIMIT {limit}\n"));
            run(&project);
            assert_eq!(detections(&project), expected);
        }
    }
}

#[test]
fn a_log_that_a_fault_reads_is_followed() {
    let fault = r#"if (fgetc(fopen("../source/old.log", "r")) == '2') puts("!");"#;
    let project = subject(&[fault], "a\n");
    for (content, expected) in [("1", json!([{}])), ("2", json!([{"output": [0]}]))] {
        project.write("v/old.log", content);
        run(&project);
        assert_eq!(detections(&project), expected);
    }
}

#[test]
fn a_column_says_nothing_of_a_fault_that_has_changed_since() {
    let project = subject(&["(void) 1;", "(void) 2;"], "a\n");
    run(&project);
    // Later releases must give this too, or stored matrices would look outdated.
    assert!(project.read("v/fault-matrix.columns.json").contains(r#""F_1": 3081061773"#));
    edit(&project, "v/main.c", "(void) 1;", r#"puts("!");"#);
    edit(&project, "v/main.c", "(void) 2;", "(void)\n2; /* the same */");

    assert_eq!(subject::report(&project)["outdated"], json!(["F_1"]));
    let lines = project.run("check --format short").stdout;
    assert!(lines.contains("`F_2` is found by 0") && !lines.contains("`F_1` is found"), "{lines}");
    project
        .run("matrix filter v/fault-matrix --apply")
        .assert_refused("the code of `F_1` has changed");
    run(&project);
    project.run("matrix filter v/fault-matrix --apply").assert_success();
}

#[test]
fn one_fault_is_rerun_beside_the_whole_matrix_until_that_is_current() {
    let project = subject(&[r#"ON("b") puts("!");"#, ""], "a\n");
    run(&project);
    project.write("universe", "a\nb\n");
    project.run("matrix run --fault F_1").assert_success();
    let lines = project.run("check --format short").assert_success().stdout;
    assert!(
        lines.contains("`F_1` is found by 1 of 2") && lines.contains("`F_2` is found by 0 of 1"),
        "{lines}"
    );

    project.run("matrix run --fault F_2").assert_success();
    assert_eq!(detections(&project), json!([{"output": [1]}, {}]));
    assert!(!project.path("v/fault-matrix.partial").exists());
}

#[test]
fn an_input_that_a_test_reaches_by_its_stem_is_followed() {
    let fault = r#"sprintf(line, "%s.dat", argv[1]);
        { FILE *f = fopen(line, "r"); if (f && fgetc(f) == '2') puts("!"); }"#;
    let project = subject(&[fault], "../inputs/k\nother ../inputs/k.dat\n");
    for (content, expected) in [("1", json!([{}])), ("2", json!([{"output": [0]}]))] {
        project.write("inputs/k.dat", content);
        run(&project);
        assert_eq!(detections(&project), expected);
    }
}

#[test]
fn a_fresh_run_of_one_fault_forgets_the_others_too() {
    let project = subject(&["", "puts(\"!\");"], "a\n");
    run(&project);
    project.run("matrix run --fresh --fault F_1").assert_success();
    assert_runs(&project, 1);
}
