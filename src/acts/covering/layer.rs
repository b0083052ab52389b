//! The tuples of one strength over some columns, numbered without gaps.
//!
//! A tuple's number is a sum with one term for each cell, so neighbours are found by a lookup each.
//! Tuples are ordered by their last cell first. Those that end in one column form a block, and those
//! that differ only in their first cell form a run that can be read as a bit set.

use smallvec::SmallVec;

use super::Strength;
use super::space::{Cell, Row};

pub type Tuple = SmallVec<Cell, { Strength::MAX }>;

#[derive(Clone)]
pub struct Layer {
    pub strength: usize,
    /// The variable of each column.
    pub variables: Vec<usize>,
    /// The column of each variable.
    columns: Vec<Option<u32>>,
    /// For each size up to the strength, how many tuples of it there are before each column.
    before: Vec<Vec<usize>>,
}

impl Layer {
    /// Counts that overflow stay at the maximum.
    pub fn new(strength: usize, variables: Vec<usize>, sizes: &[usize]) -> Self {
        let mut before = vec![vec![1_usize; variables.len() + 1]];
        for size in 1..=strength {
            let mut counts = vec![0_usize];
            for (column, &variable) in variables.iter().enumerate() {
                counts.push(
                    before[size - 1][column]
                        .saturating_mul(sizes[variable])
                        .saturating_add(counts[column]),
                );
            }
            before.push(counts);
        }
        let mut columns = vec![None; sizes.len()];
        (0..).zip(&variables).for_each(|(column, &variable)| columns[variable] = Some(column));
        Self { strength, variables, columns, before }
    }

    pub fn column_of(&self, variable: usize) -> Option<usize> {
        self.columns[variable].map(|column| column as usize)
    }

    pub fn value_count(&self) -> usize {
        self.count_before(1, self.variables.len())
    }

    pub fn tuple_count(&self) -> usize {
        self.count_before(self.strength, self.variables.len())
    }

    /// How many tuples a row has.
    pub fn combination_count(&self) -> usize {
        (0..self.strength)
            .fold(1, |count, chosen| count * (self.variables.len() - chosen) / (chosen + 1))
    }

    pub fn count_before(&self, size: usize, column: usize) -> usize {
        self.before[size][column]
    }

    /// What a cell adds to a tuple's number as its `position`th, counted from 1.
    #[inline]
    pub fn term(&self, position: usize, column: usize, value: u16) -> usize {
        self.before[position][column] + usize::from(value) * self.before[position - 1][column]
    }

    pub fn tuple(&self, mut number: usize) -> Tuple {
        let cells = (1..=self.strength).rev().map(|position| {
            let column = self.before[position].partition_point(|&count| count <= number) - 1;
            let (within, run) =
                (number - self.before[position][column], self.before[position - 1][column]);
            number = within % run;
            (self.variables[column], (within / run) as u16)
        });
        cells.collect()
    }

    /// Visits the tuples of a row that hold a column. `visit` gets the sum of the other cells' terms,
    /// the column's position, and every column of the tuple.
    pub fn around(&self, row: &Row, column: usize, visit: &mut impl FnMut(usize, usize, &[usize])) {
        let mut walk = Walk { layer: self, row, column, columns: [0; Strength::MAX] };
        walk.above(self.strength, self.variables.len(), 0, visit);
    }

    /// As [`Self::around`], for those that end in the column.
    pub fn ending_in(
        &self,
        row: &Row,
        column: usize,
        visit: &mut impl FnMut(usize, usize, &[usize]),
    ) {
        let mut walk = Walk { layer: self, row, column, columns: [0; Strength::MAX] };
        walk.above(self.strength, column + 1, 0, visit);
    }
}

/// Chooses a tuple's columns from the last to the first.
struct Walk<'a> {
    layer: &'a Layer,
    row: &'a Row,
    column: usize,
    columns: [usize; Strength::MAX],
}

impl Walk<'_> {
    /// While the column that it must hold is still to come.
    fn above(
        &mut self,
        position: usize,
        end: usize,
        sum: usize,
        visit: &mut impl FnMut(usize, usize, &[usize]),
    ) {
        for column in (self.column + 1..end).take_while(|_| position > 1) {
            let term = self.choose(position, column);
            self.above(position - 1, column, sum + term, visit);
        }
        self.columns[position - 1] = self.column;
        self.below(position - 1, self.column, sum, position, visit);
    }

    #[inline]
    fn below(
        &mut self,
        position: usize,
        end: usize,
        sum: usize,
        held_at: usize,
        visit: &mut impl FnMut(usize, usize, &[usize]),
    ) {
        if position == 0 {
            return visit(sum, held_at, &self.columns[..self.layer.strength]);
        }
        for column in position - 1..end {
            let sum = sum + self.choose(position, column);
            if position == 1 {
                visit(sum, held_at, &self.columns[..self.layer.strength]);
            } else {
                self.below(position - 1, column, sum, held_at, visit);
            }
        }
    }

    #[inline]
    fn choose(&mut self, position: usize, column: usize) -> usize {
        self.columns[position - 1] = column;
        self.layer.term(position, column, self.row[self.layer.variables[column]])
    }
}
