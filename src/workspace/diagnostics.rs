//! This module collects a file's diagnostics from every domain, and applies the configured
//! severities.

use std::path::Path;

use super::{Content, Workspace};
use crate::diagnostic::{Diagnostic, DiagnosticSink, Rule};
use crate::text::{Location, message_format};
use crate::{acts, faults, matrix};

/// One real model has 7,700 diagnostics of one rule, and editors stall on so many.
const MAX_SHOWN_PER_RULE: usize = 100;

/// Past that limit, only this many diagnostics keep their related locations, which make up most of
/// the data sent.
const MAX_WITH_RELATED: usize = 5;

/// A `LineDiagnostic` pairs a stored diagnostic with the line on which it now starts.
type LineDiagnostic<'a> = (u32, &'a Diagnostic);

impl Workspace {
    /// Returns every diagnostic of `path`, in text order.
    pub fn diagnostics(&self, path: &Path) -> Vec<Diagnostic> {
        self.apply_levels(
            path,
            self.with_diagnostics(path, |entries| entries.into_iter().map(clone_at_line).collect()),
        )
    }

    /// Returns the diagnostics of `path` that are nearest to `line` for each rule, and one that
    /// counts the omitted ones.
    pub fn diagnostics_near(&self, path: &Path, line: u32) -> Vec<Diagnostic> {
        let shown = self.with_diagnostics(path, |entries| {
            let mut by_rule: Vec<(&Rule, Vec<LineDiagnostic<'_>>)> = Vec::new();
            for entry @ (_, diagnostic) in entries {
                match by_rule.iter_mut().find(|(rule, _)| *rule == diagnostic.rule) {
                    Some((_, group)) => group.push(entry),
                    None => by_rule.push((diagnostic.rule, vec![entry])),
                }
            }
            by_rule.into_iter().flat_map(|(_, group)| select_nearest(group, line)).collect()
        });
        self.apply_levels(path, shown)
    }

    /// Returns the diagnostics on the lines of `location`, with their fixes.
    pub fn diagnostics_with_fixes(&self, location: &Location) -> Vec<Diagnostic> {
        let Some(document) = self.document(&location.path) else { return Vec::new() };
        let mut sink = DiagnosticSink::with_fixes_on_lines_of(location.clone());
        match document.content() {
            Content::Model(model) => {
                model.check_lines(location.span.start.line..location.span.end.line + 1, &mut sink);
            }
            Content::Machine(machine) => machine.check(&mut sink),
            Content::Faults(_) => {
                if let Some(version) = self.find_enclosing_version(&location.path) {
                    faults::check(version, &mut sink);
                }
                self.check_exposure(&location.path, &mut sink);
            }
            Content::XmlModel(_)
            | Content::Matrix(_)
            | Content::SavedColumns(_)
            | Content::Universe(_)
            | Content::Shard
            | Content::Settings(_)
            | Content::Unrelated => {}
        }
        let mut diagnostics = sink.finish();
        if let Content::Model(model) = document.content() {
            let on_lines = document
                .background_diagnostics()
                .iter()
                .filter(|diagnostic| diagnostic.location.span.shares_a_line_with(location.span));
            diagnostics.extend(on_lines.map(|diagnostic| Diagnostic {
                fixes: Vec::from_iter(acts::find_background_fix(model, diagnostic)),
                ..diagnostic.clone()
            }));
        }
        diagnostics.retain(|diagnostic| {
            diagnostic.location.path == location.path
                && diagnostic.location.span.shares_a_line_with(location.span)
        });
        self.apply_levels(&location.path, diagnostics)
    }

    fn with_diagnostics<R: Default>(
        &self,
        path: &Path,
        callback: impl FnOnce(Vec<LineDiagnostic<'_>>) -> R,
    ) -> R {
        let Some(document) = self.document(path) else { return R::default() };
        let mut sink = DiagnosticSink::default();
        let mut entries = Vec::new();
        let mut stored: &[Diagnostic] = &[];
        match document.content() {
            Content::Model(model) => entries.extend(model.findings()),
            Content::Machine(machine) => machine.check(&mut sink),
            Content::Faults(_) => {
                let checked = self.versions.find_enclosing(path);
                stored = checked
                    .and_then(|checked| checked.diagnostics.get(path))
                    .map_or(&[], Vec::as_slice);
                self.check_exposure(path, &mut sink);
            }
            Content::Matrix(_) => {
                if let Some(labelled) = self.matrix(path) {
                    matrix::rules::check_matrix(&labelled, &mut sink);
                }
            }
            Content::Universe(universe) => matrix::rules::check_universe(universe, &mut sink),
            Content::XmlModel(xml) => stored = xml.findings(),
            Content::Settings(Err(error)) => stored = std::slice::from_ref(error),
            Content::Settings(Ok(_))
            | Content::SavedColumns(_)
            | Content::Shard
            | Content::Unrelated => {}
        }
        let computed = sink.finish();
        let others = computed.iter().chain(stored).chain(document.background_diagnostics());
        entries.extend(others.map(|diagnostic| (diagnostic.location.span.start.line, diagnostic)));
        callback(entries)
    }

    fn apply_levels(&self, path: &Path, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if !diagnostics.is_empty() {
            let settings = self.settings(path);
            diagnostics.retain_mut(|diagnostic| settings.apply_level(diagnostic));
            diagnostics
                .sort_by_key(|diagnostic| (diagnostic.location.span.start, diagnostic.severity));
        }
        diagnostics
    }
}

fn clone_at_line((line, diagnostic): LineDiagnostic<'_>) -> Diagnostic {
    diagnostic.on_line(line)
}

fn select_nearest(mut entries: Vec<LineDiagnostic<'_>>, line: u32) -> Vec<Diagnostic> {
    if entries.len() <= MAX_SHOWN_PER_RULE {
        return entries.into_iter().map(clone_at_line).collect();
    }
    let omitted_count =
        message_format::pluralize(entries.len() - MAX_SHOWN_PER_RULE, "more diagnostic");
    let get_distance =
        |&(start_line, _): &LineDiagnostic<'_>| (start_line.abs_diff(line), start_line);
    entries.select_nth_unstable_by_key(MAX_SHOWN_PER_RULE, get_distance);
    entries.truncate(MAX_SHOWN_PER_RULE + 1);
    entries.sort_by_key(get_distance);

    let mut shown: Vec<_> = entries.into_iter().map(clone_at_line).collect();
    for diagnostic in &mut shown[MAX_WITH_RELATED..] {
        diagnostic.related.clear();
    }
    let summary = &mut shown[MAX_SHOWN_PER_RULE];
    summary.message = format!(
        "{omitted_count} of `{}` in this file; `faultsmith check` lists them all",
        summary.rule.code
    );
    shown
}
