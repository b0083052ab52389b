//! A head machine whose outputs are the inputs of a tail machine.

use rustc_hash::FxHashMap;

use crate::fsm::machine::Alphabets;
use crate::fsm::sequences::{self, Test};
use crate::fsm::{Input, Machine, State};
use crate::task::{Cancelled, Task};

#[derive(Debug)]
pub struct System {
    pub head: Machine,
    pub tail: Machine,
    /// From the head's inputs to the tail's outputs. It specifies a step where both machines do.
    pub composition: Machine,
    /// The head's and the tail's state in each state of the composition.
    parts: Vec<[State; 2]>,
    /// The tail's input for each output of the head.
    wiring: Vec<Option<Input>>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Misfit {
    /// A step of the head, in words, whose output has a `-`.
    OpenOutput(String),
    /// One whose output is no input of the tail.
    ForeignOutput(String),
    TooLarge,
}

impl System {
    /// For the states of the head, times those of the tail, times the head's inputs.
    pub const MAX_CELLS: usize = 20_000_000;

    pub fn new(head: Machine, tail: Machine) -> Result<Self, Misfit> {
        let inputs: FxHashMap<_, _> = tail.inputs().map(|i| (tail.input_name(i), i)).collect();
        let wiring: Vec<_> =
            head.outputs().map(|o| inputs.get(head.output_name(o)).copied()).collect();
        if let Some((state, input, step)) =
            head.transitions().find(|(.., t)| wiring[t.output.index()].is_none())
        {
            let output = head.output_name(step.output);
            let words = format!("{} the head outputs `{output}`", head.describe(state, input));
            let is_open = inputs.contains_key(output.replace('-', "0").as_str());
            return Err(if is_open {
                Misfit::OpenOutput(words)
            } else {
                Misfit::ForeignOutput(words)
            });
        }
        if head.cell_count() * tail.states().len() > Self::MAX_CELLS {
            return Err(Misfit::TooLarge);
        }
        let alphabets = Alphabets {
            inputs: head.alphabets.inputs.clone(),
            outputs: tail.alphabets.outputs.clone(),
        };
        let name = |[s, t]: [State; 2]| {
            if head.is_nowhere(s) || tail.is_nowhere(t) {
                Machine::NOWHERE.into()
            } else {
                format!("{}.{}", head.state_name(s), tail.state_name(t)).into()
            }
        };
        let (composition, parts) =
            Machine::explore_keeping([Machine::INITIAL; 2], alphabets, name, |[s, t], input| {
                let first = head.step(s, input)?;
                let second = tail.step(t, wiring[first.output.index()]?)?;
                Some(([first.target, second.target], second.output))
            });
        Ok(Self { head, tail, composition, parts, wiring })
    }

    pub fn head_state(&self, state: State) -> State {
        self.parts[state.index()][0]
    }

    pub fn tail_state(&self, state: State) -> State {
        self.parts[state.index()][1]
    }

    /// What the head gives the tail, in a state of the head.
    pub fn signal(&self, head_state: State, input: Input) -> Option<Input> {
        self.wiring[self.head.step(head_state, input)?.output.index()]
    }

    pub fn wrong_signals(
        &self,
        head_state: State,
        input: Input,
    ) -> impl Iterator<Item = Input> + use<> {
        let right = self.signal(head_state, input);
        self.tail.inputs().filter(move |&signal| Some(signal) != right)
    }

    /// The cell of the tail that a step of the composition takes.
    pub fn tail_cell(&self, state: State, input: Input) -> Option<usize> {
        let signal = self.signal(self.head_state(state), input)?;
        Some(self.tail.cell(self.tail_state(state), signal))
    }

    /// Whether the head somewhere gives the tail what that does not specify.
    pub fn is_blocked(&self) -> bool {
        self.composition.cells().any(|(state, input)| {
            self.tail_cell(state, input).is_some() && self.composition.step(state, input).is_none()
        })
    }

    /// The tail's outputs are observed directly, so this finds every mutant of the tail that can be.
    pub fn take_every_tail_transition(
        &self,
        tests: &mut Vec<Test>,
        task: &Task,
    ) -> Result<(), Cancelled> {
        let label = |state, input| self.tail_cell(state, input);
        sequences::take_every_label(&self.composition, tests, self.tail.cell_count(), label, task)
    }

    pub fn describe_head_fault(&self, state: State, input: Input, signal: Input) -> String {
        let right = self.signal(state, input).map_or("", |right| self.tail.input_name(right));
        let (place, wrong) = (self.head.describe(state, input), self.tail.input_name(signal));
        format!("{place} the head outputs `{wrong}`, not `{right}`")
    }

    pub fn describe_tail_fault(&self, state: State, input: Input) -> String {
        format!("{} the tail's output is wrong", self.tail.describe(state, input))
    }
}
