//! The cells of a matrix. Tests and columns count from 0 here.

use std::fmt::{self, Write};

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use crate::text::message_format;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matrix {
    tests: usize,
    /// For each fault, the tests that find it.
    columns: Vec<FixedBitSet>,
}

/// How many of a matrix's tests find one fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exposure {
    pub found_by: usize,
    pub tests: usize,
}

/// What the handbook's filter makes of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Kept,
    Easy,
    Unexposed,
}

/// The share of the tests that may find a fault before it is too easy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Percent(f64);

impl Matrix {
    pub fn new(tests: usize, columns: usize) -> Self {
        Self { tests, columns: vec![FixedBitSet::with_capacity(tests); columns] }
    }

    pub fn require_within_limits(tests: usize, columns: usize) -> Result<(), String> {
        const MAX_COUNT: usize = 1 << 20;
        const MAX_CELLS: usize = 16 << 20;
        if tests.max(columns) > MAX_COUNT || tests * columns > MAX_CELLS {
            return Err(format!(
                "a matrix may have {MAX_COUNT} tests or faults, and {MAX_CELLS} cells"
            ));
        }
        Ok(())
    }

    pub fn set(&mut self, test: usize, column: usize) {
        self.columns[column].insert(test);
    }

    pub fn clear(&mut self, test: usize) {
        self.columns.iter_mut().for_each(|tests| tests.remove(test));
    }

    pub fn test_count(&self) -> usize {
        self.tests
    }

    pub fn columns(&self) -> &[FixedBitSet] {
        &self.columns
    }

    /// For each test, the faults that it finds.
    pub fn rows(&self) -> Vec<FixedBitSet> {
        let mut rows = vec![FixedBitSet::with_capacity(self.columns.len()); self.tests];
        for (column, tests) in self.columns.iter().enumerate() {
            tests.ones().for_each(|test| rows[test].insert(column));
        }
        rows
    }

    /// The faults that some test finds.
    pub fn exposed(&self) -> FixedBitSet {
        let mut exposed = FixedBitSet::with_capacity(self.columns.len());
        exposed.extend((0..self.columns.len()).filter(|&column| !self.columns[column].is_clear()));
        exposed
    }

    /// Of the cells alone, so that other line ends or indentation leave it as it is.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for test in self.columns.iter().flat_map(|tests| tests.ones().chain([self.tests])) {
            hasher.update(&(test as u32).to_le_bytes());
        }
        hasher.finalize()
    }

    /// In SIR's format. Each line of `universe` ends in a newline.
    pub fn to_sir(&self, universe: &str) -> String {
        let mut text = format!(
            "\t{} listversions\n\t{} listtests\n{universe}",
            self.columns.len(),
            self.tests
        );
        for test in 0..self.tests {
            text += &format!("unitest{test}:\n");
            for (number, tests) in (1..).zip(&self.columns) {
                let cell = u8::from(tests[test]);
                write!(text, "v{number}:\n\t{cell}\n").expect("writing to memory succeeds");
            }
        }
        text
    }
}

impl Exposure {
    pub fn percent(self) -> f64 {
        100.0 * self.found_by as f64 / self.tests.max(1) as f64
    }

    pub fn verdict(self, limit: Percent) -> Verdict {
        match self.found_by {
            0 => Verdict::Unexposed,
            _ if self.percent() > limit.0 => Verdict::Easy,
            _ => Verdict::Kept,
        }
    }
}

impl fmt::Display for Exposure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "found by {} of {}",
            self.found_by,
            message_format::pluralize(self.tests, "test")
        )
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Easy => "easy",
            Self::Unexposed => "unexposed",
        }
    }
}

impl Default for Percent {
    fn default() -> Self {
        Self(20.0)
    }
}

impl TryFrom<f64> for Percent {
    type Error = &'static str;

    fn try_from(percent: f64) -> Result<Self, Self::Error> {
        let is_valid = (0.0..=100.0).contains(&percent);
        is_valid.then_some(Self(percent)).ok_or("expected a percentage from 0 to 100")
    }
}

impl std::str::FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim_end_matches('%').parse().unwrap_or(f64::NAN).try_into()
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}%", self.0)
    }
}

#[cfg(test)]
impl Matrix {
    /// From one word of 0s and 1s for each test.
    pub fn of_rows(rows: &str) -> Self {
        let rows: Vec<_> = rows.split_whitespace().collect();
        let mut matrix = Self::new(rows.len(), rows.first().map_or(0, |row| row.len()));
        for (test, row) in rows.iter().enumerate() {
            row.match_indices('1').for_each(|(column, _)| matrix.set(test, column));
        }
        matrix
    }

    /// Sparse, and small enough to try every subset of the tests.
    pub fn arbitrary() -> impl proptest::strategy::Strategy<Value = Self> {
        use proptest::prelude::*;
        (1..=11_usize, 1..=14_usize).prop_flat_map(|(tests, columns)| {
            prop::collection::vec((0..tests, 0..columns), 0..=4 * columns).prop_map(move |cells| {
                let mut matrix = Self::new(tests, columns);
                cells.into_iter().for_each(|(test, column)| matrix.set(test, column));
                matrix
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_exactly_at_the_limit_is_kept() {
        let verdicts = [0, 105, 106]
            .map(|found_by| Exposure { found_by, tests: 525 }.verdict(Percent::default()));
        assert_eq!(verdicts, [Verdict::Unexposed, Verdict::Kept, Verdict::Easy]);
    }
}
