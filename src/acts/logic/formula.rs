//! Formulas that share their equal parts. A part is always older than what it is a part of.

use std::ops::Not;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// A parameter or an auxiliary of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub usize);

/// A node, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(u32);

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The variable has one of these values, by index. The first is never among them.
    In(Variable, FixedBitSet),
    All(Box<[Formula]>),
}

pub struct Formulas {
    nodes: IndexSet<Node, FxBuildHasher>,
}

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn constant(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn positive(self) -> Self {
        Self(self.0 & !1)
    }

    pub fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl Default for Formulas {
    fn default() -> Self {
        Self { nodes: IndexSet::from_iter([Node::All(Box::default())]) }
    }
}

impl Formulas {
    pub fn node(&self, formula: Formula) -> &Node {
        &self.nodes[formula.0 as usize / 2]
    }

    /// A variable with `size` values has one for which `is_among` holds.
    pub fn among(
        &mut self,
        variable: Variable,
        size: usize,
        is_among: impl Fn(usize) -> bool,
    ) -> Formula {
        let (has_first, mut set) = (is_among(0), FixedBitSet::with_capacity(size));
        (1..size).for_each(|value| set.set(value, is_among(value) != has_first));
        if set.is_clear() {
            return Formula::constant(has_first);
        }
        self.intern(Node::In(variable, set)).negated_if(has_first)
    }

    pub fn all(&mut self, operands: impl IntoIterator<Item = Formula>) -> Formula {
        let mut operands: Vec<_> =
            operands.into_iter().filter(|&operand| operand != Formula::TRUE).collect();
        operands.sort_unstable();
        operands.dedup();
        match operands[..] {
            [only] => only,
            [Formula::FALSE, ..] => Formula::FALSE,
            _ if operands.windows(2).any(|pair| pair[0] == !pair[1]) => Formula::FALSE,
            _ => self.intern(Node::All(operands.into())),
        }
    }

    pub fn any(&mut self, operands: impl IntoIterator<Item = Formula>) -> Formula {
        !self.all(operands.into_iter().map(Not::not))
    }

    pub fn choose(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Formula {
        let cases = [self.any([!condition, then]), self.any([condition, otherwise])];
        if then == otherwise { then } else { self.all(cases) }
    }

    pub fn differ(&mut self, a: Formula, b: Formula) -> Formula {
        self.choose(a, !b, b)
    }

    /// What must all hold for a formula to, with nested conjunctions opened.
    pub fn conjuncts(&self, formula: Formula) -> Vec<Formula> {
        let (mut conjuncts, mut stack, mut opened) =
            (Vec::new(), vec![formula], FxHashSet::default());
        while let Some(next) = stack.pop() {
            match self.node(next) {
                Node::All(operands) if !next.is_negated() => {
                    stack.extend(
                        operands
                            .iter()
                            .rev()
                            .filter(|_| next == formula || !opened.contains(&next)),
                    );
                    opened.extend(Some(next).filter(|&next| next != formula));
                }
                _ => conjuncts.push(next),
            }
        }
        conjuncts
    }

    /// The nodes of a formula, each after its own parts.
    pub fn parts_of(&self, formula: Formula) -> Vec<Formula> {
        self.parts_until(formula, |_| false)
    }

    /// As [`Self::parts_of`], without those that are known and what is only in them.
    pub fn parts_until(
        &self,
        formula: Formula,
        is_known: impl Fn(Formula) -> bool,
    ) -> Vec<Formula> {
        let (mut seen, mut stack) = (FxHashSet::default(), vec![formula.positive()]);
        while let Some(next) = stack.pop() {
            if !is_known(next)
                && seen.insert(next)
                && let Node::All(operands) = self.node(next)
            {
                stack.extend(operands.iter().map(|operand| operand.positive()));
            }
        }
        let mut parts = Vec::from_iter(seen);
        parts.sort_unstable();
        parts
    }

    fn intern(&mut self, node: Node) -> Formula {
        Formula(2 * self.nodes.insert_full(node).0 as u32)
    }
}
