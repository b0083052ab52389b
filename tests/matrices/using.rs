use serde_json::json;

use crate::subject::subject;
use crate::support::client::{Client, uri};
use crate::support::project::Project;

const V1: &str = "versions.alt/versions.seeded/v1";
const MATRIX: &str = "info/v1/fault-matrix.all";

/// `F_1` is easy, `F_2` is kept, and `F_3` is unexposed.
fn measured() -> Project {
    let row = |(test, row): (usize, &str)| {
        let cells = (1..).zip(row.chars()).map(|(column, cell)| format!("v{column}:\n\t{cell}\n"));
        format!("unitest{test}:\n{}", cells.collect::<String>())
    };
    let rows: String =
        ["000", "100", "110", "000", "100"].into_iter().enumerate().map(row).collect();
    let source: String = (1..=3).map(|n| format!("#ifdef F_{n}\nf{n}();\n#endif\n")).collect();
    Project::new(&[
        (&format!("{V1}/FaultSeeds.h"), "//#define F_1\n//#define F_2\n//#define F_3\n"),
        (&format!("{V1}/a.c"), &format!("#include \"FaultSeeds.h\"\n{source}")),
        (MATRIX, &format!("3 listversions\n5 listtests\nCLASSPATH=.\na\nb\nc\nd\ne\n{rows}")),
    ])
}

#[test]
fn the_filter_writes_marks_and_the_header_and_no_column_changes_its_name() {
    let project = measured();
    let before = project.run(&format!("matrix filter {MATRIX}")).assert_success().stdout;
    assert!(before.contains("keeps 1 of 3 faults, which is fewer than the handbook's 3 to 8"));
    for _ in 0..2 {
        assert_eq!(
            project.run(&format!("matrix filter {MATRIX} --apply")).assert_success().stdout,
            before
        );
        assert_eq!(project.read(&format!("{V1}/FaultSeeds.h")), "//#define F_2\n");
        assert_eq!(
            project.read(&format!("{V1}/FaultSeeds.org")),
            "F_1 1 a.c easy\nF_2 2 a.c\nF_3 3 a.c N-EXP\n"
        );
    }
    let lenient = project.run(&format!("matrix filter {MATRIX} --max-exposure 60 --format json"));
    assert_eq!(lenient.json()["kept"], json!([1, 2]));
}

#[test]
fn what_cannot_be_mapped_or_read_is_refused() {
    let project = measured();
    project.write(format!("{MATRIX}.columns.json"), r#"{"format": 1, "columns": null}"#);
    project.run(&format!("matrix filter {MATRIX} --apply")).assert_refused("no column is named");
    assert!(
        project.run(&format!("matrix report {MATRIX} --format json")).json()["faults"][0]["id"]
            .is_null()
    );
    project.write(MATRIX, project.read(MATRIX).replacen("\t0", "\tx", 1));
    for command in ["report", "filter", "minimize", "prioritize"] {
        project
            .run(&format!("matrix {command} {MATRIX}"))
            .assert_refused("fault-matrix.all:11: expected 0 or 1");
    }
}

#[test]
fn suites_come_with_their_claims() {
    let project = measured();
    let smallest = project.run(&format!("matrix minimize {MATRIX} --format universe"));
    assert_eq!(smallest.stdout, "CLASSPATH=.\nc\n");
    assert!(smallest.stderr.contains("proved smallest"));
    let order = project.run(&format!("matrix prioritize {MATRIX} --format json")).json();
    assert_eq!((&order["tests"][0], &order["apfd"]), (&json!(2), &json!(0.9)));
}

#[test]
fn a_matrix_and_its_version_find_each_other_without_a_directory() {
    let project = measured();
    let mut client = Client::start(&[]);
    client.open(&project.path(format!("{V1}/a.c")));
    client.wait_for_codes(&project.path(format!("{V1}/a.c")), &["easy-fault", "unexposed-fault"]);

    let mut client = Client::start(&[]);
    client.open(&project.path(MATRIX));
    let action = client.find_action(&project.path(MATRIX), [0; 4], "Report on this matrix");
    client.request("workspace/executeCommand", &action["command"]);
    assert!(project.read(&format!("{MATRIX}.report.txt")).starts_with("v1 F_1  3 of 5"));
}

#[test]
fn an_editor_runs_the_matrix_then_reruns_a_fault_and_merges_shards() {
    let project = subject(&[r#"ON("b") puts("!");"#], "a\n");
    let (mut client, source) = (Client::start(&[project.root()]), project.path("v/main.c"));
    client.open(&source);
    client.read_pending_messages();
    assert!(!project.path("cache").exists());
    let answer = client.execute("faultsmith.runMatrix", &json!({ "uri": uri(&source) }));
    assert_eq!(answer["result"]["uri"], uri(&project.path("v/fault-matrix")), "{answer}");
    client.wait_for_codes(&source, &["unexposed-fault"]);

    // An editor need not reload the matrix that it shows.
    client.open(&project.path("v/fault-matrix"));
    project.write("universe", "a\nb\n");
    let action = client.find_action(&source, [10, 8, 10, 8], "Add a test and rerun this fault");
    client.request("workspace/executeCommand", &action["command"]);
    client.wait_for_codes(&source, &["easy-fault"]);

    project.run("matrix run --shard 1/1 -o shards/1").assert_success();
    client.open(&project.path("shards/1"));
    let action =
        client.find_action(&project.path("shards/1"), [0; 4], "Merge with the shards beside it");
    client.request("workspace/executeCommand", &action["command"]);
    assert_eq!(project.read("shards/fault-matrix"), project.read("v/fault-matrix"));

    client.edit(&source, [0; 4], "\n");
    let answer = client.execute("faultsmith.runMatrix", &json!({ "uri": uri(&source) }));
    assert_eq!(answer["error"]["message"], "save main.c first");
}
