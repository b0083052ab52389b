//! What an edit costs: the touched lines are parsed again, and the rules run again on those and on
//! the lines that name a touched declaration.

use std::ops::Range;
use std::sync::Arc;

use super::{Line, Model, NameFilter};
use crate::acts::dialect::{Clue, Dialect};
use crate::acts::rules;
use crate::acts::syntax::{Item, ParsedLine, Section};
use crate::diagnostic::DiagnosticSink;
use crate::text::grammar::map_in_parallel;
use crate::text::{LineChange, Span, Text, TextEdit};

impl Model {
    /// Follows one edit, which gave `text`.
    pub fn update(&mut self, text: Text, change: LineChange) {
        self.file.text = text;
        let (change, new_lines) = self.parse(change);
        self.replace(change, new_lines);
    }

    /// For a model that was read from XML, where other lines may have moved too.
    pub(in crate::acts) fn replace_lines(
        &mut self,
        old: Range<u32>,
        new: Vec<(Section, ParsedLine)>,
        shown_lines: Arc<[u32]>,
    ) {
        let text: String = new.iter().flat_map(|(_, parsed)| [&parsed.text, "\n"]).collect();
        self.file.text.apply(&TextEdit::replace(Span::lines(old.clone()), text));
        self.shown_lines = Some(shown_lines);
        let change =
            LineChange { start: old.start, removed: old.len() as u32, inserted: new.len() as u32 };
        let new = new.into_iter().map(|(section, parsed)| Line::new(parsed, section));
        self.replace(change, new.collect());
    }

    fn replace(&mut self, change: LineChange, new_lines: Vec<Line>) {
        let old_lines = change.splice(&mut self.lines, new_lines);
        self.index(change, &old_lines);
        self.check(&self.affected_lines(change, &old_lines));
        self.follow_dialect();
    }

    pub fn set_dialect(&mut self, setting: Option<Dialect>) {
        self.dialect_setting = setting;
        self.follow_dialect();
    }

    /// Parses the new lines, and those that a changed header has moved to another section.
    fn parse(&self, mut change: LineChange) -> (LineChange, Vec<Line>) {
        let above = change.start.checked_sub(1).map(|line| self.lines[line as usize].section);
        let mut section = above.unwrap_or_default();
        let mut texts = Vec::new();
        for text in self.file.text.lines_from(change.start) {
            if texts.len() == change.inserted as usize {
                let next = &self.lines[change.old_lines().end as usize];
                if next.section == section || matches!(next.parsed.item, Item::Header(_)) {
                    break;
                }
                change.removed += 1;
                change.inserted += 1;
            }
            section = Section::opened_by(&text).unwrap_or(section);
            texts.push((text, section));
        }
        (
            change,
            map_in_parallel(&texts, |(text, section)| {
                Line::new(ParsedLine::parse(text, *section), *section)
            }),
        )
    }

    fn index(&mut self, change: LineChange, old_lines: &[Line]) {
        let old = || old_lines.iter().map(|line| &*line.parsed);
        self.parameters.apply(change, old().filter_map(ParsedLine::declared_name));
        self.labels.apply(change, old().filter_map(ParsedLine::constraint_label));
        old_lines.iter().for_each(|line| self.evidence.remove(line.clue));
        for line in change.new_lines() {
            let parsed = &self.lines[line as usize].parsed;
            if let Some(name) = parsed.declared_name() {
                self.parameters.insert(name, line);
            }
            if let Some(label) = parsed.constraint_label() {
                self.labels.insert(label, line);
            }
        }
    }

    fn affected_lines(&self, change: LineChange, old_lines: &[Line]) -> Vec<u32> {
        // Past this many changed lines, finding the affected ones costs more than it saves.
        const FEW_LINES: u32 = 256;
        let every_line = 0..self.lines.len() as u32;
        if change.removed + change.inserted > FEW_LINES {
            return every_line.collect();
        }

        let new_lines = change.new_lines().map(|line| &self.lines[line as usize]);
        let touched = old_lines.iter().chain(new_lines).map(|line| &*line.parsed);
        let names: Vec<_> =
            touched.clone().filter_map(ParsedLine::declared_name).map(NameFilter::of).collect();
        let lines_moved = change.removed != change.inserted || self.is_from_xml();

        let mut affected: Vec<_> = change.new_lines().collect();
        affected.extend(
            touched.filter_map(ParsedLine::constraint_label).flat_map(|l| self.labelled(l)),
        );
        if lines_moved || !names.is_empty() {
            affected.extend(every_line.zip(&self.lines).filter_map(|(number, line)| {
                let is_affected = names.iter().any(|&name| line.names.may_contain(name))
                    || lines_moved && line.points_at_other_lines();
                is_affected.then_some(number)
            }));
        }
        affected.sort_unstable();
        affected.dedup();
        affected
    }

    fn check(&mut self, lines: &[u32]) {
        let results = map_in_parallel(lines, |&line| {
            let context = self.context(line);
            let mut findings = DiagnosticSink::default();
            rules::check(&context, &mut findings);
            let findings = findings.finish();
            (context.clue(), (!findings.is_empty()).then(|| Arc::new(findings)))
        });
        for (&line, (clue, findings)) in lines.iter().zip(results) {
            let line = &mut self.lines[line as usize];
            self.evidence.remove(line.clue);
            self.evidence.add(clue);
            (line.clue, line.findings) = (clue, findings);
        }
    }

    /// Clues do not depend on the dialect, so one more round settles it.
    fn follow_dialect(&mut self) {
        let dialect = self.evidence.dialect(self.dialect_setting);
        if dialect != self.dialect {
            self.dialect = dialect;
            self.check(&(0..self.lines.len() as u32).collect::<Vec<_>>());
        }
    }
}

impl Line {
    fn new(parsed: ParsedLine, section: Section) -> Self {
        let mut names = NameFilter::default();
        parsed.visit_names(|name| names |= NameFilter::of(name));
        Self { parsed: Arc::new(parsed), section, names, clue: Clue::default(), findings: None }
    }

    fn points_at_other_lines(&self) -> bool {
        self.findings.as_ref().is_some_and(|all| all.iter().any(|one| !one.related.is_empty()))
    }
}
