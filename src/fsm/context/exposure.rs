//! Clauses that say that some test fails a mutant.
//!
//! A way to a wrong output is chosen backwards: each pair of states on it needs a step into it, from
//! another. That admits a loop which nothing leads to. Each such loop is excluded when a solution has
//! one, as answer-set solvers do with Lin and Zhao's loop formulas.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::domain::{Domain, Fault};
use crate::fsm::sequences::Effect;
use crate::sat::{Lit, Solver};

type Set = IndexSet<usize, FxBuildHasher>;

/// The numbers of two nodes. The others are pairs that a mutant may reach.
const SEEN: usize = 0;
const START: usize = 1;

pub struct Exposure {
    /// For each node, that it is on the way.
    is_on_way: Vec<Lit>,
    /// For each node, where the steps into it come from, and that they are on the way.
    arrivals: Vec<Vec<(usize, Lit)>>,
}

/// For each node, the steps into it: from where, and on which choice.
pub type Steps = Vec<Vec<(usize, Lit)>>;

/// The steps that mutants may take. `choice` is nothing for a value that they cannot have.
pub fn possible_steps(domain: &Domain<'_>, mut choice: impl FnMut(Fault) -> Option<Lit>) -> Steps {
    let mut pairs = IndexSet::<_, FxBuildHasher>::from_iter([domain.start()]);
    let (mut steps, mut from) = (vec![Vec::new(); 2], START);
    while let Some(&(state, shadow)) = pairs.get_index(from - START) {
        for ((_, step), value) in domain
            .steps_from(state)
            .flat_map(|step| domain.values().map(move |value| (step, value)))
        {
            let Some(chosen) = choice((domain.site(step, shadow), value)) else { continue };
            let to = match domain.effect(step, shadow, value) {
                Effect::Seen => SEEN,
                Effect::Goes(next) => START + pairs.insert_full((step.target, next)).0,
                Effect::Lost => continue,
            };
            steps.resize(START + pairs.len(), Vec::new());
            steps[to].extend((to != from && to != START).then_some((from, chosen)));
        }
        from += 1;
    }
    steps
}

impl Exposure {
    pub fn new(steps: &Steps, solver: &mut Solver) -> Self {
        let useful = backwards(SEEN, |node| steps[node].iter().map(|step| step.0));
        let is_on_way: Vec<_> = steps.iter().map(|_| solver.new_unlikely_literal()).collect();
        let mut arrivals = vec![Vec::new(); steps.len()];
        for &node in useful.iter().filter(|&&node| node != START) {
            for &(from, chosen) in &steps[node] {
                let is_taken = solver.new_unlikely_literal();
                solver.add([!is_taken, chosen]);
                solver.add([!is_taken, is_on_way[from]]);
                arrivals[node].push((from, is_taken));
            }
            solver.add(arrivals[node].iter().map(|step| step.1).chain([!is_on_way[node]]));
        }
        Self { is_on_way, arrivals }
    }

    /// To be assumed.
    pub fn goal(&self) -> Lit {
        self.is_on_way[SEEN]
    }

    /// For a solution whose mutant no test fails, so that its way does not come from the start.
    pub fn exclude_loop(&self, solver: &mut Solver) {
        let taken = |node: usize| {
            self.arrivals[node].iter().filter(|step| solver.holds(step.1)).map(|step| step.0)
        };
        // The furthest node back is likely to be in the loop, and a small set excludes more.
        let way = backwards(SEEN, taken);
        let unfounded = backwards(way[way.len() - 1], taken);
        let is_entered = solver.new_unlikely_literal();
        let entries = unfounded
            .iter()
            .flat_map(|&node| &self.arrivals[node])
            .filter(|step| !unfounded.contains(&step.0));
        solver.add(entries.map(|step| step.1).chain([!is_entered]));
        unfounded.iter().for_each(|&node| solver.add([!self.is_on_way[node], is_entered]));
    }
}

fn backwards<I: Iterator<Item = usize>>(from: usize, sources: impl Fn(usize) -> I) -> Set {
    let (mut nodes, mut next) = (Set::from_iter([from]), 0);
    while let Some(&node) = nodes.get_index(next) {
        nodes.extend(sources(node));
        next += 1;
    }
    nodes
}
