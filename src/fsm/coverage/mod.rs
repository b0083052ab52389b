//! Measures a suite against single faults, by running each one.

mod circuit;
mod mutant;
mod report;
#[cfg(test)]
mod tests;

pub use circuit::{Circuit, NetlistError};
use itertools::Itertools;
use mutant::{Fault, Mutant, Rig};
use rayon::prelude::*;
pub use report::Coverage;

use super::context::{self, Budget, Faulty};
use super::sequences::{Effect, Test};
use super::{Machine, Subject, suite};
use crate::sat::StopReason;
use crate::task::{Cancelled, Task};

const MAX_FAULTS: usize = 200_000_000;
const MAX_UNFOUND: usize = 5_000_000;
/// A netlist's latches can count far, and no output need show it.
const MAX_CIRCUIT_STATES: usize = 20_000;
/// Faults are run in batches, between which progress is reported.
const BATCH: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    /// One transition has a wrong output
    #[default]
    Output,
    /// One transition has a wrong target
    Transfer,
    /// One wire of a circuit is stuck at 0 or 1
    StuckAt,
    /// The variables that enter a circuit's logic are permuted
    InputPermutation,
}

pub enum FaultModel {
    Output(Faulty),
    Transfer,
    StuckAt(Circuit),
    InputPermutation(Circuit),
}

#[derive(Debug, thiserror::Error)]
pub enum CoverageError {
    #[error("the circuit does not fit the machine: {0}")]
    Misfit(String),
    #[error("there are over {} million transfer faults, which is too many to run", MAX_FAULTS / 1_000_000)]
    TooMany,
    #[error("the suite leaves over {} million faults, which is too many to list", MAX_UNFOUND / 1_000_000)]
    TooManyUnfound,
    #[error("the circuit, or a faulty one, reaches over {MAX_CIRCUIT_STATES} states")]
    TooManyStates,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub fn measure(
    subject: &Subject,
    model: &FaultModel,
    tests: &[Test],
    budget: Budget,
    task: &Task,
) -> Result<Coverage, CoverageError> {
    let rig = Rig::new(subject, model)?;
    let (mut coverage, uses) = (Coverage::new(subject, model, tests), rig.uses(tests));
    let groups = rig.fault_groups()?;
    for (index, batch) in groups.chunks(BATCH).enumerate() {
        task.advance("Running faults", index * BATCH, groups.len())?;
        let faults: Vec<_> = batch.iter().flat_map(|group| rig.faults_in(group)).collect();
        let outcomes = faults.par_iter().map(|fault| {
            task.check()?;
            let mut mutant = Mutant::new(&rig, fault);
            Ok((!mutant.fails(tests, &uses))
                .then(|| (!rig.has_every_input() || mutant.can_fail(), rig.describe(fault))))
        });
        for outcome in outcomes.collect::<Result<Vec<_>, Cancelled>>()? {
            match outcome {
                None => coverage.found += 1,
                Some((true, fault)) => coverage.survivors.push(fault),
                Some((false, fault)) => coverage.masked.push(fault),
            }
        }
        rig.require_every_state_followed()?;
        if coverage.survivors.len() + coverage.masked.len() > MAX_UNFOUND {
            return Err(CoverageError::TooManyUnfound);
        }
    }

    let unknown = "the table is too wide to try every input, so some survivors may be masked";
    coverage.notes.extend((!rig.has_every_input()).then(|| unknown.into()));
    coverage.is_complete = Some(coverage.survivors.is_empty());
    if let (FaultModel::Output(faulty), Some(system)) = (model, subject.system())
        && faulty.includes_head()
    {
        match context::survivor(system, tests, budget, task) {
            Ok(None) => {}
            Ok(Some(survivor)) => {
                let test =
                    suite::lines(subject.observed(), &[survivor.fails]).trim_end().to_owned();
                coverage.mutant = Some(report::SurvivingMutant { faults: survivor.faults, test });
                coverage.is_complete = Some(false);
            }
            Err(StopReason::OutOfBudget) => {
                coverage.is_complete = coverage.is_complete.filter(|complete| !complete);
            }
            Err(StopReason::Cancelled) => return Err(Cancelled.into()),
        }
    }
    Ok(coverage)
}

/// The faults that some tests leave.
pub enum Left {
    Masked(Vec<String>),
    /// So many pass on the inputs that were tried, which were not all.
    Undecided(usize),
}

/// Tests that find every fault that can be found.
pub fn tests_for(
    subject: &Subject,
    model: &FaultModel,
    task: &Task,
) -> Result<(Vec<Test>, Left), CoverageError> {
    let rig = Rig::new(subject, model)?;
    let groups = rig.fault_groups()?;
    let faults = groups.iter().enumerate().flat_map(|(index, group)| {
        rig.faults_in(group).into_iter().map(move |fault| (index, fault))
    });
    let (mut tests, mut masked) = (Vec::new(), Vec::new());
    for batch in &faults.chunks(BATCH) {
        let (indices, batch): (Vec<_>, Vec<Fault>) = batch.unzip();
        task.advance("Enumerating faults", indices[0], groups.len())?;
        let passes = |mutant: &mut Mutant<'_>, tests: &[Test]| {
            tests.iter().all(|test| mutant.search().run(test) != Effect::Seen)
        };
        let passing = batch.par_iter().filter_map(|fault| {
            let mut mutant = Mutant::new(&rig, fault);
            let is_passing = task.check().is_ok() && passes(&mut mutant, &tests);
            let length = is_passing.then(|| mutant.search().shortest().map(|test| test.len()))?;
            Some((length, fault, mutant))
        });
        // The way to a fault that is hard to find passes many others.
        let mut passing: Vec<_> = passing.collect();
        passing.sort_by_key(|&(length, ..)| std::cmp::Reverse(length));
        for (length, fault, mut mutant) in passing {
            if length.is_none() {
                masked.push(rig.describe(fault));
            } else if passes(&mut mutant, &tests) {
                mutant.search().extend(&mut tests);
            }
        }
        rig.require_every_state_followed()?;
    }
    task.check()?;
    let is_decided = masked.is_empty() || rig.has_every_input();
    Ok((tests, if is_decided { Left::Masked(masked) } else { Left::Undecided(masked.len()) }))
}

impl FaultModel {
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::Output(_) => FaultKind::Output,
            Self::Transfer => FaultKind::Transfer,
            Self::StuckAt(_) => FaultKind::StuckAt,
            Self::InputPermutation(_) => FaultKind::InputPermutation,
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Output(_) => "single output fault",
            Self::Transfer => "single transfer fault",
            Self::StuckAt(_) => "single stuck-at fault",
            Self::InputPermutation(circuit) if circuit.is_fully_permuted() => "input permutation",
            Self::InputPermutation(_) => "input swap",
        }
    }

    pub fn remark(&self) -> Option<String> {
        matches!(self, Self::InputPermutation(circuit) if !circuit.is_fully_permuted()).then(|| {
            format!(
                "the logic has more than {} variables, so only swaps of two are tried",
                Circuit::MAX_PERMUTED
            )
        })
    }

    fn circuit(&self) -> Option<&Circuit> {
        match self {
            Self::StuckAt(circuit) | Self::InputPermutation(circuit) => Some(circuit),
            Self::Output(_) | Self::Transfer => None,
        }
    }
}

fn transfer_fault_count(machine: &Machine) -> usize {
    machine.transitions().count() * (machine.states().len() - 1)
}
