//! Covering arrays: small suites in which every valid combination of t values stands in some test.
//!
//! [`greedy`] builds one, [`search`] shrinks it, and [`measure`] counts what any suite covers. Each row
//! is valid at every stage, and which tuples are forbidden is decided by the solver.

mod base_choice;
mod check;
mod checks;
mod demand;
mod generate;
mod given;
mod greedy;
mod layer;
mod measure;
mod report;
mod search;
mod shrink;
mod space;
mod suite;
mod tally;
#[cfg(test)]
mod tests;

pub use generate::{Options, generate};
pub use measure::{measure, measure_test_set};
pub use suite::{Suite, SuiteFormat};

use super::logic::Problem;
pub use super::strength::Strength;
use super::{Model, rules};
use crate::diagnostic::Severity;
use crate::sat::StopReason;
use crate::task::{Cancelled, Task};

#[derive(Debug, thiserror::Error)]
pub enum CoveringError {
    /// Of the model, counted from 1.
    #[error("line {line}: {reason}")]
    Invalid { line: u32, reason: String },
    #[error("it is not a model")]
    NotAModel,
    #[error("it has no parameters")]
    NoParameters,
    #[error("at this strength it has {count} tuples, and at most {limit} fit in memory")]
    TooManyTuples { count: String, limit: usize },
    #[error(
        "at this strength its largest parameters alone have {count} combinations, and a suite may have {limit} tests"
    )]
    TooManyRows { count: usize, limit: usize },
    #[error("its constraints are too hard for the solver's budget")]
    OutOfBudget,
    #[error(
        "the suite has no header of parameters' names in its first {} rows",
        crate::text::table::MAX_TITLE_ROWS
    )]
    NoHeader,
    #[error("line {line} of the suite has two columns for `{name}`")]
    RepeatedColumn { line: usize, name: String },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<StopReason> for CoveringError {
    fn from(stopped: StopReason) -> Self {
        if stopped == StopReason::Cancelled { Cancelled.into() } else { Self::OutOfBudget }
    }
}

/// Refuses a model with errors, in the editor's words. Leaving out a broken line would change its tests.
fn usable<'a>(
    model: &'a Model,
    with_test_set: bool,
    task: &Task,
) -> Result<Problem<'a>, CoveringError> {
    let invalid = |line, reason: &str| CoveringError::Invalid {
        line: model.shown_line(line),
        reason: reason.into(),
    };
    if let Some((line, error)) =
        model.findings().find(|(_, finding)| finding.severity == Severity::Error)
    {
        return Err(invalid(line, &error.message));
    }
    require_small_domains(model)?;
    let problem = Problem::of(model, task)?;
    match rules::obstacle_to_tests(&problem, with_test_set, task)? {
        Some(error) => Err(invalid(error.location.span.start.line, &error.message)),
        None => Ok(problem),
    }
}

fn require_small_domains(model: &Model) -> Result<(), CoveringError> {
    let large = model.declarations().find_map(|it| Some((model.shown_line(it.line), it.excess()?)));
    large.map_or(Ok(()), |(line, reason)| Err(CoveringError::Invalid { line, reason }))
}
