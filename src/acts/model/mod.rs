//! A model as a table of parsed lines, with each line's findings kept beside it.

mod declaration;
mod names;
mod update;

use std::ops::Range;
use std::sync::Arc;

pub use declaration::Declaration;
use names::{NameFilter, NameIndex};

use super::dialect::{Clue, Dialect, Evidence};
use super::meaning::Resolved;
use super::rules::{self, LineContext};
use super::syntax::{Constraint, Item, ParsedLine, Section};
use crate::diagnostic::{Diagnostic, DiagnosticSink, Severity};
use crate::text::{FilePath, LineChange, Span, TextFile};

#[derive(Clone, Debug)]
pub struct Model {
    file: TextFile,
    lines: Vec<Line>,
    parameters: NameIndex,
    labels: NameIndex,
    evidence: Evidence,
    dialect_setting: Option<Dialect>,
    dialect: Dialect,
    /// For a model that was read from XML, the line there of each of its lines.
    shown_lines: Option<Arc<[u32]>>,
}

/// Small, because a keystroke scans the whole table.
#[derive(Clone, Debug)]
struct Line {
    parsed: Arc<ParsedLine>,
    section: Section,
    names: NameFilter,
    clue: Clue,
    /// Their line numbers are those of when they were found.
    findings: Option<Arc<Vec<Diagnostic>>>,
}

impl Model {
    pub fn new(file: TextFile, dialect_setting: Option<Dialect>) -> Self {
        let mut model = Self::without_lines(file.clone(), dialect_setting);
        let inserted = file.text.line_count();
        model.update(file.text, LineChange { start: 0, removed: 0, inserted });
        model
    }

    /// For lines that were not parsed from a text. Messages number them by `shown_lines`.
    pub(super) fn of_lines(
        path: FilePath,
        lines: Vec<(Section, ParsedLine)>,
        shown_lines: Arc<[u32]>,
    ) -> Self {
        let mut model =
            Self::without_lines(TextFile { path, text: "".into() }, Some(Dialect::Acts));
        model.replace_lines(0..0, lines, shown_lines);
        model
    }

    pub fn file(&self) -> &TextFile {
        &self.file
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn dialect_setting(&self) -> Option<Dialect> {
        self.dialect_setting
    }

    pub fn line(&self, line: u32) -> Option<&ParsedLine> {
        self.lines.get(line as usize).map(|line| &*line.parsed)
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = (u32, &ParsedLine)> {
        self.lines.iter().enumerate().map(|(number, line)| (number as u32, &*line.parsed))
    }

    pub fn lines_of(
        &self,
        section: Section,
    ) -> impl DoubleEndedIterator<Item = (u32, &ParsedLine)> {
        self.lines().filter(move |&(line, _)| self.section_at(line) == section)
    }

    pub fn section_at(&self, line: u32) -> Section {
        self.lines[line as usize].section
    }

    /// The number that a message gives a line.
    pub fn shown_line(&self, line: u32) -> u32 {
        self.shown_lines.as_ref().map_or(line + 1, |shown| shown[line as usize])
    }

    pub fn is_from_xml(&self) -> bool {
        self.shown_lines.is_some()
    }

    /// Every line that names a parameter, test rows aside, and a few more.
    pub fn lines_that_may_name(&self, name: &str) -> impl Iterator<Item = u32> + use<'_> {
        let name = NameFilter::of(name);
        (0..)
            .zip(&self.lines)
            .filter(move |(_, line)| line.names.may_contain(name))
            .map(|(number, _)| number)
    }

    /// The constraint on a line, if there is one.
    pub fn resolved(&self, line: u32) -> Option<Resolved<'_>> {
        let parsed = self.line(line)?;
        let Item::Constraint(constraint) = &parsed.item else { return None };
        Some(Resolved::new(self, parsed, &constraint.expression))
    }

    /// Of the constraint on a line, without its label.
    pub fn expression_span(&self, line: u32) -> Span {
        match &self.lines[line as usize].parsed.item {
            Item::Constraint(Constraint { expression, .. }) => {
                expression[expression.root()].outer.on(line)
            }
            _ => self.file.text.content_span(line),
        }
    }

    pub fn has_error(&self, line: u32) -> bool {
        let Line { findings, parsed, .. } = &self.lines[line as usize];
        findings.as_ref().is_some_and(|all| all.iter().any(|one| one.severity == Severity::Error))
            || matches!(&parsed.item, Item::Parameter(parameter) if parameter.kind.is_none())
    }

    pub fn is_pinned(&self) -> bool {
        self.evidence.is_pinned()
    }

    pub fn declarations(&self) -> impl DoubleEndedIterator<Item = Declaration<'_>> {
        let lines = self.lines().filter(|&(line, _)| {
            matches!(self.section_at(line), Section::Parameter | Section::Auxiliary)
        });
        lines.filter_map(|(line, parsed)| Declaration::of(line, parsed))
    }

    pub fn declaration_at(&self, line: u32) -> Option<Declaration<'_>> {
        Declaration::of(line, self.line(line)?)
    }

    /// Every declaration of a name, in any letter case.
    pub fn declarations_of(&self, name: &str) -> impl Iterator<Item = Declaration<'_>> + Clone {
        self.parameters.lines(name).filter_map(|line| self.declaration_at(line))
    }

    /// Resolves a name by its exact spelling first, then ignoring case.
    pub fn parameter(&self, name: &str) -> Option<Declaration<'_>> {
        let mut candidates = self.declarations_of(name);
        candidates.clone().find(|candidate| candidate.name() == name).or_else(|| candidates.next())
    }

    /// The lines of the constraints with this label.
    pub fn labelled(&self, label: &str) -> impl Iterator<Item = u32> + Clone + use<'_> {
        self.labels.lines(label)
    }

    /// The current findings, each with the line that it is on now.
    pub fn findings(&self) -> impl Iterator<Item = (u32, &Diagnostic)> {
        let flagged =
            (0..).zip(&self.lines).filter_map(|(n, line)| Some((n, line.findings.as_ref()?)));
        flagged.flat_map(|(line, findings)| findings.iter().map(move |finding| (line, finding)))
    }

    /// Runs the rules again on some lines, to get their fixes.
    pub fn check_lines(&self, lines: Range<u32>, findings: &mut DiagnosticSink) {
        for line in lines.start..lines.end.min(self.lines.len() as u32) {
            if self.lines[line as usize].findings.is_some() {
                rules::check(&self.context(line), findings);
            }
        }
    }

    fn without_lines(file: TextFile, dialect_setting: Option<Dialect>) -> Self {
        let (parameters, labels, evidence) = Default::default();
        let dialect = dialect_setting.unwrap_or(Dialect::Acts);
        Self {
            file,
            lines: Vec::new(),
            parameters,
            labels,
            evidence,
            dialect_setting,
            dialect,
            shown_lines: None,
        }
    }

    fn context(&self, line: u32) -> LineContext<'_> {
        LineContext::new(self, line, &self.lines[line as usize].parsed)
    }
}
