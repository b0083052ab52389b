//! What each state does on every input, with overlapping rows merged and no cube expanded.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::diagram::{Diagram, Forest, Unfinished};
use super::{Table, TableRow};
use crate::fsm::cube::Cube;
use crate::fsm::partition::coarsest_partition;
use crate::fsm::{State, StateGraph};
use crate::task::Task;

pub struct Behaviour {
    pub(super) forest: Forest,
    /// For each state, a function into `outcomes`.
    pub(super) diagrams: Vec<Diagram>,
    /// The first is nothing: the input is unspecified.
    pub(super) outcomes: IndexSet<Option<Outcome>, FxBuildHasher>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Outcome {
    pub target: Option<State>,
    pub output: Cube,
}

const UNSPECIFIED: usize = 0;

impl Outcome {
    /// A row with the target `*` and an output of only `-` specifies nothing.
    pub fn says_anything(&self) -> bool {
        self.target.is_some() || self.output != Cube::default()
    }
}

impl Behaviour {
    /// Where rows conflict, the outcome is specified but arbitrary.
    pub fn new(table: &Table<'_>, task: &Task) -> Result<Self, Unfinished> {
        let outcomes = IndexSet::from_iter([None]);
        let mut behaviour = Self { forest: Forest::default(), diagrams: Vec::new(), outcomes };
        let rows = |source| table.leaving(source).filter(|row| row.is_sound).collect::<Vec<_>>();
        let everywhere = behaviour.of_rows(&rows(None), table)?;
        for state in table.states() {
            task.check()?;
            let own = behaviour.of_rows(&rows(Some(state)), table)?;
            let diagram = behaviour.merge([everywhere, own])?;
            behaviour.diagrams.push(diagram);
        }
        Ok(behaviour)
    }

    /// Some inputs that no row of the state covers.
    pub fn unspecified_inputs(&self, state: State) -> Option<Cube> {
        let examples = self.forest.examples(self.diagrams[state.index()]);
        examples.into_iter().find(|&(outcome, _)| outcome == UNSPECIFIED).map(|(_, cube)| cube)
    }

    /// A class number for each state. The states of a class specify the same for every sequence.
    pub fn equivalence_classes(&mut self, task: &Task) -> Result<Vec<usize>, Unfinished> {
        let Self { forest, diagrams, outcomes } = self;
        let mut edges = Vec::new();
        for (state, &diagram) in diagrams.iter().enumerate() {
            let targets =
                forest.examples(diagram).into_iter().filter_map(|(o, _)| outcomes[o]?.target);
            edges.extend(targets.map(|target| (state, target.index())));
        }
        let mut seen = IndexSet::<_, FxBuildHasher>::default();
        coarsest_partition(diagrams.len(), edges.into_iter(), |state, class| {
            task.check()?;
            forest.combine([diagrams[state]; 2], |outcome, _| {
                let class_of = |target: State| class[target.index()];
                let outcome = outcomes[outcome].filter(Outcome::says_anything);
                seen.insert_full(outcome.map(|o| (o.output, o.target.map(class_of)))).0
            })
        })
    }

    pub(super) fn outcome(&self, state: State, vector: Cube) -> Option<Outcome> {
        self.outcomes[self.forest.value_at(self.diagrams[state.index()], vector)]
    }

    /// Merging halves keeps the diagrams that meet about equally large.
    fn of_rows(&mut self, rows: &[&TableRow], table: &Table<'_>) -> Result<Diagram, Unfinished> {
        match rows {
            [] => Ok(self.forest.constant(UNSPECIFIED)),
            [row] => {
                let outcome = Outcome { target: row.target, output: table.syntax(row).output };
                let (outcome, _) = self.outcomes.insert_full(Some(outcome));
                Ok(self.forest.within(table.syntax(row).input, table.input_width(), outcome))
            }
            _ => {
                let (first, second) = rows.split_at(rows.len() / 2);
                let halves = [self.of_rows(first, table)?, self.of_rows(second, table)?];
                self.merge(halves)
            }
        }
    }

    fn merge(&mut self, pair: [Diagram; 2]) -> Result<Diagram, Unfinished> {
        self.forest.combine(pair, |a, b| match (self.outcomes[a], self.outcomes[b]) {
            (Some(first), Some(second)) => {
                let output = first.output.intersection(second.output);
                self.outcomes
                    .insert_full(Some(Outcome { target: first.target.or(second.target), output }))
                    .0
            }
            _ => a.max(b),
        })
    }
}
