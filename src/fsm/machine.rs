use smol_str::SmolStr;

use super::cube::Cube;
use super::partition::{Refinement, refine};
use crate::task::{Cancelled, Task};

/// Indices that leave room for `None`, which halves the size of a table.
macro_rules! index_type {
    ($($name:ident),+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            pub const fn new(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            pub fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )+};
}
pub(super) use index_type;
index_type!(State, Input, Output);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    pub target: State,
    pub output: Output,
}

/// A deterministic Mealy machine, which may be partial. Every state is reachable, and states are
/// numbered in breadth-first order from [`Machine::INITIAL`].
#[derive(Clone, Debug)]
pub struct Machine {
    pub(super) state_names: Vec<SmolStr>,
    pub(super) alphabets: Alphabets,
    /// One row of inputs for each state.
    transitions: Vec<Option<Transition>>,
}

#[derive(Clone, Debug, Default)]
pub struct Alphabets {
    pub inputs: Vec<SmolStr>,
    /// Each output's text, and its bits, of which `-` matches anything.
    pub outputs: Vec<(SmolStr, Cube)>,
}

/// A shortest input sequence to each state, as its last step. Each prefix of one is another's.
pub struct AccessTree(Vec<Option<(State, Input)>>);

impl AccessTree {
    /// Of all its sequences together.
    pub fn total_length(&self) -> usize {
        let mut lengths: Vec<usize> = Vec::with_capacity(self.0.len());
        for step in &self.0 {
            lengths.push(step.map_or(0, |(before, _)| lengths[before.index()] + 1));
        }
        lengths.iter().sum()
    }

    pub fn sequence(&self, state: State) -> Vec<Input> {
        let steps =
            std::iter::successors(self.0[state.index()], |(before, _)| self.0[before.index()]);
        let mut inputs: Vec<_> = steps.map(|(_, input)| input).collect();
        inputs.reverse();
        inputs
    }
}

impl Machine {
    pub const INITIAL: State = State::new(0);
    /// The name of where an unspecified target leads, which is no state of an implementation.
    pub const NOWHERE: &str = "*";

    /// The part of a machine that `step` reaches from `initial`. Its states may be of any type.
    pub(super) fn explore<S: Copy + Eq + std::hash::Hash>(
        initial: S,
        alphabets: Alphabets,
        name: impl Fn(S) -> SmolStr,
        step: impl FnMut(S, Input) -> Option<(S, Output)>,
    ) -> Self {
        Self::explore_keeping(initial, alphabets, name, step).0
    }

    /// As [`Self::explore`], with what each state stands for.
    pub(super) fn explore_keeping<S: Copy + Eq + std::hash::Hash>(
        initial: S,
        alphabets: Alphabets,
        name: impl Fn(S) -> SmolStr,
        mut step: impl FnMut(S, Input) -> Option<(S, Output)>,
    ) -> (Self, Vec<S>) {
        let mut states = indexmap::IndexSet::<S, rustc_hash::FxBuildHasher>::from_iter([initial]);
        let mut transitions = Vec::new();
        let mut next = 0;
        while let Some(&state) = states.get_index(next) {
            for input in (0..alphabets.inputs.len()).map(Input::new) {
                transitions.push(step(state, input).map(|(target, output)| Transition {
                    target: State::new(states.insert_full(target).0),
                    output,
                }));
            }
            next += 1;
        }
        let state_names = states.iter().copied().map(name).collect();
        (Self { state_names, alphabets, transitions }, states.into_iter().collect())
    }

    pub fn states(
        &self,
    ) -> impl ExactSizeIterator<Item = State> + DoubleEndedIterator + Clone + use<> {
        (0..self.state_names.len()).map(State::new)
    }

    pub fn inputs(
        &self,
    ) -> impl ExactSizeIterator<Item = Input> + DoubleEndedIterator + Clone + use<> {
        (0..self.alphabets.inputs.len()).map(Input::new)
    }

    pub fn outputs(&self) -> impl ExactSizeIterator<Item = Output> + use<> {
        (0..self.alphabets.outputs.len()).map(Output::new)
    }

    pub fn state_name(&self, state: State) -> &str {
        &self.state_names[state.index()]
    }

    pub fn input_name(&self, input: Input) -> &str {
        &self.alphabets.inputs[input.index()]
    }

    pub fn output_name(&self, output: Output) -> &str {
        &self.alphabets.outputs[output.index()].0
    }

    pub(super) fn output_bits(&self, output: Output) -> Cube {
        self.alphabets.outputs[output.index()].1
    }

    /// A number below [`Self::cell_count`], for tables with an entry for each state and input.
    pub fn cell(&self, state: State, input: Input) -> usize {
        state.index() * self.alphabets.inputs.len() + input.index()
    }

    pub fn of_cell(&self, cell: usize) -> (State, Input) {
        let width = self.alphabets.inputs.len();
        (State::new(cell / width), Input::new(cell % width))
    }

    pub fn cells(&self) -> impl Iterator<Item = (State, Input)> {
        (0..self.cell_count()).map(|cell| self.of_cell(cell))
    }

    pub fn cell_count(&self) -> usize {
        self.transitions.len()
    }

    pub fn step(&self, state: State, input: Input) -> Option<Transition> {
        self.transitions[self.cell(state, input)]
    }

    pub fn transitions_from(&self, state: State) -> impl Iterator<Item = (Input, Transition)> {
        self.inputs().zip(self.row(state)).filter_map(|(input, &step)| Some((input, step?)))
    }

    pub fn transitions(&self) -> impl Iterator<Item = (State, Input, Transition)> {
        self.states().flat_map(|from| self.transitions_from(from).map(move |(i, to)| (from, i, to)))
    }

    /// The transitions that `inputs` take from `state`, up to the first input that is unspecified.
    pub fn run(&self, state: State, inputs: &[Input]) -> impl Iterator<Item = Transition> {
        inputs.iter().scan(state, |state, &input| {
            self.step(*state, input).inspect(|transition| *state = transition.target)
        })
    }

    /// The state after `inputs`, or after as many of them as are specified.
    pub fn after(&self, state: State, inputs: &[Input]) -> State {
        self.run(state, inputs).last().map_or(state, |transition| transition.target)
    }

    /// Whether no observed output can match both.
    pub fn outputs_differ(&self, a: Output, b: Output) -> bool {
        a != b && !self.output_bits(a).overlaps(self.output_bits(b))
    }

    pub fn access_tree(&self) -> AccessTree {
        let mut last_steps = vec![None];
        for (source, input, transition) in self.transitions() {
            if transition.target.index() == last_steps.len() {
                last_steps.push(Some((source, input)));
            }
        }
        AccessTree(last_steps)
    }

    pub fn access_sequences(&self) -> Vec<Vec<Input>> {
        let tree = self.access_tree();
        self.states().map(|state| tree.sequence(state)).collect()
    }

    /// Whether a test can go on from it. Nothing tells one that it cannot from any other state.
    pub fn can_leave(&self, state: State) -> bool {
        self.row(state).iter().any(Option::is_some)
    }

    pub fn is_nowhere(&self, state: State) -> bool {
        self.state_name(state) == Self::NOWHERE && !self.can_leave(state)
    }

    /// The transitions whose output can be wrong: it is not all `-`.
    pub fn checked_transitions(&self) -> impl Iterator<Item = (State, Input)> {
        let checked = self
            .transitions()
            .filter(|(.., step)| self.output_bits(step.output).specified_bits() != 0);
        checked.map(|(state, input, _)| (state, input))
    }

    /// The start of a sentence about a transition.
    pub fn describe(&self, state: State, input: Input) -> String {
        format!("in `{}` on `{}`,", self.state_name(state), self.input_name(input))
    }

    /// Whether every input is specified everywhere, and different outputs never match each other.
    pub fn is_fully_specified(&self) -> bool {
        let mut masks =
            self.transitions().map(|(.., t)| self.output_bits(t.output).specified_bits());
        let first = masks.next();
        self.transitions.iter().all(Option::is_some) && masks.all(|mask| Some(mask) == first)
    }

    /// Parts the states that do not specify the same inputs and the same outputs for ever.
    pub(super) fn refinement(&self, task: &Task) -> Result<Refinement, Cancelled> {
        let edges = self.transitions().map(|(from, _, to)| (from.index(), to.target.index()));
        refine(self.states().len(), edges, |state, class| {
            let outcome = |t: &Option<Transition>| t.map(|t| (t.output, class[t.target.index()]));
            task.check()
                .map(|()| self.row(State::new(state)).iter().map(outcome).collect::<Vec<_>>())
        })
    }

    /// For each state, the first that [`Self::refinement`] does not part from it.
    pub fn first_equivalents(&self) -> Vec<State> {
        let class = self.refinement(&Task::default()).expect("nobody can cancel it").class;
        let mut first_of = vec![Self::INITIAL; class.len()];
        self.states().rev().for_each(|state| first_of[class[state.index()]] = state);
        class.into_iter().map(|class| first_of[class]).collect()
    }

    pub fn minimized(&self) -> Self {
        let first = self.first_equivalents();
        let name = |state: State| self.state_names[state.index()].clone();
        Self::explore(Self::INITIAL, self.alphabets.clone(), name, |state, input| {
            self.step(state, input).map(|t| (first[t.target.index()], t.output))
        })
    }

    fn row(&self, state: State) -> &[Option<Transition>] {
        let width = self.alphabets.inputs.len();
        &self.transitions[state.index() * width..][..width]
    }
}
