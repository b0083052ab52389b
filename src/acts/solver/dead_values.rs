//! The values that no valid test holds.
//!
//! One solver has the constraints as plain clauses, so what it proves stays proved, and each of its
//! solutions shows many values alive. Most dead values follow from others by one clause, so their
//! reasons are read off its order of proof, and only the rest need the slower prover.

use rustc_hash::FxHashSet;

use super::{Blame, Goal, Prover};
use crate::acts::logic::{Encoding, Variable};
use crate::sat::{self, Lit, StopReason};

pub struct DeadValue {
    pub variable: Variable,
    pub value: usize,
    pub blame: Blame,
}

/// The model must be satisfiable. What was found before a stop stays in `found`.
pub fn dead_values(prover: &mut Prover<'_>, found: &mut Vec<DeadValue>) -> Result<(), StopReason> {
    let (problem, encoding) = (prover.problem(), &prover.encoding);
    let parameters = problem
        .variables()
        .filter(|&variable| !problem.declaration(variable).parameter.is_auxiliary);
    let values = parameters.flat_map(|variable| {
        (0..encoding.encoded_values(variable).len()).map(move |value| (variable, value))
    });
    let (invalid, valid): (Vec<_>, Vec<_>) = values.partition(|&(variable, value)| {
        problem.declaration(variable).parameter.values[value].is_invalid
    });

    let mut solver = encoding.wandering_solver(prover.task);
    solver.add([!encoding.is_negative]);
    let literal = |&(variable, value): &(Variable, usize)| encoding.encoded_values(variable)[value];
    solver.refute_impossible(valid.iter().map(literal).collect())?;

    let mut reasons = Reasons::new(encoding, solver.proved());
    for (variable, value) in valid {
        let literal = prover.encoding.encoded_values(variable)[value];
        if solver.has_proved(!literal) {
            let (goal, blame) = (
                Goal { values: vec![(variable, value)], ..Goal::default() },
                reasons.blame(!literal, prover)?,
            );
            let blame = prover.minimize_if_few(&goal, blame)?;
            found.push(DeadValue { variable, value, blame });
        }
    }
    for (variable, value) in invalid {
        let goal =
            Goal { values: vec![(variable, value)], may_be_negative: true, ..Goal::default() };
        found.extend(prover.refute_minimally(&goal)?.map(|blame| DeadValue {
            variable,
            value,
            blame,
        }));
    }
    Ok(())
}

/// Why each proved literal holds, by its index.
struct Reasons(Vec<Option<Reason>>);

#[derive(Clone)]
struct Reason {
    constraints: Blame,
    premises: Vec<Lit>,
}

impl Reasons {
    /// A clause is the reason for one of its literals if all the others were refuted before.
    fn new(encoding: &Encoding<'_>, proved: &[Lit]) -> Self {
        let mut time = vec![usize::MAX; 2 * encoding.definitions.variable_count()];
        proved.iter().enumerate().for_each(|(order, &literal)| time[sat::index(literal)] = order);
        let mut reasons = vec![None; time.len()];
        reasons[sat::index(!encoding.is_negative)] =
            Some(Reason { constraints: Vec::new(), premises: Vec::new() });

        let definitions = encoding
            .definitions
            .clauses(0..encoding.definitions.clause_count())
            .map(|clause| (clause, None));
        let required = encoding.constraints.iter().flat_map(|(index, clauses)| {
            encoding.required.clauses(clauses.clone()).map(|clause| (clause, Some(*index)))
        });
        for (clause, constraint) in definitions.chain(required) {
            let Some(&conclusion) =
                clause.iter().find(|&&literal| time[sat::index(literal)] != usize::MAX)
            else {
                continue;
            };
            let premises =
                clause.iter().filter(|&&literal| literal != conclusion).map(|&literal| !literal);
            let reason = &mut reasons[sat::index(conclusion)];
            if premises
                .clone()
                .all(|premise| time[sat::index(premise)] < time[sat::index(conclusion)])
                && reason.as_ref().is_none_or(|old| old.premises.len() + 1 > clause.len())
            {
                *reason = Some(Reason {
                    constraints: Vec::from_iter(constraint),
                    premises: premises.collect(),
                });
            }
        }
        Self(reasons)
    }

    fn blame(&mut self, literal: Lit, prover: &mut Prover<'_>) -> Result<Blame, StopReason> {
        let (mut blame, mut seen, mut stack) = (Blame::new(), FxHashSet::default(), vec![literal]);
        while let Some(next) = stack.pop() {
            let reason = match &mut self.0[sat::index(next)] {
                Some(reason) => reason,
                unknown => {
                    let constraints = prover
                        .refute_literals(vec![!next, !prover.encoding.is_negative], |_| true)?;
                    unknown.insert(Reason {
                        constraints: constraints.unwrap_or_default(),
                        premises: Vec::new(),
                    })
                }
            };
            blame.extend(&reason.constraints);
            stack.extend(reason.premises.iter().filter(|&&premise| seen.insert(premise)));
        }
        blame.sort_unstable();
        blame.dedup();
        Ok(blame)
    }
}
