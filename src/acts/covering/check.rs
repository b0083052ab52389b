//! One constraint, in a form that judges a whole row quickly.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::space::Row;
use crate::acts::logic::{Formula, Formulas, Node, Problem};

pub struct Check {
    /// Each variable that it reads, and as bits some of the values that satisfy it by themselves.
    pub variables: SmallVec<(usize, u64), 3>,
    rest: Option<Box<Rest>>,
}

/// What decides where no value does by itself. A clause of small domains needs none.
enum Rest {
    /// The size of each variable, and the combinations that are forbidden.
    Table(Vec<usize>, FixedBitSet),
    Circuit(Circuit),
}

struct Circuit {
    /// Each comes after its own parts.
    parts: Vec<Part>,
    /// What the last must be.
    wanted: bool,
}

enum Part {
    In(usize, FixedBitSet),
    /// Earlier parts, each with the value that it must have.
    All(Vec<(usize, bool)>),
}

/// Many clauses over the same variables, as models that list forbidden combinations have, become one
/// table.
pub fn tabulated(checks: impl Iterator<Item = Check>, sizes: &[usize]) -> Vec<Check> {
    const MIN_CLAUSES: usize = 8;
    /// For each clause, so that the table is never much larger than they are.
    const MAX_ENTRIES: usize = 256;
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for check in checks {
        let variables = check.variables.iter().map(|it| it.0).collect_vec();
        groups.entry((variables, check.is_of_clauses())).or_default().push(check);
    }
    let merged = groups.into_iter().flat_map(|((variables, are_clauses), checks)| {
        let entries =
            variables.iter().map(|&variable| sizes[variable]).fold(1, usize::saturating_mul);
        let is_table =
            are_clauses && checks.len() >= MIN_CLAUSES && entries <= MAX_ENTRIES * checks.len();
        if is_table { vec![Check::table(&checks, entries, sizes)] } else { checks }
    });
    merged.collect()
}

pub fn has(values: u64, value: u16) -> bool {
    values.unbounded_shr(value.into()) & 1 == 1
}

impl Check {
    pub fn new(problem: &Problem<'_>, formula: Formula) -> Self {
        let formulas = &problem.formulas;
        let mut variables: SmallVec<(usize, u64), 3> =
            problem.variables_of(formula).into_iter().map(|it| (it.0, 0)).collect();
        let mut is_clause = true;
        for negated in formulas.conjuncts(!formula) {
            match formulas.node(negated) {
                Node::In(variable, set) if set.len() <= u64::BITS as usize => {
                    let satisfying =
                        (0..set.len()).filter(|&value| set[value] == negated.is_negated());
                    let own =
                        variables.iter_mut().find(|own| own.0 == variable.0).expect("it is read");
                    satisfying.for_each(|value| own.1 |= 1 << value);
                }
                _ => is_clause = false,
            }
        }
        Self {
            variables,
            rest: (!is_clause).then(|| Rest::Circuit(Circuit::new(formulas, formula)).into()),
        }
    }

    pub fn is_of_clauses(&self) -> bool {
        !matches!(self.rest.as_deref(), Some(Rest::Circuit(_)))
    }

    #[inline]
    pub fn holds(&self, row: &Row, work: &mut usize) -> bool {
        *work += 1;
        self.variables.iter().any(|&(variable, satisfying)| has(satisfying, row[variable]))
            || self.rest.as_deref().is_some_and(|rest| match rest {
                Rest::Table(sizes, forbidden) => {
                    let digits = self.variables.iter().zip(sizes);
                    !forbidden
                        [digits.fold(0, |entry, (it, size)| entry * size + usize::from(row[it.0]))]
                }
                Rest::Circuit(circuit) => circuit.holds(row, work),
            })
    }

    fn table(clauses: &[Self], entries: usize, sizes: &[usize]) -> Self {
        let (mut variables, mut forbidden) =
            (clauses[0].variables.clone(), FixedBitSet::with_capacity(entries));
        for clause in clauses {
            let mut falsifying = vec![0];
            for (&(variable, satisfying), shared) in clause.variables.iter().zip(&mut variables) {
                let values = (0..sizes[variable]).filter(|&value| !has(satisfying, value as u16));
                falsifying = falsifying
                    .into_iter()
                    .cartesian_product(values)
                    .map(|(entry, value)| entry * sizes[variable] + value)
                    .collect();
                shared.1 &= satisfying;
            }
            forbidden.extend(falsifying);
        }
        let sizes = variables.iter().map(|it| sizes[it.0]).collect();
        Self { variables, rest: Some(Rest::Table(sizes, forbidden).into()) }
    }
}

impl Circuit {
    fn new(formulas: &Formulas, formula: Formula) -> Self {
        let order = formulas.parts_of(formula);
        let operand = |it: &Formula| {
            (order.binary_search(&it.positive()).expect("it is a part"), !it.is_negated())
        };
        let parts = order.iter().map(|&part| match formulas.node(part) {
            Node::In(variable, set) => Part::In(variable.0, set.clone()),
            Node::All(operands) => Part::All(operands.iter().map(operand).collect()),
        });
        Self { parts: parts.collect(), wanted: !formula.is_negated() }
    }

    fn holds(&self, row: &Row, work: &mut usize) -> bool {
        *work += 2 * self.parts.len();
        let mut values = SmallVec::<bool, 64>::new();
        for part in &self.parts {
            values.push(match part {
                Part::In(variable, set) => set[row[*variable].into()],
                Part::All(operands) => operands.iter().all(|&(part, value)| values[part] == value),
            });
        }
        values.last() == Some(&self.wanted)
    }
}
