//! Finds cheap sequences that tell a state from some rivals, using only what has already been seen
//! after those rivals. The more transitions are proved, the more sequences that allows.
//!
//! A beam search finds each sequence. It weighs the steps so far against an estimate for the rivals
//! that still follow alongside, and for those that it has lost to a later sequence.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::draft::Draft;
use super::evidence::Node;
use super::strategy::Weights;
use crate::fsm::derive::identifiers::{Identifier, rough_log2};
use crate::fsm::derive::separators::Separators;
use crate::fsm::sequences::Test;
use crate::fsm::{Input, State};

pub struct Search<'a> {
    pub draft: &'a Draft<'a>,
    pub separators: &'a Separators<'a>,
    pub weights: Weights,
    pub state: State,
    /// What it costs to get there with a new test.
    pub price: f32,
    pub work: usize,
}

#[derive(Clone)]
struct Attempt {
    inputs: Test,
    state: State,
    cost: f32,
    /// Each rival that still follows, and the least steps that tell it apart from the start.
    alongside: Vec<(Node, u32)>,
    lost: Remainder,
}

/// Rivals that are yet to be told apart.
#[derive(Clone, Copy, Default)]
struct Remainder {
    count: u32,
    hardest: u32,
}

impl Search<'_> {
    /// `begun` are sequences that tests end with here. Nothing if the search leaves a rival.
    pub fn identifier(
        &mut self,
        mut rivals: Vec<Node>,
        mut begun: Vec<Test>,
    ) -> Option<Identifier> {
        let mut identifier = Vec::new();
        while !rivals.is_empty() {
            let inputs = self.best_sequence(&rivals, &begun)?;
            rivals.retain(|&rival| !self.draft.evidence.would_separate(self.state, &inputs, rival));
            begun.retain(|start| !inputs.starts_with(start));
            identifier.push(inputs);
        }
        Some(identifier)
    }

    fn best_sequence(&mut self, rivals: &[Node], begun: &[Test]) -> Option<Test> {
        let alongside = rivals.iter().map(|&rival| (rival, self.distance(self.state, rival)));
        let fresh = Attempt {
            inputs: Vec::new(),
            state: self.state,
            cost: self.price,
            alongside: alongside.collect(),
            lost: Remainder::default(),
        };
        let mut beam = Vec::new();
        for inputs in begun {
            let reached = inputs.iter().try_fold(fresh.clone(), |at, &input| self.step(&at, input));
            beam.extend(reached.map(|at| Attempt { cost: self.draft.worth(at.state), ..at }));
        }
        beam.push(fresh);

        let (mut best, mut seen) = ((f32::INFINITY, None), FxHashSet::default());
        let hardest = beam.iter().flat_map(|at| &at.alongside).map(|rival| rival.1).max()?;
        // Past this, what is left of the beam is wandering.
        for _ in 0..2 * hardest + 16 {
            let mut next = Vec::new();
            let moves =
                beam.iter().flat_map(|at| self.draft.machine.inputs().map(move |i| (at, i)));
            for (at, input) in moves {
                let Some(at) = self.step(at, input) else { continue };
                let left = at.alongside.iter().fold(at.lost, |left, rival| left.with(rival.1));
                if (left.count as usize) < rivals.len() {
                    let worth = self.draft.worth_of_end((self.state, &at.inputs));
                    let if_ended = at.cost - worth + self.later_cost(left);
                    if if_ended < best.0 {
                        best = (if_ended, Some(at.inputs.clone()));
                    }
                }
                let situation = || FxBuildHasher.hash_one((at.state, at.lost.count, &at.alongside));
                if !at.alongside.is_empty() && seen.insert(situation()) {
                    next.push((self.estimate(&at), at));
                }
            }
            next.sort_by(|a, b| a.0.total_cmp(&b.0));
            let promising = next.into_iter().filter(|(_, at)| at.cost < best.0 + self.price);
            beam = promising.take(self.weights.beam_width).map(|(_, at)| at).collect();
        }
        best.1
    }

    fn step(&mut self, from: &Attempt, input: Input) -> Option<Attempt> {
        let (machine, evidence) = (self.draft.machine, &self.draft.evidence);
        let own = machine.step(from.state, input)?;
        self.work += from.alongside.len() + 16;
        let (mut alongside, mut lost) = (Vec::with_capacity(from.alongside.len()), from.lost);
        for &(rival, distance) in &from.alongside {
            match evidence.child(rival, input).zip(machine.step(evidence.state(rival), input)) {
                Some((_, theirs)) if machine.outputs_differ(own.output, theirs.output) => {}
                Some((next, theirs)) if theirs.target != own.target => {
                    alongside.push((next, distance));
                }
                _ => lost = lost.with(distance),
            }
        }
        let inputs = [from.inputs.as_slice(), &[input]].concat();
        Some(Attempt { inputs, state: own.target, cost: from.cost + 1.0, alongside, lost })
    }

    fn estimate(&mut self, at: &Attempt) -> f32 {
        self.work += at.alongside.len();
        let distances = at.alongside.iter().map(|&(rival, _)| self.distance(at.state, rival));
        let ahead = distances.fold(Remainder::default(), Remainder::with);
        at.cost + self.steps_for(ahead) + self.later_cost(at.lost)
    }

    fn later_cost(&self, left: Remainder) -> f32 {
        if left.count == 0 {
            return 0.0;
        }
        let sequences = 1.0 + self.weights.sequences_per_halving * left.halvings();
        sequences * (self.price - self.draft.worth(self.state)).max(1.0) + self.steps_for(left)
    }

    fn steps_for(&self, left: Remainder) -> f32 {
        left.hardest as f32 + self.weights.steps_per_halving * left.halvings()
    }

    fn distance(&self, state: State, rival: Node) -> u32 {
        self.separators.length(state, self.draft.evidence.state(rival)).unwrap_or_default()
    }
}

impl Remainder {
    fn halvings(self) -> f32 {
        rough_log2(self.count as usize)
    }

    fn with(self, distance: u32) -> Self {
        Self { count: self.count + 1, hardest: self.hardest.max(distance) }
    }
}
