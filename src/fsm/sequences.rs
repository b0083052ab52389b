//! Tests, and the search for a shortest one.

use std::hash::Hash;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::{Input, Machine, State};
use crate::task::{Cancelled, Task};

/// An input sequence that starts after a reset.
pub type Test = Vec<Input>;

/// The inputs, and one reset for each test.
pub fn length(tests: &[Test]) -> usize {
    tests.iter().map(|test| test.len() + 1).sum()
}

/// In order, without those that are empty or the start of another.
pub fn without_prefixes(mut tests: Vec<Test>) -> Vec<Test> {
    tests.retain(|test| !test.is_empty());
    tests.sort_unstable_by(|a, b| b.cmp(a));
    tests.dedup_by(|shorter, longer| longer.starts_with(shorter));
    tests.reverse();
    tests
}

/// What an input does to a mutant that runs beside its specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect<N> {
    /// It outputs what it must not.
    Seen,
    Goes(N),
    /// Something is unspecified, so nothing can be expected of the rest of the test.
    Lost,
}

impl<N> Effect<N> {
    pub fn and_then<M>(self, next: impl FnOnce(N) -> Effect<M>) -> Effect<M> {
        match self {
            Self::Seen => Effect::Seen,
            Self::Goes(node) => next(node),
            Self::Lost => Effect::Lost,
        }
    }
}

/// Searches for inputs whose last is seen.
pub struct Search<N, F> {
    pub inputs: usize,
    pub start: N,
    pub step: F,
}

impl<N: Copy + Eq + Hash, F: FnMut(N, Input) -> Effect<N>> Search<N, F> {
    pub fn run(&mut self, test: &[Input]) -> Effect<N> {
        let start = Effect::Goes(self.start);
        test.iter().fold(start, |at, &input| at.and_then(|node| (self.step)(node, input)))
    }

    pub fn shortest(&mut self) -> Option<Test> {
        self.breadth_first(self.start, usize::MAX)
    }

    /// Whether any test is seen. That is quickly settled if it is near the end of `hint`.
    pub fn is_possible(&mut self, hint: &[Input]) -> bool {
        const NEAR: usize = 4;
        match self.run(hint) {
            Effect::Seen => true,
            Effect::Goes(node) if self.breadth_first(node, NEAR).is_some() => true,
            _ => self.shortest().is_some(),
        }
    }

    /// The shorter way to be seen: more inputs from `end`, or a reset, as `None`, and a test.
    pub fn extension(&mut self, end: Option<N>) -> Option<Vec<Option<Input>>> {
        let onward = end.and_then(|end| self.breadth_first(end, usize::MAX));
        let limit = onward.as_ref().map_or(usize::MAX, |inputs| inputs.len().saturating_sub(2));
        match self.breadth_first(self.start, limit) {
            Some(test) => Some([None].into_iter().chain(test.into_iter().map(Some)).collect()),
            None => Some(onward?.into_iter().map(Some).collect()),
        }
    }

    /// Adds the [`Self::extension`] from the end of the last test, and returns whether there is one.
    pub fn extend(&mut self, tests: &mut Vec<Test>) -> bool {
        let end = tests.last().map(|last| self.run(last));
        let end = if let Some(Effect::Goes(node)) = end { Some(node) } else { None };
        self.extension(end).map(|moves| append(tests, &moves)).is_some()
    }

    fn breadth_first(&mut self, from: N, max_length: usize) -> Option<Test> {
        // Each node with its distance, and the entry and the input that lead to it.
        let mut seen = IndexMap::<_, _, FxBuildHasher>::from_iter([(from, (0, None))]);
        for next in 0.. {
            let (&node, &(distance, _)) = seen.get_index(next).filter(|at| at.1.0 < max_length)?;
            for input in (0..self.inputs).map(Input::new) {
                match (self.step)(node, input) {
                    Effect::Seen => {
                        let way = std::iter::successors(Some((next, input)), |way| seen[way.0].1);
                        let mut inputs: Test = way.map(|(_, input)| input).collect();
                        inputs.reverse();
                        return Some(inputs);
                    }
                    Effect::Goes(node) => {
                        if let Entry::Vacant(entry) = seen.entry(node) {
                            entry.insert((distance + 1, Some((next, input))));
                        }
                    }
                    Effect::Lost => {}
                }
            }
        }
        None
    }
}

/// Continues the last test. `None` is a reset, which starts another.
pub fn append(tests: &mut Vec<Test>, moves: &[Option<Input>]) {
    for &input in moves {
        if tests.last().is_none_or(|last| input.is_none() && !last.is_empty()) {
            tests.push(Vec::new());
        }
        tests.last_mut().expect("there is one now").extend(input);
    }
}

/// Extends the tests, each time to the nearest step whose label none has taken, until all have.
/// Labels are below `labels`.
pub fn take_every_label(
    machine: &Machine,
    tests: &mut Vec<Test>,
    labels: usize,
    label: impl Fn(State, Input) -> Option<usize>,
    task: &Task,
) -> Result<(), Cancelled> {
    let mut is_taken = vec![false; labels];
    let take = |is_taken: &mut [bool], state, input| {
        label(state, input).into_iter().for_each(|label| is_taken[label] = true);
        machine.after(state, &[input])
    };
    let mut end = None;
    for test in tests.iter() {
        end = Some(
            test.iter().fold(Machine::INITIAL, |state, &input| take(&mut is_taken, state, input)),
        );
    }
    loop {
        task.check()?;
        let step = |state, input| match machine.step(state, input) {
            None => Effect::Lost,
            Some(_) if label(state, input).is_some_and(|label| !is_taken[label]) => Effect::Seen,
            Some(step) => Effect::Goes(step.target),
        };
        let mut search = Search { inputs: machine.inputs().len(), start: Machine::INITIAL, step };
        let Some(moves) = search.extension(end) else { return Ok(()) };
        append(tests, &moves);
        for input in moves {
            end = Some(
                input
                    .zip(end)
                    .map_or(Machine::INITIAL, |(input, state)| take(&mut is_taken, state, input)),
            );
        }
    }
}
