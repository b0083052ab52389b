//! A generated suite, and how it is written.

use std::collections::HashSet;

use serde_json::json;
use smol_str::SmolStr;

use super::space::{Row, Rules};
use crate::text::message_format;

#[derive(Debug)]
pub struct Suite {
    pub parameters: Vec<SmolStr>,
    pub tests: Vec<Vec<SmolStr>>,
    /// Nothing for a base-choice suite.
    pub strength: Option<usize>,
    /// Whether it is proved that none is smaller.
    pub is_smallest: bool,
    given: usize,
    negative: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum SuiteFormat {
    /// A header of names, then a row for each test
    #[default]
    Csv,
    Json,
}

impl Suite {
    /// Each row comes with whether it is given. One that is not given is left out if it is a repeat.
    pub(super) fn new<'a>(
        rules: &Rules<'_>,
        rows: impl Iterator<Item = (&'a Row, bool)>,
        strength: Option<usize>,
        is_smallest: bool,
    ) -> Self {
        let declarations: Vec<_> =
            rules.parameters().map(|variable| (variable, rules.declaration(variable))).collect();
        let parameters =
            declarations.iter().map(|(_, declaration)| declaration.name().into()).collect();
        let mut suite =
            Self { parameters, tests: Vec::new(), strength, is_smallest, given: 0, negative: 0 };
        let mut seen = HashSet::new();
        for (row, is_given) in rows {
            let cells: Vec<_> =
                declarations.iter().map(|&(variable, _)| (variable, row[variable])).collect();
            if seen.insert(cells.iter().map(|cell| cell.1).collect::<Vec<_>>()) || is_given {
                suite.given += usize::from(is_given);
                suite.negative += usize::from(cells.iter().any(|&cell| rules.is_invalid(cell)));
                suite.tests.push(
                    declarations
                        .iter()
                        .map(|&(variable, it)| it.value(row[variable].into()).into())
                        .collect(),
                );
            }
        }
        suite
    }

    pub fn summary(&self) -> String {
        let design = self
            .strength
            .map_or("by base choice".into(), |strength| format!("of strength {strength}"));
        let kinds = [(self.given, "from the test set"), (self.negative, "negative")];
        let kinds: String = kinds
            .iter()
            .filter(|kind| kind.0 > 0)
            .map(|(count, kind)| format!(", {count} {kind}"))
            .collect();
        let proof = if self.is_smallest { "; no suite is smaller" } else { "" };
        format!("{} {design}{kinds}{proof}", message_format::pluralize(self.tests.len(), "test"))
    }

    pub fn render(&self, format: SuiteFormat) -> String {
        if format == SuiteFormat::Json {
            let Self { parameters, tests, strength, is_smallest, .. } = self;
            return format!(
                "{}\n",
                json!({ "strength": strength, "smallest": is_smallest, "parameters": parameters, "tests": tests })
            );
        }
        Self::csv(&self.parameters, &self.tests)
    }

    /// The table of a suite that was written as JSON.
    pub(super) fn csv_of_json(text: &str) -> Option<String> {
        #[derive(serde::Deserialize)]
        struct Written {
            parameters: Vec<SmolStr>,
            tests: Vec<Vec<SmolStr>>,
        }
        let Written { parameters, tests } = serde_json::from_str(text).ok()?;
        Some(Self::csv(&parameters, &tests))
    }

    fn csv(parameters: &[SmolStr], tests: &[Vec<SmolStr>]) -> String {
        // So that a value which starts with `#` is quoted, and not taken for one of ACTS's comments.
        let mut writer =
            csv::WriterBuilder::new().comment(Some(b'#')).flexible(true).from_writer(Vec::new());
        for row in [parameters].into_iter().chain(tests.iter().map(Vec::as_slice)) {
            writer
                .write_record(row.iter().map(SmolStr::as_str))
                .expect("writing to memory succeeds");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory succeeds"))
            .into_owned()
    }
}
