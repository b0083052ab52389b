//! Orders tests so that faults are found early.
//!
//! The next test is the one that finds most faults that are not yet found, and once all are found
//! the count starts again: the "additional" strategy of Rothermel, Untch, Chu and Harrold,
//! "Prioritizing test cases for regression testing" (2001), which also defines APFD. The order is
//! greedy, and need not have the highest APFD.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::Matrix;
use crate::task::{Cancelled, Task};

/// Never worse than the universe's own order.
pub fn prioritize(matrix: &Matrix, task: &Task) -> Result<Vec<usize>, Cancelled> {
    let (rows, given) = (matrix.rows(), (0..matrix.test_count()).collect::<Vec<_>>());
    let (mut left, idle): (Vec<_>, Vec<_>) =
        given.iter().partition(|&&test| !rows[test].is_clear());
    let (mut order, exposed) = (Vec::new(), matrix.exposed());
    while !left.is_empty() {
        task.advance("Ordering", order.len(), rows.len())?;
        order.extend(greedy_cover(&rows, &mut left, exposed.clone()));
    }
    order.extend(idle);
    Ok(if apfd(matrix, &order) < apfd(matrix, &given) { given } else { order })
}

/// The average percentage of faults detected, from 0 to 1, over the faults that some test finds.
pub fn apfd(matrix: &Matrix, order: &[usize]) -> Option<f64> {
    let first_finder = |tests: &FixedBitSet| order.iter().position(|&test| tests[test]);
    let places: Vec<_> = matrix.columns().iter().filter_map(first_finder).collect();
    let (tests, faults) = (order.len() as f64, places.len() as f64);
    let sum = places.iter().map(|place| place + 1).sum::<usize>() as f64;
    (!places.is_empty()).then(|| 1.0 - sum / (tests * faults) + 0.5 / tests)
}

/// Takes tests out of `left` for as long as one finds another of the faults.
pub(super) fn greedy_cover(
    rows: &[FixedBitSet],
    left: &mut Vec<usize>,
    mut unfound: FixedBitSet,
) -> Vec<usize> {
    let next = || {
        let gains = left.iter().map(|&test| rows[test].intersection_count(&unfound)).enumerate();
        let (index, _) =
            gains.filter(|&(_, gain)| gain > 0).min_by_key(|&(_, gain)| Reverse(gain))?;
        unfound.difference_with(&rows[left[index]]);
        Some(left.remove(index))
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;

    /// The area under the curve of the share of faults found, test by test.
    fn area(matrix: &Matrix, order: &[usize]) -> f64 {
        let found = |count: usize| {
            let is_found = |tests: &&FixedBitSet| order[..count].iter().any(|&test| tests[test]);
            matrix.columns().iter().filter(is_found).count() as f64
        };
        let steps = (0..order.len()).map(|count| f64::midpoint(found(count), found(count + 1)));
        steps.sum::<f64>() / found(order.len()) / order.len() as f64
    }

    proptest! {
        #![proptest_config(seeded_config(300))]

        #[test]
        fn every_test_comes_once_and_apfd_is_the_area(matrix in Matrix::arbitrary()) {
            let order = prioritize(&matrix, &Task::default()).unwrap();
            let mut given = order.clone();
            given.sort_unstable();
            prop_assert_eq!(&given, &(0..matrix.test_count()).collect::<Vec<_>>());
            if let Some(apfd) = apfd(&matrix, &order) {
                prop_assert!((apfd - area(&matrix, &order)).abs() < 1e-9);
                prop_assert!(apfd > area(&matrix, &given) - 1e-9);
            }
        }
    }

    #[test]
    fn new_faults_count_for_more_than_many() {
        let matrix = Matrix::of_rows("0000 1100 0001 1110");
        assert_eq!(prioritize(&matrix, &Task::default()).unwrap(), [3, 2, 1, 0]);
    }
}
