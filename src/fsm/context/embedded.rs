//! The embedded equivalent: a nondeterministic machine whose reductions are the heads that leave the
//! composition as it is.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::System;
use crate::fsm::{Drawing, Edge, Input, Machine, State};
use crate::task::{Cancelled, Task};

const MAX_EDGES: usize = 5_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Embedding {
    /// Whether to keep only the largest part in which each specified input has a transition.
    pub is_reduced: bool,
    /// For the k-approximation, which allows anything after this many inputs.
    pub depth: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum EmbeddingError {
    #[error(
        "the embedded equivalent has over {} million transitions; a small `--depth` gives its start", MAX_EDGES / 1_000_000
    )]
    TooLarge,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The composition's state, the tail's, and the inputs so far if they count. Nothing where any
/// behaviour will do.
type Node = Option<(State, State, usize)>;

/// From, input, output and to.
type Arc = (usize, Input, Input, usize);

pub fn embedded_equivalent(
    system: &System,
    embedding: Embedding,
    task: &Task,
) -> Result<Drawing, EmbeddingError> {
    let System { composition, tail, .. } = system;
    let node =
        |state, shadow, depth| (embedding.depth != Some(depth)).then_some((state, shadow, depth));
    let mut nodes =
        IndexSet::<Node, FxBuildHasher>::from_iter([node(Machine::INITIAL, Machine::INITIAL, 0)]);
    let (mut arcs, mut is_stuck) = (Vec::<Arc>::new(), Vec::new());
    while let Some(&from) = nodes.get_index(is_stuck.len()) {
        task.advance("Exploring", is_stuck.len(), nodes.len())?;
        let mut lacks_an_input = false;
        for input in composition
            .inputs()
            .filter(|&i| from.is_none_or(|at| composition.step(at.0, i).is_some()))
        {
            let before = arcs.len();
            for signal in tail.inputs() {
                let steps = from.and_then(|(state, shadow, _)| {
                    composition.step(state, input).zip(tail.step(shadow, signal))
                });
                if steps.is_some_and(|(right, got)| tail.outputs_differ(right.output, got.output)) {
                    continue;
                }
                let to = steps.zip(from).and_then(|((right, got), (.., depth))| {
                    node(right.target, got.target, depth + usize::from(embedding.depth.is_some()))
                });
                arcs.push((is_stuck.len(), input, signal, nodes.insert_full(to).0));
            }
            lacks_an_input |= arcs.len() == before;
            if arcs.len() > MAX_EDGES {
                return Err(EmbeddingError::TooLarge);
            }
        }
        is_stuck.push(lacks_an_input);
    }
    if embedding.is_reduced {
        avoid_stuck(&mut arcs, is_stuck);
    }
    Ok(drawing(system, &nodes, &arcs, embedding.depth.is_some()))
}

/// Removes the states that lack an input, and then those that have thereby lost one.
fn avoid_stuck(arcs: &mut Vec<Arc>, mut is_stuck: Vec<bool>) {
    let (mut choices, mut arrivals) = (Vec::new(), vec![Vec::new(); is_stuck.len()]);
    for same_input in arcs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        same_input.iter().for_each(|&(from, .., to)| arrivals[to].push((from, choices.len())));
        choices.push(same_input.len());
    }
    let mut removed: Vec<_> = (0..is_stuck.len()).filter(|&node| is_stuck[node]).collect();
    while let Some(node) = removed.pop() {
        for &(from, choice) in &arrivals[node] {
            choices[choice] -= 1;
            if choices[choice] == 0 && !std::mem::replace(&mut is_stuck[from], true) {
                removed.push(from);
            }
        }
    }
    arcs.retain(|&(from, .., to)| !is_stuck[from] && !is_stuck[to]);
}

/// Of the part that is still reachable. The arcs are in the order of their sources.
fn drawing(
    system: &System,
    nodes: &IndexSet<Node, FxBuildHasher>,
    arcs: &[Arc],
    has_depth: bool,
) -> Drawing {
    let (mut kept, mut edges) = (IndexSet::<usize, FxBuildHasher>::from_iter([0]), Vec::new());
    let mut states = Vec::new();
    while let Some(&node) = kept.get_index(states.len()) {
        let own =
            arcs[arcs.partition_point(|arc| arc.0 < node)..].iter().take_while(|arc| arc.0 == node);
        edges.extend(own.map(|&(_, input, signal, to)| Edge {
            from: State::new(states.len()),
            input: system.head.input_name(input).into(),
            output: system.tail.input_name(signal).into(),
            to: State::new(kept.insert_full(to).0),
        }));
        states.push(nodes[node].map_or("any".into(), |(state, shadow, depth)| {
            let name = format!(
                "{}.{}",
                system.composition.state_name(state),
                system.tail.state_name(shadow)
            );
            if has_depth { format!("{name}.{depth}") } else { name }.into()
        }));
    }
    Drawing { states, initial: Machine::INITIAL, edges }
}
