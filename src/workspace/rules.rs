//! This module lists the rules of all domains.

use std::sync::LazyLock;

use crate::diagnostic::{ANALYSIS_INCOMPLETE, Rule, SYNTAX_ERROR};
use crate::text::message_format;
use crate::{acts, faults, fsm, matrix};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownRule(String);

pub fn by_domain() -> [(&'static str, &'static [&'static Rule]); 5] {
    static ANY_FILE: &[&Rule] = &[&SYNTAX_ERROR, &ANALYSIS_INCOMPLETE];
    [
        ("Any file", ANY_FILE),
        ("Models", acts::RULES),
        ("Faults", faults::RULES),
        ("Matrices", matrix::rules::RULES),
        ("Machines", fsm::RULES),
    ]
}

pub fn all() -> &'static [&'static Rule] {
    static ALL: LazyLock<Vec<&Rule>> =
        LazyLock::new(|| by_domain().map(|(_, rules)| rules).concat());
    &ALL
}

pub fn find(code: &str) -> Result<&'static Rule, UnknownRule> {
    find_index(code).map(|index| all()[index])
}

pub(super) fn find_index(code: &str) -> Result<usize, UnknownRule> {
    all().iter().position(|rule| rule.code.eq_ignore_ascii_case(code)).ok_or_else(|| {
        let hint = message_format::suggest_similar_names(code, all().iter().map(|rule| rule.code));
        UnknownRule(format!("there is no rule `{code}`{hint}"))
    })
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::fixture::Fixture;

    /// Returns the fenced block after `label` in the explanation of `rule`. A block without file
    /// names is one file of its language.
    fn parse_example(rule: &Rule, label: &str) -> Fixture {
        let explanation = rule.explanation();
        let (_, after) = explanation.split_once(&format!("\n{label}\n\n```")).expect(rule.code);
        let (language, body) = after.split("```").next().unwrap().split_once('\n').unwrap();
        let name = if body.starts_with("//- ") {
            String::new()
        } else {
            format!("//- example.{language}\n")
        };
        Fixture::new(&(name + body))
    }

    #[test]
    fn each_bad_example_breaks_its_rule_and_each_good_one_breaks_none() {
        // An example that exceeds a budget would be too large for the manual.
        for &rule in all().iter().filter(|&&rule| rule != &ANALYSIS_INCOMPLETE) {
            let bad = parse_example(rule, "Bad:").diagnostics();
            assert!(
                bad.iter().any(|diagnostic| diagnostic.rule == rule),
                "{}: {bad:#?}",
                rule.code
            );
            assert_eq!(parse_example(rule, "Good:").diagnostics(), [], "{}", rule.code);
        }
    }

    #[test]
    fn the_manual_is_current() {
        let mut manual = String::from(
            "# Rules\n\n\
             <!-- Generated from the rules' doc comments by `UPDATE_EXPECT=1 cargo test`. -->\n\n\
             `faultsmith explain CODE` prints the same text. The [settings](settings.md) can change a\n\
             rule's level or turn it off. In an example, `//- name` starts a file.\n",
        );
        for (domain, rules) in by_domain() {
            write!(manual, "\n## {domain}\n\n| Code | Level | Finds |\n|---|---|---|\n").unwrap();
            for rule in rules {
                let code = rule.code;
                let level = rule.severity.name();
                writeln!(manual, "| [`{code}`](#{code}) | {level} | {} |", rule.summary()).unwrap();
            }
            for rule in rules {
                write!(manual, "\n### {}\n\n{}", rule.code, rule.explanation()).unwrap();
            }
        }
        expect_test::expect_file!["../../docs/rules.md"].assert_eq(&manual);
    }
}
