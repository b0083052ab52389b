//! Keeps a row valid as its cells change, without the solver.

use smallvec::SmallVec;

use super::check::{self, Check, has};
use super::space::{Cell, Row};
use crate::acts::logic::Problem;

pub type Changes = SmallVec<Cell, 8>;

pub struct Checks {
    all: Vec<Check>,
    /// For each variable and value, those that may break when it takes that value.
    at_risk: Vec<Vec<Vec<u32>>>,
}

impl Checks {
    pub fn new(problem: &Problem<'_>) -> Self {
        let conjuncts =
            problem.constraints.iter().flat_map(|it| problem.formulas.conjuncts(it.holds));
        let sizes: Vec<_> = problem
            .variables()
            .map(|variable| problem.declaration(variable).values().len())
            .collect();
        let all = check::tabulated(conjuncts.map(|formula| Check::new(problem, formula)), &sizes);
        let mut at_risk: Vec<_> = sizes.iter().map(|&size| vec![Vec::new(); size]).collect();
        for (index, check) in (0..).zip(&all) {
            for &(variable, satisfying) in &check.variables {
                let risky =
                    (0..).zip(&mut at_risk[variable]).filter(|&(value, _)| !has(satisfying, value));
                risky.for_each(|(_, checks)| checks.push(index));
            }
        }
        Self { all, at_risk }
    }

    pub fn are_clauses(&self) -> bool {
        self.all.iter().all(Check::is_of_clauses)
    }

    /// The changes that give a valid row some cells, and keep it valid. It meets each broken check by
    /// the cheapest other change, and may miss a way that exists. `cost` is nothing for a variable
    /// that must stay, and the changes together may cost less than `limit`. The row ends as it was.
    pub fn mend(
        &self,
        row: &mut Row,
        wanted: &[Cell],
        live: &[Vec<u16>],
        (cost, mut limit): (impl Fn(usize) -> Option<u64>, u64),
        work: &mut usize,
    ) -> Option<Changes> {
        let differing = wanted.iter().copied().filter(|&(variable, value)| row[variable] != value);
        // While it works, this holds the old values, and the row the new ones.
        let mut changes: Changes = differing.collect();
        swap(row, &mut changes);
        let mut mend_all = || {
            // Looking for a hopeless check first spares mending the others.
            let is_fixed =
                |other| cost(other).is_none() || wanted.iter().any(|cell| cell.0 == other);
            let mut at_risk = changes.iter().flat_map(|cell| self.at_risk((cell.0, row[cell.0])));
            if at_risk.any(|check| {
                !check.holds(row, work) && check.variables.iter().all(|it| is_fixed(it.0))
            }) {
                return None;
            }
            for next in 0.. {
                let Some(&(variable, _)) = changes.get(next) else { break };
                for check in self.at_risk((variable, row[variable])) {
                    if check.holds(row, work) {
                        continue;
                    }
                    let is_free = |other| wanted.iter().chain(&changes).all(|cell| cell.0 != other);
                    let price =
                        |other| cost(other).filter(|&price| price < limit && is_free(other));
                    let (price, (other, value)) =
                        self.cheapest_remedy(check, row, live, price, work)?;
                    limit -= price;
                    changes.push((other, std::mem::replace(&mut row[other], value)));
                }
            }
            Some(())
        };
        let outcome = mend_all();
        swap(row, &mut changes);
        outcome.map(|()| changes)
    }

    /// One change that makes a check hold, and its price. It prefers a value that breaks no other.
    fn cheapest_remedy(
        &self,
        check: &Check,
        row: &mut Row,
        live: &[Vec<u16>],
        price: impl Fn(usize) -> Option<u64>,
        work: &mut usize,
    ) -> Option<(u64, Cell)> {
        let mut best: Option<(u64, Cell)> = None;
        for &(variable, _) in &check.variables {
            let Some(price) =
                price(variable).filter(|&price| best.is_none_or(|best| price < best.0))
            else {
                continue;
            };
            // The work so far is as good as random, and keeps it from always trying the same value.
            let (old, values) = (row[variable], &live[variable]);
            let (last, first) = values.split_at(*work % values.len());
            for &value in first.iter().chain(last) {
                row[variable] = value;
                if check.holds(row, work) {
                    best = Some((price, (variable, value)));
                    if values.len() <= 2
                        || self.at_risk((variable, value)).all(|other| other.holds(row, work))
                    {
                        break;
                    }
                }
            }
            row[variable] = old;
        }
        best
    }

    fn at_risk(&self, (variable, value): Cell) -> impl Iterator<Item = &Check> + use<'_> {
        self.at_risk[variable][usize::from(value)].iter().map(|&index| &self.all[index as usize])
    }
}

fn swap(row: &mut Row, cells: &mut [Cell]) {
    cells.iter_mut().for_each(|(variable, value)| std::mem::swap(&mut row[*variable], value));
}
