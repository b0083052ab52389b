use super::{Diagnostic, Fix, RelatedLocation, Rule, Severity};
use crate::text::Location;

/// A `DiagnosticSink` collects the diagnostics that rules report.
///
/// A fix can cost far more than its diagnostic, and a keystroke needs none. So a rule passes its
/// fixes as closures, which run only if fixes were requested.
#[derive(Default)]
pub struct DiagnosticSink {
    diagnostics: Vec<Diagnostic>,
    fix_scope: FixScope,
}

/// A `DiagnosticBuilder` adds details to a diagnostic that was just reported.
pub struct DiagnosticBuilder<'a> {
    diagnostic: &'a mut Diagnostic,
    computes_fixes: bool,
}

#[derive(Default)]
enum FixScope {
    #[default]
    None,
    Lines(Location),
    All,
}

impl DiagnosticSink {
    pub fn with_fixes() -> Self {
        Self { fix_scope: FixScope::All, ..Self::default() }
    }

    pub fn with_fixes_on_lines_of(location: Location) -> Self {
        Self { fix_scope: FixScope::Lines(location), ..Self::default() }
    }

    pub fn report(
        &mut self,
        rule: &'static Rule,
        location: Location,
        message: impl Into<String>,
    ) -> DiagnosticBuilder<'_> {
        let computes_fixes = match &self.fix_scope {
            FixScope::None => false,
            FixScope::Lines(requested) => {
                requested.span.shares_a_line_with(location.span) && requested.path == location.path
            }
            FixScope::All => true,
        };
        let diagnostic = self.diagnostics.push_mut(Diagnostic {
            rule,
            severity: rule.severity,
            location,
            message: message.into(),
            related: Vec::new(),
            fixes: Vec::new(),
        });
        DiagnosticBuilder { diagnostic, computes_fixes }
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.diagnostics
    }
}

impl DiagnosticBuilder<'_> {
    pub fn severity(self, severity: Severity) -> Self {
        self.diagnostic.severity = severity;
        self
    }

    pub fn related(self, location: Location, message: impl Into<String>) -> Self {
        self.diagnostic.related.push(RelatedLocation { location, message: message.into() });
        self
    }

    pub fn fix(self, fix: impl FnOnce() -> Fix) -> Self {
        self.fixes(|| [fix()])
    }

    pub fn fixes<I: IntoIterator<Item = Fix>>(self, fixes: impl FnOnce() -> I) -> Self {
        if self.computes_fixes {
            self.diagnostic.fixes.extend(fixes());
        }
        self
    }
}
