//! Testing a head machine that can be observed only through a tail machine, after Koufareva, Trenkaev
//! and Yevtushenko, "Experimental comparison of test derivation methods for an embedded FSM".
//!
//! A suite is complete if it fails every output mutant that is bound to change the composition's
//! output on some specified sequence. A mutant may have any number of wrong outputs.

mod complete;
mod domain;
mod embedded;
mod exposure;
mod extend;
mod plain;
mod survivors;
mod system;
#[cfg(test)]
mod tests;
mod trace;

use serde::{Deserialize, Serialize};

pub use complete::shortest_suite;
pub use domain::Sites;
use domain::{Domain, Mutant};
pub use embedded::{Embedding, embedded_equivalent};
pub use plain::{MAX_ENUMERATED, by_counterexamples, by_enumeration, mutant_count};
use survivors::Survivors;
pub use system::{Misfit, System};

use super::sequences::Test;
use crate::sat::{self, StopReason};
use crate::task::{Cancelled, Task};

/// Which component may have output faults. Never both at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Faulty {
    #[default]
    Head,
    Tail,
    Either,
}

/// The conflicts that the solver may meet in answering one question. Its work on a whole derivation
/// is limited in proportion.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Budget(pub u32);

pub struct Derived {
    pub tests: Vec<Test>,
    /// Not if the budget ran out first.
    pub is_proved: bool,
}

/// A mutant of the head that passes a suite.
pub struct Survivor {
    pub faults: Vec<String>,
    pub fails: Test,
}

impl Faulty {
    pub fn includes_head(self) -> bool {
        self != Self::Tail
    }

    pub fn includes_tail(self) -> bool {
        self != Self::Head
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self(sat::MAX_CONFLICTS)
    }
}

impl Derived {
    fn new(tests: Vec<Test>, proof: Result<(), StopReason>) -> Result<Self, Cancelled> {
        match proof {
            Err(StopReason::Cancelled) => Err(Cancelled),
            proof => Ok(Self { tests, is_proved: proof.is_ok() }),
        }
    }
}

/// Decides exactly whether a suite is complete for the head. A mutant with one fault is preferred.
pub fn survivor(
    system: &System,
    tests: &[Test],
    budget: Budget,
    task: &Task,
) -> Result<Option<Survivor>, StopReason> {
    let domain = Domain::new(system, Sites::OfHead);
    let trace = trace::Trace::new(&domain, tests);
    let mut singles = domain.unmasked_faults(task)?.into_iter().map(|fault| Mutant::from([fault]));
    let mut mutant = singles.find(|mutant| !trace.fails(mutant));
    if mutant.is_none() {
        let mut survivors = Survivors::new(&domain, budget, task);
        tests.iter().for_each(|test| survivors.add_test(test));
        mutant = survivors.any()?.map(|(mutant, _)| mutant);
    }
    Ok(mutant.map(|mut mutant| {
        let survives =
            |mutant: &Mutant| !trace.fails(mutant) && domain.beside(mutant).shortest().is_some();
        for index in (0..mutant.len()).rev() {
            let fault = mutant.remove(index);
            if !survives(&mutant) {
                mutant.insert(index, fault);
            }
        }
        let faults = mutant.iter().map(|&fault| domain.meaning(fault));
        Survivor {
            faults: faults
                .map(|(state, input, signal)| system.describe_head_fault(state, input, signal))
                .collect(),
            fails: domain.beside(&mutant).shortest().expect("it is not masked"),
        }
    }))
}

/// The single output faults that no test can find.
pub fn masked_faults(
    system: &System,
    faulty: Faulty,
    task: &Task,
) -> Result<Vec<String>, Cancelled> {
    let mut masked = Vec::new();
    if faulty.includes_head() {
        let domain = Domain::new(system, Sites::OfHead);
        let unmasked = domain.unmasked_faults(task)?;
        for (state, input, _) in system.head.transitions() {
            let is_masked =
                |&signal: &_| unmasked.binary_search(&domain.fault(state, input, signal)).is_err();
            let signals = system.wrong_signals(state, input).filter(is_masked);
            masked.extend(signals.map(|signal| system.describe_head_fault(state, input, signal)));
        }
    }
    if faulty.includes_tail() {
        let mut is_taken = vec![false; system.tail.cell_count()];
        let taken = system
            .composition
            .transitions()
            .filter_map(|(state, input, _)| system.tail_cell(state, input));
        taken.for_each(|cell| is_taken[cell] = true);
        let untaken = system
            .tail
            .checked_transitions()
            .filter(|&(state, input)| !is_taken[system.tail.cell(state, input)]);
        masked.extend(untaken.map(|(state, input)| system.describe_tail_fault(state, input)));
    }
    Ok(masked)
}
