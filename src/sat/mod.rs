//! This module is the only wrapper around the SAT solver.

use std::ops::Range;

pub use batsat::Lit;
use batsat::{Callbacks, SolverInterface, SolverOpts, Var, lbool};

use crate::task::{Cancelled, Task};

/// This is a solver's default budget, in conflicts.
pub const MAX_CONFLICTS: u32 = 100_000;

/// A `Cnf` stores clauses that can be loaded into several solvers.
#[derive(Default)]
pub struct Cnf {
    variable_count: u32,
    literals: Vec<Lit>,
    clause_ends: Vec<u32>,
}

pub struct Solver {
    inner: batsat::Solver<Limits>,
    clause_buffer: Vec<Lit>,
}

/// A `StopReason` says why a solver returned no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    Cancelled,
    OutOfBudget,
}

impl From<Cancelled> for StopReason {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl Cnf {
    pub fn new_literal(&mut self) -> Lit {
        self.variable_count += 1;
        Lit::new(Var::unsafe_from_idx(self.variable_count - 1), true)
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.literals.extend(clause);
        self.clause_ends.push(self.literals.len() as u32);
    }

    pub fn at_most_one(&mut self, literals: &[Lit]) {
        const MAX_PAIRWISE_LITERALS: usize = 6;
        let mut group: Vec<Lit> = Vec::new();
        for (index, &literal) in literals.iter().enumerate() {
            for &other in &group {
                self.add([!other, !literal]);
            }
            group.push(literal);
            // One new literal represents all the previous ones, which keeps the size linear.
            if group.len() == MAX_PAIRWISE_LITERALS && index + 1 < literals.len() {
                let disjunction = self.new_literal();
                for member in group.drain(..) {
                    self.add([!member, disjunction]);
                }
                group.push(disjunction);
            }
        }
    }

    pub fn variable_count(&self) -> usize {
        self.variable_count as usize
    }

    pub fn clause_count(&self) -> usize {
        self.clause_ends.len()
    }

    pub fn clause(&self, index: usize) -> &[Lit] {
        let start = index.checked_sub(1).map_or(0, |previous| self.clause_ends[previous]);
        &self.literals[start as usize..self.clause_ends[index] as usize]
    }

    pub fn clauses(&self, indices: Range<usize>) -> impl Iterator<Item = &[Lit]> {
        indices.map(|index| self.clause(index))
    }
}

/// Returns an index for `literal` that is less than twice the number of variables.
pub fn index(literal: Lit) -> usize {
    literal.idx() as usize
}

impl Solver {
    /// Creates a solver with the variables of `cnf` and none of its clauses.
    pub fn new(cnf: &Cnf, task: &Task) -> Self {
        Self::with_options(cnf, task, SolverOpts::default())
    }

    /// Creates a solver as [`Self::new`] does, but one that decides each variable with a random
    /// polarity, so that its solutions differ.
    pub fn with_random_polarity(cnf: &Cnf, task: &Task) -> Self {
        Self::with_options(cnf, task, SolverOpts { rnd_pol: true, ..SolverOpts::default() })
    }

    pub fn new_literal(&mut self) -> Lit {
        Lit::new(self.inner.new_var_default(), true)
    }

    /// Creates a literal that the solver always tries as false first.
    pub fn new_unlikely_literal(&mut self) -> Lit {
        Lit::new(self.inner.new_var(lbool::FALSE, true), true)
    }

    pub fn exactly_one(&mut self, literals: &[Lit]) {
        let mut cnf = Cnf { variable_count: self.inner.num_vars(), ..Cnf::default() };
        cnf.add(literals.iter().copied());
        cnf.at_most_one(literals);
        for _ in self.inner.num_vars()..cnf.variable_count {
            self.new_unlikely_literal();
        }
        self.add_all(&cnf);
    }

    pub fn add_all(&mut self, cnf: &Cnf) {
        for clause in cnf.clauses(0..cnf.clause_count()) {
            self.add(clause.iter().copied());
        }
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.clause_buffer.clear();
        self.clause_buffer.extend(clause);
        self.inner.add_clause_reuse(&mut self.clause_buffer);
    }

    /// Sets the remaining budget to `count` conflicts.
    pub fn allow_conflicts(&mut self, count: u32) {
        self.inner.cb_mut().remaining_conflicts = count.into();
    }

    /// Returns whether the clauses are satisfiable under `assumptions`.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, StopReason> {
        let result = if self.inner.cb().stop() {
            lbool::UNDEF
        } else {
            self.inner.solve_limited(assumptions)
        };
        if result != lbool::UNDEF {
            return Ok(result == lbool::TRUE);
        }
        Err(if self.inner.cb().task.check().is_err() {
            StopReason::Cancelled
        } else {
            StopReason::OutOfBudget
        })
    }

    /// Proves the negation of each literal in `undecided` that is true in no solution. Each
    /// solution decides many literals, especially with random polarity.
    pub fn refute_impossible(&mut self, mut undecided: Vec<Lit>) -> Result<(), StopReason> {
        while let Some(literal) = undecided.pop() {
            if self.has_proved(!literal) {
                continue;
            }
            if self.solve(&[literal])? {
                undecided.retain(|&other| !self.holds(other) && !self.has_proved(!other));
            } else {
                self.add([!literal]);
            }
        }
        Ok(())
    }

    /// Returns whether `literal` is true in the last solution.
    pub fn holds(&self, literal: Lit) -> bool {
        self.inner.value_lit(literal) == lbool::TRUE
    }

    /// Returns the variables of the unsatisfiable core, as positive literals, after [`Self::solve`]
    /// has returned `false`.
    pub fn conflict(&self) -> impl Iterator<Item = Lit> {
        self.inner.unsat_core().iter().map(|literal| Lit::new(literal.var(), true))
    }

    /// Returns the literals that were proved without assumptions, in the order of their proofs.
    pub fn proved(&self) -> &[Lit] {
        self.inner.proved_at_lvl_0()
    }

    pub fn has_proved(&self, literal: Lit) -> bool {
        self.inner.value_lvl_0(literal) == lbool::TRUE
    }

    /// Returns the number of propagations, which measures effort identically on every machine.
    pub fn work(&self) -> u64 {
        self.inner.num_propagations()
    }

    fn with_options(cnf: &Cnf, task: &Task, options: SolverOpts) -> Self {
        let mut inner = batsat::Solver::new(
            options,
            Limits { task: task.clone(), remaining_conflicts: MAX_CONFLICTS.into() },
        );
        for _ in 0..cnf.variable_count {
            inner.new_var_default();
        }
        Self { inner, clause_buffer: Vec::new() }
    }
}

struct Limits {
    task: Task,
    remaining_conflicts: i64,
}

impl Callbacks for Limits {
    fn on_new_clause(&mut self, _: &[Lit], kind: batsat::ClauseKind) {
        self.remaining_conflicts -= i64::from(kind == batsat::ClauseKind::Learnt);
    }

    fn stop(&self) -> bool {
        self.remaining_conflicts < 0 || self.task.check().is_err()
    }
}
