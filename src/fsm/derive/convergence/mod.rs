//! Short complete suites for a minimal machine in which any two states can be told apart. There
//! may also be one that cannot be left, which is not counted.
//!
//! The suite fails every implementation of at most n + K states that differs on a specified sequence.
//! It follows the SPY method of Simão, Petrenko and Yevtushenko, and the S-method of Soucha and
//! Bogdanov, in proving one transition after another to *converge* with the access sequence of its
//! target, so that later tests may use either.
//!
//! The access sequences are told apart first, which accounts for n states. Suppose that a transition
//! and its target's access sequence reach states of the implementation that differ. Give both a
//! shortest sequence that shows it. If every sequence of K inputs passes after both, its first K
//! steps give K + 1 pairs of differing states, and these form no cycle, since each pair is told apart
//! sooner than the one before. So if all of them are told from each other and from the n wherever the
//! machine's states differ, there are n + K + 1 states, which is too many.
//!
//! Three things make the suite shorter than theirs: a test goes on wherever it ends, along proved
//! transitions; each identifier is sought afresh from what the tests already show; and a fixed amount
//! of work goes into attempts with other choices.

mod draft;
mod evidence;
mod identify;
mod proof;
mod search;
mod strategy;

use proof::Proof;
use strategy::Strategy;

use super::separators::Separators;
use super::{MAX_STEPS, Stop, identifiers};
use crate::fsm::Machine;
use crate::fsm::sequences::{Test, length, without_prefixes};
use crate::task::Task;

/// Each node is compared with those before it, which only a machine of one input would notice.
pub const MAX_EXTRA_STATES: usize = 32;

/// In steps of a rival. It takes about a tenth of a second.
const WORK: usize = 12_000_000;
const MAX_FRUITLESS_ATTEMPTS: usize = 60;
/// Searching follows every state from each node that must be identified.
const MAX_SEARCHED_PAIRS: f64 = 2e6;

pub fn shortest_suite(
    separators: &Separators<'_>,
    extra_states: usize,
    seed: u64,
    task: &Task,
) -> Result<Vec<Test>, Stop> {
    let machine = separators.machine;
    let arrivals = arrivals(machine, extra_states + 1);
    let steps = arrivals.iter().zip(separators.longest());
    let steps =
        steps.map(|(count, identifier)| count * (extra_states + 1 + identifier as usize) as f64);
    if steps.sum::<f64>() > MAX_STEPS as f64 {
        return Err(Stop::TooLong);
    }
    let may_search = arrivals.iter().sum::<f64>() * arrivals.len() as f64 <= MAX_SEARCHED_PAIRS;
    let untolled = identifiers::harmonized(separators, &vec![0.0; machine.inputs().len()], task)?;
    let access = machine.access_sequences();

    // At first, a test that ends in a state is taken to save the way there, unless it cannot leave.
    let can_leave = |state| machine.transitions_from(state).any(|(_, step)| step.target != state);
    let worth = machine.states().map(|s| if can_leave(s) { access[s.index()].len() } else { 0 });
    let mut worth: Vec<_> = worth.map(|steps| steps as f32).collect();
    let mut attempt = |strategy: &Strategy| {
        let mut proof = Proof::new(separators, &access, &worth, strategy, extra_states, task)?;
        proof.prove_all(task)?;
        let (tests, realised, work) = proof.draft.finish();
        for (worth, realised) in worth.iter_mut().zip(realised) {
            *worth = worth.midpoint(realised.unwrap_or(*worth));
        }
        Ok::<_, Stop>((tests, work))
    };

    let mut strategy = Strategy::first(machine, &untolled, may_search);
    let (mut shortest, first_work) = attempt(&strategy)?;
    let (mut rng, mut work, mut fruitless) = (fastrand::Rng::with_seed(seed), first_work, 0);
    while work + first_work <= WORK && fruitless < MAX_FRUITLESS_ATTEMPTS {
        let varied = strategy.varied(&mut rng);
        let (tests, more_work) = attempt(&varied)?;
        (work, fruitless) = (work + more_work, fruitless + 1);
        if length(&tests) < length(&shortest) {
            (shortest, strategy, fruitless) = (tests, varied, 0);
        }
    }
    Ok(without_prefixes(shortest))
}

/// For each state, how many sequences of this length lead there from any state.
fn arrivals(machine: &Machine, length: usize) -> Vec<f64> {
    (0..length).fold(vec![1.0; machine.states().len()], |before, _| {
        let mut after = vec![0.0; before.len()];
        machine
            .transitions()
            .for_each(|(from, _, to)| after[to.target.index()] += before[from.index()]);
        after
    })
}
