use serde_json::Value;

use crate::support::project::run_in;
use crate::{shared, table};

fn report(file: &str) -> Value {
    run_in(&shared("corpus/sir"), &format!("matrix report {file} --format json"))
        .assert_success()
        .json()
}

fn counts(report: &Value) -> Vec<String> {
    report["faults"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fault| fault["detectedBy"].to_string())
        .collect()
}

#[test]
fn every_matrix_has_its_known_counts() {
    for row in table("matrices.tsv") {
        let report = report(&row["file"]);
        assert_eq!(report["tests"].to_string(), row["tests"], "{}", row["file"]);
        assert_eq!(counts(&report).join(","), row["detections_per_column"], "{}", row["file"]);
    }
}

#[test]
fn the_filter_keeps_the_columns_of_the_trimmed_matrices() {
    let column = |file: &str, index: usize| {
        let text = faultsmith::text::disk::read(&shared("corpus/sir").join(file)).unwrap();
        faultsmith::matrix::MatrixFile::new(text).matrix.columns().get(index).cloned()
    };
    let rows = table("matrices.tsv");
    let pairs: Vec<_> = rows
        .iter()
        .filter_map(|row| Some((row["file"].strip_suffix(".trimmed")?, &row["file"])))
        .collect();
    assert_eq!(pairs.len(), 4);
    for (whole, trimmed) in pairs {
        let kept: Vec<usize> = serde_json::from_value(report(whole)["kept"].clone()).unwrap();
        let kept = kept.into_iter().filter_map(|number| column(whole, number - 1));
        assert!(kept.eq((0..).map_while(|index| column(trimmed, index))), "{whole}");
    }
}

#[test]
fn only_the_three_broken_lines_of_grep_are_mistakes() {
    let found = run_in(&shared("corpus/sir"), "check --format json").json_list();
    let is_mistake = |diagnostic: &&Value| {
        diagnostic["code"] == "invalid-test-line" || diagnostic["code"] == "matrix-shape"
    };
    let mistakes: Vec<_> = found.iter().filter(is_mistake).collect();
    let lines_of = |name| {
        mistakes
            .iter()
            .filter(move |diagnostic| diagnostic["path"] == name)
            .map(|diagnostic| &diagnostic["line"])
    };
    assert!(
        lines_of("grep/testplans.alt/v0/v0.cov.universe").eq([76, 77, 78].map(Value::from).iter())
    );
    assert!(
        mistakes
            .iter()
            .all(|diagnostic| diagnostic["path"].as_str().unwrap().contains("grep/testplans.alt"))
    );
}
