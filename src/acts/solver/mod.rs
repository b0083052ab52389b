//! Answers questions about a model's constraints, and says which constraints are the reason.

#[cfg(test)]
pub(super) mod brute_force;
mod dead_values;
mod redundancy;

pub use dead_values::{DeadValue, dead_values};
pub use redundancy::redundant_constraints;

use super::logic::{Encoding, Formula, Problem, Variable};
use crate::sat::{self, Lit, Solver, StopReason};
use crate::task::Task;

/// The one objection to a test that blames no constraint.
pub const TWO_INVALID: &str = "has more than one invalid value";

/// Constraints, by their indices in the problem, in order.
pub type Blame = Vec<usize>;

/// A kind of test whose existence is in question.
#[derive(Clone, Default)]
pub struct Goal {
    pub values: Vec<(Variable, usize)>,
    pub formula: Option<Formula>,
    /// Whether it may hold an invalid value.
    pub may_be_negative: bool,
}

/// A solver in which each constraint can be left out.
pub struct Prover<'a> {
    pub encoding: Encoding<'a>,
    solver: Solver,
    /// One for each encoded constraint, with consecutive variables.
    selectors: Vec<Lit>,
    task: &'a Task,
}

impl<'a> Prover<'a> {
    /// The encoding must have everything that goals will name.
    pub fn new(encoding: Encoding<'a>, task: &'a Task) -> Self {
        let mut solver = Solver::new(&encoding.definitions, task);
        solver.add_all(&encoding.definitions);
        let selectors = encoding.constraints.iter().map(|(_, clauses)| {
            let selector = solver.new_literal();
            for clause in encoding.required.clauses(clauses.clone()) {
                solver.add(clause.iter().copied().chain([!selector]));
            }
            selector
        });
        Self { selectors: selectors.collect(), encoding, solver, task }
    }

    /// For the whole problem.
    pub fn of(problem: &'a Problem<'a>, task: &'a Task) -> Self {
        let mut encoding = Encoding::new(problem, 0..problem.constraints.len());
        problem.variables().for_each(|variable| _ = encoding.values(variable));
        let failures = problem.constraints.iter().flat_map(|constraint| constraint.failures);
        failures.for_each(|failure| _ = encoding.literal(failure));
        Self::new(encoding, task)
    }

    /// For one goal and a few constraints.
    pub fn for_goal(
        problem: &'a Problem<'a>,
        constraints: &[usize],
        goal: &Goal,
        task: &'a Task,
    ) -> Self {
        let mut encoding = Encoding::new(problem, constraints.iter().copied());
        goal.assumptions(&mut encoding);
        Self::new(encoding, task)
    }

    pub fn problem(&self) -> &'a Problem<'a> {
        self.encoding.problem
    }

    /// Nothing if a test meets the goal and the constraints that `applies` picks. Otherwise some of
    /// those that together rule it out.
    pub fn refute(
        &mut self,
        goal: &Goal,
        applies: impl Fn(usize) -> bool,
    ) -> Result<Option<Blame>, StopReason> {
        let assumptions = goal.assumptions(&mut self.encoding);
        self.refute_literals(assumptions, applies)
    }

    /// As [`Self::refute`] with every constraint, but none of those that it names can be spared.
    pub fn refute_minimally(&mut self, goal: &Goal) -> Result<Option<Blame>, StopReason> {
        self.refute(goal, |_| true)?.map(|blame| self.minimize(goal, blame)).transpose()
    }

    /// Why no test meets a goal, to follow "this test", and the constraints to blame.
    pub fn objection(&mut self, goal: &Goal) -> Result<Option<(String, Blame)>, StopReason> {
        Ok(self.refute_minimally(goal)?.map(|blame| match blame[..] {
            [] => (TWO_INVALID.into(), blame),
            _ => (format!("breaks {}", name_constraints(self.problem(), &blame)), blame),
        }))
    }

    /// Many constraints are named as they were found, which suffices but may not be minimal.
    fn minimize_if_few(&self, goal: &Goal, blame: Blame) -> Result<Blame, StopReason> {
        const MAX_MINIMIZED: usize = 8;
        if blame.len() <= MAX_MINIMIZED { self.minimize(goal, blame) } else { Ok(blame) }
    }

    /// Tries to leave out each constraint in turn, in a solver that has only these.
    pub fn minimize(&self, goal: &Goal, mut blame: Blame) -> Result<Blame, StopReason> {
        if blame.is_empty() || blame.len() == 1 && goal.formula.is_none() && goal.values.len() <= 1
        {
            return Ok(blame);
        }
        let mut small = Self::for_goal(self.problem(), &blame, goal, self.task);
        for spared in blame.clone().into_iter().rev() {
            let is_left = |index| index != spared && blame.binary_search(&index).is_ok();
            if blame.contains(&spared)
                && let Some(fewer) = small.refute(goal, is_left)?
            {
                blame = fewer;
            }
        }
        Ok(blame)
    }

    /// After a goal was met: the test's value for each of some variables, as `a = 1`.
    pub fn example(&self, variables: &[Variable]) -> Vec<String> {
        let setting = |&variable: &Variable| {
            let declaration = self.problem().declaration(variable);
            format!(
                "{} = {}",
                declaration.name(),
                declaration.value(self.encoding.value_in(&self.solver, variable))
            )
        };
        variables.iter().map(setting).collect()
    }

    fn refute_literals(
        &mut self,
        mut assumptions: Vec<Lit>,
        applies: impl Fn(usize) -> bool,
    ) -> Result<Option<Blame>, StopReason> {
        let constraints = self.encoding.constraints.iter().zip(&self.selectors);
        assumptions.extend(
            constraints.filter(|((index, _), _)| applies(*index)).map(|(_, &selector)| selector),
        );
        if self.solver.solve(&assumptions)? {
            return Ok(None);
        }
        let first = self.selectors.first().map_or(usize::MAX, |&selector| sat::index(selector));
        let positions =
            self.solver.conflict().filter_map(|literal| sat::index(literal).checked_sub(first));
        let mut blame: Blame =
            positions.map(|offset| self.encoding.constraints[offset / 2].0).collect();
        blame.sort_unstable();
        blame.dedup();
        Ok(Some(blame))
    }
}

impl Goal {
    fn assumptions(&self, encoding: &mut Encoding<'_>) -> Vec<Lit> {
        let mut literals: Vec<_> =
            self.values.iter().map(|&(variable, value)| encoding.values(variable)[value]).collect();
        literals.extend(self.formula.map(|formula| encoding.literal(formula)));
        literals.push(encoding.is_negative.apply_sign(self.may_be_negative));
        literals
    }
}

/// Names some constraints in a message: by their labels, or else by their lines.
pub fn name_constraints(problem: &Problem<'_>, blame: &[usize]) -> String {
    let name = |&index: &usize| {
        let line = problem.constraints[index].line;
        match problem.model.line(line).and_then(|parsed| parsed.constraint_label()) {
            Some(label) => format!("`{label}`"),
            None => format!("line {}", problem.model.shown_line(line)),
        }
    };
    crate::text::message_format::join_list(blame.iter().map(name), "and")
}

#[cfg(test)]
mod tests;
