//! Groups states that behave alike.
//!
//! A state's signature is computed again only when a successor has changed class, and the largest
//! part of a split class keeps its number. So each state changes class at most log n times, as in
//! Hopcroft's algorithm, whatever a signature is made of.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The coarsest partition in which the states of a class have equal signatures, as a class number
/// for each state. Classes are numbered in the order of their first states.
///
/// `signature` gets a state and every state's class. It must tell apart states whose successors
/// are in different sets of classes.
pub fn coarsest_partition<S: Hash + Eq, E>(
    state_count: usize,
    edges: impl Iterator<Item = (usize, usize)>,
    signature: impl FnMut(usize, &[usize]) -> Result<S, E>,
) -> Result<Vec<usize>, E> {
    let mut numbers = indexmap::IndexSet::<usize, FxBuildHasher>::default();
    let classes = refine(state_count, edges, signature)?.class.into_iter();
    Ok(classes.map(|class| numbers.insert_full(class).0).collect())
}

/// How the coarsest partition came about.
pub struct Refinement {
    pub class: Vec<usize>,
    /// The class that each one split from, and in which round.
    origins: Vec<(usize, u32)>,
}

impl Refinement {
    /// The round, from 1, in which two states parted. That takes at most log n steps to find.
    pub fn round_parted(&self, a: usize, b: usize) -> Option<u32> {
        let (mut classes, mut round) = ([self.class[a], self.class[b]], None);
        while classes[0] != classes[1] {
            let younger = &mut classes[usize::from(classes[1] > classes[0])];
            round = Some(self.origins[*younger].1);
            *younger = self.origins[*younger].0;
        }
        round
    }

    /// For each state, the last round in which it parted from another.
    pub fn last_rounds(&self) -> Vec<u32> {
        let mut last: Vec<_> = self.origins.iter().map(|&(_, round)| round).collect();
        self.origins.iter().for_each(|&(parent, round)| last[parent] = last[parent].max(round));
        self.class.iter().map(|&class| last[class]).collect()
    }
}

/// As [`coarsest_partition`]. Each round splits by the classes of the round before.
pub fn refine<S: Hash + Eq, E>(
    state_count: usize,
    edges: impl Iterator<Item = (usize, usize)>,
    mut signature: impl FnMut(usize, &[usize]) -> Result<S, E>,
) -> Result<Refinement, E> {
    let mut predecessors = vec![Vec::new(); state_count];
    edges.for_each(|(source, target)| predecessors[target].push(source));

    let mut partition = Partition::new(state_count);
    let mut stale: Vec<_> = (0..state_count).collect();
    while !stale.is_empty() {
        partition.round += 1;
        let mut splits: Map<usize, Map<S, Vec<usize>>> = Map::default();
        for &state in &stale {
            let parts = splits.entry(partition.class[state]).or_default();
            parts.entry(signature(state, &partition.class)?).or_default().push(state);
        }
        let moved = splits.into_iter().flat_map(|(class, parts)| {
            partition.split(class, parts.into_values().collect(), &stale)
        });
        let mut next: Vec<_> = moved.flat_map(|state| &predecessors[state]).copied().collect();
        next.sort_unstable();
        next.dedup();
        stale = next;
    }

    Ok(Refinement { class: partition.class, origins: partition.origins })
}

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

struct Partition {
    class: Vec<usize>,
    origins: Vec<(usize, u32)>,
    round: u32,
    sizes: Vec<usize>,
    /// May still list states that have left.
    members: Vec<Vec<usize>>,
}

impl Partition {
    fn new(count: usize) -> Self {
        Self {
            class: vec![0; count],
            origins: vec![(0, 0)],
            round: 0,
            sizes: vec![count],
            members: vec![(0..count).collect()],
        }
    }

    /// Splits a class into `parts` and its states that are not `stale`. Returns those that moved.
    fn split(&mut self, class: usize, mut parts: Vec<Vec<usize>>, stale: &[usize]) -> Vec<usize> {
        let unchanged = self.sizes[class] - parts.iter().map(Vec::len).sum::<usize>();
        let largest = (0..parts.len()).max_by_key(|&part| parts[part].len()).unwrap_or_default();
        if parts[largest].len() > unchanged {
            let mut rest = std::mem::replace(&mut self.members[class], parts.swap_remove(largest));
            rest.retain(|state| self.class[*state] == class && stale.binary_search(state).is_err());
            parts.extend(Some(rest).filter(|rest| !rest.is_empty()));
        }
        for part in &parts {
            self.sizes[class] -= part.len();
            part.iter().for_each(|&state| self.class[state] = self.sizes.len());
            self.origins.push((class, self.round));
            self.sizes.push(part.len());
            self.members.push(part.clone());
        }
        parts.concat()
    }
}
