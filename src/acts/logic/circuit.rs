//! Int arithmetic on bits, in two's complement. Each result gets just the bits that its range needs.

use super::arithmetic::{BY_ZERO, Domains, OVERFLOW, Step, Term};
use super::{Formula, Formulas};
use crate::acts::syntax::Operator;

pub(super) struct Circuit<'a> {
    formulas: &'a mut Formulas,
    domains: &'a Domains,
    failures: [Formula; 2],
}

#[derive(Clone)]
struct Number {
    /// The lowest first; the last is the sign.
    bits: Bits,
    min: i128,
    max: i128,
}

type Bits = Vec<Formula>;

impl<'a> Circuit<'a> {
    pub fn new(formulas: &'a mut Formulas, domains: &'a Domains) -> Self {
        Self { formulas, domains, failures: [Formula::FALSE; 2] }
    }

    pub fn compare(
        mut self,
        left: &Term,
        operator: Operator,
        right: &Term,
    ) -> (Formula, [Formula; 2]) {
        let (left, right) = (self.number(left), self.number(right));
        let (less, greater) = (self.less(&left, &right), self.less(&right, &left));
        let equal = if left.max < right.min || right.max < left.min {
            Formula::FALSE
        } else {
            self.equal(&left.bits, &right.bits)
        };
        let value = match operator {
            Operator::Less => less,
            Operator::GreaterOrEqual => !less,
            Operator::Greater => greater,
            Operator::LessOrEqual => !greater,
            _ => equal.negated_if(operator == Operator::NotEqual),
        };
        (value, self.failures)
    }

    fn number(&mut self, term: &Term) -> Number {
        let mut stack = Vec::new();
        for &step in term {
            let number = match step {
                Step::Constant(number) => constant(number.into()),
                Step::Variable(variable) => {
                    let values = &self.domains[&variable];
                    let [min, max] = [values.iter().min(), values.iter().max()]
                        .map(|n| n.copied().unwrap_or_default().into());
                    let bit = |bit| {
                        self.formulas
                            .among(variable, values.len(), |value| values[value] >> bit & 1 == 1)
                    };
                    Number { bits: (0..width(min, max)).map(bit).collect(), min, max }
                }
                Step::Apply(operator) => {
                    let operands = stack.split_off(stack.len() - 2);
                    let exact = self.apply(operator, &operands[0], &operands[1]);
                    self.within_an_int(exact)
                }
            };
            stack.push(number);
        }
        stack.remove(0)
    }

    fn apply(&mut self, operator: Operator, a: &Number, b: &Number) -> Number {
        let products = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
        let [a_size, b_size] = [a, b].map(|number| number.min.abs().max(number.max.abs()));
        let (min, max) = match operator {
            Operator::Add => (a.min + b.min, a.max + b.max),
            Operator::Subtract => (a.min - b.max, a.max - b.min),
            Operator::Multiply => (
                products.into_iter().min().unwrap_or_default(),
                products.into_iter().max().unwrap_or_default(),
            ),
            Operator::Divide => (-a_size, a_size),
            _ => (-a_size.min(b_size), a_size.min(b_size)),
        };
        let width = width(min, max);
        let bits = match operator {
            Operator::Add => self.sum(&a.bits, &b.bits, Formula::FALSE, width),
            Operator::Subtract => self.difference(&a.bits, &b.bits, width),
            Operator::Multiply => (0..width).fold(vec![Formula::FALSE], |total, shift| {
                let row = (0..width).map(|index| match index.checked_sub(shift) {
                    Some(index) => self.formulas.all([bit(&a.bits, index), bit(&b.bits, shift)]),
                    None => Formula::FALSE,
                });
                let row: Bits = row.collect();
                self.sum(&total, &row, Formula::FALSE, width)
            }),
            _ => {
                let (quotient, remainder) = self.division(&a.bits, &b.bits);
                let result = if operator == Operator::Divide { quotient } else { remainder };
                (0..width).map(|index| bit(&result, index)).collect()
            }
        };
        Number { bits, min, max }
    }

    /// Long division of the magnitudes. The quotient truncates, and the remainder has the sign of `a`.
    fn division(&mut self, a: &Bits, b: &Bits) -> (Bits, Bits) {
        let is_zero = self.equal(b, &vec![Formula::FALSE]);
        self.fail(BY_ZERO, is_zero);
        let (dividend, divisor) = (self.negated_if(a, sign(a)), self.negated_if(b, sign(b)));
        let (mut quotient, mut remainder) =
            (vec![Formula::FALSE; dividend.len() + 1], vec![Formula::FALSE; divisor.len() + 1]);
        for (index, &next) in dividend.iter().enumerate().rev() {
            remainder.rotate_right(1);
            remainder[0] = next;
            let reduced = self.difference(&remainder, &divisor, remainder.len());
            quotient[index] = !sign(&reduced);
            remainder = remainder
                .iter()
                .zip(reduced)
                .map(|(&old, new)| self.formulas.choose(quotient[index], new, old))
                .collect();
        }
        let signs_differ = self.formulas.differ(sign(a), sign(b));
        (self.negated_if(&quotient, signs_differ), self.negated_if(&remainder, sign(a)))
    }

    fn within_an_int(&mut self, mut number: Number) -> Number {
        let [min, max] = [i32::MIN, i32::MAX].map(i128::from);
        let outside = [self.less(&number, &constant(min)), self.less(&constant(max), &number)];
        let outside = self.formulas.any(outside);
        self.fail(OVERFLOW, outside);
        number.bits.truncate(i32::BITS as usize);
        Number { min: number.min.clamp(min, max), max: number.max.clamp(min, max), ..number }
    }

    /// Only the first failure counts.
    fn fail(&mut self, kind: usize, condition: Formula) {
        let first = self.formulas.all([condition, !self.failures[0], !self.failures[1]]);
        self.failures[kind] = self.formulas.any([self.failures[kind], first]);
    }

    fn less(&mut self, a: &Number, b: &Number) -> Formula {
        if a.max < b.min || a.min >= b.max {
            return Formula::constant(a.max < b.min);
        }
        sign(&self.difference(&a.bits, &b.bits, a.bits.len().max(b.bits.len()) + 1))
    }

    fn equal(&mut self, a: &Bits, b: &Bits) -> Formula {
        let same: Bits = (0..a.len().max(b.len()))
            .map(|index| !self.formulas.differ(bit(a, index), bit(b, index)))
            .collect();
        self.formulas.all(same)
    }

    fn negated_if(&mut self, bits: &Bits, condition: Formula) -> Bits {
        let flipped: Bits = bits.iter().map(|&bit| self.formulas.differ(bit, condition)).collect();
        self.sum(&flipped, &vec![Formula::FALSE], condition, bits.len() + 1)
    }

    fn difference(&mut self, a: &Bits, b: &Bits, width: usize) -> Bits {
        self.sum(a, &b.iter().map(|&bit| !bit).collect(), Formula::TRUE, width)
    }

    fn sum(&mut self, a: &Bits, b: &Bits, mut carry: Formula, width: usize) -> Bits {
        let add = |index| {
            let differ = self.formulas.differ(bit(a, index), bit(b, index));
            let digit = self.formulas.differ(differ, carry);
            let carries = [
                self.formulas.all([bit(a, index), bit(b, index)]),
                self.formulas.all([differ, carry]),
            ];
            carry = self.formulas.any(carries);
            digit
        };
        (0..width).map(add).collect()
    }
}

fn constant(number: i128) -> Number {
    Number {
        bits: (0..width(number, number))
            .map(|bit| Formula::constant(number >> bit & 1 == 1))
            .collect(),
        min: number,
        max: number,
    }
}

fn width(min: i128, max: i128) -> usize {
    let magnitude =
        |number: i128| if number < 0 { !number } else { number }.cast_unsigned().bit_width();
    1 + magnitude(min).max(magnitude(max)) as usize
}

fn bit(bits: &Bits, index: usize) -> Formula {
    bits[index.min(bits.len() - 1)]
}

fn sign(bits: &Bits) -> Formula {
    bit(bits, usize::MAX)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::acts::logic::{Node, Variable, arithmetic};
    use crate::fixture::seeded_config;

    fn holds(formulas: &Formulas, formula: Formula, values: [usize; 2]) -> bool {
        let mut known = std::collections::HashMap::new();
        for part in formulas.parts_of(formula) {
            let value = match formulas.node(part) {
                Node::In(variable, set) => set[values[variable.0]],
                Node::All(operands) => {
                    operands.iter().all(|o| known[&o.positive()] != o.is_negated())
                }
            };
            known.insert(part, value);
        }
        known[&formula.positive()] != formula.is_negated()
    }

    fn term() -> impl Strategy<Value = Vec<(u8, i64, Operator)>> {
        let operator = select(&[
            Operator::Add,
            Operator::Subtract,
            Operator::Multiply,
            Operator::Divide,
            Operator::Remainder,
        ]);
        prop::collection::vec((0..3_u8, -9..9_i64, operator), 1..4)
    }

    proptest! {
        #![proptest_config(seeded_config(150))]

        #[test]
        fn a_circuit_agrees_with_the_table(
            terms in [term(), term()],
            numbers in prop::array::uniform2(prop::collection::vec(prop_oneof![4 => -9..9_i64, 1 => select(&[70_000, -2_147_483_648, 2_147_483_647, 1 << 40])], 3)),
            operator in select(&[Operator::Less, Operator::LessOrEqual, Operator::Equal, Operator::NotEqual, Operator::Greater, Operator::GreaterOrEqual]),
        ) {
            let [left, right] = terms.map(|steps| -> Term {
                let operand = |&(which, number, _): &(u8, i64, Operator)| if which < 2 { Step::Variable(Variable(which.into())) } else { Step::Constant(number) };
                [operand(&steps[0])].into_iter().chain(steps[1..].iter().flat_map(|step| [operand(step), Step::Apply(step.2)])).collect()
            });
            let (domains, mut formulas): (Domains, _) = ((0..).map(Variable).zip(numbers).collect(), Formulas::default());
            let results = [Circuit::new(&mut formulas, &domains).compare(&left, operator, &right), arithmetic::tabulate(&mut formulas, &domains, &left, operator, &right)];
            for values in (0..9).map(|index| [index / 3, index % 3]) {
                let [by_circuit, by_table] = results.map(|(value, failures)| {
                    let failure = failures.iter().position(|&failure| holds(&formulas, failure, values));
                    failure.map_or_else(|| Ok(holds(&formulas, value, values)), Err)
                });
                prop_assert_eq!(by_circuit, by_table, "{:?}", values);
            }
        }
    }
}
