//! What a suite must cover.
//!
//! The positive tests cover each valid tuple of the strength, and of each stronger relation. Each invalid
//! value is paired with the tuples that are one smaller, in tests of its own: a program is expected to
//! reject those, so they show nothing about the other values.

use super::CoveringError;
use super::layer::Layer;
use super::space::{Cell, Rules};
use crate::acts::syntax::Item;

/// As bits, they take 500 MB.
const MAX_TUPLES: usize = 4_000_000_000;
const MAX_ROWS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct Demand {
    /// A relation's label, or its line. Nothing for the whole model.
    pub name: Option<String>,
    pub strength: usize,
    /// In the order of their declarations.
    pub variables: Vec<usize>,
}

impl Demand {
    /// A model with fewer parameters than the strength gets every test.
    pub fn all(rules: &Rules<'_>, strength: usize) -> Result<Vec<Self>, CoveringError> {
        let (model, variables): (_, Vec<_>) = (rules.problem.model, rules.parameters().collect());
        if variables.is_empty() {
            return Err(CoveringError::NoParameters);
        }
        let whole = Self { name: None, strength: strength.min(variables.len()), variables };
        let relations = model.lines().filter(|(line, _)| !model.has_error(*line)).filter_map(
            |(line, parsed)| {
                let Item::Relation(relation) = &parsed.item else { return None };
                let variable = |&name| {
                    Some(rules.problem.variable_at(model.parameter(parsed.slice(name))?.line)?.0)
                };
                let mut variables =
                    relation.parameters.iter().map(variable).collect::<Option<Vec<_>>>()?;
                variables.sort_unstable();
                let label = relation.label.map(|label| format!("`{}`", parsed.slice(label)));
                let name = label.or_else(|| Some(format!("line {}", model.shown_line(line))));
                Some(Self {
                    name,
                    strength: parsed.slice(relation.strength?).parse().ok()?,
                    variables,
                })
            },
        );
        let all: Vec<_> =
            [whole].into_iter().chain(relations.filter(|it| it.strength > strength)).collect();

        let tuples = all.iter().map(|it| it.tuple_count(rules)).fold(0, usize::saturating_add);
        if tuples > MAX_TUPLES {
            let count =
                if tuples == usize::MAX { format!("over {tuples}") } else { tuples.to_string() };
            return Err(CoveringError::TooManyTuples { count, limit: MAX_TUPLES });
        }
        Ok(all)
    }

    pub fn tuple_count(&self, rules: &Rules<'_>) -> usize {
        Layer::new(self.strength, self.variables.clone(), &rules.sizes).tuple_count()
    }

    /// What it asks of the positive tests, or of those with an invalid value.
    pub fn of_part(&self, invalid: Option<Cell>) -> Option<Self> {
        let Some((variable, _)) = invalid else { return Some(self.clone()) };
        let others: Vec<_> =
            self.variables.iter().copied().filter(|&other| other != variable).collect();
        let is_member = others.len() < self.variables.len();
        is_member.then(|| Self {
            name: self.name.clone(),
            strength: self.strength - 1,
            variables: others,
        })
    }

    /// Over those of its variables that are in `order`. The others have one value, and so are covered.
    pub fn layer(
        &self,
        order: &[usize],
        rules: &Rules<'_>,
    ) -> Result<Option<Layer>, CoveringError> {
        let variables: Vec<_> =
            order.iter().copied().filter(|it| self.variables.binary_search(it).is_ok()).collect();
        let strength = self.strength.min(variables.len());
        let rows = variables[..strength]
            .iter()
            .map(|&variable| rules.sizes[variable])
            .fold(1, usize::saturating_mul);
        if rows > MAX_ROWS {
            return Err(CoveringError::TooManyRows { count: rows, limit: MAX_ROWS });
        }
        Ok((strength > 0).then(|| Layer::new(strength, variables, &rules.sizes)))
    }
}
