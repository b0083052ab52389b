//! How often each tuple is covered, and what changing each cell would uncover. That is kept up to date
//! as cells change, as in FastCA by Lin, Cai and others, so that judging a change costs a lookup.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Strength;
use super::layer::{Layer, Tuple};
use super::space::{Cell, Row};
use crate::task::{Cancelled, Task};

#[derive(Clone)]
pub struct Tally<'a> {
    layers: &'a [Layer],
    /// For each layer and tuple.
    counts: Vec<Vec<Count>>,
    /// A row keeps its number when others go.
    pub rows: Vec<Row>,
    /// For each variable and row, the weight of the tuples that only this cell's row covers.
    losses: Vec<u64>,
    /// By layer and number.
    pub uncovered: IndexMap<(usize, usize), Uncovered, FxBuildHasher>,
    pub work: usize,
}

#[derive(Clone)]
pub struct Uncovered {
    pub tuple: Tuple,
    pub weight: u32,
}

#[derive(Clone, Copy, Default)]
struct Count {
    rows: u16,
    /// The numbers of those rows, combined by exclusive or. It names the row if there is one.
    owner: u16,
    /// 0 for a forbidden tuple.
    weight: u32,
}

impl<'a> Tally<'a> {
    pub const BYTES_PER_TUPLE: usize = size_of::<Count>();
    pub const MAX_ROWS: usize = u16::MAX as usize;

    /// The rows cover every valid tuple, which tells it which those are.
    pub fn new(layers: &'a [Layer], rows: Vec<Row>, task: &Task) -> Result<Self, Cancelled> {
        let (mut counts, mut losses) = (Vec::new(), vec![0; rows.len() * rows[0].len()]);
        for layer in layers {
            let mut own = vec![Count::default(); layer.tuple_count()];
            // A column's tuples are together in memory, so it takes every row in turn.
            for (column, &variable) in layer.variables.iter().enumerate() {
                task.advance("Counting tuples", column, layer.variables.len())?;
                let term = |row: &Row| layer.term(layer.strength, column, row[variable]);
                for (number, row) in (0..).zip(&rows) {
                    let term = term(row);
                    layer.ending_in(row, column, &mut |sum, _, _| {
                        let count = &mut own[sum + term];
                        *count =
                            Count { rows: count.rows + 1, owner: count.owner ^ number, weight: 1 };
                    });
                }
            }
            for (number, count) in own.iter().enumerate().filter(|(_, count)| count.rows == 1) {
                layer
                    .tuple(number)
                    .iter()
                    .for_each(|cell| losses[cell.0 * rows.len() + usize::from(count.owner)] += 1);
            }
            counts.push(own);
        }
        Ok(Self { layers, counts, rows, losses, uncovered: IndexMap::default(), work: 0 })
    }

    #[inline]
    pub fn loss(&self, row: usize, variable: usize) -> u64 {
        self.losses[variable * self.rows.len() + row]
    }

    pub fn set(&mut self, row: usize, (variable, value): Cell) {
        let old = std::mem::replace(&mut self.rows[row][variable], value);
        for (index, layer) in self.layers.iter().enumerate() {
            let Some(column) = layer.column_of(variable) else { continue };
            let mut terms = [[0; 2]; Strength::MAX + 1];
            (1..=layer.strength).for_each(|position| {
                terms[position] = [old, value].map(|it| layer.term(position, column, it));
            });
            let (mut update, cells) = self.update(index, row);
            layer.around(cells, column, &mut |sum, position, columns| {
                update.leave(sum + terms[position][0], columns);
                update.enter(sum + terms[position][1], columns);
            });
        }
    }

    pub fn remove(&mut self, row: usize) {
        for (index, layer) in self.layers.iter().enumerate() {
            let (mut update, cells) = self.update(index, row);
            for (column, &variable) in layer.variables.iter().enumerate() {
                let term = layer.term(layer.strength, column, cells[variable]);
                layer.ending_in(cells, column, &mut |sum, _, columns| {
                    update.leave(sum + term, columns);
                });
            }
        }
    }

    fn update(&mut self, index: usize, row: usize) -> (Update<'_>, &Row) {
        let Self { layers, counts, rows, losses, uncovered, work } = self;
        let (layer, counts, row_count) = (&layers[index], &mut counts[index], rows.len());
        (
            Update { layer, index, counts, losses, uncovered, row: row as u16, row_count, work },
            &rows[row],
        )
    }
}

/// One row's tuples of one layer, as they change.
struct Update<'a> {
    layer: &'a Layer,
    index: usize,
    counts: &'a mut [Count],
    losses: &'a mut [u64],
    uncovered: &'a mut IndexMap<(usize, usize), Uncovered, FxBuildHasher>,
    row: u16,
    row_count: usize,
    work: &'a mut usize,
}

impl Update<'_> {
    #[inline]
    fn leave(&mut self, number: usize, columns: &[usize]) {
        *self.work += 2;
        let count = &mut self.counts[number];
        (count.rows, count.owner) = (count.rows - 1, count.owner ^ self.row);
        match *count {
            Count { rows: 0, weight: weight @ 1.., .. } => {
                self.charge(self.row, columns, -i64::from(weight));
                self.uncovered.insert(
                    (self.index, number),
                    Uncovered { tuple: self.layer.tuple(number), weight },
                );
            }
            Count { rows: 1, owner, weight } => self.charge(owner, columns, weight.into()),
            _ => {}
        }
    }

    #[inline]
    fn enter(&mut self, number: usize, columns: &[usize]) {
        let count = &mut self.counts[number];
        let before = *count;
        (count.rows, count.owner) = (count.rows + 1, count.owner ^ self.row);
        match before {
            Count { rows: 0, weight: 1.., .. } => {
                let weight =
                    self.uncovered.swap_remove(&(self.index, number)).map_or(1, |it| it.weight);
                count.weight = weight;
                self.charge(self.row, columns, weight.into());
            }
            Count { rows: 1, owner, weight } => self.charge(owner, columns, -i64::from(weight)),
            _ => {}
        }
    }

    fn charge(&mut self, row: u16, columns: &[usize], weight: i64) {
        for &column in columns {
            let loss =
                &mut self.losses[self.layer.variables[column] * self.row_count + usize::from(row)];
            *loss = loss.wrapping_add_signed(weight);
        }
    }
}
