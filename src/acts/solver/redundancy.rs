//! The constraints that the others imply.

use super::{Blame, Goal, Prover};
use crate::sat::StopReason;

/// In propagations: a few seconds.
const BUDGET: u64 = 40_000_000;

/// Each is redundant on its own: of two equal constraints, both are. What was found before a stop
/// stays in `found`.
pub fn redundant_constraints(
    prover: &mut Prover<'_>,
    found: &mut Vec<(usize, Blame)>,
) -> Result<(), StopReason> {
    let limit = prover.solver.work() + BUDGET;
    for index in 0..prover.problem().constraints.len() {
        if prover.solver.work() > limit {
            return Err(StopReason::OutOfBudget);
        }
        if let Some(blame) = implying(prover, index)? {
            let goal = Goal {
                formula: Some(!prover.problem().constraints[index].holds),
                may_be_negative: true,
                ..Goal::default()
            };
            found.push((index, prover.minimize_if_few(&goal, blame)?));
        }
    }
    Ok(())
}

fn implying(prover: &mut Prover<'_>, index: usize) -> Result<Option<Blame>, StopReason> {
    let mut blame = Blame::new();
    for clause in prover.encoding.constraints[index].1.clone() {
        let broken =
            prover.encoding.required.clause(clause).iter().map(|&literal| !literal).collect();
        let Some(more) = prover.refute_literals(broken, |other| other != index)? else {
            return Ok(None);
        };
        blame.extend(more);
    }
    blame.sort_unstable();
    blame.dedup();
    Ok(Some(blame))
}
