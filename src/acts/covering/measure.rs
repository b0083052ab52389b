//! Finds which tuples some tests cover. It shares none of the generator's book-keeping: a tuple is
//! covered if the bit sets of the rows that hold its cells intersect.

use fixedbitset::FixedBitSet;

use super::demand::Demand;
use super::given::Given;
use super::report::{Broken, Counts, Coverage};
use super::space::{Cell, Rules, Space};
use super::{CoveringError, Strength, usable};
use crate::acts::Model;
use crate::acts::logic::{Problem, Variable};
use crate::acts::solver::{Goal, Prover, TWO_INVALID};
use crate::sat::StopReason;
use crate::task::Task;

/// Of a table, as a spreadsheet saves it.
pub fn measure(
    model: &Model,
    table: &str,
    strength: Strength,
    task: &Task,
) -> Result<Coverage, CoveringError> {
    let problem = usable(model, false, task)?;
    let rules = Rules::new(&problem);
    let (given, notes) = Given::of_table(&rules, table)?;
    Ok(Coverage { notes, ..coverage(&rules, &Demand::all(&rules, strength.get())?, &given, task)? })
}

/// The pairs of the model's own `[Test Set]`. Lines with errors are left out.
pub fn measure_test_set(model: &Model, task: &Task) -> Result<Coverage, CoveringError> {
    let problem = Problem::of(model, task)?;
    super::require_small_domains(model)?;
    let rules = Rules::new(&problem);
    coverage(&rules, &Demand::all(&rules, 2)?[..1], &Given::of_test_set(&rules), task)
}

fn coverage(
    rules: &Rules<'_>,
    demands: &[Demand],
    given: &[Given],
    task: &Task,
) -> Result<Coverage, CoveringError> {
    let tuples = demands.iter().map(Counts::new).collect();
    let mut coverage =
        Coverage { tests: given.len(), tuples, broken: Vec::new(), notes: Vec::new() };
    let mut pending = given.iter().collect();
    for invalid in rules.parts() {
        let mut space = Space::new(rules, invalid, 0, task)?;
        let valid =
            space.as_mut().map(|space| Given::take_valid(&mut pending, space)).transpose()?;
        let valid: Vec<_> = valid.iter().flatten().map(|it| it.cells).collect();
        let mut walk = Walk::new(rules, space, &valid, task);
        for (demand, counts) in demands.iter().zip(&mut coverage.tuples) {
            demand.of_part(invalid).map(|demand| walk.all(&demand, invalid, counts)).transpose()?;
        }
    }

    let mut prover = None;
    for Given { line, cells } in pending {
        let reason = match cells {
            Err(reason) => Some(reason.clone()),
            Ok(cells) => {
                let values =
                    cells.iter().map(|&(variable, value)| (Variable(variable), value.into()));
                let goal = Goal { values: values.collect(), may_be_negative: true, formula: None };
                prover
                    .get_or_insert_with(|| Prover::of(rules.problem, task))
                    .objection(&goal)?
                    .map(|it| it.0)
            }
        };
        let reason = reason.as_deref().unwrap_or(TWO_INVALID);
        coverage.broken.push(Broken { line: *line, reason: format!("this test {reason}") });
    }
    Ok(coverage)
}

struct Walk<'a> {
    rules: &'a Rules<'a>,
    space: Option<Space<'a>>,
    /// For each variable and value.
    holders: Vec<Vec<Holders>>,
    /// The tuple so far, and the rows that hold each start of it, the empty one first.
    cells: Vec<Cell>,
    levels: Vec<Holders>,
    task: &'a Task,
}

/// The tests that hold some cells, and the solver's examples that do.
#[derive(Clone, Default)]
struct Holders {
    tests: FixedBitSet,
    examples: FixedBitSet,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Covered,
    Missing,
    Forbidden,
}

impl<'a> Walk<'a> {
    fn new(
        rules: &'a Rules<'a>,
        space: Option<Space<'a>>,
        tests: &[&[Cell]],
        task: &'a Task,
    ) -> Self {
        let mut holders: Vec<_> =
            rules.sizes.iter().map(|&size| vec![Holders::default(); size]).collect();
        for (number, cells) in tests.iter().enumerate() {
            cells.iter().for_each(|&(variable, value)| {
                holders[variable][usize::from(value)].tests.grow_and_insert(number);
            });
        }
        let every = Holders { tests: (0..tests.len()).collect(), examples: FixedBitSet::new() };
        Self { rules, space, holders, cells: Vec::new(), levels: vec![every], task }
    }

    fn all(
        &mut self,
        demand: &Demand,
        invalid: Option<Cell>,
        counts: &mut Counts,
    ) -> Result<(), StopReason> {
        match invalid {
            Some(cell) => self.visit(cell, &demand.variables, demand.strength, false, counts),
            None => self.extend(&demand.variables, demand.strength, false, counts),
        }
    }

    /// Adds each choice of `left` more cells of these variables.
    fn extend(
        &mut self,
        variables: &[usize],
        left: usize,
        is_forbidden: bool,
        counts: &mut Counts,
    ) -> Result<(), StopReason> {
        for (index, &variable) in variables[..=variables.len() - left].iter().enumerate() {
            if self.cells.is_empty() {
                self.task.advance("Measuring", index, variables.len())?;
            }
            for cell in self.rules.cells_of(variable).filter(|&cell| !self.rules.is_invalid(cell)) {
                self.visit(cell, &variables[index + 1..], left - 1, is_forbidden, counts)?;
            }
        }
        Ok(())
    }

    fn visit(
        &mut self,
        cell: Cell,
        variables: &[usize],
        left: usize,
        is_forbidden: bool,
        counts: &mut Counts,
    ) -> Result<(), StopReason> {
        self.cells.push(cell);
        let standing = if is_forbidden { Standing::Forbidden } else { self.standing(cell)? };
        if left > 0 {
            self.task.check()?;
            let (mut level, own) =
                (self.levels[self.levels.len() - 1].clone(), self.holders_of(cell));
            level.tests &= &own.tests;
            level.examples &= &own.examples;
            self.levels.push(level);
            self.extend(variables, left, standing == Standing::Forbidden, counts)?;
            self.levels.pop();
        } else if standing == Standing::Covered {
            counts.covered += 1;
        } else {
            let list = if standing == Standing::Missing {
                &mut counts.missing
            } else {
                &mut counts.forbidden
            };
            list.add(self.rules, &self.cells);
        }
        self.cells.pop();
        Ok(())
    }

    /// Of the tuple so far, whose last cell this is.
    fn standing(&mut self, cell: Cell) -> Result<Standing, StopReason> {
        let (level, own) = (&self.levels[self.levels.len() - 1], self.holders_of(cell));
        if !level.tests.is_disjoint(&own.tests) {
            return Ok(Standing::Covered);
        }
        if level.examples.is_disjoint(&own.examples) {
            let example =
                self.space.as_mut().map(|space| space.test_with(&self.cells)).transpose()?;
            let Some(example) = example.flatten() else {
                return Ok(Standing::Forbidden);
            };
            let number = self.levels[0].examples.len();
            self.levels.iter_mut().for_each(|level| level.examples.grow_and_insert(number));
            for (holders, value) in self.holders.iter_mut().zip(example) {
                holders[usize::from(value)].examples.grow_and_insert(number);
            }
        }
        Ok(Standing::Missing)
    }

    fn holders_of(&self, (variable, value): Cell) -> &Holders {
        &self.holders[variable][usize::from(value)]
    }
}
