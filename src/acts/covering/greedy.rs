//! Builds a covering array a column at a time, as Lei's IPOG does: each row takes the value that covers
//! most, and each tuple that is left goes into a row with room for it, or a new one.
//!
//! A row is at all times a whole valid test, of which some cells are *locked* because a tuple relies on
//! them. So most questions about constraints need no solver, and only one column's tuples are in memory.

use fixedbitset::FixedBitSet;

use super::layer::{Layer, Tuple};
use super::space::{Cell, Row, Space};
use crate::sat::StopReason;
use crate::task::Task;

/// How many rows are tried for a tuple: before it is known to be valid, afterwards, and by the solver.
const TRIED_FIRST: usize = 8;
const TRIED_LATER: usize = 200;
const SOLVED: usize = 16;

/// A row that the suite must have, and the variables that are given.
pub type Seed = (Row, Vec<usize>);

/// `order` has every variable of the layers, which keep to it.
pub fn build(
    space: &mut Space<'_>,
    layers: &[Layer],
    order: &[usize],
    seeds: &[Seed],
    task: &Task,
) -> Result<Vec<Row>, StopReason> {
    let has_auxiliaries = space.rules.parameters().count() < space.rules.sizes.len();
    let asks_solver = has_auxiliaries || !space.rules.checks.are_clauses();
    let refusing = space.rules.sizes.iter().map(|&size| vec![FixedBitSet::new(); size]).collect();
    let mut builder =
        Builder { space, layers, rows: Vec::new(), refusing, asks_solver, work: 0, task };
    for (row, given) in seeds {
        builder.push(row.clone(), given.iter().copied());
    }
    for (done, &variable) in order.iter().enumerate() {
        task.advance("Covering", done, order.len())?;
        let mut blocks: Vec<_> = (0..layers.len())
            .filter_map(|layer| Block::new(layers, layer, variable, builder.space))
            .collect();
        builder.widen(&mut blocks, variable)?;
        blocks.iter_mut().try_for_each(|block| builder.lengthen(block, variable))?;
    }
    if builder.rows.is_empty() {
        return Ok(Vec::from_iter(builder.space.test_with(&[])?));
    }
    Ok(builder.rows.into_iter().map(|draft| draft.row).collect())
}

struct Builder<'a, 's> {
    space: &'a mut Space<'s>,
    layers: &'a [Layer],
    rows: Vec<Draft>,
    /// For each variable and value, the rows that are locked to another or could not be mended for it.
    refusing: Vec<Vec<FixedBitSet>>,
    /// Mending a row by single changes is enough for clauses, but not for what ties variables closer.
    asks_solver: bool,
    work: usize,
    task: &'a Task,
}

struct Draft {
    row: Row,
    locked: FixedBitSet,
    /// For each layer, the locked cells, numbered as its tuples of one cell are.
    masks: Vec<Vec<u64>>,
}

/// The tuples of a layer that end in one column, and are not covered yet.
struct Block<'a> {
    layer: &'a Layer,
    index: usize,
    column: usize,
    /// The tuples for each of its values.
    per_value: usize,
    /// With a spare word, so that a run can be read across its end.
    uncovered: Vec<u64>,
}

impl Builder<'_, '_> {
    fn widen(&mut self, blocks: &mut [Block<'_>], variable: usize) -> Result<(), StopReason> {
        for draft in self.rows.iter().filter(|draft| draft.locked[variable]) {
            blocks.iter_mut().for_each(|block| block.cover(draft, draft.row[variable]));
        }
        let mut uses = vec![0; self.space.rules.sizes[variable]];
        for index in 0..self.rows.len() {
            self.task.check()?;
            let draft = &self.rows[index];
            let gain = |value| blocks.iter().map(|block| block.gain(draft, value)).sum::<u32>();
            let values = self.space.live[variable].iter().filter(|_| !draft.locked[variable]);
            let mut gains: Vec<_> =
                values.map(|&value| (gain(value), value)).filter(|it| it.0 > 0).collect();
            gains.sort_by_key(|&(gain, value)| (std::cmp::Reverse(gain), uses[usize::from(value)]));
            for (_, value) in gains {
                if self.place(index, &[(variable, value)])? {
                    uses[usize::from(value)] += 1;
                    blocks.iter_mut().for_each(|block| block.cover(&self.rows[index], value));
                    break;
                }
            }
        }
        Ok(())
    }

    fn lengthen(&mut self, block: &mut Block<'_>, variable: usize) -> Result<(), StopReason> {
        let earlier = &block.layer.variables[..=block.column];
        let has_room = |draft: &Draft| earlier.iter().any(|&other| !draft.locked[other]);
        let mut roomy: Vec<_> =
            (0..self.rows.len()).filter(|&index| has_room(&self.rows[index])).collect();
        let start = block.layer.count_before(block.layer.strength, block.column);
        for word in 0..block.uncovered.len() {
            while block.uncovered[word] != 0 {
                let bit = block.uncovered[word].trailing_zeros() as usize;
                block.uncovered[word] &= !(1 << bit);
                let tuple = block.layer.tuple(start + 64 * word + bit);
                if !tuple.iter().all(|&cell| self.space.is_live(cell)) {
                    continue;
                }
                // A row that takes it shows that it is valid, which is much quicker than the solver.
                let mut candidates = roomy.iter().copied();
                let mut home = self.find_home(&tuple, &mut candidates, TRIED_FIRST)?;
                if home.is_none() {
                    let Some(test) = self.space.test_with(&tuple)? else { continue };
                    home = self.find_home(&tuple, &mut candidates, TRIED_LATER)?;
                    // Mending misses a way where constraints are tight. The newest rows have most room.
                    for &index in roomy.iter().rev().take(SOLVED) {
                        if home.is_none() && self.solve_into(index, &tuple)? {
                            home = Some(index);
                        }
                    }
                    if home.is_none() {
                        self.push(test, tuple.iter().map(|cell| cell.0));
                        roomy.extend(
                            self.rows.last().is_some_and(has_room).then_some(self.rows.len() - 1),
                        );
                    }
                }
                let draft = &self.rows[home.unwrap_or(self.rows.len() - 1)];
                block.cover(draft, draft.row[variable]);
            }
        }
        Ok(())
    }

    /// Places a tuple in one of the first so many candidates that have room for it.
    fn find_home(
        &mut self,
        tuple: &[Cell],
        candidates: &mut impl Iterator<Item = usize>,
        tries: usize,
    ) -> Result<Option<usize>, StopReason> {
        for _ in 0..tries {
            let has_room = |&index: &usize| {
                tuple.iter().all(|cell| !self.refusing[cell.0][usize::from(cell.1)].contains(index))
            };
            let Some(index) = candidates.find(has_room) else { break };
            if self.place(index, tuple)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Gives a row some cells and locks them, if that can leave it valid.
    fn place(&mut self, index: usize, cells: &[Cell]) -> Result<bool, StopReason> {
        let (Draft { row, locked, .. }, space) = (&mut self.rows[index], &mut *self.space);
        let cost = |variable| (!locked[variable]).then_some(0);
        let mut mend = |row: &mut Row, cells: &[Cell]| {
            space.rules.checks.mend(row, cells, &space.live, (cost, 1), &mut self.work)
        };
        if let Some(changes) = mend(row, cells) {
            changes.into_iter().for_each(|(variable, value)| row[variable] = value);
        } else if self.asks_solver {
            return self.solve_into(index, cells);
        } else {
            let new: Tuple = cells.iter().copied().filter(|cell| row[cell.0] != cell.1).collect();
            for &cell in new.iter().filter(|&&cell| new.len() == 1 || mend(row, &[cell]).is_none())
            {
                self.refusing[cell.0][usize::from(cell.1)].grow_and_insert(index);
            }
            return Ok(false);
        }
        cells.iter().for_each(|cell| self.lock(index, cell.0));
        Ok(true)
    }

    /// As [`Self::place`], but it misses no way.
    fn solve_into(&mut self, index: usize, cells: &[Cell]) -> Result<bool, StopReason> {
        let Draft { row, locked, .. } = &mut self.rows[index];
        if cells.iter().any(|&(variable, value)| locked[variable] && row[variable] != value) {
            return Ok(false);
        }
        let all: Vec<_> = cells
            .iter()
            .copied()
            .chain(locked.ones().map(|variable| (variable, row[variable])))
            .collect();
        let Some(test) = self.space.test_with(&all)? else { return Ok(false) };
        *row = test;
        cells.iter().for_each(|cell| self.lock(index, cell.0));
        Ok(true)
    }

    fn push(&mut self, row: Row, locked: impl Iterator<Item = usize>) {
        let masks = self.layers.iter().map(|layer| vec![0; layer.value_count().div_ceil(64)]);
        self.rows.push(Draft {
            locked: FixedBitSet::with_capacity(row.len()),
            row,
            masks: masks.collect(),
        });
        locked.for_each(|variable| self.lock(self.rows.len() - 1, variable));
    }

    fn lock(&mut self, index: usize, variable: usize) {
        let Draft { row, locked, masks, .. } = &mut self.rows[index];
        if locked.put(variable) {
            return;
        }
        let others =
            (0..).zip(&mut self.refusing[variable]).filter(|&(value, _)| value != row[variable]);
        others.for_each(|(_, rows)| rows.grow_and_insert(index));
        for (layer, mask) in self.layers.iter().zip(masks) {
            if let Some(column) = layer.column_of(variable) {
                let bit = layer.term(1, column, row[variable]);
                mask[bit / 64] |= 1 << (bit % 64);
            }
        }
    }
}

impl<'a> Block<'a> {
    fn new(layers: &'a [Layer], index: usize, variable: usize, space: &Space<'_>) -> Option<Self> {
        let (layer, column) = (&layers[index], layers[index].column_of(variable)?);
        let per_value = layer.count_before(layer.strength - 1, column);
        let count = per_value * space.rules.sizes[variable];
        let mut uncovered = vec![u64::MAX; count / 64];
        uncovered.extend([(1 << (count % 64)) - 1, 0]);
        (count > 0).then_some(Self { layer, index, column, per_value, uncovered })
    }

    fn gain(&self, draft: &Draft, value: u16) -> u32 {
        let mut gain = 0;
        self.runs(draft, value, &mut |at, mask| {
            let window =
                u128::from(self.uncovered[at / 64 + 1]) << 64 | u128::from(self.uncovered[at / 64]);
            gain += ((window >> (at % 64)) as u64 & mask).count_ones();
        });
        gain
    }

    fn cover(&mut self, draft: &Draft, value: u16) {
        let mut uncovered = std::mem::take(&mut self.uncovered);
        self.runs(draft, value, &mut |at, mask| {
            let window = u128::from(mask) << (at % 64);
            uncovered[at / 64] &= !(window as u64);
            uncovered[at / 64 + 1] &= !((window >> 64) as u64);
        });
        self.uncovered = uncovered;
    }

    /// Visits the tuples that a row's locked cells make with a value: a word of them at a time, and
    /// where that starts.
    fn runs(&self, draft: &Draft, value: u16, visit: &mut impl FnMut(usize, u64)) {
        self.runs_below(
            draft,
            self.layer.strength - 1,
            self.column,
            usize::from(value) * self.per_value,
            visit,
        );
    }

    fn runs_below(
        &self,
        draft: &Draft,
        position: usize,
        end: usize,
        sum: usize,
        visit: &mut impl FnMut(usize, u64),
    ) {
        match position {
            0 => visit(sum, 1),
            1 => {
                let length = self.layer.count_before(1, end);
                for (at, &mask) in (0..length).step_by(64).zip(&draft.masks[self.index]) {
                    visit(sum + at, mask & u64::MAX >> (64 - (length - at).min(64)));
                }
            }
            _ => {
                for (column, &variable) in
                    self.layer.variables[..end].iter().enumerate().skip(position - 1)
                {
                    if draft.locked[variable] {
                        let sum = sum + self.layer.term(position, column, draft.row[variable]);
                        self.runs_below(draft, position - 1, column, sum, visit);
                    }
                }
            }
        }
    }
}
