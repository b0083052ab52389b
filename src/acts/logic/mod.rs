//! What a model means, as Boolean formulas over its parameters' values.
//!
//! A test is valid if some choice of auxiliaries makes every constraint true. Arithmetic is Java's on
//! 32-bit ints, except that a test is invalid if evaluating a constraint for it, from the left and only
//! as far as needed, divides by zero or overflows.

mod arithmetic;
mod circuit;
mod encoding;
mod formula;
mod lower;

pub use encoding::Encoding;
pub use formula::{Formula, Formulas, Node, Variable};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::syntax::Item;
use super::{Declaration, Model};
use crate::task::{Cancelled, Task};

pub struct Problem<'a> {
    pub model: &'a Model,
    pub formulas: Formulas,
    /// By their lines.
    variables: IndexMap<u32, Declaration<'a>, FxBuildHasher>,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Copy)]
pub struct Constraint {
    pub line: u32,
    pub holds: Formula,
    /// Where evaluating it divides by zero, and where it overflows.
    pub failures: [Formula; 2],
}

impl<'a> Problem<'a> {
    pub fn empty(model: &'a Model) -> Self {
        Self {
            model,
            formulas: Formulas::default(),
            variables: IndexMap::default(),
            constraints: Vec::new(),
        }
    }

    /// Lines with errors, and parameters that are too large, are left out. That only allows more tests, so what is proved of the rest
    /// holds for the whole.
    pub fn of(model: &'a Model, task: &Task) -> Result<Self, Cancelled> {
        let mut problem = Self::empty(model);
        model.declarations().for_each(|declaration| _ = problem.variable(declaration));
        for (line, _) in
            model.lines().filter(|(_, parsed)| matches!(parsed.item, Item::Constraint(_)))
        {
            task.check()?;
            problem.add(line);
        }
        Ok(problem)
    }

    /// Adds the constraint on a line, unless it has an error or uses a declaration that is left out.
    pub fn add(&mut self, line: u32) -> Option<Constraint> {
        let resolved = self.model.resolved(line).filter(|_| !self.model.has_error(line))?;
        let (holds, failures) = lower::lower(self, &resolved)?;
        Some(*self.constraints.push_mut(Constraint { line, holds, failures }))
    }

    pub fn variable(&mut self, declaration: Declaration<'a>) -> Option<Variable> {
        let is_usable = !self.model.has_error(declaration.line) && !declaration.is_too_large();
        is_usable.then(|| Variable(self.variables.insert_full(declaration.line, declaration).0))
    }

    pub fn variable_at(&self, line: u32) -> Option<Variable> {
        self.variables.get_index_of(&line).map(Variable)
    }

    pub fn variables(&self) -> impl ExactSizeIterator<Item = Variable> + use<> {
        (0..self.variables.len()).map(Variable)
    }

    pub fn declaration(&self, variable: Variable) -> Declaration<'a> {
        self.variables[variable.0]
    }

    /// The variables of a formula, in the order of their declarations.
    pub fn variables_of(&self, formula: Formula) -> Vec<Variable> {
        let nodes =
            self.formulas.parts_of(formula).into_iter().map(|part| self.formulas.node(part));
        let mut variables: Vec<_> = nodes
            .filter_map(|node| if let Node::In(v, _) = node { Some(*v) } else { None })
            .collect();
        variables.sort_by_key(|&variable| self.declaration(variable).line);
        variables.dedup();
        variables
    }
}
