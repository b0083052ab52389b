use serde::{Deserialize, Serialize};

/// The variants are ordered from the most severe to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    pub(crate) doc_lines: &'static [&'static str],
}

/// Declares a rule. Its doc comment is what `faultsmith explain` and the manual print: a summary
/// line, the reason, and examples under `Bad:` and `Good:`, which run as tests.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:ident = $code:literal, $severity:ident) => {
        $(#[doc = $doc])+
        pub static $name: $crate::diagnostic::Rule = $crate::diagnostic::Rule {
            code: $code,
            severity: $crate::diagnostic::Severity::$severity,
            doc_lines: &[$($doc),+],
        };
    };
}
pub(crate) use rule;

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Hint => "hint",
        }
    }
}

impl Rule {
    pub fn summary(&self) -> &'static str {
        self.doc_lines[0].trim()
    }

    /// Returns the rule's whole doc comment, in Markdown.
    pub fn explanation(&self) -> String {
        self.doc_lines.iter().flat_map(|line| [line.trim_prefix(' '), "\n"]).collect()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
