//! The valid tests of a model: the positive ones, or those that hold one invalid value.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Strength;
use super::checks::Checks;
use crate::acts::Declaration;
use crate::acts::logic::{Encoding, Problem, Variable};
use crate::sat::{self, Lit, Solver, StopReason};
use crate::task::Task;

/// A variable, and the index of a value.
pub type Cell = (usize, u16);
/// A value for each variable, auxiliaries included.
pub type Row = Vec<u16>;

/// What the spaces of a model share.
pub struct Rules<'a> {
    pub problem: &'a Problem<'a>,
    pub sizes: Vec<usize>,
    pub checks: Checks,
    encoding: Encoding<'a>,
}

pub struct Space<'a> {
    pub rules: &'a Rules<'a>,
    pub invalid: Option<Cell>,
    /// For each variable, the values that some test has.
    pub live: Vec<Vec<u16>>,
    solver: Solver,
    /// Pairs that no test has, which spare the solver the larger tuples around them.
    forbidden: FxHashSet<[Cell; 2]>,
    rng: fastrand::Rng,
}

impl<'a> Rules<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let sizes =
            problem.variables().map(|variable| problem.declaration(variable).values().len());
        let encoding = Encoding::new(problem, 0..problem.constraints.len());
        Self { problem, sizes: sizes.collect(), checks: Checks::new(problem), encoding }
    }

    /// The variables that are not auxiliaries.
    pub fn parameters(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.sizes.len()).filter(|&variable| !self.declaration(variable).parameter.is_auxiliary)
    }

    pub fn declaration(&self, variable: usize) -> Declaration<'a> {
        self.problem.declaration(Variable(variable))
    }

    /// The parts of a suite: nothing for the positive tests, and then each invalid value.
    pub fn parts(&self) -> impl Iterator<Item = Option<Cell>> {
        let cells = self.parameters().flat_map(|variable| self.cells_of(variable));
        [None].into_iter().chain(cells.filter(|&cell| self.is_invalid(cell)).map(Some))
    }

    pub fn is_invalid(&self, (variable, value): Cell) -> bool {
        self.declaration(variable).parameter.values[usize::from(value)].is_invalid
    }

    pub fn cells_of(&self, variable: usize) -> impl Iterator<Item = Cell> + Clone + use<> {
        (0..self.sizes[variable]).map(move |value| (variable, value as u16))
    }

    /// Nothing for a variable that no constraint reads.
    fn literal(&self, (variable, value): Cell) -> Option<Lit> {
        self.encoding.encoded_values(Variable(variable)).get(usize::from(value)).copied()
    }
}

impl<'a> Space<'a> {
    /// Nothing if it has no test.
    pub fn new(
        rules: &'a Rules<'a>,
        invalid: Option<Cell>,
        seed: u64,
        task: &Task,
    ) -> Result<Option<Self>, StopReason> {
        let encoding = &rules.encoding;
        let mut solver = encoding.wandering_solver(task);
        solver.add([invalid.and_then(|cell| rules.literal(cell)).unwrap_or(!encoding.is_negative)]);
        let live = (0..rules.sizes.len()).map(|variable| {
            let is_possible = |&cell: &Cell| match invalid {
                Some(invalid) if invalid.0 == variable => cell == invalid,
                _ => !rules.is_invalid(cell),
            };
            rules.cells_of(variable).filter(is_possible).map(|cell| cell.1).collect()
        });
        let (forbidden, rng) = (FxHashSet::default(), fastrand::Rng::with_seed(seed));
        let mut space = Self { rules, invalid, live: live.collect(), solver, forbidden, rng };
        if space.live.iter().any(Vec::is_empty) || !space.solve(&[])? {
            return Ok(None);
        }
        space.drop_dead_values()?;
        Ok(Some(space))
    }

    pub fn is_live(&self, (variable, value): Cell) -> bool {
        self.live[variable].binary_search(&value).is_ok()
    }

    /// A test with these cells, and otherwise at random.
    pub fn test_with(&mut self, cells: &[Cell]) -> Result<Option<Row>, StopReason> {
        if !cells.iter().all(|&cell| self.is_live(cell)) || self.has_forbidden_pair(cells) {
            return Ok(None);
        }
        if !self.solve(cells)? {
            self.learn(cells);
            return Ok(None);
        }
        let values = self.live.iter().enumerate().map(|(variable, live)| {
            let solved = live.iter().find(|&&value| {
                self.rules.literal((variable, value)).is_some_and(|it| self.solver.holds(it))
            });
            solved.copied().unwrap_or_else(|| live[self.rng.u32(..live.len() as u32) as usize])
        });
        let mut row: Row = values.collect();
        cells.iter().for_each(|&(variable, value)| row[variable] = value);
        Ok(Some(row))
    }

    fn solve(&mut self, cells: &[Cell]) -> Result<bool, StopReason> {
        let literals: Vec<_> = cells.iter().filter_map(|&cell| self.rules.literal(cell)).collect();
        self.solver.allow_conflicts(sat::MAX_CONFLICTS);
        self.solver.solve(&literals)
    }

    fn has_forbidden_pair(&self, cells: &[Cell]) -> bool {
        let is_forbidden = |(&a, &b)| self.forbidden.contains(&[a, b]);
        (3..=Strength::MAX).contains(&cells.len())
            && cells.iter().cartesian_product(cells).any(is_forbidden)
    }

    fn learn(&mut self, cells: &[Cell]) {
        let conflict: Vec<_> = self.solver.conflict().collect();
        let is_blamed = |cell: &Cell| {
            self.rules
                .literal(*cell)
                .is_some_and(|it| conflict.contains(&it) || conflict.contains(&!it))
        };
        if let [a, b] = cells.iter().copied().filter(is_blamed).collect::<Vec<_>>()[..]
            && cells.len() > 2
        {
            self.forbidden.insert([a, b]);
        }
    }

    fn drop_dead_values(&mut self) -> Result<(), StopReason> {
        let rules = self.rules;
        let cells = self
            .live
            .iter()
            .enumerate()
            .flat_map(|(variable, live)| live.iter().map(move |&value| (variable, value)));
        let literals = cells.filter_map(|cell| rules.literal(cell)).collect();
        self.solver.refute_impossible(literals)?;
        for (variable, live) in self.live.iter_mut().enumerate() {
            live.retain(|&value| {
                rules.literal((variable, value)).is_none_or(|it| !self.solver.has_proved(!it))
            });
        }
        Ok(())
    }
}
