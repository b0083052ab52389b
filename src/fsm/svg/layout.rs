//! Places boxes in columns from left to right, so that few links cross and linked boxes are level.
//!
//! This is the layered method of Sugiyama, Tagawa and Toda, with a fixed number of barycentre sweeps.
//! So it takes time in proportion to the boxes, but for sorting.

const ORDERING_SWEEPS: usize = 12;
const STRAIGHTENING_SWEEPS: usize = 24;
const MARGIN: f64 = 16.0;
const ROW_GAP: f64 = 10.0;

/// A box, which links meet at the height `y`.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub column: usize,
    pub width: f64,
    /// How far it reaches above `y`, and below.
    pub extent: [f64; 2],
    pub y: f64,
}

#[derive(Default)]
pub struct Layout {
    pub slots: Vec<Slot>,
    /// For each slot, those that it is linked to. They are in the columns next to its own.
    neighbours: Vec<Vec<usize>>,
    /// The slots of each column, from the top.
    columns: Vec<Vec<usize>>,
    /// Where each column starts and ends.
    pub borders: Vec<[f64; 2]>,
    pub size: [f64; 2],
}

impl Layout {
    pub fn add(&mut self, slot: Slot) -> usize {
        self.columns.resize(self.columns.len().max(slot.column + 1), Vec::new());
        self.columns[slot.column].push(self.slots.len());
        self.neighbours.push(Vec::new());
        self.slots.push(slot);
        self.slots.len() - 1
    }

    pub fn link(&mut self, a: usize, b: usize) {
        self.neighbours[a].push(b);
        self.neighbours[b].push(a);
    }

    /// Gives the slots and the columns their places, with `indent` left free before the first.
    pub fn arrange(&mut self, indent: f64) {
        let count = self.columns.len();
        (0..count).for_each(|column| self.stack(column));
        for sweep in 0..ORDERING_SWEEPS + STRAIGHTENING_SWEEPS {
            let is_forward = sweep % 2 == 0;
            for column in (0..count).map(|step| if is_forward { step } else { count - 1 - step }) {
                if sweep < ORDERING_SWEEPS {
                    self.pull(column, |other| (other < column) == is_forward);
                    let slots = &self.slots;
                    self.columns[column].sort_by(|&a, &b| slots[a].y.total_cmp(&slots[b].y));
                } else {
                    self.pull(column, |_| true);
                }
                self.stack(column);
            }
        }
        self.frame(indent);
    }

    /// Moves each slot to the mean height of its neighbours in the columns that count, or of all of
    /// them if none is there.
    fn pull(&mut self, column: usize, counts: impl Fn(usize) -> bool) {
        for &slot in &self.columns[column] {
            let all = self.neighbours[slot].iter().map(|&other| &self.slots[other]);
            let counted = mean(all.clone().filter(|other| counts(other.column)));
            if let Some(y) = counted.or_else(|| mean(all)) {
                self.slots[slot].y = y;
            }
        }
    }

    /// Moves a column's slots as little as keeps them apart and in order, by pooling adjacent violators.
    fn stack(&mut self, column: usize) {
        let (mut offsets, mut bottom) = (Vec::new(), 0.0);
        // Runs of slots that touch: how many, and the shift that they want on average.
        let mut runs: Vec<(usize, f64)> = Vec::new();
        for slot in self.columns[column].iter().map(|&slot| &self.slots[slot]) {
            let offset = bottom + slot.extent[0];
            bottom = offset + slot.extent[1] + ROW_GAP;
            offsets.push(offset);
            let (mut count, mut shift) = (1, slot.y - offset);
            while let Some((above, its_shift)) = runs.pop_if(|run| run.1 > shift) {
                shift = (shift * count as f64 + its_shift * above as f64) / (count + above) as f64;
                count += above;
            }
            runs.push((count, shift));
        }
        let shifts = runs.into_iter().flat_map(|(count, shift)| std::iter::repeat_n(shift, count));
        for ((&slot, offset), shift) in self.columns[column].iter().zip(offsets).zip(shifts) {
            self.slots[slot].y = offset + shift;
        }
    }

    fn frame(&mut self, indent: f64) {
        let top = self.slots.iter().map(|slot| slot.y - slot.extent[0]).fold(f64::MAX, f64::min);
        self.slots.iter_mut().for_each(|slot| slot.y += MARGIN - top);
        let (mut left, mut right) = (MARGIN + indent, 0.0);
        for (number, column) in self.columns.iter().enumerate() {
            right = left + column.iter().map(|&slot| self.slots[slot].width).fold(0.0, f64::max);
            self.borders.push([left, right]);
            left = right + self.gap_after(number);
        }
        let bottom = self.slots.iter().map(|slot| slot.y + slot.extent[1]).fold(0.0, f64::max);
        self.size = [right + MARGIN, bottom + MARGIN];
    }

    /// Links that climb far get more room, or they would run together.
    fn gap_after(&self, column: usize) -> f64 {
        let climbs = self.columns[column].iter().flat_map(|&slot| {
            let others = self.neighbours[slot].iter().map(|&other| &self.slots[other]);
            let later = others.filter(|other| other.column > column);
            later.map(move |other| (other.y - self.slots[slot].y).abs())
        });
        (32.0 + climbs.fold(0.0, f64::max) / 4.0).min(240.0)
    }
}

fn mean<'a>(slots: impl Iterator<Item = &'a Slot>) -> Option<f64> {
    let (count, sum) = slots.fold((0, 0.0), |(count, sum), slot| (count + 1, sum + slot.y));
    (count > 0).then(|| sum / f64::from(count))
}
