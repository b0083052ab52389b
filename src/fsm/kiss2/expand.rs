use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::behaviour::Outcome;
use super::{Behaviour, InputChoice, Table, alphabet};
use crate::fsm::machine::Alphabets;
use crate::fsm::{LoadError, Machine, Output, State, StateGraph};
use crate::task::Task;

impl Table<'_> {
    /// The machine with one transition for each input vector. The table must have no errors.
    ///
    /// A target of `*` leads to a state named `*` with no transitions, so a test ends there.
    /// With an output of only `-` as well, the row specifies nothing.
    pub fn expand(
        &self,
        initial: State,
        also: &[&str],
        task: &Task,
    ) -> Result<(Machine, InputChoice), LoadError> {
        let mut behaviour = Behaviour::new(self, task)?;
        let (vectors, choice) = alphabet::choose(self, &mut behaviour, also);
        LoadError::unless_small(self.file(), self.state_count() * vectors.len())?;
        let outputs = behaviour.outcomes.iter().flatten().map(|outcome| outcome.output);
        let outputs: IndexSet<_, FxBuildHasher> = outputs.collect();
        let alphabets = Alphabets {
            inputs: vectors.iter().map(|vector| vector.text(self.input_width()).into()).collect(),
            outputs: outputs
                .iter()
                .map(|&bits| (bits.text(self.output_width()).into(), bits))
                .collect(),
        };
        let name =
            |state: Option<State>| state.map_or(Machine::NOWHERE, |state| self.name(state)).into();
        let machine = Machine::explore(Some(initial), alphabets, name, |state, input| {
            let outcome =
                behaviour.outcome(state?, vectors[input.index()]).filter(Outcome::says_anything)?;
            Some((outcome.target, Output::new(outputs.get_index_of(&outcome.output)?)))
        });
        Ok((machine, choice))
    }
}
