use expect_test::expect;
use serde_json::{Value, json};

use crate::support::project::Project;

const OLD: &str =
    "int same(int a)\n{\n    return a;\n}\n\nint twice(int a)\n{\n    return a + a;\n}\n";
const NEW: &str = "int same(int a)\n{\n  return a;\n}\n\nint twice(int a)\n{\n    a *= 2;\n    return a;\n}\nint added;\n";

fn two_versions() -> Project {
    Project::new(&[
        ("v0/a.c", OLD),
        ("v0/gone.c", "int gone;\n"),
        ("v1/a.c", NEW),
        ("faultsmith.toml", "initials = 'HD'"),
    ])
}

fn codes(project: &Project, arguments: &str) -> Vec<Value> {
    project
        .run(&format!("check --format json {arguments}"))
        .json_list()
        .into_iter()
        .map(|mut f| f["code"].take())
        .collect()
}

#[test]
fn changes_are_listed_before_and_after_seeding() {
    let project = two_versions();
    assert!(
        project
            .run("fault changes -C v1 --since v0")
            .assert_success()
            .stdout
            .ends_with("= 1; 0 seeded\n")
    );
    project.run("fault seed v1/a.c:8").assert_success();
    project.run("fault seed -C v1 a.c:4").assert_success();

    expect![[r#"
        a.c:16-18: changed in twice; holds F_HD_1
        a.c:20: added
        gone.c:1: file deleted
        3 changed regions, so the target is Z = min(3 / 2, 10) = 1; 2 seeded
    "#]]
    .assert_eq(&project.run("fault changes -C v1 --since v0").stdout);
    assert_eq!(
        codes(&project, "--since v0"),
        ["fault-outside-change", "identical-arms", "identical-arms"]
    );
    project.write("v1/faultsmith.toml", "since = '../v0'");
    assert_eq!(codes(&project, "v1")[0], "fault-outside-change");
    project.run("fault changes -C v1 --since v9").assert_refused("cannot read v9");
}

#[test]
fn kinds_are_tallied_and_marked_faults_retire() {
    let project = two_versions();
    for arguments in
        ["v1/a.c:9 --kind variable", "v1/a.c:4 --kind control-flow", "v1/a.c:2 --initials AK"]
    {
        project.run(&format!("fault seed {arguments}")).assert_success();
    }
    project.run("fault retire F_HD_1").assert_refused("has no mark");
    project.run("fault mark F_HD_1 n-exp").assert_success();
    project.run("fault retire").assert_success();

    assert_eq!(project.read("v1/FaultSeeds.h"), "/*#define F_HD_2 */\n/*#define F_AK_1 */\n");
    expect![[r#"
        F_HD_2  off       a.c:8 (order 2)  control-flow
        F_AK_1  off       a.c:2 (order 1)
        F_HD_1  retired   a.c:18 (order 3)  variable  N-EXP

        AK: 1 fault, 0 variable, 0 control-flow, 0 language, 1 of no given kind
        HD: 2 faults, 1 variable, 1 control-flow, 0 language, 0 of no given kind
    "#]]
    .assert_eq(&project.run("fault list").stdout);
    project.run("fault on F_HD_1").assert_refused("`fault apply F_HD_1 --out DIR`");
}

#[test]
fn sync_and_fix_both_repair_the_record_and_leave_the_header() {
    for command in ["fault sync", "check --fix faults"] {
        let project = Project::from_examples();
        let header = project.read("faults/FaultSeeds.h");
        project.write("faults/FaultSeeds.org", b"# caf\xe9\r\nF_AB_2 1 other.c easy # caf\xe9\r\n");
        project.run(command).assert_success();
        assert_eq!(
            project.bytes("faults/FaultSeeds.org"),
            b"# caf\xe9\r\nF_AB_2 2 leap.c easy # caf\xe9\r\nF_AB_1 1 leap.c\r\n"
        );
        assert_eq!(project.read("faults/FaultSeeds.h"), header);
    }
}

#[test]
fn the_columns_of_matrices_are_saved_before_the_header_changes() {
    let version = "versions.alt/versions.seeded/v1";
    let project = Project::new(&[
        (&format!("{version}/FaultSeeds.h"), "//#define F_1\n//#define F_2\n"),
        ("info/v1/fault-matrix.all", "\t2 listversions\n"),
        ("info/v1/fault-matrix.trimmed", "\t1 listversions\n"),
    ]);
    let saved = |name: &str| {
        serde_json::from_str::<Value>(
            &project.read(&format!("info/v1/fault-matrix.{name}.columns.json")),
        )
        .unwrap()
    };

    project.run("fault remove F_1").assert_success();
    project.run("fault rename F_2 F_3").assert_success();

    assert_eq!(saved("all"), json!({ "format": 1, "columns": ["F_1", "F_3"] }));
    assert_eq!(saved("trimmed")["columns"], Value::Null);
}

#[test]
fn a_header_that_the_handbooks_loop_cut_down_is_restored() {
    let project = Project::from_examples();
    let whole = project.read("faults/FaultSeeds.h");
    project.write("faults/FaultSeeds.save", &whole);
    project.write("faults/FaultSeeds.h", "#define F_AB_2\n");
    assert_eq!(project.run("fault list --format json").json_list()[0]["id"], "F_AB_1");
    project.run("fault on F_AB_1").assert_refused("`fault restore`");
    project.run("fault restore").assert_success();
    assert_eq!(project.read("faults/FaultSeeds.h"), whole);
}

#[test]
fn a_new_header_is_valid_c89_in_every_state() {
    let project = Project::new(&[("a.c", "int a;\nint b;\n")]);
    for command in ["seed a.c:2", "on F_XX_1", "seed a.c:1", "off"] {
        project.run(&format!("fault {command}")).assert_success();
        project.shell("cc -std=c89 -pedantic-errors -fsyntax-only a.c").assert_success();
    }
    assert_eq!(project.read("FaultSeeds.h"), "/*#define F_XX_1 */\n/*#define F_XX_2 */\n");
}

#[test]
fn the_previous_version_may_have_its_sources_further_down() {
    let project = Project::new(&[
        ("v0/src/a.c", OLD),
        ("v1/src/a.c", NEW),
        ("v1/faultsmith.toml", "since = '../v0'"),
    ]);
    project.run("fault seed v1/src/a.c:4").assert_success();
    let expected = project.run("fault changes -C v1/src --since v0/src").assert_success().stdout;
    for directory in ["v1", "v1/src"] {
        assert_eq!(project.run(&format!("fault changes -C {directory}")).stdout, expected);
    }
    assert_eq!(codes(&project, "v1")[0], "fault-outside-change");
}

#[test]
fn a_command_with_nothing_to_change_says_so() {
    let project = Project::from_examples();
    let files = project.files();
    for command in ["sync", "retire", "restore", "off", "save-columns", "mark F_AB_1 easy --remove"]
    {
        let output = project.run(&format!("fault -C faults {command}")).assert_success();
        assert!(output.stderr.ends_with("Nothing to change.\n"), "{command}: {}", output.stderr);
    }
    assert_eq!(project.files(), files);
}
