//! Random machines whose symbols are numbers.

use std::collections::{HashMap, HashSet};

pub struct Cells {
    pub inputs: usize,
    pub outputs: usize,
    /// The target and the output for each state and input.
    steps: Vec<(usize, usize)>,
}

impl Cells {
    /// Uniform among the machines in which every state can be reached.
    pub fn random(seed: u64, states: usize, inputs: usize, outputs: usize) -> Self {
        Self::random_where(seed, [states, inputs, outputs], Self::is_connected)
    }

    pub fn random_minimal(seed: u64, states: usize, inputs: usize, outputs: usize) -> Self {
        Self::random_where(seed, [states, inputs, outputs], |it| {
            it.is_connected() && it.is_minimal()
        })
    }

    pub fn states(&self) -> usize {
        self.steps.len() / self.inputs
    }

    pub fn step(&self, state: usize, input: usize) -> (usize, usize) {
        self.steps[state * self.inputs + input]
    }

    pub fn outputs_from(&self, mut state: usize, inputs: &[usize]) -> Vec<usize> {
        let outputs = inputs.iter().map(|&input| {
            let output;
            (state, output) = self.step(state, input);
            output
        });
        outputs.collect()
    }

    pub fn dot(&self) -> String {
        let edges = self.steps.iter().enumerate().map(|(cell, (target, output))| {
            format!(
                "s{} -> s{target} [label=\"{}/{output}\"];\n",
                cell / self.inputs,
                cell % self.inputs
            )
        });
        format!("digraph {{\n__start0 -> s0;\n{}}}\n", edges.collect::<String>())
    }

    fn random_where(
        seed: u64,
        [states, inputs, outputs]: [usize; 3],
        predicate: impl Fn(&Self) -> bool,
    ) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut any =
            || (0..states * inputs).map(|_| (rng.usize(..states), rng.usize(..outputs))).collect();
        std::iter::repeat_with(|| Self { inputs, outputs, steps: any() }).find(predicate).unwrap()
    }

    fn is_connected(&self) -> bool {
        let (mut seen, mut stack) = (HashSet::from([0]), vec![0]);
        while let Some(state) = stack.pop() {
            stack.extend(
                (0..self.inputs)
                    .map(|input| self.step(state, input).0)
                    .filter(|&to| seen.insert(to)),
            );
        }
        seen.len() == self.states()
    }

    fn is_minimal(&self) -> bool {
        let classes = (0..self.states()).fold(vec![0; self.states()], |class, _| {
            let mut numbers = HashMap::new();
            let rows = self.steps.chunks(self.inputs).map(|row| {
                let (signature, next): (Vec<_>, _) =
                    (row.iter().map(|&(to, out)| (class[to], out)).collect(), numbers.len());
                *numbers.entry(signature).or_insert(next)
            });
            rows.collect()
        });
        classes.contains(&(self.states() - 1))
    }
}
