//! A machine as plain text, on its way to a file or a picture.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Machine, State, StateGraph, dot, kiss2};
use crate::text::has_extension;

/// Unlike a [`Machine`], it may be nondeterministic and have unreachable states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    /// The name of each state. Writers change those that are illegal or stand twice.
    pub states: Vec<SmolStr>,
    pub initial: State,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: State,
    pub input: SmolStr,
    pub output: SmolStr,
    pub to: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MachineFormat {
    /// A state table, whose inputs and outputs are bits
    Kiss2,
    /// A Graphviz graph, whose edges are labelled `input / output`
    Dot,
}

/// Why a machine cannot be a KISS2 table.
#[derive(Debug, thiserror::Error)]
#[error("KISS2 cannot hold this machine, because {0}; `--format dot` can")]
pub struct NotATable(pub(super) String);

impl Drawing {
    /// The names that a table's `*` gets: as a source it is every state, and as a target unspecified.
    const WILDCARDS: [&str; 2] = ["ANY", "*"];

    /// The sound transitions of a file, as they are written. Nothing without an initial state.
    ///
    /// A state is kept if it is its own `stand_in`. Transitions to the others lead to theirs.
    pub(super) fn of_graph<G: StateGraph>(
        graph: &G,
        stand_in: impl Fn(State) -> Option<State>,
    ) -> Option<Self> {
        let is_kept = |state: State| stand_in(state) == Some(state);
        let mut names: IndexSet<_, FxBuildHasher> =
            graph.states().filter(|&state| is_kept(state)).map(|state| graph.name(state)).collect();
        let mut number = |state: Option<State>, wildcard| {
            let name = state.and_then(&stand_in).map_or(wildcard, |state| graph.name(state));
            State::new(names.insert_full(name).0)
        };
        let [every, unspecified] = Self::WILDCARDS;
        let initial = number(Some(graph.initial()?), every);
        let is_drawn = |t: &&G::Transition| G::is_sound(t) && G::source(t).is_none_or(is_kept);
        let edges = graph.transitions().iter().filter(is_drawn).map(|transition| {
            let [input, output] = graph.symbols(transition).map(SmolStr::from);
            let from = number(G::source(transition), every);
            Edge { from, input, output, to: number(G::target(transition), unspecified) }
        });
        let edges = edges.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect();
        Some(Self { states: names.into_iter().map(SmolStr::from).collect(), initial, edges })
    }

    pub fn write(&self, format: MachineFormat) -> Result<String, NotATable> {
        match format {
            MachineFormat::Kiss2 => self.to_kiss2(),
            MachineFormat::Dot => Ok(self.to_dot()),
        }
    }

    /// An edge for each transition, which is what other tools read.
    pub fn to_dot(&self) -> String {
        dot::write::graph(self, self.edges.iter().map(|edge| vec![edge]))
    }

    /// One edge for each pair of states, with a line of its label for each transition.
    pub fn to_joined_dot(&self) -> String {
        dot::write::graph(self, self.parallel_edges())
    }

    /// Adjacent input vectors merge into cubes. A state named `*` that has no edges stays what it is
    /// in a table: an unspecified target.
    pub fn to_kiss2(&self) -> Result<String, NotATable> {
        kiss2::write::table(self)
    }

    /// Whether some state has two different edges for one input.
    pub fn is_nondeterministic(&self) -> bool {
        let mut first = FxHashMap::default();
        self.edges.iter().any(|edge| *first.entry((edge.from, &edge.input)).or_insert(edge) != edge)
    }

    /// The edges, grouped by their two states.
    pub(super) fn parallel_edges(&self) -> Vec<Vec<&Edge>> {
        let mut groups = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for edge in &self.edges {
            groups.entry((edge.from, edge.to)).or_default().push(edge);
        }
        groups.into_values().collect()
    }

    /// The states' names after `legalise`, with a number after each that is taken. A name that needs
    /// no change is never taken by one that does.
    pub(super) fn distinct_names(&self, legalise: impl Fn(&str) -> String) -> Vec<String> {
        let mut names: Vec<_> = self.states.iter().map(|name| legalise(name)).collect();
        let (mut taken, mut last_number) = (FxHashSet::default(), FxHashMap::default());
        let mut unsettled: Vec<_> = names.iter_mut().zip(&self.states).collect();
        unsettled.retain(|(name, old)| name.as_str() != *old || !taken.insert((*name).clone()));
        for (name, _) in unsettled {
            let stem = name.clone();
            let number = last_number.entry(stem.clone()).or_insert(1);
            while !taken.insert(name.clone()) {
                *number += 1;
                *name = format!("{stem}_{number}");
            }
        }
        names
    }
}

impl From<&Machine> for Drawing {
    fn from(machine: &Machine) -> Self {
        let edges = machine.transitions().map(|(from, input, transition)| Edge {
            from,
            input: machine.input_name(input).into(),
            output: machine.output_name(transition.output).into(),
            to: transition.target,
        });
        let states = machine.state_names.clone();
        Self { states, initial: Machine::INITIAL, edges: edges.collect() }
    }
}

impl MachineFormat {
    /// The format that a file's extension names.
    pub fn of_path(path: &Path) -> Option<Self> {
        [Self::Kiss2, Self::Dot].into_iter().find(|format| has_extension(path, format.extensions()))
    }

    /// The usual one comes first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Kiss2 => &["kiss2", "kiss"],
            Self::Dot => &["dot", "gv"],
        }
    }
}
