//! This module defines the settings, which have the same names in `faultsmith.toml` and in an
//! editor.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use smol_str::SmolStr;

use super::rules;
use crate::acts::Dialect;
use crate::diagnostic::{Diagnostic, DiagnosticSink, SYNTAX_ERROR, Severity};
use crate::faults::naming::Initials;
use crate::matrix;
use crate::setting::declare_settings;
use crate::text::{Span, TextFile, file_name};

declare_settings! {
    #[derive(Clone, Debug, Default, PartialEq, Deserialize)]
    #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
    pub struct Settings {
        /// This dialect applies to models without a `-- dialect:` comment. If it is `None`, each
        /// model's dialect is inferred.
        pub dialect: Option<Dialect>,
        /// These initials go into the ids of new faults.
        pub initials: Option<Initials>,
        /// This is the previous version of the program, for regression faults.
        pub since: Option<PathBuf> => resolve_paths,
        /// These features are defined when Java is written.
        pub define: Option<BTreeSet<SmolStr>>,
        pub matrix: matrix::Options => resolve_paths,
        pub rules: BTreeMap<RuleCode, Level>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct RuleCode(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Info,
    Hint,
    Off,
}

impl Settings {
    pub const FILE_NAME: &str = "faultsmith.toml";

    pub fn is_file(path: &Path) -> bool {
        file_name(path) == Self::FILE_NAME
    }

    pub(super) fn parse(file: &TextFile) -> Result<Self, Diagnostic> {
        let settings: Result<Self, _> = toml::from_str(&file.text.to_string());
        settings
            .map(|settings| settings.relative_to(file.path.parent().unwrap_or(&file.path)))
            .map_err(|error| {
                let bytes = error.span().unwrap_or_default();
                let span =
                    Span::new(file.text.position(bytes.start), file.text.position(bytes.end));
                let message = format!("invalid settings: {}", error.message().trim());
                let mut sink = DiagnosticSink::default();
                sink.report(&SYNTAX_ERROR, file.at(span), message);
                sink.finish().remove(0)
            })
    }

    /// Returns these settings with their relative paths resolved against `directory`.
    pub fn relative_to(mut self, directory: &Path) -> Self {
        self.resolve_paths(directory);
        self
    }

    pub fn features(&self) -> BTreeSet<SmolStr> {
        self.define.clone().unwrap_or_default()
    }

    /// Sets the severity of `diagnostic` to its rule's configured level, and returns whether the
    /// rule is enabled.
    pub(super) fn apply_level(&self, diagnostic: &mut Diagnostic) -> bool {
        let configured =
            self.rules.iter().find(|(code, _)| rules::all()[code.0] == diagnostic.rule);
        diagnostic.severity = match configured.map(|(_, level)| level) {
            None => diagnostic.severity,
            Some(Level::Error) => Severity::Error,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Info) => Severity::Info,
            Some(Level::Hint) => Severity::Hint,
            Some(Level::Off) => return false,
        };
        true
    }
}

impl TryFrom<String> for RuleCode {
    type Error = rules::UnknownRule;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        rules::find_index(&code).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Fixture, check};

    fn parse_settings(text: &str) -> Settings {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn an_override_replaces_only_the_settings_that_it_sets() {
        let mut settings = parse_settings(
            "dialect = 'acts'\nsince = 'a'\nmatrix = { jobs = 1, build = 'make', program = 'p' }\n\
             rules = { dead-value = 'off', duplicate-value = 'off' }",
        );
        settings.override_with(&parse_settings(
            "since = 'b'\nmatrix.jobs = 2\nrules.dead-value = 'hint'",
        ));
        let expected = parse_settings(
            "dialect = 'acts'\nsince = 'b'\nmatrix = { jobs = 2, build = 'make', program = 'p' }\n\
             rules = { dead-value = 'hint', duplicate-value = 'off' }",
        );
        assert_eq!(settings, expected);
    }

    #[test]
    fn program_and_command_override_each_other() {
        let mut settings = parse_settings("matrix.program = 'p'");
        for text in ["matrix.command = 'c'", "matrix.program = 'q'"] {
            settings.override_with(&parse_settings(text));
            assert_eq!(settings, parse_settings(text));
        }
    }

    #[test]
    fn every_path_but_the_program_is_resolved() {
        let text = "since = 'a'\nmatrix = { copy = ['b'], output = 'c', program = 'd' }";
        let Settings { since, matrix, .. } = parse_settings(text).relative_to(&Fixture::path(""));
        let resolve_name = |name| crate::text::disk::canonical_path(&Fixture::path(name));
        assert_eq!(since, Some(resolve_name("a")));
        assert_eq!(matrix.copy, Some(vec![resolve_name("b")]));
        assert_eq!(matrix.output, Some(resolve_name("c")));
        assert_eq!(matrix.program, Some("d".into()));
    }

    #[test]
    fn the_workspace_finds_its_first_invalid_settings_file() {
        let valid_file = ("a/faultsmith.toml", "dialect = 'acts'");
        assert_eq!(Fixture::from_files([valid_file]).workspace.find_settings_error(), None);

        let fixture = Fixture::from_files([
            valid_file,
            ("b/faultsmith.toml", "\ndialect = 1"),
            ("c/faultsmith.toml", "["),
        ]);
        let error = fixture.workspace.find_settings_error().unwrap();
        assert_eq!(*error.location.path, *Fixture::path("b/faultsmith.toml"));
        assert_eq!(error.location.span.start.line, 1);
    }

    #[test]
    fn the_nearest_file_applies() {
        let model = "[Parameter]\np (int) : 1, 1\n";
        let fixture = Fixture::from_files([
            ("faultsmith.toml", "[rules]\nduplicate-value = \"hint\""),
            ("a/m.acts", model),
            ("b/faultsmith.toml", "rules.duplicate-value = \"off\""),
            ("b/c/m.acts", model),
        ]);
        assert_eq!(
            fixture.diagnostics().iter().map(|diagnostic| diagnostic.severity).collect::<Vec<_>>(),
            [Severity::Hint]
        );
    }

    #[test]
    fn an_error_is_reported_at_its_location() {
        check(
            r#"
//- faultsmith.toml
[rules]
duplicate-valeu = "off"
^^^^^^^^^^^^^^^ syntax-error: invalid settings: there is no rule `duplicate-valeu`; did you mean `duplicate-value`?
"#,
        );
    }
}
