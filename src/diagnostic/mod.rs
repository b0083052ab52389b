//! This module defines rules, the diagnostics that they report, and their fixes.

mod analysis_incomplete;
mod rule;
mod sink;
mod syntax_error;

pub use analysis_incomplete::ANALYSIS_INCOMPLETE;
pub(crate) use rule::rule;
pub use rule::{Rule, Severity};
pub use sink::{DiagnosticBuilder, DiagnosticSink};
pub use syntax_error::SYNTAX_ERROR;

use crate::text::{Change, Location};

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub location: Location,
    /// The message must be self-contained, because some editors show no context with it.
    pub message: String,
    pub related: Vec<RelatedLocation>,
    /// This is empty unless fixes were requested: see [`DiagnosticSink::with_fixes`].
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    /// Returns a copy of this diagnostic that starts on `line`.
    pub fn on_line(&self, line: u32) -> Self {
        let mut moved = self.clone();
        moved.location.span = moved.location.span.moved_to_line(line);
        moved
    }
}

/// A `RelatedLocation` is another location that explains a diagnostic.
#[derive(Clone, Debug, PartialEq)]
pub struct RelatedLocation {
    pub location: Location,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub change: Change,
    /// A safe fix is the only correct one and preserves semantics, so it may be applied without
    /// review.
    pub is_safe: bool,
}

impl Fix {
    pub fn safe(title: impl Into<String>, change: Change) -> Self {
        Self { title: title.into(), change, is_safe: true }
    }

    /// Creates a fix that the user has to choose, such as a guessed name or a deletion.
    pub fn suggestion(title: impl Into<String>, change: Change) -> Self {
        Self { title: title.into(), change, is_safe: false }
    }
}
