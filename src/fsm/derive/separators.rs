//! A shortest input sequence that tells two states apart, if there is one. In a partial machine the
//! sequence must be specified in both states.
//!
//! A large machine that is fully specified needs only the history of its minimisation. Any other gets
//! a breadth-first search backwards over pairs, in time n²k and memory n² for n states and k inputs.

use super::Stop;
use crate::fsm::partition::Refinement;
use crate::fsm::sequences::Test;
use crate::fsm::{Input, Machine, State};
use crate::task::{Cancelled, Task};

/// For what takes time or memory for each pair of states.
pub const MAX_PAIRED_STATES: usize = 5_000;

pub struct Separators<'a> {
    pub machine: &'a Machine,
    lengths: Lengths,
}

enum Lengths {
    /// For each pair; 0 where there is no sequence.
    Table(Vec<u32>),
    Rounds(Refinement),
}

impl<'a> Separators<'a> {
    pub fn new(machine: &'a Machine, task: &Task) -> Result<Self, Stop> {
        /// Up to here a table is quicker to consult than it is slow to fill.
        const FEW_STATES: usize = 400;
        let count = machine.states().len();
        let lengths = if count > FEW_STATES && machine.is_fully_specified() {
            Lengths::Rounds(machine.refinement(task)?)
        } else if count <= MAX_PAIRED_STATES {
            Lengths::Table(search_pairs(machine, task)?)
        } else {
            return Err(Stop::TooManyStates);
        };
        Ok(Self { machine, lengths })
    }

    pub fn length(&self, a: State, b: State) -> Option<u32> {
        match &self.lengths {
            _ if a == b => None,
            Lengths::Table(table) => Some(table[slot(a, b)]).filter(|&length| length > 0),
            Lengths::Rounds(rounds) => rounds.round_parted(a.index(), b.index()),
        }
    }

    /// Whether every pair of a minimal machine has a sequence, but for a state that cannot be left.
    pub fn is_total(&self) -> bool {
        let Lengths::Table(table) = &self.lengths else { return true };
        let count = self.leavable().count();
        table.iter().filter(|&&length| length > 0).count() == count * (count - 1) / 2
    }

    pub fn leavable(&self) -> impl Iterator<Item = State> {
        self.machine.states().filter(|&state| self.machine.can_leave(state))
    }

    /// For each state, the length of its longest sequence.
    pub fn longest(&self) -> Vec<u32> {
        if let Lengths::Rounds(rounds) = &self.lengths {
            return rounds.last_rounds();
        }
        let states = self.machine.states();
        let longest = |a| states.clone().filter_map(|b| self.length(a, b)).max().unwrap_or(0);
        states.clone().map(longest).collect()
    }

    /// The pairs that have a sequence, from the longest to the shortest.
    pub fn pairs(&self) -> Result<Vec<(State, State)>, Stop> {
        if self.machine.states().len() > MAX_PAIRED_STATES {
            return Err(Stop::TooManyStates);
        }
        let states = || self.machine.states();
        let all = states().flat_map(|a| states().take(a.index()).map(move |b| (a, b)));
        let mut by_length = Vec::new();
        for (length, pair) in all.filter_map(|(a, b)| Some((self.length(a, b)? as usize, (a, b)))) {
            by_length.resize(by_length.len().max(length), Vec::new());
            by_length[length - 1].push(pair);
        }
        Ok(by_length.into_iter().rev().flatten().collect())
    }

    /// A shortest sequence that tells two states apart and agrees with `start` as far as both go.
    pub fn completed(&self, mut start: Test, a: State, b: State) -> Option<Test> {
        if let Some(length) = separating_length(self.machine, &start, a, b) {
            start.truncate(length);
            return Some(start);
        }
        let is_specified = |state| self.machine.run(state, &start).count() == start.len();
        let rest = self.sequence(self.machine.after(a, &start), self.machine.after(b, &start));
        (is_specified(a) && is_specified(b) && !rest.is_empty())
            .then(|| [&start[..], &rest].concat())
    }

    /// Empty if there is none.
    pub fn sequence(&self, mut a: State, mut b: State) -> Test {
        let mut sequence = Vec::new();
        for remaining in (0..self.length(a, b).unwrap_or(0)).rev() {
            let mut steps = self.machine.inputs().filter_map(|input| {
                Some((input, self.machine.step(a, input)?, self.machine.step(b, input)?))
            });
            let step = steps.find(|(_, from_a, from_b)| match remaining {
                0 => self.machine.outputs_differ(from_a.output, from_b.output),
                _ => self.length(from_a.target, from_b.target) == Some(remaining),
            });
            let (input, from_a, from_b) = step.expect("a shortest sequence ends in a shorter one");
            sequence.push(input);
            (a, b) = (from_a.target, from_b.target);
        }
        sequence
    }
}

/// How many of the inputs it takes to tell two states apart, if they do.
pub fn separating_length(machine: &Machine, inputs: &[Input], a: State, b: State) -> Option<usize> {
    let mut steps = machine.run(a, inputs).zip(machine.run(b, inputs));
    steps.position(|(a, b)| machine.outputs_differ(a.output, b.output)).map(|index| index + 1)
}

fn search_pairs(machine: &Machine, task: &Task) -> Result<Vec<u32>, Cancelled> {
    let count = machine.states().len();
    let (mut lengths, mut queue) = (vec![0; count * (count - 1) / 2], Vec::new());
    for a in machine.states() {
        task.advance("Telling states apart", a.index(), count)?;
        for b in machine.states().take(a.index()) {
            if machine.inputs().any(|input| separating_length(machine, &[input], a, b).is_some()) {
                lengths[slot(a, b)] = 1;
                queue.push((a, b));
            }
        }
    }

    let mut arrivals = vec![Vec::new(); count];
    machine
        .transitions()
        .for_each(|(from, input, to)| arrivals[to.target.index()].push((input, from)));
    arrivals.iter_mut().for_each(|arrivals| arrivals.sort_unstable());
    let mut next = 0;
    while let Some(&(a, b)) = queue.get(next).filter(|_| queue.len() < lengths.len()) {
        task.check()?;
        next += 1;
        let (into_b, length) = (&arrivals[b.index()], lengths[slot(a, b)] + 1);
        for &(input, before_a) in &arrivals[a.index()] {
            let same_input = into_b[into_b.partition_point(|other| other.0 < input)..].iter();
            for &(_, before_b) in same_input.take_while(|other| other.0 == input) {
                if lengths[slot(before_a, before_b)] == 0 {
                    lengths[slot(before_a, before_b)] = length;
                    queue.push((before_a, before_b));
                }
            }
        }
    }
    Ok(lengths)
}

fn slot(a: State, b: State) -> usize {
    let (high, low) = (a.max(b).index(), a.min(b).index());
    high * (high - 1) / 2 + low
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;
    use crate::fsm::brute_force::full_machines;

    proptest! {
        #![proptest_config(seeded_config(200))]

        #[test]
        fn the_rounds_of_minimisation_give_the_lengths_of_the_search(machine in full_machines(12, 2)) {
            let searched = Separators::new(&machine, &Task::default()).unwrap();
            let lengths = Lengths::Rounds(machine.refinement(&Task::default()).unwrap());
            let by_rounds = Separators { machine: &machine, lengths };
            prop_assert_eq!(by_rounds.pairs().unwrap(), searched.pairs().unwrap());
            prop_assert_eq!(by_rounds.longest(), searched.longest());
        }
    }
}
