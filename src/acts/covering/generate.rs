use std::cmp::Reverse;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::demand::Demand;
use super::given::{Given, Valid};
use super::layer::Layer;
use super::search::Ground;
use super::shrink::{self, Effort};
use super::space::{Row, Rules, Space};
use super::{CoveringError, Strength, Suite, base_choice, greedy, usable};
use crate::acts::Model;
use crate::task::Task;

/// About a tenth of a second for pairs, and half a second past them.
const WORK: [usize; 2] = [15_000_000, 60_000_000];

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub strength: Strength,
    pub seed: u64,
    /// Counted from the start. Without it the work is fixed, and so is the suite.
    pub time_limit: Option<Duration>,
    pub is_base_choice: bool,
    pub extends_test_set: bool,
}

/// The positive tests, or those of one invalid value. The given ones come first.
struct Part {
    rows: Vec<Row>,
    /// The line of each given row, and its given variables.
    given: Vec<(usize, Vec<usize>)>,
    layers: Vec<Layer>,
    live: Vec<Vec<u16>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            strength: Strength::default(),
            seed: 0,
            time_limit: None,
            is_base_choice: false,
            extends_test_set: true,
        }
    }
}

/// Once there is a covering suite, cancelling only ends the search for a smaller one.
pub fn generate(model: &Model, options: Options, task: &Task) -> Result<Suite, CoveringError> {
    const YEAR: Duration = Duration::from_hours(24 * 365);
    let deadline = options.time_limit.map(|limit| Instant::now() + limit.min(YEAR));
    let problem = usable(model, options.extends_test_set, task)?;
    let rules = Rules::new(&problem);
    let demands =
        Demand::all(&rules, if options.is_base_choice { 1 } else { options.strength.get() })?;
    let given = if options.extends_test_set { Given::of_test_set(&rules) } else { Vec::new() };

    let (mut parts, mut bases, mut pending) = (Vec::new(), Vec::new(), given.iter().collect());
    for invalid in rules.parts() {
        let Some(mut space) = Space::new(&rules, invalid, options.seed, task)? else { continue };
        let mut part = Part::new(Given::take_valid(&mut pending, &mut space)?, space.live.clone());
        if options.is_base_choice {
            if invalid.is_none() {
                bases = base_choice::base_tests(&mut space)?;
                part.rows.extend(bases.clone());
            }
            part.rows.extend(base_choice::variations(&mut space, &bases)?);
        } else {
            part.cover(&mut space, &demands, task)?;
        }
        parts.push(part);
    }

    if let Some(given) = pending.first() {
        return Err(CoveringError::Invalid {
            line: given.line as u32,
            reason: format!("this test {}", crate::acts::solver::TWO_INVALID),
        });
    }

    let mut is_smallest = !options.is_base_choice;
    let (mut weight_left, mut work_left) = (
        parts.iter().map(Part::weight).sum::<usize>(),
        WORK[usize::from(options.strength.get() > 2)],
    );
    // Small parts often reach their bound, and leave their time to the large one.
    for part in
        parts.iter_mut().sorted_by_key(|part| part.weight()).filter(|_| !options.is_base_choice)
    {
        let (share, now) = (part.weight() as f64 / weight_left as f64, Instant::now());
        let work = (work_left as f64 * share) as usize;
        let until = |deadline: Instant| {
            Effort::Until(now + deadline.saturating_duration_since(now).mul_f64(share))
        };
        is_smallest &=
            part.shrink(&rules, deadline.map_or(Effort::Work(work), until), options.seed, task);
        (weight_left, work_left) = (weight_left - part.weight(), work_left - work);
    }

    let lines = |part: &Part| {
        part.given
            .iter()
            .map(|given| given.0)
            .chain(std::iter::repeat(usize::MAX))
            .take(part.rows.len())
            .collect_vec()
    };
    let rows = parts
        .iter()
        .flat_map(|part| lines(part).into_iter().zip(&part.rows))
        .sorted_by_key(|row| row.0);
    let strength = (!options.is_base_choice).then_some(demands[0].strength);
    Ok(Suite::new(&rules, rows.map(|(line, row)| (row, line != usize::MAX)), strength, is_smallest))
}

impl Part {
    fn new(valid: Vec<Valid<'_>>, live: Vec<Vec<u16>>) -> Self {
        let given = valid
            .iter()
            .map(|it| (it.line, it.cells.iter().map(|cell| cell.0).collect()))
            .collect();
        Self {
            rows: valid.into_iter().map(|it| it.test).collect(),
            given,
            layers: Vec::new(),
            live,
        }
    }

    fn cover(
        &mut self,
        space: &mut Space<'_>,
        demands: &[Demand],
        task: &Task,
    ) -> Result<(), CoveringError> {
        let varying = space.rules.parameters().filter(|&variable| self.live[variable].len() > 1);
        let order =
            varying.sorted_by_key(|&variable| Reverse(self.live[variable].len())).collect_vec();
        for demand in demands.iter().filter_map(|demand| demand.of_part(space.invalid)) {
            self.layers.extend(demand.layer(&order, space.rules)?);
        }
        let seeds = self
            .rows
            .drain(..)
            .zip(&self.given)
            .map(|(row, given)| (row, given.1.clone()))
            .collect_vec();
        self.rows = greedy::build(space, &self.layers, &order, &seeds, task)?;
        Ok(())
    }

    fn weight(&self) -> usize {
        1 + self.layers.iter().map(Layer::tuple_count).sum::<usize>()
    }

    /// Returns whether no smaller one exists.
    fn shrink(&mut self, rules: &Rules<'_>, effort: Effort, seed: u64, task: &Task) -> bool {
        let given = self.given.iter().map(|given| given.1.iter().copied().collect()).collect();
        let ground = Ground { checks: &rules.checks, live: &self.live, given };
        let bound = shrink::lower_bound(&self.layers, &self.rows).max(self.given.len());
        self.rows = shrink::shrink(
            &self.layers,
            &ground,
            std::mem::take(&mut self.rows),
            bound,
            effort,
            seed,
            task,
        );
        self.rows.len() == bound
    }
}
