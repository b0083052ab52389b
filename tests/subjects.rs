//! Runs on the real sources of flex, grep, siena and xml-security, and compares with known answers.
//!
//! `FAULTSMITH_SUBJECTS` names a folder that holds those four, and `FAULTSMITH_CORPUS` is as for the
//! corpus tests.

mod support;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use faultsmith::matrix::MatrixFile;
use faultsmith::text::disk;
use serde_json::Value;
use sha2::{Digest, Sha256};
use support::project::{Project, run_in};
use support::reference::{self, Row};

fn subject(name: &str) -> PathBuf {
    reference::get_directory("FAULTSMITH_SUBJECTS").join(name)
}

fn table(name: &str) -> Vec<Row> {
    reference::read_table(
        &reference::get_directory("FAULTSMITH_CORPUS").join("reference").join(name),
    )
}

fn versions() -> BTreeSet<String> {
    table("fault-blocks.tsv").into_iter().map(|row| row["version"].clone()).collect()
}

#[test]
fn exactly_the_known_blocks_are_found() {
    let describe = |row: &Row| {
        ["version", "file", "id", "declared", "open_line"].map(|key| &*row[key]).join(" ")
    };
    let expected: BTreeSet<_> = table("fault-blocks.tsv").iter().map(describe).collect();
    let mut found = BTreeSet::new();
    for version in versions() {
        for fault in
            run_in(&subject(&version), "fault list --format json").assert_success().json_list()
        {
            let (id, listed) = (&fault["id"], u8::from(fault["listed"] == true));
            for block in fault["blocks"].as_array().unwrap() {
                found.insert(
                    format!("{version} {} {id} {listed} {}", block["path"], block["line"])
                        .replace('"', ""),
                );
            }
        }
    }
    assert_eq!(found, expected);
}

#[test]
fn the_only_error_is_one_wrong_order_number() {
    let diagnostics = versions()
        .into_iter()
        .flat_map(|v| run_in(&subject(&v), "check --format json").json_list());
    let errors: Vec<_> =
        diagnostics.filter(|diagnostic| diagnostic["severity"] == "error").collect();
    assert_eq!(errors.len(), 2, "once in the record and once at the block: {errors:#?}");
    for error in errors {
        assert!(
            error["message"].as_str().unwrap().starts_with("`CEWC_HD_1` is the 1st fault"),
            "{error}"
        );
    }
}

#[test]
fn equalized_java_is_byte_for_byte_that_of_sirs_tool() {
    let out = Project::new(&[]);
    for row in table("equalized.tsv") {
        let version =
            versions().into_iter().find(|version| row["file"].starts_with(version)).unwrap();
        let file = &row["file"][version.len() + 1..];
        let predicate = |block: &Value| {
            block["path"] == file && block["order"].as_u64() == row["active_order"].parse().ok()
        };
        let faults = run_in(&subject(&version), "fault list --format json").json_list();
        let fault =
            faults.iter().find(|fault| fault["blocks"].as_array().unwrap().iter().any(predicate));
        let id = fault.map_or("", |fault| fault["id"].as_str().unwrap());

        out.run(&format!("fault apply {id} --equalize --out . -C {}", subject(&version).display()))
            .assert_success();

        let hash = Sha256::digest(out.bytes(&file.replace(".cpp", ".java")));
        let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hash, row["sha256_of_output"], "{file} {id}");
    }
}

#[test]
fn the_fault_that_was_shipped_on_is_caught() {
    let diagnostics =
        run_in(&subject("xml-security/versions.alt/seeded/v1"), "check --format json").json_list();
    let left_on = diagnostics.iter().filter(|diagnostic| diagnostic["code"] == "fault-left-on");
    let messages: BTreeSet<_> =
        left_on.map(|diagnostic| diagnostic["message"].as_str().unwrap()).collect();
    assert_eq!(
        Vec::from_iter(messages),
        ["XMLUtils.java holds the fault `XU_HD_2`, which nothing switched on"]
    );
}

#[test]
fn each_variant_of_c_has_the_tokens_that_the_preprocessor_gives() {
    let out = Project::new(&[]);
    for name in ["flex", "grep"] {
        let version = subject(name).join("versions.alt/versions.seeded/v1");
        let preprocessed = |directory: &Path, define: &str| {
            let flags =
                ["-E", "-P", "-w", "-I.", "-DLINUX", "-D__LINE__=0", "-D__FILE__=0", define];
            let output = Command::new("gcc")
                .current_dir(directory)
                .args(flags)
                .arg(format!("{name}.c"))
                .output()
                .unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8_lossy(&output.stdout).split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let original = preprocessed(&version, "-w");
        let mut differing = 0;
        for fault in run_in(&version, "fault list --format json").json_list() {
            let id = fault["id"].as_str().unwrap();
            let expected = preprocessed(&version, &format!("-D{id}"));
            differing += usize::from(expected != original);
            for flag in ["", "--equalize"] {
                out.run(&format!("fault apply {id} {flag} --out . -C {}", version.display()))
                    .assert_success();
                assert!(preprocessed(out.root(), "-w") == expected, "{name} {id} {flag}");
            }
        }
        assert!(differing > 10, "the comparison must be able to tell variants apart");
    }
}

#[test]
fn a_run_of_flex_gives_its_shipped_matrix() {
    let project = Project::new(&[]);
    let mut run = Command::new(support::FAULTSMITH);
    run.current_dir(subject("flex")).args([
        "matrix",
        "run",
        "-C",
        "versions.alt/versions.seeded/v1",
    ]);
    run.args(["--universe", "testplans.alt/v1/v0.tsl.universe", "--program", "flex.exe"]);
    run.args(["--build", "gcc -w -DLINUX -DHAVE_ALLOCA_H -o flex.exe flex.c"]);
    run.arg("--cache").arg(project.path("cache"));
    assert!(run.arg("-o").arg(project.path("matrix")).status().unwrap().success());
    let [ours, shipped] =
        [project.path("matrix"), subject("flex/info/v1/fault-matrix.v0.tsl.universe")]
            .map(|path| MatrixFile::new(disk::read(&path).unwrap()).matrix);
    assert_eq!(ours, shipped);
}
