//! Minimum-cost flow on arcs of unlimited capacity, by the primal-dual method.
//!
//! Each phase runs Dijkstra's algorithm on reduced costs, and then Dinic's on the steps that cost
//! nothing. Reduced costs never turn negative, so the result is optimal.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::task::{Cancelled, Task};

#[derive(Clone, Copy)]
pub struct Arc {
    pub from: usize,
    pub to: usize,
    pub cost: i64,
}

/// The flow on each arc that carries every node's `surplus` to the nodes where it is negative.
/// The graph must be strongly connected, and the surpluses must sum to 0.
pub fn cheapest_flow(arcs: &[Arc], surplus: Vec<i64>, task: &Task) -> Result<Vec<i64>, Cancelled> {
    let mut leaving = vec![Vec::new(); surplus.len()];
    for (index, arc) in arcs.iter().enumerate() {
        leaving[arc.from].push(Step { arc: index, direction: 1, to: arc.to });
        leaving[arc.to].push(Step { arc: index, direction: -1, to: arc.from });
    }
    let (flow, potential) = (vec![0; arcs.len()], vec![0; surplus.len()]);
    let mut network = Network { arcs, leaving, flow, potential, surplus };

    let total = network.unsent();
    while network.unsent() > 0 {
        task.advance("Balancing the tour", total - network.unsent(), total)?;
        network.raise_potentials();
        while let Some(levels) = network.levels() {
            task.check()?;
            network.send_down(&levels);
        }
    }
    Ok(network.flow)
}

struct Network<'a> {
    arcs: &'a [Arc],
    leaving: Vec<Vec<Step>>,
    flow: Vec<i64>,
    potential: Vec<i64>,
    surplus: Vec<i64>,
}

/// An arc taken forwards, or backwards to undo some of its flow.
#[derive(Clone, Copy)]
struct Step {
    arc: usize,
    direction: i64,
    to: usize,
}

impl Network<'_> {
    fn unsent(&self) -> usize {
        self.surplus.iter().map(|&surplus| surplus.max(0) as usize).sum()
    }

    fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.surplus.len()).filter(|&node| self.surplus[node] > 0)
    }

    fn capacity(&self, step: Step) -> i64 {
        if step.direction > 0 { i64::MAX } else { self.flow[step.arc] }
    }

    fn reduced_cost(&self, from: usize, step: Step) -> Option<i64> {
        let cost = step.direction * self.arcs[step.arc].cost;
        (self.capacity(step) > 0).then(|| cost + self.potential[from] - self.potential[step.to])
    }

    fn raise_potentials(&mut self) {
        let mut distance = vec![i64::MAX; self.surplus.len()];
        self.sources().for_each(|source| distance[source] = 0);
        let mut queue: BinaryHeap<_> = self.sources().map(|node| Reverse((0, node))).collect();
        while let Some(Reverse((reached, node))) = queue.pop() {
            if reached > distance[node] {
                continue;
            }
            for &step in &self.leaving[node] {
                let through = self.reduced_cost(node, step).map_or(i64::MAX, |cost| reached + cost);
                if through < distance[step.to] {
                    distance[step.to] = through;
                    queue.push(Reverse((through, step.to)));
                }
            }
        }
        self.potential
            .iter_mut()
            .zip(distance)
            .for_each(|(potential, distance)| *potential += distance);
    }

    /// How many free steps lead from a surplus to each node. Nothing if they lead to no deficit.
    fn levels(&self) -> Option<Vec<u32>> {
        let mut levels = vec![u32::MAX; self.surplus.len()];
        let mut queue: VecDeque<_> = self.sources().collect();
        queue.iter().for_each(|&source| levels[source] = 0);
        let mut reaches_a_deficit = false;
        while let Some(node) = queue.pop_front() {
            reaches_a_deficit |= self.surplus[node] < 0;
            for &step in &self.leaving[node] {
                if levels[step.to] == u32::MAX && self.reduced_cost(node, step) == Some(0) {
                    levels[step.to] = levels[node] + 1;
                    queue.push_back(step.to);
                }
            }
        }
        reaches_a_deficit.then_some(levels)
    }

    fn send_down(&mut self, levels: &[u32]) {
        // A step that has led nowhere is not tried again.
        let mut next_step = vec![0; self.surplus.len()];
        let mut path: Vec<Step> = Vec::new();
        for source in 0..self.surplus.len() {
            while self.surplus[source] > 0 {
                let node = path.last().map_or(source, |step| step.to);
                if self.surplus[node] < 0 {
                    self.send(source, &path);
                    path.clear();
                    continue;
                }
                let Some(&step) = self.leaving[node].get(next_step[node]) else {
                    if path.pop().is_none() {
                        break;
                    }
                    next_step[path.last().map_or(source, |step| step.to)] += 1;
                    continue;
                };
                if levels[step.to] == levels[node] + 1 && self.reduced_cost(node, step) == Some(0) {
                    path.push(step);
                } else {
                    next_step[node] += 1;
                }
            }
        }
    }

    fn send(&mut self, source: usize, path: &[Step]) {
        let sink = path[path.len() - 1].to;
        let capacities = path.iter().map(|&step| self.capacity(step));
        let amount = capacities.fold(self.surplus[source].min(-self.surplus[sink]), i64::min);
        path.iter().for_each(|step| self.flow[step.arc] += step.direction * amount);
        self.surplus[source] -= amount;
        self.surplus[sink] += amount;
    }
}
