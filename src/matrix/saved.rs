//! `MATRIX.columns.json`: the id of each column, and what else a run found out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::results::{Code, Detections, Ignored};
use crate::faults::FaultId;
use crate::text::file_name;

const SUFFIX: &str = ".columns.json";
/// A key that older readers can do without does not change it.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    format: u32,
    /// Nothing if the matrix did not fit the header when that was about to change.
    pub columns: Option<Vec<FaultId>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Run>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    /// Of the cells that the run wrote.
    pub checksum: u32,
    /// For each column.
    pub detections: Vec<Detections>,
    pub ignored_tests: BTreeMap<usize, Ignored>,
    pub not_built: Vec<FaultId>,
    #[serde(default)]
    pub code: Code,
}

impl Saved {
    pub fn new(columns: Option<Vec<FaultId>>, run: Option<Run>) -> Self {
        Self { format: FORMAT, columns, run }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let saved: Self = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| error.to_string())?;
        match saved.format {
            FORMAT => Ok(saved),
            other => Err(format!("its format {other} needs a later Faultsmith")),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the keys are numbers and names") + "\n"
    }

    pub fn path_beside(matrix: &Path) -> PathBuf {
        matrix.with_added_extension(&SUFFIX[1..])
    }

    pub fn is_path(path: &Path) -> bool {
        file_name(path).ends_with(SUFFIX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_of_the_first_release_are_read_whole() {
        let ids = Some(vec!["F_HD_1".into(), "F_AK_2".into()]);
        let named =
            "{\n  \"columns\": [\n    \"F_HD_1\",\n    \"F_AK_2\"\n  ],\n  \"format\": 1\n}\n";
        assert_eq!(Saved::parse(named), Ok(Saved::new(ids, None)));
        assert_eq!(Saved::parse(r#"{"format": 1, "columns": null}"#), Ok(Saved::new(None, None)));
        assert!(Saved::parse(r#"{"format": 2, "columns": []}"#).unwrap_err().contains("format 2"));
    }

    #[test]
    fn a_run_without_checksums_of_code_is_read_whole() {
        let stored = r#"{"format": 1, "columns": ["F_1"], "run": {"checksum": 7,
            "detections": [{"crash": [0]}], "ignoredTests": {"1": "unstable"}, "notBuilt": ["F_2"]}}"#;
        let mut expected: serde_json::Value = serde_json::from_str(stored).unwrap();
        expected["run"]["code"] = serde_json::json!({});
        assert_eq!(serde_json::json!(Saved::parse(stored).unwrap()), expected);
    }
}
