//! Small random models, and their meaning by enumeration. It shares no logic with the solver: a
//! constraint is evaluated from its syntax, one test at a time.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use crate::acts::Model;
use crate::acts::meaning::{Meaning, Resolved};
use crate::acts::syntax::{NodeId, NodeKind, Operator};

const PARAMETERS: &str = "[Parameter]\nx (int) : -2, 0, 3\ny (int) : 0, 1, 2147483647\ne (enum) : a, b, c\nf (enum) : B, d\non (bool) : true, false\n";

/// With `has_auxiliary` in the `ctlog` dialect, and otherwise in `acts`, perhaps with invalid values.
pub fn models(has_auxiliary: bool, has_invalid: bool) -> impl Strategy<Value = String> {
    let last = if has_auxiliary { "z" } else { "x" };
    let number = select(vec!["x", "y", last, "2", "-1"]).prop_map(String::from).prop_recursive(
        2,
        4,
        2,
        |inner| {
            (inner.clone(), select(&["+", "-", "*", "/", "%"]), inner)
                .prop_map(|(a, operator, b)| format!("({a} {operator} {b})"))
        },
    );
    let simple = [
        "on",
        "on = false",
        "e = \"a\"",
        "e != \"c\"",
        "f = \"d\"",
        "e = f",
        "x = 0",
        "y != 1",
        "x < y",
    ];
    let atom = prop_oneof![
        4 => select(simple.to_vec()).prop_map(move |atom| if has_auxiliary { atom.replace('"', "") } else { atom.into() }),
        1 => Just(format!("{last} = 0")),
        2 => (number.clone(), select(&["<", ">=", "=", "!="]), number).prop_map(|(a, operator, b)| format!("{a} + 0 {operator} {b}")),
    ];
    let condition = atom.prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            1 => inner.clone().prop_map(|a| format!("!({a})")),
            6 => (inner.clone(), select(&["&&", "||", "||", "=>", "=>", "="]), inner).prop_map(|(a, operator, b)| format!("({a}) {operator} ({b})")),
        ]
    });
    prop::collection::vec(condition, 1..5).prop_map(move |constraints| {
        let parameters = if has_invalid {
            PARAMETERS.replace("0, 3", "0 ; 3").replace("b, c", "b ; c")
        } else {
            PARAMETERS.into()
        };
        let auxiliaries = if has_auxiliary { "[Auxiliar]\nz (int) : 0, 1\n" } else { "" };
        format!("{parameters}{auxiliaries}[Constraint]\n{}\n", constraints.join("\n"))
    })
}

/// One choice of a value for every declaration.
pub struct Assignment {
    /// In the order of the declarations.
    pub values: Vec<usize>,
    pub invalid_values: usize,
    /// The lines of the constraints that it breaks.
    pub broken: BTreeSet<u32>,
}

pub fn assignments(model: &Model) -> Vec<Assignment> {
    let declarations: Vec<_> = model.declarations().collect();
    let constraints: Vec<_> =
        model.lines().filter_map(|(line, _)| Some((line, model.resolved(line)?))).collect();
    let assignment = |mut number: usize| {
        let digits = declarations.iter().map(|declaration| {
            let size = declaration.values().len();
            let value = number % size;
            number /= size;
            value
        });
        let values: Vec<_> = digits.collect();
        let text_of = |line| {
            declarations
                .iter()
                .zip(&values)
                .find(|(d, _)| d.line == line)
                .map(|(d, &v)| d.value(v))
                .unwrap()
        };
        let holds = |resolved: &Resolved<'_>| {
            evaluate(resolved, resolved.expression.root(), &text_of) == Some(Value::Truth(true))
        };
        let broken = constraints
            .iter()
            .filter(|(_, resolved)| !holds(resolved))
            .map(|(line, _)| *line)
            .collect();
        let invalid_values = declarations
            .iter()
            .zip(&values)
            .filter(|(d, v)| d.parameter.values[**v].is_invalid)
            .count();
        Assignment { values, invalid_values, broken }
    };
    (0..declarations.iter().map(|declaration| declaration.values().len()).product())
        .map(assignment)
        .collect()
}

/// The valid tests, without their auxiliaries.
pub fn valid_tests(model: &Model) -> BTreeSet<Vec<usize>> {
    let parameters =
        model.declarations().filter(|declaration| !declaration.parameter.is_auxiliary).count();
    assignments(model)
        .into_iter()
        .filter(|a| a.broken.is_empty())
        .map(|a| a.values[..parameters].to_vec())
        .collect()
}

#[derive(PartialEq)]
enum Value {
    Truth(bool),
    Number(i32),
    Text(String),
}

fn evaluate<'a>(
    resolved: &Resolved<'_>,
    id: NodeId,
    text_of: &impl Fn(u32) -> &'a str,
) -> Option<Value> {
    use Value::{Number, Text, Truth};
    let value = |id| evaluate(resolved, id, text_of);
    let (operator, left, right) = match resolved.expression[id].kind {
        NodeKind::Binary(operator, left, right) => (operator, value(left)?, right),
        NodeKind::Not(operand) => return Some(Truth(value(operand)? == Truth(false))),
        _ => {
            let text = if let Meaning::Parameter(p) = resolved[id] {
                text_of(p.line)
            } else {
                resolved.text(id)
            }
            .to_lowercase();
            return Some(
                text.parse().map(Number).or(text.parse().map(Truth)).unwrap_or(Text(text)),
            );
        }
    };
    match (operator, left) {
        (Operator::And, Truth(false)) => Some(Truth(false)),
        (Operator::Or, Truth(true)) | (Operator::Implies, Truth(false)) => Some(Truth(true)),
        (Operator::And | Operator::Or | Operator::Implies, _) => value(right),
        (Operator::Equal, left) => Some(Truth(left == value(right)?)),
        (Operator::NotEqual, left) => Some(Truth(left != value(right)?)),
        (_, left) => {
            let (Number(a), Number(b)) = (left, value(right)?) else { unreachable!() };
            match operator {
                Operator::Less => Some(Truth(a < b)),
                Operator::LessOrEqual => Some(Truth(a <= b)),
                Operator::Greater => Some(Truth(a > b)),
                Operator::GreaterOrEqual => Some(Truth(a >= b)),
                Operator::Add => a.checked_add(b).map(Number),
                Operator::Subtract => a.checked_sub(b).map(Number),
                Operator::Multiply => a.checked_mul(b).map(Number),
                Operator::Divide => a.checked_div(b).map(Number),
                _ => (b != 0).then(|| Number(a.wrapping_rem(b))),
            }
        }
    }
}
