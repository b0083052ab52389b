//! The shortest complete suite that a fixed amount of work finds: it builds one, and then keeps
//! cutting a loop or an end out of the best so far and completing what is left.

use fastrand::Rng;

use super::domain::{Domain, Sites};
use super::extend::Builder;
use super::{Budget, Derived, Faulty, System};
use crate::fsm::sequences::{self, Test, length};
use crate::fsm::{Input, Machine};
use crate::task::{Cancelled, Task};

/// In steps of a mutant, and the like. It takes about a twentieth of a second.
const WORK: usize = 5_000_000;
const MAX_FRUITLESS_ATTEMPTS: usize = 200;

pub fn shortest_suite(
    system: &System,
    faulty: Faulty,
    seed: u64,
    budget: Budget,
    task: &Task,
) -> Result<Derived, Cancelled> {
    let domain = Domain::new(system, Sites::OfHead);
    let unmasked = if faulty.includes_head() { domain.unmasked_faults(task)? } else { Vec::new() };
    let mut rng = Rng::with_seed(seed);
    let attempt = |start: &[Option<Input>], seed: u64, budget| {
        let (mut tests, mut proof, mut work) = (Vec::new(), Ok(()), 0);
        if faulty.includes_head() {
            let mut builder = Builder::new(&domain, &unmasked, seed, budget, task);
            proof = builder.complete(start);
            (work, tests) = (builder.work(), builder.tests);
        } else {
            sequences::append(&mut tests, start);
        }
        if faulty.includes_tail() {
            system.take_every_tail_transition(&mut tests, task)?;
            work += 16 * length(&tests) * system.head.inputs().len();
        }
        tests.retain(|test| !test.is_empty());
        Ok::<_, Cancelled>((Derived::new(tests, proof)?, work))
    };

    let (mut best, first_work) = attempt(&[], rng.u64(..), budget)?;
    let (mut work, mut fruitless) = (first_work, 0);
    // An attempt that is hard to prove is not worth the wait.
    let impatient = Budget(budget.0.min(500));
    while work + first_work <= WORK && fruitless < MAX_FRUITLESS_ATTEMPTS && !best.tests.is_empty()
    {
        let (other, more_work) =
            attempt(&ruined(system, &best.tests, &mut rng), rng.u64(..), impatient)?;
        let (old, new) = (length(&best.tests), length(&other.tests));
        (work, fruitless) = (work + more_work, fruitless + 1);
        if other.is_proved && (new <= old || !best.is_proved) {
            (best, fruitless) = (other, if new < old { 0 } else { fruitless });
        }
    }
    Ok(best)
}

/// The moves of a suite without its end or a loop of the head, and at times with another first step
/// after the cut.
fn ruined(system: &System, tests: &[Test], rng: &mut Rng) -> Vec<Option<Input>> {
    let mut pick = |count: usize| rng.u32(..count as u32) as usize;
    let moves =
        tests.iter().flat_map(|test| [None].into_iter().chain(test.iter().copied().map(Some)));
    let mut moves: Vec<_> = moves.collect();
    let after = |machine: &Machine, state, input: Option<Input>| match input {
        Some(input) => machine.step(state, input).map(|step| step.target),
        None => Some(Machine::INITIAL),
    };
    let heads = moves.iter().scan(Machine::INITIAL, |state, &input| {
        Some(std::mem::replace(state, after(&system.head, *state, input)?))
    });
    let (heads, cut): (Vec<_>, _) = (heads.collect(), pick(moves.len()));
    let mut returns = (cut + 1..heads.len()).filter(|&later| heads[later] == heads[cut]);
    if let Some(back) = returns.nth(pick(2)).filter(|_| pick(2) == 0) {
        moves.truncate(moves.len() - pick((moves.len() - back).min(4) + 1));
        moves.drain(cut..back);
    } else {
        moves.truncate(cut);
        moves.extend((pick(2) == 0).then(|| Some(Input::new(pick(system.head.inputs().len())))));
    }
    // The tail may now be in other states, which specify less.
    let mut state = Machine::INITIAL;
    let is_specified =
        |input: &_| after(&system.composition, state, *input).map(|next| state = next).is_some();
    moves.into_iter().take_while(is_specified).collect()
}
