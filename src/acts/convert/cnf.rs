//! Rewrites constraints as clauses.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::Inexpressible;
use super::clauses::{Clause, Clauses, Subject};
use crate::acts::logic::Problem;
use crate::acts::syntax::{Item, Section, Type, is_bare_word};
use crate::acts::{Declaration, Dialect, Model};
use crate::text::TextEdit;

/// Collects the edits for some constraints, with labels and auxiliaries that clash with nothing.
pub struct CnfWriter<'a> {
    model: &'a Model,
    dialect: Dialect,
    edits: Vec<TextEdit>,
    auxiliaries: Vec<String>,
    new_labels: FxHashSet<String>,
}

impl<'a> CnfWriter<'a> {
    pub fn new(model: &'a Model, dialect: Dialect) -> Self {
        Self {
            model,
            dialect,
            edits: Vec::new(),
            auxiliaries: Vec::new(),
            new_labels: FxHashSet::default(),
        }
    }

    pub fn rewrite(&mut self, line: u32) -> Result<(), Inexpressible> {
        let mut problem = Problem::empty(self.model);
        let refusal = |reason: &str| Inexpressible {
            span: self.model.file().text.content_span(line),
            reason: reason.into(),
        };
        let constraint = problem.add(line).ok_or_else(|| {
            let excess = self.model.declarations().find_map(crate::acts::Declaration::excess);
            refusal(excess.as_deref().unwrap_or("this constraint has an error"))
        })?;
        let Clauses { clauses, names } = match self.dialect {
            Dialect::Ctlog => Clauses::of(&problem.formulas, constraint.holds),
            Dialect::Acts => Clauses::without_names(&problem.formulas, constraint.holds)
                .ok_or_else(|| {
                    refusal("this constraint needs auxiliaries, which ACTS does not have")
                })?,
        };
        let first_name = self.auxiliaries.len();
        (0..names).for_each(|_| self.add_auxiliary());

        let written = clauses.iter().map(|clause| self.clause(&problem, clause, first_name));
        let written = written.collect::<Result<Vec<_>, _>>().map_err(|reason| refusal(&reason))?;
        let text = &self.model.file().text;
        let replacement = match written.len() {
            0 => format!("-- Always true: {}", text.slice(text.content_span(line))),
            count => {
                let labelled = written.iter().enumerate().map(|(index, clause)| {
                    self.label(line, (count > 1).then_some(index + 1)) + clause
                });
                labelled.collect::<Vec<_>>().join(text.line_end())
            }
        };
        self.edits.push(TextEdit::replace(text.content_span(line), replacement));
        Ok(())
    }

    /// The label with its colon, for a line or for one of its clauses. In `acts`, a line without one
    /// gets none, since labels alone would make the file look like `ctlog`.
    pub fn label(&mut self, line: u32, clause: Option<usize>) -> String {
        let own = self.model.line(line).and_then(|parsed| parsed.constraint_label());
        let stem = match (own, clause) {
            (Some(own), None) => return format!("{own}: "),
            (None, _) if self.dialect == Dialect::Acts => return String::new(),
            (own, _) => {
                own.map_or_else(|| format!("L{}", self.model.shown_line(line)), String::from)
            }
        };
        let mut label = stem + &clause.map_or_default(|number| format!("_{number}"));
        while self.model.labelled(&label).next().is_some()
            || !self.new_labels.insert(label.to_lowercase())
        {
            label.push('b');
        }
        label + ": "
    }

    pub fn finish(mut self) -> Vec<TextEdit> {
        let declarations =
            self.auxiliaries.iter().map(|name| format!("{name} (boolean) : true, false"));
        let header_of = |section| {
            self.model.lines_of(section).find(|(_, parsed)| matches!(parsed.item, Item::Header(_)))
        };
        let (line, lines): (_, Vec<_>) = match header_of(Section::Auxiliary) {
            _ if self.auxiliaries.is_empty() => return self.edits,
            Some((header, _)) => (
                self.model
                    .declarations()
                    .rfind(|d| d.parameter.is_auxiliary)
                    .map_or(header, |d| d.line)
                    + 1,
                declarations.collect(),
            ),
            None => {
                let section = [Section::Auxiliary.header().into()]
                    .into_iter()
                    .chain(declarations)
                    .chain([String::new()]);
                (header_of(Section::Constraint).map_or(0, |(line, _)| line), section.collect())
            }
        };
        self.edits.push(self.model.file().text.insert_lines(line, &lines));
        self.edits
    }

    fn add_auxiliary(&mut self) {
        let last = self
            .auxiliaries
            .last()
            .and_then(|name| name["aux".len()..].parse().ok())
            .unwrap_or(0_usize);
        let unused = (last + 1..usize::MAX)
            .map(|number| format!("aux{number}"))
            .find(|name| self.model.parameter(name).is_none());
        self.auxiliaries.extend(unused);
    }

    fn clause(
        &self,
        problem: &Problem<'_>,
        clause: &Clause,
        first_name: usize,
    ) -> Result<String, String> {
        if clause.is_empty() {
            let first = problem.variables().next().map(|variable| problem.declaration(variable));
            let any =
                first.or(self.model.declarations().next()).ok_or("the model has no parameter")?;
            return Ok(format!(
                "{} && {}",
                self.literal(any, "=", 0)?,
                self.literal(any, "!=", 0)?
            ));
        }
        let literals = clause.iter().map(|(&subject, set)| match subject {
            Subject::Name(number) => {
                Ok(format!("{} = {}", self.auxiliaries[first_name + number], set[0]))
            }
            Subject::Variable(variable) => self.literals(problem.declaration(variable), set),
        });
        Ok(literals.collect::<Result<Vec<_>, _>>()?.join(" || "))
    }

    /// The lowest and the highest ints of a set are written as ranges.
    fn literals(&self, parameter: Declaration<'_>, set: &FixedBitSet) -> Result<String, String> {
        let mut parts = Vec::new();
        if let (Some(only), 2..) =
            (set.zeroes().next().filter(|_| set.count_zeroes(..) == 1), set.count_ones(..))
        {
            return self.literal(parameter, "!=", only);
        }
        let mut order: Vec<_> = (0..set.len()).collect();
        if parameter.kind() == Some(Type::Int) {
            order.sort_by_key(|&value| parameter.value(value).parse::<i64>().ok());
            for operator in ["<=", ">="] {
                let run = order.iter().take_while(|&&value| set[value]).count();
                parts.extend(
                    order
                        .drain(..if run > 1 { run } else { 0 })
                        .next_back()
                        .map(|value| (operator, value)),
                );
                order.reverse();
            }
        }
        parts.extend(order.into_iter().filter(|&value| set[value]).map(|value| ("=", value)));
        let parts =
            parts.into_iter().map(|(operator, value)| self.literal(parameter, operator, value));
        Ok(parts.collect::<Result<Vec<_>, _>>()?.join(" || "))
    }

    fn literal(
        &self,
        parameter: Declaration<'_>,
        operator: &str,
        value: usize,
    ) -> Result<String, String> {
        let name = Some(parameter.name()).filter(|name| is_bare_word(name));
        let name =
            name.ok_or_else(|| format!("`{}` cannot be named in a constraint", parameter.name()))?;
        Ok(format!("{name} {operator} {}", written_value(parameter, value, self.dialect)?))
    }
}

/// A value as a constraint writes it.
pub fn written_value(
    parameter: Declaration<'_>,
    value: usize,
    dialect: Dialect,
) -> Result<String, String> {
    let text = parameter.value(value);
    match (parameter.kind(), dialect) {
        (Some(Type::Enum), Dialect::Acts) if !text.contains('"') => Ok(format!("\"{text}\"")),
        (Some(Type::Enum), _) if !is_bare_word(text) => Err(format!(
            "the value `{text}` cannot be written in a constraint of the `{dialect}` dialect"
        )),
        (Some(Type::Enum), _) => Ok(text.into()),
        _ => Ok(text.trim_start_matches('+').to_lowercase()),
    }
}
