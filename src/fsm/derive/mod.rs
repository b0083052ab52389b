//! Derives test suites from a machine.

mod alone;
mod convergence;
mod flow;
mod identifiers;
mod in_context;
mod method;
mod separators;
#[cfg(test)]
mod tests;
mod tour;
mod traversal;

pub use method::Method;

use super::context::{Budget, Faulty};
use super::coverage::{self, CoverageError, FaultModel, Left};
use super::sequences::Test;
use super::{Subject, Suite};
use crate::task::{Cancelled, Task};
use crate::text::message_format;

/// A longer suite is refused. Its steps are counted before tests share them.
const MAX_STEPS: usize = 100_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub method: Method,
    /// How many states an implementation may have beyond the machine's.
    pub extra_states: usize,
    pub faulty: Faulty,
    pub seed: u64,
    pub budget: Budget,
}

#[derive(Debug, thiserror::Error)]
pub enum DeriveError {
    /// Why the method cannot do the job, and what can.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Tests, and what is true of them.
struct Claim {
    tests: Vec<Test>,
    guarantee: String,
    is_proved: bool,
    remarks: Vec<String>,
    masked: Vec<String>,
}

/// Why a method for a machine alone gave no suite.
#[derive(Debug, PartialEq, Eq)]
enum Stop {
    TooManyStates,
    TooLong,
    Cancelled,
}

pub fn derive<'a>(
    subject: &'a Subject,
    options: Options,
    task: &Task,
) -> Result<Suite<'a>, DeriveError> {
    options.method.require_fit(subject, options).map_err(DeriveError::Refused)?;
    let claim = match subject.system() {
        None => alone::derive(subject.head(), options, task)?,
        Some(system) => in_context::derive(system, options, task)?,
    };
    Ok(claim.into_suite(subject, options.method))
}

/// Enumerates the faults of a model, and adds a shortest extension for each one that passes.
pub fn for_faults<'a>(
    subject: &'a Subject,
    faults: &FaultModel,
    task: &Task,
) -> Result<Suite<'a>, CoverageError> {
    let (tests, left) = coverage::tests_for(subject, faults, task)?;
    let mut claim = match left {
        Left::Masked(masked) => {
            let guarantee = format!("finds every {} that any test can find", faults.noun());
            Claim { masked, ..Claim::proved(tests, guarantee) }
        }
        Left::Undecided(count) => {
            let guarantee = format!(
                "finds all but {}; the table is too wide to try every input, so the suite is not proved complete",
                message_format::pluralize(count, faults.noun()),
            );
            Claim { is_proved: false, ..Claim::proved(tests, guarantee) }
        }
    };
    claim.remarks.extend(faults.remark());
    Ok(claim.into_suite(subject, Method::Enumeration))
}

impl Claim {
    fn proved(tests: Vec<Test>, guarantee: String) -> Self {
        Self { tests, guarantee, is_proved: true, remarks: Vec::new(), masked: Vec::new() }
    }

    fn into_suite(self, subject: &Subject, method: Method) -> Suite<'_> {
        let Self { tests, guarantee, is_proved, remarks, masked } = self;
        let remarks = [subject.remarks.clone(), remarks].concat();
        Suite { subject, method, guarantee, is_proved, remarks, masked, tests }
    }
}

impl From<Cancelled> for Stop {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
