//! What a run found, before it is written as a matrix.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Matrix;
use super::saved::{Run, Saved};
use crate::faults::FaultId;
use crate::text::message_format;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The universe, as the matrix quotes it.
    pub listing: String,
    pub tests: usize,
    /// Every fault of the version, in the order of the columns.
    pub faults: Vec<(FaultId, Outcome)>,
    pub ignored: BTreeMap<usize, Ignored>,
    #[serde(default)]
    pub code: Code,
}

/// A checksum of each fault's blocks, as they were run.
pub type Code = BTreeMap<FaultId, u32>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Ran(Detections),
    /// With the end of the build's output.
    NotBuilt(String),
    NotRun,
}

/// The tests that find a fault, by how they do.
pub type Detections = BTreeMap<Detection, Vec<usize>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detection {
    Output,
    Status,
    Crash,
    Hang,
    Flood,
}

/// Why a test counts for no fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ignored {
    Unstable,
    Hang,
    Flood,
    Invalid,
}

impl Results {
    /// The matrix, and the file to go beside it. Only a fault that ran has a column.
    pub fn render(&self) -> (String, Saved) {
        let (mut ids, mut detections, mut not_built) = (Vec::new(), Vec::new(), Vec::new());
        for (id, outcome) in &self.faults {
            match outcome {
                Outcome::Ran(found) => {
                    ids.push(id.clone());
                    detections.push(self.counted(found));
                }
                Outcome::NotBuilt(_) => not_built.push(id.clone()),
                Outcome::NotRun => {}
            }
        }
        let mut matrix = Matrix::new(self.tests, ids.len());
        for (column, found) in detections.iter().enumerate() {
            found.values().flatten().for_each(|&test| matrix.set(test, column));
        }
        let (checksum, ignored_tests) = (matrix.checksum(), self.ignored.clone());
        let code = ids.iter().filter_map(|id| Some((id.clone(), *self.code.get(id)?))).collect();
        let run = Run { checksum, detections, ignored_tests, not_built, code };
        (matrix.to_sir(&self.listing), Saved::new(Some(ids), Some(run)))
    }

    /// How many tests find a fault that ran.
    pub fn found_by(&self, id: &str) -> Option<usize> {
        match &self.faults.iter().find(|fault| fault.0 == id)?.1 {
            Outcome::Ran(found) => Some(self.counted(found).values().map(Vec::len).sum()),
            _ => None,
        }
    }

    pub fn is_partial(&self) -> bool {
        self.faults.iter().any(|fault| fault.1 == Outcome::NotRun)
    }

    pub fn failed_builds(&self) -> impl Iterator<Item = (&FaultId, &str)> {
        self.faults.iter().filter_map(|(id, outcome)| match outcome {
            Outcome::NotBuilt(log) => Some((id, &**log)),
            _ => None,
        })
    }

    /// What the matrix alone does not show.
    pub fn warnings(&self) -> Vec<String> {
        let failed = self
            .failed_builds()
            .map(|(id, log)| format!("`{id}` does not build, and has no column: {log}"));
        ignored_notes(&self.ignored).into_iter().chain(failed).collect()
    }

    fn counted(&self, found: &Detections) -> Detections {
        let mut found = found.clone();
        found.retain(|_, tests| {
            tests.retain(|test| !self.ignored.contains_key(test));
            !tests.is_empty()
        });
        found
    }
}

/// A sentence for each reason that applies.
pub fn ignored_notes(ignored: &BTreeMap<usize, Ignored>) -> Vec<String> {
    let reasons = [
        (Ignored::Unstable, "unstable, since two runs of the original differ"),
        (Ignored::Hang, "the original does not finish within `timeout`"),
        (Ignored::Flood, "the original writes more than `max-output`"),
        (Ignored::Invalid, "the line cannot be run"),
    ];
    let note = |(reason, text)| {
        let tests = ignored.iter().filter(|test| *test.1 == reason);
        let tests =
            message_format::join_list(tests.map(|(test, _)| format!("unitest{test}")), "and");
        (!tests.is_empty()).then(|| format!("Not counted: {tests}: {text}."))
    };
    reasons.into_iter().filter_map(note).collect()
}

impl Detection {
    pub const ALL: [Self; 5] = [Self::Output, Self::Status, Self::Crash, Self::Hang, Self::Flood];

    pub fn name(self) -> &'static str {
        match self {
            Self::Output => "output",
            Self::Status => "status",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
        }
    }
}
