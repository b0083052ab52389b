//! The rules on a model.
//!
//! A quick rule looks at one line. Its findings may depend on that line's text, the dialect, and the
//! declarations and labels that it names, since only a change to those runs it again. A slow rule looks
//! at the whole model, in the background.

mod ambiguous_name;
mod ambiguous_precedence;
mod arithmetic_error;
mod context;
mod dead_value;
mod duplicate_label;
mod duplicate_parameter;
mod duplicate_value;
mod invalid_relation;
mod invalid_test_row;
mod non_cnf_constraint;
mod redundant_constraint;
mod solving;
mod syntax_error;
mod type_mismatch;
mod undefined_parameter;
mod undefined_value;
mod unquoted_value;
mod unsatisfiable_model;
mod unsupported_in_dialect;
mod unused_auxiliary;

pub(super) use context::LineContext;
use solving::Solving;
pub(super) use solving::obstacle_to_tests;
pub use solving::{check_meaning, find_background_fix};

use crate::diagnostic::{DiagnosticSink, Rule};

pub static RULES: &[&Rule] = &[
    &undefined_parameter::RULE,
    &undefined_value::RULE,
    &duplicate_parameter::RULE,
    &duplicate_value::RULE,
    &duplicate_label::RULE,
    &type_mismatch::RULE,
    &invalid_relation::RULE,
    &non_cnf_constraint::RULE,
    &unsupported_in_dialect::RULE,
    &unquoted_value::RULE,
    &ambiguous_name::RULE,
    &ambiguous_precedence::RULE,
    &unsatisfiable_model::RULE,
    &dead_value::RULE,
    &invalid_test_row::RULE,
    &arithmetic_error::RULE,
    &redundant_constraint::RULE,
    &unused_auxiliary::RULE,
];

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    syntax_error::check(line, sink);
    duplicate_parameter::check(line, sink);
    duplicate_label::check(line, sink);
    // What a half-typed line means is a guess.
    if line.parsed.error.is_some() {
        return;
    }
    undefined_parameter::check(line, sink);
    undefined_value::check(line, sink);
    duplicate_value::check(line, sink);
    type_mismatch::check(line, sink);
    invalid_relation::check(line, sink);
    non_cnf_constraint::check(line, sink);
    unsupported_in_dialect::check(line, sink);
    unquoted_value::check(line, sink);
    ambiguous_name::check(line, sink);
    ambiguous_precedence::check(line, sink);
}
