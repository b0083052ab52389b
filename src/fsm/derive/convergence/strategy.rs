//! The choices that one attempt at a suite makes. Which are best differs from machine to machine.

use fastrand::Rng;

use crate::fsm::derive::identifiers::Identifier;
use crate::fsm::{Input, Machine, State};

#[derive(Clone, Debug)]
pub struct Strategy {
    /// The order in which their transitions are proved. An input that is proved everywhere can be
    /// part of any identifier, and a test can go on after it.
    pub inputs: Vec<Input>,
    /// How strongly the first identifiers prefer the first inputs.
    pub toll: f64,
    /// The share of transitions after which any input may be next, if a test has ended near it.
    pub free_after: f32,
    pub order: Order,
    pub shuffle: u64,
    /// Without it, only the harmonized identifiers are used.
    pub search: Option<Weights>,
}

#[derive(Clone, Copy, Debug)]
pub enum Order {
    ByInput,
    LoopsLast,
    Random,
}

#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub beam_width: usize,
    /// The steps that it takes to halve the rivals.
    pub steps_per_halving: f32,
    /// The sequences that it takes to halve those that one sequence has lost.
    pub sequences_per_halving: f32,
    /// Whether to search for every node, or mostly reuse what worked for its state.
    pub is_eager: bool,
}

impl Strategy {
    /// Puts first the inputs that some identifiers use most.
    pub fn first(machine: &Machine, identifiers: &[Identifier], may_search: bool) -> Self {
        let mut uses = vec![0; machine.inputs().len()];
        identifiers.iter().flatten().flatten().for_each(|input| uses[input.index()] += 1);
        let mut inputs: Vec<_> = machine.inputs().collect();
        inputs.sort_by_key(|input| std::cmp::Reverse(uses[input.index()]));
        let weights = Weights {
            beam_width: 3,
            steps_per_halving: 0.5,
            sequences_per_halving: 0.3,
            is_eager: false,
        };
        let (search, order) = (may_search.then_some(weights), Order::ByInput);
        let free_after = if may_search { 0.4 } else { 0.0 };
        Self { inputs, toll: 1.0, free_after, order, shuffle: 0, search }
    }

    /// A copy with another shuffle, and one other choice.
    pub fn varied(&self, rng: &mut Rng) -> Self {
        let mut next = Self { shuffle: rng.u64(..), ..self.clone() };
        let mut pick = |count: usize| rng.u32(..count as u32) as usize;
        match (pick(8), &mut next.search) {
            (0, _) => next.toll = [0.0, 0.3, 1.0, 3.0][pick(4)],
            (1, _) => next.free_after = [0.0, 0.2, 0.4, 1.0][pick(4)],
            (2, _) => next.order = [Order::ByInput, Order::LoopsLast, Order::Random][pick(3)],
            (3, Some(weights)) => weights.is_eager = !weights.is_eager,
            (4, Some(weights)) => {
                weights.beam_width = 1 << pick(4);
                weights.steps_per_halving = [0.2, 0.5, 1.0][pick(3)];
                weights.sequences_per_halving = [0.0, 0.3, 0.8][pick(3)];
            }
            _ => {
                let from = pick(next.inputs.len());
                next.inputs[pick(from + 1)..=from].rotate_right(1);
            }
        }
        next
    }

    /// What each input costs an identifier, beyond its step.
    pub fn tolls(&self) -> Vec<f64> {
        self.ranks().into_iter().map(|rank| self.toll * f64::from((rank + 1).ilog2())).collect()
    }

    pub fn transitions(&self, machine: &Machine) -> Vec<(State, Input)> {
        let (mut all, ranks) = (machine.transitions().collect::<Vec<_>>(), self.ranks());
        let mut rng = Rng::with_seed(self.shuffle);
        all.sort_by_cached_key(|&(source, input, step)| match self.order {
            Order::ByInput => (false, ranks[input.index()], rng.u32(..)),
            Order::LoopsLast => (source == step.target, ranks[input.index()], rng.u32(..)),
            Order::Random => (false, 0, rng.u32(..)),
        });
        all.into_iter().map(|(source, input, _)| (source, input)).collect()
    }

    fn ranks(&self) -> Vec<u32> {
        let mut ranks = vec![0; self.inputs.len()];
        (0..).zip(&self.inputs).for_each(|(rank, input)| ranks[input.index()] = rank);
        ranks
    }
}
