//! A problem as clauses. Each value has a literal, and each other part of a formula a literal that is
//! equivalent to it, so that a constraint can be both required and refuted.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Formula, Node, Problem, Variable};
use crate::sat::{Cnf, Lit, Solver};
use crate::task::Task;

pub struct Encoding<'a> {
    pub problem: &'a Problem<'a>,
    /// What holds in any case: each variable has one value, and each literal means its formula.
    pub definitions: Cnf,
    /// The clauses of the constraints, on the variables of the definitions.
    pub required: Cnf,
    /// Each encoded constraint, by its index in the problem, and its clauses in `required`.
    pub constraints: Vec<(usize, Range<usize>)>,
    /// Allows one invalid value, as a negative test has. Without it there is none.
    pub is_negative: Lit,
    values: FxHashMap<Variable, Vec<Lit>>,
    parts: FxHashMap<Formula, Lit>,
    /// Holds if some invalid value that is encoded so far is chosen.
    any_invalid: Option<Lit>,
}

impl<'a> Encoding<'a> {
    /// Variables are encoded as they are needed, so a few constraints of a large model cost little.
    pub fn new(problem: &'a Problem<'a>, constraints: impl IntoIterator<Item = usize>) -> Self {
        let mut definitions = Cnf::default();
        let is_negative = definitions.new_literal();
        let (values, parts) = (FxHashMap::default(), FxHashMap::default());
        let mut encoding = Self {
            problem,
            definitions,
            required: Cnf::default(),
            constraints: Vec::new(),
            is_negative,
            values,
            parts,
            any_invalid: None,
        };
        for index in constraints {
            let start = encoding.required.clause_count();
            for conjunct in problem.formulas.conjuncts(problem.constraints[index].holds) {
                let disjuncts = problem.formulas.conjuncts(!conjunct).into_iter();
                let clause: Vec<_> = disjuncts.map(|negated| !encoding.literal(negated)).collect();
                encoding.required.add(clause);
            }
            encoding.constraints.push((index, start..encoding.required.clause_count()));
        }
        encoding
    }

    pub fn values(&mut self, variable: Variable) -> &[Lit] {
        if !self.values.contains_key(&variable) {
            let literals = self.define_values(variable);
            self.values.insert(variable, literals);
        }
        &self.values[&variable]
    }

    /// The literals of a variable that is encoded.
    pub fn encoded_values(&self, variable: Variable) -> &[Lit] {
        self.values.get(&variable).map_or(&[], Vec::as_slice)
    }

    /// The value that a variable has in a solver's last solution.
    pub fn value_in(&self, solver: &Solver, variable: Variable) -> usize {
        self.encoded_values(variable)
            .iter()
            .position(|&value| solver.holds(value))
            .unwrap_or_default()
    }

    pub fn literal(&mut self, formula: Formula) -> Lit {
        if !self.parts.contains_key(&formula.positive()) {
            for part in
                self.problem.formulas.parts_until(formula, |part| self.parts.contains_key(&part))
            {
                let literal = self.define_part(part);
                self.parts.insert(part, literal);
            }
        }
        self.known(formula)
    }

    /// A solver with the definitions and the constraints, whose solutions differ from each other.
    pub fn wandering_solver(&self, task: &Task) -> Solver {
        let mut solver = Solver::with_random_polarity(&self.definitions, task);
        solver.add_all(&self.definitions);
        solver.add_all(&self.required);
        solver
    }

    fn known(&self, formula: Formula) -> Lit {
        self.parts[&formula.positive()].apply_sign(!formula.is_negated())
    }

    fn define_part(&mut self, part: Formula) -> Lit {
        let operands: Vec<_> = match self.problem.formulas.node(part) {
            Node::All(operands) => operands.iter().map(|&operand| self.known(operand)).collect(),
            Node::In(variable, set) => {
                let values = self.values(*variable).to_vec();
                match (set.count_ones(..), set.minimum()) {
                    (1, Some(only)) => return values[only],
                    (count, _) if count + 1 == values.len() => return !values[0],
                    _ => {}
                }
                // Each value decides it at once, and it is decided by the values that are left.
                let among = self.definitions.new_literal();
                for side in [true, false] {
                    let on_side = (0..values.len())
                        .filter(|&index| set[index] == side)
                        .map(|index| values[index]);
                    on_side
                        .clone()
                        .for_each(|value| self.definitions.add([!value, among.apply_sign(side)]));
                    self.definitions.add(on_side.chain([among.apply_sign(!side)]));
                }
                return among;
            }
        };
        let all = self.definitions.new_literal();
        operands.iter().for_each(|&operand| self.definitions.add([!all, operand]));
        self.definitions.add(operands.iter().map(|&operand| !operand).chain([all]));
        all
    }

    fn define_values(&mut self, variable: Variable) -> Vec<Lit> {
        let (cnf, values) =
            (&mut self.definitions, &self.problem.declaration(variable).parameter.values);
        let mut literals = vec![cnf.new_literal()];
        if values.len() == 2 {
            literals.push(!literals[0]);
        } else {
            literals.extend(values[1..].iter().map(|_| cnf.new_literal()));
            cnf.add(literals.iter().copied());
            cnf.at_most_one(&literals);
        }
        for (&literal, _) in literals.iter().zip(values).filter(|(_, value)| value.is_invalid) {
            let any = cnf.new_literal();
            cnf.add([!literal, self.is_negative]);
            cnf.add([!literal, any]);
            if let Some(earlier) = self.any_invalid.replace(any) {
                cnf.add([!earlier, !literal]);
                cnf.add([!earlier, any]);
            }
        }
        literals
    }
}
