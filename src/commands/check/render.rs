//! The formats that `check` prints.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rayon::prelude::*;
use serde::Serialize;

use super::region::{Region, get_text};
use super::sarif;
use crate::commands::environment::Environment;
use crate::diagnostic::{Diagnostic, Severity};
use crate::text::{Location, Position, Span};
use crate::workspace::Workspace;

/// Computing a fix runs the rules again, so only this many diagnostics list their fixes.
const MAX_DIAGNOSTICS_WITH_FIXES: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With excerpts of the source
    #[default]
    Human,
    /// One line per diagnostic
    Short,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Serialize)]
struct DiagnosticRecord<'a> {
    path: String,
    code: &'a str,
    severity: Severity,
    message: &'a str,
    #[serde(flatten)]
    region: Region,
}

pub fn render(
    workspace: &Workspace,
    diagnostics: &[Diagnostic],
    format: Format,
    use_color: bool,
    environment: &Environment<'_>,
) -> String {
    let records = diagnostics.iter().map(|diagnostic| DiagnosticRecord {
        path: environment.format_path(&diagnostic.location.path),
        code: diagnostic.rule.code,
        severity: diagnostic.severity,
        message: &diagnostic.message,
        region: Region::new(workspace, &diagnostic.location),
    });
    match format {
        Format::Human => {
            let renderer = if use_color { Renderer::styled() } else { Renderer::plain() };
            let excerpts = diagnostics.par_iter().enumerate().map(|(index, diagnostic)| {
                let has_fixes = index < MAX_DIAGNOSTICS_WITH_FIXES;
                let fixes =
                    if has_fixes { list_fix_titles(workspace, diagnostic) } else { Vec::new() };
                renderer.render(&[create_group(workspace, diagnostic, &fixes, environment)])
                    + "\n\n"
            });
            excerpts.collect()
        }
        Format::Short => records.map(|record| record.render_line()).collect(),
        Format::Json => {
            let records: Vec<_> = records.collect();
            serde_json::to_string_pretty(&records).expect("strings and numbers serialize") + "\n"
        }
        Format::Sarif => {
            format!(
                "{:#}\n",
                sarif::create_log(workspace, diagnostics, &environment.working_directory)
            )
        }
    }
}

impl DiagnosticRecord<'_> {
    fn render_line(&self) -> String {
        let Self { path, region: Region { line, column, .. }, code, .. } = self;
        let message = annotate_snippets::normalize_untrusted_str(self.message);
        format!("{path}:{line}:{column}: {}[{code}]: {message}\n", self.severity.name())
    }
}

fn list_fix_titles(workspace: &Workspace, diagnostic: &Diagnostic) -> Vec<String> {
    workspace
        .diagnostics_with_fixes(&diagnostic.location)
        .into_iter()
        .filter(|other| other.rule == diagnostic.rule && other.location == diagnostic.location)
        .flat_map(|other| other.fixes)
        .map(|fix| fix.title)
        .collect()
}

/// Creates the title, the source excerpts and the fixes of `diagnostic`.
fn create_group<'a>(
    workspace: &Workspace,
    diagnostic: &'a Diagnostic,
    fix_titles: &[String],
    environment: &Environment<'_>,
) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::INFO.with_name("hint"),
    };
    let create_excerpt = |location: &Location, kind: AnnotationKind, label: Option<&'a str>| {
        let text = get_text(workspace, location);
        let Span { start, end } = location.span;
        let first = Position::new(start.line, 0);
        let lines = text.slice(Span::new(first, Position::new(end.line, u32::MAX))).into_owned();
        let [from, to] = [start, end].map(|position| text.offset(position) - text.offset(first));
        Snippet::source(lines)
            .line_start(start.line as usize + 1)
            .path(environment.format_path(&location.path))
            .annotation(kind.span(from..to).label(label))
    };
    let related = diagnostic.related.iter().map(|related| {
        create_excerpt(&related.location, AnnotationKind::Context, Some(&related.message))
    });
    let fixes = fix_titles
        .iter()
        .map(|title| Level::HELP.message(annotate_snippets::normalize_untrusted_str(title)));
    level
        .primary_title(&diagnostic.message)
        .id(diagnostic.rule.code)
        .element(create_excerpt(&diagnostic.location, AnnotationKind::Primary, None))
        .elements(related)
        .elements(fixes)
}
