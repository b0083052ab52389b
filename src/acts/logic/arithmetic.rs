//! Comparisons of ints. One with few combinations of values is tabulated, which gives short clauses
//! that people can read. Any other becomes a circuit, whose size grows with the number of bits.

use indexmap::IndexMap;

use super::circuit::Circuit;
use super::{Formula, Formulas, Problem, Variable};
use crate::acts::syntax::Operator;

pub(super) const MAX_TABULATED: usize = 20_000;

/// An int expression in postfix order.
pub(super) type Term = Vec<Step>;

#[derive(Clone, Copy)]
pub(super) enum Step {
    Constant(i64),
    Variable(Variable),
    Apply(Operator),
}

/// The numbers of each variable.
pub(super) type Domains = IndexMap<Variable, Vec<i64>>;

/// An index into the failures of a constraint.
type Failure = usize;
pub(super) const BY_ZERO: Failure = 0;
pub(super) const OVERFLOW: Failure = 1;

/// Where the comparison is true, and where it fails. Where it fails, it may be either.
pub(super) fn compare(
    problem: &mut Problem<'_>,
    left: &Term,
    operator: Operator,
    right: &Term,
) -> (Formula, [Formula; 2]) {
    let variables = left
        .iter()
        .chain(right)
        .filter_map(|step| if let Step::Variable(v) = step { Some(*v) } else { None });
    let numbers = |variable| {
        problem.declaration(variable).values().filter_map(|value| value.parse().ok()).collect()
    };
    let domains: Domains = variables.map(|variable| (variable, numbers(variable))).collect();
    let combinations =
        domains.values().fold(1_usize, |count, values| count.saturating_mul(values.len()));
    if combinations > MAX_TABULATED && domains.len() > 1 {
        return Circuit::new(&mut problem.formulas, &domains).compare(left, operator, right);
    }
    tabulate(&mut problem.formulas, &domains, left, operator, right)
}

pub(super) fn tabulate(
    formulas: &mut Formulas,
    domains: &Domains,
    left: &Term,
    operator: Operator,
    right: &Term,
) -> (Formula, [Formula; 2]) {
    // The last variable changes fastest.
    let mut numbers = vec![0; domains.len()];
    let outcome = |mut combination: usize| {
        for (number, values) in numbers.iter_mut().zip(domains.values()).rev() {
            (*number, combination) =
                (values[combination % values.len()], combination / values.len());
        }
        let value = |term| {
            evaluate(term, |variable| numbers[domains.get_index_of(&variable).unwrap_or_default()])
        };
        Ok(operator.holds_for(value(left)?.cmp(&value(right)?)))
    };
    let outcomes: Vec<Result<bool, Failure>> =
        (0..domains.values().map(Vec::len).product()).map(outcome).collect();
    let mut where_it =
        |wanted| from_table(formulas, domains, outcomes.iter().map(|&outcome| outcome == wanted));
    (where_it(Ok(true)), [where_it(Err(BY_ZERO)), where_it(Err(OVERFLOW))])
}

/// Values after which the rest of the table is the same share a clause.
fn from_table(
    formulas: &mut Formulas,
    domains: &Domains,
    table: impl Iterator<Item = bool>,
) -> Formula {
    let mut table: Vec<_> = table.map(Formula::constant).collect();
    for (&variable, values) in domains.iter().rev() {
        let rows = table.chunks(values.len()).map(|row| {
            let rests: indexmap::IndexSet<_> =
                row.iter().copied().filter(|&rest| rest != Formula::TRUE).collect();
            let case = |rest| {
                let elsewhere = formulas.among(variable, row.len(), |value| row[value] != rest);
                formulas.any([elsewhere, rest])
            };
            let cases: Vec<_> = rests.into_iter().map(case).collect();
            formulas.all(cases)
        });
        table = rows.collect();
    }
    table[0]
}

fn evaluate(term: &Term, number_of: impl Fn(Variable) -> i64) -> Result<i64, Failure> {
    let mut stack = smallvec::SmallVec::<i64, 8>::new();
    for &step in term {
        let value = match step {
            Step::Constant(number) => number,
            Step::Variable(variable) => number_of(variable),
            Step::Apply(operator) => {
                let [b, a] =
                    [stack.pop(), stack.pop()].map(|number| i128::from(number.unwrap_or_default()));
                let exact = match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Divide => a.checked_div(b).ok_or(BY_ZERO)?,
                    _ => a.checked_rem(b).ok_or(BY_ZERO)?,
                };
                i32::try_from(exact).map_err(|_| OVERFLOW)?.into()
            }
        };
        stack.push(value);
    }
    Ok(stack[0])
}
