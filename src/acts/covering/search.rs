//! Takes a row out of a covering array, and changes cells until it covers everything again.
//!
//! Each step covers one uncovered tuple in the row where that loses least. A tuple gains weight whenever
//! it is chosen, so the hard ones come to displace the easy ones. Every row stays valid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use super::checks::{Changes, Checks};
use super::space::{Cell, Row};
use super::tally::Tally;

/// So many valid changes are compared by what they gain too.
const COMPARED: usize = 4;
/// A change is seldom worth much to more uncovered tuples than these.
const GAINS_COUNTED: usize = 200;
/// A changed cell stays for these steps and up to as many again, so that the search does not circle.
const REST: u32 = 2;

#[derive(Clone)]
pub struct Search<'a> {
    tally: Tally<'a>,
    ground: &'a Ground<'a>,
    kept: Vec<usize>,
    /// For each variable and row, the step until which the cell stays as it is.
    resting: Vec<u64>,
    steps: u64,
    pub rng: fastrand::Rng,
}

/// What does not change.
pub struct Ground<'a> {
    pub checks: &'a Checks,
    pub live: &'a [Vec<u16>],
    /// The variables that are given in each of the first rows, which never go.
    pub given: Vec<FixedBitSet>,
}

struct Change {
    row: usize,
    cells: Changes,
    loss: u64,
    gain: u64,
}

impl<'a> Search<'a> {
    pub fn new(tally: Tally<'a>, ground: &'a Ground<'a>, seed: u64) -> Self {
        let (kept, resting) =
            ((0..tally.rows.len()).collect(), vec![0; tally.rows.len() * ground.live.len()]);
        Self { tally, ground, kept, resting, steps: 0, rng: fastrand::Rng::with_seed(seed) }
    }

    pub fn work(&self) -> usize {
        self.tally.work
    }

    pub fn row_count(&self) -> usize {
        self.kept.len()
    }

    pub fn is_covering(&self) -> bool {
        self.tally.uncovered.is_empty()
    }

    pub fn rows(&self) -> Vec<Row> {
        self.kept.iter().map(|&row| self.tally.rows[row].clone()).collect()
    }

    /// The one that alone covers least. There must be one that is not given.
    pub fn remove_row(&mut self) {
        let variables = 0..self.ground.live.len();
        let loss =
            |row| variables.clone().map(|variable| self.tally.loss(row, variable)).sum::<u64>();
        let least =
            (self.ground.given.len()..self.kept.len()).min_by_key(|&index| loss(self.kept[index]));
        self.tally.work += self.kept.len() * variables.len();
        self.tally.remove(self.kept.remove(least.expect("the bound counts the given rows")));
    }

    pub fn step(&mut self) {
        self.steps += 1;
        let chosen = self.rng.u32(..self.tally.uncovered.len() as u32) as usize;
        let chosen = &mut self.tally.uncovered[chosen];
        chosen.weight = chosen.weight.saturating_add(1);
        let tuple = chosen.tuple.clone();
        let Some(Change { row, cells, .. }) = self.best_change(&tuple) else { return };
        for cell in cells {
            self.resting[cell.0 * self.tally.rows.len() + row] =
                self.steps + u64::from(1 + REST + self.rng.u32(..=REST));
            self.tally.set(row, cell);
        }
    }

    /// Tries the rows from the least loss up. Keeping a row valid can only add to that.
    fn best_change(&mut self, tuple: &[Cell]) -> Option<Change> {
        let (last, first) = self.kept.split_at(self.rng.u32(..self.kept.len() as u32) as usize);
        let priced = first.iter().chain(last).zip(0_u16..).filter_map(|(&row, rank)| {
            let differing =
                tuple.iter().filter(|&&(variable, value)| self.tally.rows[row][variable] != value);
            let loss =
                differing.map(|&(variable, _)| self.price(row, variable)).sum::<Option<u64>>()?;
            Some(Reverse((loss, rank, row as u16)))
        });
        let mut candidates: BinaryHeap<_> = priced.collect();
        self.tally.work += 50 + 2 * self.kept.len() * tuple.len();

        let (mut best, mut valid, mut least_loss) = (None::<Change>, 0, u64::MAX);
        while let Some(Reverse((loss, _, row))) = candidates.pop() {
            let limit = if valid < COMPARED { u64::MAX } else { least_loss.saturating_sub(loss) };
            if limit == 0 {
                break;
            }
            let Some(change) = self.change(row.into(), tuple, limit) else { continue };
            (valid, least_loss) = (valid + 1, least_loss.min(change.loss));
            if best.as_ref().is_none_or(|best| change.gain + best.loss > best.gain + change.loss) {
                best = Some(change);
            }
        }
        best
    }

    fn change(&mut self, row: usize, tuple: &[Cell], limit: u64) -> Option<Change> {
        let (mut values, mut work) =
            (std::mem::take(&mut self.tally.rows[row]), self.tally.work + 20);
        let cost = |variable| self.price(row, variable);
        let change = self
            .ground
            .checks
            .mend(&mut values, tuple, self.ground.live, (cost, limit), &mut work)
            .map(|cells| {
                let will_have = |&(variable, value): &Cell| {
                    cells
                        .iter()
                        .find(|cell| cell.0 == variable)
                        .map_or(values[variable], |cell| cell.1)
                        == value
                };
                let uncovered = self.tally.uncovered.values().take(GAINS_COUNTED);
                work += uncovered.len();
                let gain = uncovered
                    .filter(|it| it.tuple.iter().all(will_have))
                    .map(|it| u64::from(it.weight))
                    .sum();
                Change {
                    row,
                    gain,
                    loss: cells.iter().map(|cell| self.tally.loss(row, cell.0)).sum(),
                    cells,
                }
            });
        (self.tally.rows[row], self.tally.work) = (values, work);
        change
    }

    /// Nothing if the cell may not change now.
    #[inline]
    fn price(&self, row: usize, variable: usize) -> Option<u64> {
        let is_given = self.ground.given.get(row).is_some_and(|given| given[variable]);
        let is_resting = self.resting[variable * self.tally.rows.len() + row] > self.steps;
        (!is_given && !is_resting).then(|| self.tally.loss(row, variable))
    }
}
