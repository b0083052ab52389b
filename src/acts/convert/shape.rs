//! This module recognizes constraints in conjunctive normal form (CNF).

use crate::acts::meaning::{Meaning, Resolved};
use crate::acts::syntax::{NodeId, NodeKind, Operator};

pub fn is_cnf(resolved: &Resolved<'_>) -> bool {
    check_cnf_shape(resolved).is_ok()
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// This also stands for an operand of a comparison.
    Literal,
    /// These are literals joined by `||`.
    Disjunction,
    /// These are literals joined by `&&`.
    Conjunction,
    Implication,
    Clauses,
}

/// Returns an error that describes the first construct in `resolved` that CNF does not allow.
pub fn check_cnf_shape(resolved: &Resolved<'_>) -> Result<(), &'static str> {
    use Shape::{Clauses, Conjunction, Disjunction, Implication, Literal};

    let mut shapes: Vec<Shape> = Vec::with_capacity(resolved.expression.nodes().len());
    for (id, node) in resolved.expression.nodes() {
        let shape = match node.kind {
            _ if !matches!(resolved[id], Meaning::Computed(_)) => Literal,
            NodeKind::Not(operand) if shapes[operand.index()] != Literal => {
                return Err("it negates more than one comparison");
            }
            NodeKind::Binary(operator, left, right) => {
                match (operator, shapes[left.index()], shapes[right.index()]) {
                    (Operator::And, Literal | Conjunction, Literal | Conjunction) => Conjunction,
                    (Operator::And, ..) => Clauses,
                    (Operator::Or, Literal | Disjunction, Literal | Disjunction) => Disjunction,
                    (Operator::Implies, Literal | Conjunction, Literal | Disjunction) => {
                        Implication
                    }
                    (Operator::Or | Operator::Implies, Implication, _)
                    | (Operator::Or | Operator::Implies, _, Implication) => {
                        return Err("it has `=>` inside a clause");
                    }
                    (Operator::Or, ..) => return Err("it has `&&` inside `||`"),
                    (Operator::Implies, Literal | Conjunction, _) => {
                        return Err("it has `&&` after `=>`");
                    }
                    (Operator::Implies, ..) => return Err("it has `||` before `=>`"),
                    _ if operator.is_arithmetic() => return Err("it has arithmetic"),
                    _ => check_comparison(resolved, left, right)?,
                }
            }
            _ => Literal,
        };
        shapes.push(shape);
    }
    Ok(())
}

fn check_comparison(
    resolved: &Resolved<'_>,
    left: NodeId,
    right: NodeId,
) -> Result<Shape, &'static str> {
    match (resolved[left], resolved[right]) {
        (Meaning::Parameter(_), Meaning::Parameter(_)) => Err("it compares two parameters"),
        (Meaning::Computed(_), _) | (_, Meaning::Computed(_)) => Err("it compares conditions"),
        _ => Ok(Shape::Literal),
    }
}
