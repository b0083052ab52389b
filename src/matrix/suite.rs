//! A minimized or prioritized suite, as people and scripts read it.

use serde_json::{Value, json};

use super::minimize::{self, DEFAULT_BUDGET};
use super::prioritize::{self, apfd};
use super::universe::{Universe, Variable};
use super::{Matrix, MatrixFile};
use crate::faults::Refusal;
use crate::task::{Cancelled, Task};
use crate::text::{TextFile, message_format};

pub struct Suite {
    tests: Vec<usize>,
    pub summary: String,
    /// The summary's figures, as an object.
    figures: Value,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Format {
    /// Each test's label and line
    #[default]
    Human,
    Json,
    /// A universe of those tests
    Universe,
}

impl Suite {
    pub fn smallest(matrix: &Matrix, task: &Task) -> Result<Self, Cancelled> {
        let minimal = minimize::minimize(matrix, DEFAULT_BUDGET, task)?;
        let (is_proved, bound) = (minimal.is_proved(), minimal.lower_bound);
        let claim = if is_proved {
            "proved smallest".into()
        } else {
            format!("not proved smallest, but none has fewer than {bound}")
        };
        let faults = matrix.exposed().count_ones(..);
        let summary = format!(
            "{} of {} for the same {}; {claim}",
            minimal.tests.len(),
            message_format::pluralize(matrix.test_count(), "test"),
            message_format::pluralize(faults, "fault")
        );
        let figures = json!({ "proved": is_proved, "lowerBound": bound, "faults": faults });
        Ok(Self { tests: minimal.tests, summary, figures })
    }

    pub fn prioritized(matrix: &Matrix, task: &Task) -> Result<Self, Cancelled> {
        let tests = prioritize::prioritize(matrix, task)?;
        let (new, old) =
            (apfd(matrix, &tests), apfd(matrix, &(0..tests.len()).collect::<Vec<_>>()));
        let summary = match new.zip(old) {
            Some((new, old)) => format!("APFD {new:.4}, against {old:.4} in the universe's order"),
            None => "No test finds a fault, so there is no APFD".into(),
        };
        Ok(Self { tests, summary, figures: json!({ "apfd": new, "apfdBefore": old }) })
    }

    pub fn render(&self, file: &MatrixFile, format: Format) -> Result<String, Refusal> {
        match format {
            Format::Human => {
                Ok(self.tests.iter().map(|&test| test_name(file, test) + "\n").collect())
            }
            Format::Json => {
                let mut object = self.figures.clone();
                object["tests"] = json!(self.tests);
                Ok(format!("{object:#}\n"))
            }
            Format::Universe => self.to_universe(file),
        }
    }

    fn to_universe(&self, file: &MatrixFile) -> Result<String, Refusal> {
        let universe = file.universe().ok_or_else(|| {
            Refusal(format!("{} does not list a line for each test", file.file.name()))
        })?;
        let (mut text, mut set) = (String::new(), <&[Variable]>::default());
        for test in self.tests.iter().map(|&test| &universe.tests[test]) {
            if set.iter().any(|old| test.variables.iter().all(|own| own.name != old.name)) {
                return Err(Refusal(format!(
                    "the test on line {} would come after a variable that is not set for it, \
                     and a universe cannot unset one",
                    test.line + 1
                )));
            }
            let new = test.variables.trim_prefix(set);
            text.extend(new.iter().map(Variable::line));
            text += &format!("{}\n", test.text);
            set = &test.variables;
        }
        // Whether lines are mts's options depends on how many of them look so.
        let written = Universe::new(TextFile::new(&universe.file.path, &text)).tests;
        let meant = self.tests.iter().map(|&test| &universe.tests[test].recipe);
        if !written.iter().map(|test| &test.recipe).eq(meant) {
            return Err(Refusal(
                "without the other lines, these would be read as other tests".into(),
            ));
        }
        Ok(text)
    }
}

/// Its label, and its line if the matrix lists that.
pub fn test_name(file: &MatrixFile, test: usize) -> String {
    let line = file.test(test).map(|test| format!(": {}", test.text));
    format!("unitest{test}{}", line.unwrap_or_default())
}
