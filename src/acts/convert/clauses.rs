//! A formula as clauses that people can read.
//!
//! Disjunctions are multiplied out while the result stays small. Otherwise parts get names, as new
//! auxiliaries that imply them, which keeps the size linear and the valid tests the same.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::acts::logic::{Formula, Formulas, Node, Variable};

const MAX_CLAUSES: usize = 256;
/// With names, a part of more literals than this gets one where it would be repeated.
const MAX_REPEATED: usize = 3;

/// Holds if any subject has one of its values.
pub type Clause = BTreeMap<Subject, FixedBitSet>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// A new auxiliary, by its number. Its values are true and false, in that order.
    Name(usize),
    Variable(Variable),
}

#[derive(Default)]
pub struct Clauses {
    pub clauses: Vec<Clause>,
    pub names: usize,
}

impl Clauses {
    /// Nothing if there would be too many.
    pub fn without_names(formulas: &Formulas, formula: Formula) -> Option<Self> {
        Self::convert(formulas, formula, false)
    }

    pub fn of(formulas: &Formulas, formula: Formula) -> Self {
        Self::without_names(formulas, formula)
            .unwrap_or_else(|| Self::with_names(formulas, formula))
    }

    pub fn with_names(formulas: &Formulas, formula: Formula) -> Self {
        Self::convert(formulas, formula, true).expect("with names, any formula has few clauses")
    }

    fn convert(formulas: &Formulas, root: Formula, may_name: bool) -> Option<Self> {
        let mut uses = FxHashMap::from_iter([(root, 1)]);
        let signed = |part: Formula| [part, !part];
        let parts: Vec<_> = formulas.parts_of(root).into_iter().flat_map(signed).collect();
        for &part in parts.iter().rev() {
            if uses.contains_key(&part) {
                operands(formulas, part).for_each(|operand| *uses.entry(operand).or_default() += 1);
            }
        }

        let (mut result, mut done) =
            (Self::default(), FxHashMap::<Formula, Vec<Clause>>::default());
        for part in parts.into_iter().filter(|part| uses.contains_key(part)) {
            let of_operands = operands(formulas, part).map(|operand| done[&operand].clone());
            let mut clauses = match formulas.node(part) {
                Node::In(variable, set) => {
                    let mut set = set.clone();
                    set.toggle_range(..if part.is_negated() { set.len() } else { 0 });
                    vec![Clause::from([(Subject::Variable(*variable), set)])]
                }
                Node::All(_) if part.is_negated() => {
                    let mut product = vec![Clause::new()];
                    for mut operand in of_operands {
                        if may_name
                            && operand.len() > 1
                            && product.len() * operand.len() > MAX_REPEATED
                        {
                            operand = result.name(operand);
                        }
                        if product.len() * operand.len() > 16 * MAX_CLAUSES {
                            return None;
                        }
                        product = simplified(
                            product
                                .iter()
                                .flat_map(|a| operand.iter().filter_map(|b| either(a, b)))
                                .collect(),
                        );
                    }
                    product
                }
                Node::All(_) => simplified(of_operands.flatten().collect()),
            };
            let literals =
                || clauses.iter().flat_map(Clause::values).map(literal_count).sum::<usize>();
            if may_name && uses[&part] > 1 && literals() > MAX_REPEATED {
                clauses = result.name(clauses);
            }
            if !may_name && clauses.len() > MAX_CLAUSES {
                return None;
            }
            done.insert(part, clauses);
        }
        result.clauses.splice(0..0, done.remove(&root)?);
        Some(result)
    }

    /// A clause that stands for `clauses` from now on.
    fn name(&mut self, clauses: Vec<Clause>) -> Vec<Clause> {
        let has_value = |value: u32| {
            (
                Subject::Name(self.names),
                FixedBitSet::with_capacity_and_blocks(2, [1_usize << value]),
            )
        };
        self.clauses.extend(
            clauses.into_iter().map(|clause| clause.into_iter().chain([has_value(1)]).collect()),
        );
        let named = vec![Clause::from([has_value(0)])];
        self.names += 1;
        named
    }
}

fn operands(formulas: &Formulas, formula: Formula) -> impl Iterator<Item = Formula> {
    let operands =
        if let Node::All(operands) = formulas.node(formula) { &operands[..] } else { &[] };
    operands.iter().map(move |operand| operand.negated_if(formula.is_negated()))
}

fn literal_count(set: &FixedBitSet) -> usize {
    if set.count_zeroes(..) == 1 { 1 } else { set.count_ones(..) }
}

/// Nothing if that always holds.
fn either(a: &Clause, b: &Clause) -> Option<Clause> {
    let mut clause = a.clone();
    for (&subject, set) in b {
        if clause
            .entry(subject)
            .and_modify(|own| own.union_with(set))
            .or_insert_with(|| set.clone())
            .is_full()
        {
            return None;
        }
    }
    Some(clause)
}

/// Drops the clauses that another implies, and the literals that another makes useless.
fn simplified(mut clauses: Vec<Clause>) -> Vec<Clause> {
    let mut index = 0;
    while index < clauses.len() && clauses.len() <= 2 * MAX_CLAUSES {
        let (mut other, mut has_changed) = (0, false);
        while other < clauses.len() {
            let uncovered = |(subject, set): &(&Subject, &FixedBitSet)| {
                clauses[other].get(subject).is_none_or(|own| !set.is_subset(own))
            };
            let mut beyond = clauses[index]
                .iter()
                .filter(uncovered)
                .map(|(&subject, set)| (subject, set.clone()));
            match (beyond.next(), beyond.next()) {
                _ if other == index => {}
                (None, _) => {
                    clauses.remove(other);
                    index -= usize::from(other < index);
                    continue;
                }
                // Where the rest of the other clause fails, this one holds through that subject alone.
                (Some((subject, set)), None) => {
                    if clauses[other].get(&subject).is_some_and(|own| own.is_disjoint(&set)) {
                        clauses[other].remove(&subject);
                        has_changed = true;
                    } else if clauses[other].len() == clauses[index].len()
                        && is_same_but_for(&clauses[other], &clauses[index], subject)
                    {
                        let narrowed =
                            clauses[other].get_mut(&subject).filter(|own| !own.is_subset(&set));
                        has_changed |= narrowed.map(|own| own.intersect_with(&set)).is_some();
                    }
                }
                _ => {}
            }
            other += 1;
        }
        index = if has_changed { 0 } else { index + 1 };
    }
    clauses
}

fn is_same_but_for(a: &Clause, b: &Clause, subject: Subject) -> bool {
    a.iter().zip(b).all(|(a, b)| a.0 == b.0 && (*a.0 == subject || a.1 == b.1))
}
