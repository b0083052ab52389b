//! From a constraint's syntax to its formula.

use super::arithmetic::{self, Step, Term};
use super::{Formula, Formulas, Problem};
use crate::acts::Declaration;
use crate::acts::meaning::{Meaning, Resolved};
use crate::acts::syntax::{NodeId, NodeKind, Operator, Type, same_ignoring_case};

/// Where the constraint holds, and where evaluating it fails.
pub(super) fn lower<'a>(
    problem: &mut Problem<'a>,
    resolved: &Resolved<'a>,
) -> Option<(Formula, [Formula; 2])> {
    let mut stack: Vec<Operand> = Vec::new();
    for (id, node) in resolved.expression.nodes() {
        let operand = match node.kind {
            NodeKind::Not(_) => Operand::Condition(!stack.pop()?.condition(problem, resolved)?),
            NodeKind::Binary(operator, ..) => {
                let (right, left) = (stack.pop()?, stack.pop()?);
                match resolved[id] {
                    Meaning::Computed(_) => binary(problem, resolved, operator, left, right)?,
                    _ => Operand::Leaf(id),
                }
            }
            _ => Operand::Leaf(id),
        };
        stack.push(operand);
    }
    let root = stack.pop()?.condition(problem, resolved)?;
    let (value, [by_zero, overflow]) = (root.value(&mut problem.formulas), root.failures);
    Some((problem.formulas.all([value, !by_zero, !overflow]), root.failures))
}

enum Operand {
    Leaf(NodeId),
    Number(Term),
    Condition(Condition),
}

/// A conjunction or its negation. It stays open, so that a chain of `&&` or `||` becomes one node.
struct Condition {
    operands: Vec<Formula>,
    is_negated: bool,
    failures: [Formula; 2],
}

impl Condition {
    fn new(value: Formula, failures: [Formula; 2]) -> Self {
        Self { operands: vec![value], is_negated: false, failures }
    }

    fn of(value: Formula) -> Self {
        Self::new(value, [Formula::FALSE; 2])
    }

    fn value(&self, formulas: &mut Formulas) -> Formula {
        formulas.all(self.operands.iter().copied()).negated_if(self.is_negated)
    }

    /// The right side is evaluated only where the left is true.
    fn and(mut self, right: &Self, formulas: &mut Formulas) -> Self {
        if right.failures != [Formula::FALSE; 2] {
            let left = self.value(formulas);
            self.failures = [0, 1].map(|kind| {
                let reached = formulas.all([left, right.failures[kind]]);
                formulas.any([self.failures[kind], reached])
            });
        }
        if self.is_negated {
            (self.operands, self.is_negated) = (vec![self.value(formulas)], false);
        }
        self.operands.push(right.value(formulas));
        self
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

fn binary<'a>(
    problem: &mut Problem<'a>,
    resolved: &Resolved<'a>,
    operator: Operator,
    left: Operand,
    right: Operand,
) -> Option<Operand> {
    if let (Operand::Leaf(left), Operand::Leaf(right)) = (&left, &right)
        && operator.is_equality()
        && let Some(equal) = equality_of_names(problem, resolved, *left, *right)
    {
        return Some(Operand::Condition(Condition::of(
            equal.negated_if(operator == Operator::NotEqual),
        )));
    }
    if left.kind(resolved)? == Type::Int {
        let (mut left, right) = (left.term(problem, resolved)?, right.term(problem, resolved)?);
        if operator.is_arithmetic() {
            left.extend(right.into_iter().chain([Step::Apply(operator)]));
            return Some(Operand::Number(left));
        }
        let (value, failures) = arithmetic::compare(problem, &left, operator, &right);
        return Some(Operand::Condition(Condition::new(value, failures)));
    }

    let (left, right) = (left.condition(problem, resolved)?, right.condition(problem, resolved)?);
    let formulas = &mut problem.formulas;
    Some(Operand::Condition(match operator {
        Operator::And => left.and(&right, formulas),
        Operator::Or => !(!left).and(&!right, formulas),
        Operator::Implies => !left.and(&!right, formulas),
        _ => {
            let values = [left.value(formulas), right.value(formulas)];
            let differ = formulas.differ(values[0], values[1]);
            let failures =
                [0, 1].map(|kind| formulas.any([left.failures[kind], right.failures[kind]]));
            Condition::new(differ.negated_if(operator == Operator::Equal), failures)
        }
    }))
}

/// A parameter with one of its values, or two enums, which compare by the text of their values.
fn equality_of_names<'a>(
    problem: &mut Problem<'a>,
    resolved: &Resolved<'a>,
    left: NodeId,
    right: NodeId,
) -> Option<Formula> {
    match (resolved[left], resolved[right]) {
        (Meaning::Parameter(parameter), Meaning::Value(_, index))
        | (Meaning::Value(_, index), Meaning::Parameter(parameter)) => {
            has_value(problem, parameter, |value| value == index)
        }
        (Meaning::Parameter(a), Meaning::Parameter(b)) if a.kind() == Some(Type::Enum) => {
            let cases = a.values().enumerate().map(|(index, text)| {
                let same = b.find_value(text);
                let sides = [
                    has_value(problem, a, |value| value != index)?,
                    has_value(problem, b, |value| Some(value) == same)?,
                ];
                Some(problem.formulas.any(sides))
            });
            let cases = cases.collect::<Option<Vec<_>>>()?;
            Some(problem.formulas.all(cases))
        }
        (Meaning::Constant(Type::Enum), Meaning::Constant(Type::Enum)) => {
            Some(Formula::constant(same_ignoring_case(resolved.text(left), resolved.text(right))))
        }
        _ => None,
    }
}

fn has_value<'a>(
    problem: &mut Problem<'a>,
    parameter: Declaration<'a>,
    is_among: impl Fn(usize) -> bool,
) -> Option<Formula> {
    let variable = problem.variable(parameter)?;
    Some(problem.formulas.among(variable, parameter.values().len(), is_among))
}

impl Operand {
    fn kind(&self, resolved: &Resolved<'_>) -> Option<Type> {
        match self {
            Self::Leaf(id) => resolved[*id].kind(),
            Self::Number(_) => Some(Type::Int),
            Self::Condition(_) => Some(Type::Boolean),
        }
    }

    fn condition<'a>(
        self,
        problem: &mut Problem<'a>,
        resolved: &Resolved<'a>,
    ) -> Option<Condition> {
        let is_true = |text: &str| text.eq_ignore_ascii_case("true");
        match self {
            Self::Condition(condition) => Some(condition),
            Self::Leaf(id) if resolved[id].kind() == Some(Type::Boolean) => {
                Some(Condition::of(match resolved[id] {
                    Meaning::Parameter(parameter) => {
                        has_value(problem, parameter, |value| is_true(parameter.value(value)))?
                    }
                    _ => Formula::constant(is_true(resolved.text(id))),
                }))
            }
            Self::Leaf(_) | Self::Number(_) => None,
        }
    }

    fn term<'a>(self, problem: &mut Problem<'a>, resolved: &Resolved<'a>) -> Option<Term> {
        match self {
            Self::Number(term) => Some(term),
            Self::Leaf(id) => Some(vec![match resolved[id] {
                Meaning::Parameter(parameter) => Step::Variable(problem.variable(parameter)?),
                _ => Step::Constant(resolved.text(id).parse().ok()?),
            }]),
            Self::Condition(_) => None,
        }
    }
}
