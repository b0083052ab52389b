//! The rules on a machine.

mod conflicting_transitions;
mod cube_width;
mod dead_end_state;
mod equivalent_states;
mod guessed_initial_state;
mod header_mismatch;
mod incomplete_state;
mod syntax_error;
mod undefined_state;
mod unreachable_state;

pub(super) use conflicting_transitions::Conflicts;

use super::StateGraph;
use super::dot::Graph;
use super::kiss2::{Behaviour, Table, Unfinished};
use crate::diagnostic::{ANALYSIS_INCOMPLETE, Diagnostic, DiagnosticSink, Fix, Rule};
use crate::task::{Cancelled, Task};
use crate::text::{Change, Span, TextEdit, message_format};

pub static RULES: &[&Rule] = &[
    &conflicting_transitions::RULE,
    &cube_width::RULE,
    &undefined_state::RULE,
    &header_mismatch::RULE,
    &unreachable_state::RULE,
    &dead_end_state::RULE,
    &incomplete_state::RULE,
    &equivalent_states::RULE,
    &guessed_initial_state::RULE,
];

pub fn is_conflict(finding: &Diagnostic) -> bool {
    finding.rule == &conflicting_transitions::RULE
}

/// The rules on KISS2 that are quick enough for every keystroke.
pub fn check_table(table: &Table<'_>, sink: &mut DiagnosticSink) {
    syntax_error::check_table(table, sink);
    cube_width::check(table, sink);
    undefined_state::check(table, sink);
    header_mismatch::check(table, sink);
    check_any_format(table, sink);
}

/// The rules on DOT that are quick enough for every keystroke.
pub fn check_graph(graph: Graph<'_>, sink: &mut DiagnosticSink) {
    syntax_error::check_graph(graph, sink);
    guessed_initial_state::check(graph, sink);
    check_any_format(&graph, sink);
}

/// The rules on DOT that need each state's behaviour on every input.
pub fn check_graph_behaviour(
    graph: Graph<'_>,
    sink: &mut DiagnosticSink,
    task: &Task,
) -> Result<(), Cancelled> {
    incomplete_state::check(&graph, graph.missing_input(), sink);
    equivalent_states::check(&graph, || graph.equivalence_classes(task), sink)
}

/// The rules on KISS2 that need each state's behaviour on every input.
pub fn check_table_behaviour(
    table: &Table<'_>,
    sink: &mut DiagnosticSink,
    task: &Task,
) -> Result<(), Cancelled> {
    let outcome = Behaviour::new(table, task).and_then(|mut behaviour| {
        let missing = |state| Some(behaviour.unspecified_inputs(state)?.text(table.input_width()));
        incomplete_state::check(table, missing, sink);
        equivalent_states::check(table, || behaviour.equivalence_classes(task), sink)
    });
    match outcome {
        Err(Unfinished::Cancelled(cancelled)) => return Err(cancelled),
        Err(reason) => {
            let message = format!("incomplete and equivalent states may be missed: {reason}");
            sink.report(&ANALYSIS_INCOMPLETE, table.file().at(Span::default()), message);
        }
        Ok(()) => {}
    }
    Ok(())
}

fn check_any_format(graph: &impl Conflicts, sink: &mut DiagnosticSink) {
    conflicting_transitions::check(graph, sink);
    dead_end_state::check(graph, sink);
    unreachable_state::check(graph, sink);
}

/// Offers the nearest states that have transitions, for the name at `span`.
fn respellings(graph: &impl StateGraph, name: &str, span: Span) -> Vec<Fix> {
    let candidates = graph.states().filter(|&state| graph.has_transitions(state));
    let respell = |near| {
        let change = Change::from_edit(graph.file(), TextEdit::replace(span, graph.spelling(near)));
        Fix::suggestion(format!("Change to `{near}`"), change)
    };
    message_format::find_similar_names(name, candidates.map(|state| graph.name(state)))
        .into_iter()
        .map(respell)
        .collect()
}
