use indexmap::IndexMap;
use serde::Serialize;
use smol_str::SmolStr;

use super::demand::Demand;
use super::space::{Cell, Rules};
use crate::text::message_format;

/// Of each list of tuples. All are counted.
const MAX_LISTED: usize = 10_000;

#[derive(Debug, Serialize)]
pub struct Coverage {
    pub tests: usize,
    /// For the whole model, and then for each stronger relation.
    pub tuples: Vec<Counts>,
    /// These cover nothing.
    pub broken: Vec<Broken>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Counts {
    pub relation: Option<String>,
    pub strength: usize,
    pub covered: usize,
    pub missing: Tuples,
    pub forbidden: Tuples,
}

#[derive(Debug, Default, Serialize)]
pub struct Tuples {
    pub count: usize,
    pub first: Vec<IndexMap<SmolStr, SmolStr>>,
}

#[derive(Debug, Serialize)]
pub struct Broken {
    pub line: usize,
    pub reason: String,
}

impl Coverage {
    pub fn is_complete(&self) -> bool {
        self.broken.is_empty() && self.tuples.iter().all(|counts| counts.missing.count == 0)
    }

    /// `file` is the suite's.
    pub fn text(&self, file: &str) -> String {
        let mut text = format!("Suite: {}\n", message_format::pluralize(self.tests, "test"));
        text.extend(
            self.broken.iter().map(|Broken { line, reason }| format!("{file}:{line}: {reason}\n")),
        );
        text.extend(self.tuples.iter().map(Counts::text));
        text.extend(self.notes.iter().map(|note| format!("Note: {note}.\n")));
        text
    }
}

impl Counts {
    pub(super) fn new(demand: &Demand) -> Self {
        let (missing, forbidden) = Default::default();
        Self {
            relation: demand.name.clone(),
            strength: demand.strength,
            covered: 0,
            missing,
            forbidden,
        }
    }

    pub fn valid(&self) -> usize {
        self.covered + self.missing.count
    }

    pub fn noun(&self) -> String {
        match self.strength {
            1 => "valid value".into(),
            2 => "valid pair".into(),
            size => format!("valid {size}-tuple"),
        }
    }

    fn text(&self) -> String {
        let scope = self.relation.as_ref().map_or_default(|name| format!(" in {name}"));
        let (valid, share) = (
            message_format::pluralize(self.valid(), &self.noun()),
            message_format::format_percentage(self.covered, self.valid()),
        );
        format!("Covered{scope}: {} of {valid} ({share})\n", self.covered)
            + &self.missing.text("Missing")
            + &self.forbidden.text("Forbidden")
    }
}

impl Tuples {
    pub(super) fn add(&mut self, rules: &Rules<'_>, cells: &[Cell]) {
        self.count += 1;
        if self.count <= MAX_LISTED {
            let settings =
                cells.iter().map(|&(variable, value)| (rules.declaration(variable), value));
            self.first.push(
                settings
                    .map(|(it, value)| (it.name().into(), it.value(value.into()).into()))
                    .collect(),
            );
        }
    }

    fn text(&self, title: &str) -> String {
        let tuples = self.first.iter().map(|tuple| {
            tuple
                .iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .collect::<Vec<_>>()
                .join(", ")
        });
        message_format::format_titled_list(title, self.count, tuples)
    }
}
