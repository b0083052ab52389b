//! Runs the search for a fixed amount of work, or on every core until a deadline.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use itertools::Itertools;
use parking_lot::Mutex;

use super::layer::Layer;
use super::search::{Ground, Search};
use super::space::Row;
use super::tally::Tally;
use crate::task::Task;

/// For all the searches together.
const MAX_BYTES: usize = 1_500_000_000;
/// A fixed amount of work does not begin where counting the tuples alone would take seconds.
const MAX_COUNTED: usize = 400_000_000;

#[derive(Clone, Copy, Debug)]
pub enum Effort {
    /// In lookups of a tuple, and the like.
    Work(usize),
    Until(Instant),
}

/// No covering array is smaller, since a row has one tuple of any columns.
pub fn lower_bound(layers: &[Layer], rows: &[Row]) -> usize {
    const SPARE_COLUMNS: usize = 3;
    let of_layer = |layer: &Layer| {
        let largest = layer.variables.iter().take(layer.strength + SPARE_COLUMNS);
        let distinct = |variables: Vec<&usize>| {
            rows.iter().map(|row| variables.iter().map(|&&v| row[v]).collect_vec()).unique().count()
        };
        largest.combinations(layer.strength).map(distinct).max()
    };
    layers.iter().filter_map(of_layer).max().unwrap_or(1)
}

/// The smallest covering array that it finds. Cancelling ends the search, and loses nothing.
pub fn shrink(
    layers: &[Layer],
    ground: &Ground<'_>,
    rows: Vec<Row>,
    bound: usize,
    effort: Effort,
    seed: u64,
    task: &Task,
) -> Vec<Row> {
    let bytes = layers.iter().map(Layer::tuple_count).sum::<usize>() * Tally::BYTES_PER_TUPLE;
    let threads = match effort {
        Effort::Work(_) => usize::from(
            layers.iter().map(Layer::combination_count).sum::<usize>() * rows.len() <= MAX_COUNTED,
        ),
        Effort::Until(_) => std::thread::available_parallelism().map_or(1, usize::from),
    };
    // Several need one more copy, through which they share the best.
    let threads = threads.min((MAX_BYTES / bytes.max(1)).saturating_sub(1));
    if rows.len() <= bound || rows.len() > Tally::MAX_ROWS || threads == 0 {
        return rows;
    }
    let limited =
        if let Effort::Until(deadline) = effort { task.until(deadline) } else { task.clone() };
    let Ok(tally) = Tally::new(layers, rows.clone(), &limited) else { return rows };
    let race = Race {
        size: rows.len().into(),
        best: Mutex::new((rows, None)),
        is_shared: threads > 1,
        bound,
        effort,
        started: Instant::now(),
        task: limited,
    };
    let searches = std::iter::repeat_n(Search::new(tally, ground, seed), threads);
    std::thread::scope(|scope| {
        for (number, mut search) in (0..).zip(searches) {
            let race = &race;
            search.rng.seed(seed.wrapping_add(number));
            let thread = std::thread::Builder::new().name("search".into());
            // A search that cannot start leaves the suite as it is.
            drop(thread.spawn_scoped(scope, move || race.run(search)));
        }
    });
    race.best.into_inner().0
}

struct Race<'a> {
    /// The smallest covering array, and the search that has it if others may take that up.
    best: Mutex<(Vec<Row>, Option<Search<'a>>)>,
    size: AtomicUsize,
    is_shared: bool,
    bound: usize,
    effort: Effort,
    started: Instant,
    task: Task,
}

impl<'a> Race<'a> {
    fn run(&self, mut search: Search<'a>) {
        const BETWEEN_LOOKS: usize = 100_000;
        let mut next_look = 0;
        loop {
            if search.is_covering() {
                self.exchange(&mut search);
                if search.row_count() <= self.bound {
                    return;
                }
                search.remove_row();
            } else {
                search.step();
            }
            if search.work() >= next_look {
                if search.is_covering() || search.row_count() >= self.size.load(Ordering::Relaxed) {
                    self.exchange(&mut search);
                }
                if self.is_over(search.work()) {
                    return;
                }
                next_look = search.work() + BETWEEN_LOOKS;
            }
        }
    }

    /// Gives what a search has if that is the best, and otherwise takes up the best.
    fn exchange(&self, search: &mut Search<'a>) {
        let mut best = self.best.lock();
        if search.is_covering() && search.row_count() < best.0.len() {
            *best = (search.rows(), self.is_shared.then(|| search.clone()));
            self.size.store(search.row_count(), Ordering::Relaxed);
        } else if let Some(other) = &best.1 {
            let rng = search.rng.fork();
            search.clone_from(other);
            search.rng = rng;
        }
    }

    fn is_over(&self, work: usize) -> bool {
        let (done, total) = match self.effort {
            Effort::Work(total) => (work, total),
            Effort::Until(deadline) => (
                self.started.elapsed().as_millis() as usize,
                (deadline - self.started).as_millis() as usize,
            ),
        };
        done >= total || self.task.advance("Shrinking", done, total).is_err()
    }
}
