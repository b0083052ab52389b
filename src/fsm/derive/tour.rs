//! The shortest suite that takes every transition, counting one step for each reset.
//!
//! This is the directed Chinese postman problem. One more node stands for the reset: any state
//! reaches it for nothing, and it leads to the initial state for one step. A minimum-cost flow says
//! which steps to repeat so that every node is entered as often as it is left, and an Euler circuit
//! orders them.

use super::flow::{Arc, cheapest_flow};
use crate::fsm::sequences::Test;
use crate::fsm::{Input, Machine};
use crate::task::{Cancelled, Task};

/// Where a step leads, and its input unless it is part of a reset.
type Step = (usize, Option<Input>);

pub fn shortest_tour(machine: &Machine, task: &Task) -> Result<Vec<Test>, Cancelled> {
    let reset = machine.states().len();
    let steps_from =
        |state| machine.transitions_from(state).map(|(i, t)| (t.target.index(), Some(i)));
    let mut steps: Vec<Vec<Step>> =
        machine.states().map(|state| steps_from(state).collect()).collect();
    steps.push(vec![(Machine::INITIAL.index(), None)]);

    let mut surplus = vec![0; steps.len()];
    let (mut arcs, mut repeatable) = (Vec::new(), Vec::new());
    for (from, required) in steps.iter().enumerate() {
        surplus[from] -= required.len() as i64;
        required.iter().for_each(|&(to, _)| surplus[to] += 1);

        let mut choices = required.clone();
        choices.push((reset, None));
        choices.sort_unstable();
        choices.dedup_by_key(|&mut (to, _)| to);
        choices.retain(|&(to, _)| to != from);
        arcs.extend(choices.iter().map(|&(to, _)| Arc { from, to, cost: i64::from(to != reset) }));
        repeatable.extend(choices);
    }

    for ((arc, step), times) in
        arcs.iter().zip(repeatable).zip(cheapest_flow(&arcs, surplus, task)?)
    {
        steps[arc.from].extend(std::iter::repeat_n(step, times as usize));
    }
    let circuit = euler_circuit(steps, reset);
    let tests = circuit.split(Option::is_none).filter(|test| !test.is_empty());
    Ok(tests.map(|test| test.iter().flatten().copied().collect()).collect())
}

/// Hierholzer's algorithm.
fn euler_circuit(steps: Vec<Vec<Step>>, start: usize) -> Vec<Option<Input>> {
    let mut unused: Vec<_> = steps.into_iter().map(Vec::into_iter).collect();
    let (mut walk, mut circuit) = (vec![(start, None)], Vec::new());
    while let Some(&(node, input)) = walk.last() {
        if let Some(step) = unused[node].next() {
            walk.push(step);
        } else {
            circuit.push(input);
            walk.pop();
        }
    }
    circuit.reverse();
    circuit
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;
    use crate::fsm::brute_force::{machines, shortest_tour_length, takes_every_transition};
    use crate::fsm::sequences::length;

    proptest! {
        #![proptest_config(seeded_config(400))]

        #[test]
        fn is_as_short_as_an_exhaustive_search_finds(machine in machines(6, 2)) {
            let mut tests = shortest_tour(&machine, &Task::default()).unwrap();
            prop_assert!(takes_every_transition(&machine, &tests));
            prop_assert_eq!(length(&tests), shortest_tour_length(&machine));

            // A shortest tour has no step to spare, and the check must notice.
            tests[0].pop();
            prop_assert!(!takes_every_transition(&machine, &tests));
        }
    }
}
