//! A smallest suite that finds every fault that the whole one does.
//!
//! This is set cover, solved by branch and bound. It branches on the fault with the fewest tests
//! left, and bounds by faults that share no test. The worst case is exponential, so the search has a
//! budget of work; the best suite so far is then returned as not proved.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::{Matrix, prioritize};
use crate::task::{Cancelled, Task};

/// In operations on a word of a set.
pub const DEFAULT_BUDGET: u64 = 2_000_000_000;

pub struct Minimal {
    /// In the order of the universe.
    pub tests: Vec<usize>,
    /// No suite has fewer tests.
    pub lower_bound: usize,
}

struct Search<'a> {
    rows: Vec<FixedBitSet>,
    columns: &'a [FixedBitSet],
    best: Vec<usize>,
    chosen: Vec<usize>,
    budget: u64,
    task: &'a Task,
}

impl Minimal {
    pub fn is_proved(&self) -> bool {
        self.tests.len() == self.lower_bound
    }
}

pub fn minimize(matrix: &Matrix, budget: u64, task: &Task) -> Result<Minimal, Cancelled> {
    let (rows, columns, exposed) = (matrix.rows(), matrix.columns(), matrix.exposed());
    let mut best = prioritize::greedy_cover(&rows, &mut (0..rows.len()).collect(), exposed.clone());
    drop_needless(&mut best, columns);
    let mut search = Search { rows, columns, best, chosen: Vec::new(), budget, task };
    let mut allowed = FixedBitSet::with_capacity(matrix.test_count());
    allowed.insert_range(..);
    let (_, bound) = search.bound(&exposed, &allowed);
    search.cover(&exposed, allowed)?;
    let Search { best: mut tests, budget, .. } = search;
    drop_needless(&mut tests, columns);
    tests.sort_unstable();
    Ok(Minimal { lower_bound: if budget > 0 { tests.len() } else { bound }, tests })
}

/// Takes out each test whose faults the others find.
fn drop_needless(tests: &mut Vec<usize>, columns: &[FixedBitSet]) {
    let count = |column: &FixedBitSet| tests.iter().filter(|&&test| column[test]).count();
    let mut finders: Vec<_> = columns.iter().map(count).collect();
    tests.retain(|&test| {
        let own = || (0..columns.len()).filter(|&fault| columns[fault][test]);
        let is_needed = own().any(|fault| finders[fault] == 1);
        own().filter(|_| !is_needed).for_each(|fault| finders[fault] -= 1);
        is_needed
    });
}

impl Search<'_> {
    /// Looks for a better suite that adds some of the `allowed` tests to those chosen.
    fn cover(&mut self, unfound: &FixedBitSet, mut allowed: FixedBitSet) -> Result<(), Cancelled> {
        /// Keeps the recursion within a thread's stack.
        const MAX_DEPTH: usize = 2000;

        self.task.check()?;
        let (hardest, bound) = self.bound(unfound, &allowed);
        if self.chosen.len() + bound >= self.best.len() {
            return Ok(());
        }
        let Some(hardest) = hardest else {
            self.best.clone_from(&self.chosen);
            return Ok(());
        };
        if self.chosen.len() == MAX_DEPTH {
            self.budget = 0;
        }

        let left_by = |test: usize| {
            let mut left = unfound.clone();
            left.difference_with(&self.rows[test]);
            (test, left)
        };
        let mut branches: Vec<_> =
            self.columns[hardest].intersection(&allowed).map(left_by).collect();
        branches.sort_by_cached_key(|(test, left)| {
            (left.count_ones(..), Reverse(self.rows[*test].count_ones(..)))
        });
        self.spend(branches.len(), unfound);
        let mut tried: Vec<FixedBitSet> = Vec::new();
        for (test, left) in branches {
            self.spend(tried.len(), unfound);
            if self.budget == 0 || self.chosen.len() + bound >= self.best.len() {
                break;
            }
            // Every suite with this test is covered here, or by a test that finds all that it does.
            allowed.remove(test);
            if !tried.iter().any(|other| other.is_subset(&left)) {
                self.chosen.push(test);
                self.cover(&left, allowed.clone())?;
                self.chosen.pop();
                tried.push(left);
            }
        }
        Ok(())
    }

    /// The fault with the fewest tests, and a number of faults that each need a test of their own.
    fn bound(&mut self, unfound: &FixedBitSet, allowed: &FixedBitSet) -> (Option<usize>, usize) {
        let count = |fault: usize| (self.columns[fault].intersection_count(allowed), fault);
        let mut faults: Vec<_> = unfound.ones().map(count).collect();
        faults.sort_unstable();
        let (mut taken, mut bound) = (FixedBitSet::with_capacity(allowed.len()), 0);
        for &(_, fault) in &faults {
            if self.columns[fault].is_disjoint(&taken) {
                taken.union_with(&self.columns[fault]);
                taken.intersect_with(allowed);
                bound += 1;
            }
        }
        self.spend(2 * faults.len(), allowed);
        (faults.first().map(|&(_, fault)| fault), bound)
    }

    fn spend(&mut self, operations: usize, on: &FixedBitSet) {
        const OVERHEAD: usize = 8;
        self.budget =
            self.budget.saturating_sub((operations * (on.as_slice().len() + OVERHEAD)) as u64);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;

    fn finds_all(matrix: &Matrix, is_chosen: impl Fn(usize) -> bool + Copy) -> bool {
        matrix.columns().iter().all(|tests| tests.is_clear() || tests.ones().any(is_chosen))
    }

    /// Whether the suite and what is claimed of it agree with trying every subset.
    fn is_right(matrix: &Matrix, Minimal { tests, lower_bound }: &Minimal) -> bool {
        let subsets = (0..1_u32 << matrix.test_count())
            .filter(|subset| finds_all(matrix, |test| subset >> test & 1 == 1));
        let smallest = subsets.map(u32::count_ones).min().unwrap() as usize;
        finds_all(matrix, |test| tests.contains(&test)) && *lower_bound <= smallest
    }

    proptest! {
        #![proptest_config(seeded_config(3000))]

        #[test]
        fn a_proved_suite_is_the_smallest(matrix in Matrix::arbitrary(), budget in 0..600_u64) {
            let minimal = minimize(&matrix, DEFAULT_BUDGET, &Task::default()).unwrap();
            prop_assert!(minimal.is_proved() && is_right(&matrix, &minimal));
            prop_assert!(is_right(&matrix, &minimize(&matrix, budget, &Task::default()).unwrap()));
        }
    }

    #[test]
    fn a_greedy_suite_is_beaten_and_would_fail_the_check() {
        let matrix = Matrix::of_rows(
            "11110001111000 00001100000110 00000010000001 11111110000000 00000001111111",
        );
        assert_eq!(minimize(&matrix, DEFAULT_BUDGET, &Task::default()).unwrap().tests, [3, 4]);
        assert!(!is_right(&matrix, &Minimal { tests: vec![0, 1, 2], lower_bound: 3 }));
        assert!(!is_right(&matrix, &Minimal { tests: vec![3], lower_bound: 1 }));
    }
}
