//! Suites for a machine whose outputs are observed.

use super::separators::{MAX_PAIRED_STATES, Separators};
use super::traversal::{self, Identification};
use super::{Claim, DeriveError, MAX_STEPS, Method, Options, Stop, convergence, tour};
use crate::fsm::Machine;
use crate::fsm::sequences::{self, Test};
use crate::task::{Cancelled, Task};
use crate::text::message_format;

pub(super) fn derive(
    machine: &Machine,
    options: Options,
    task: &Task,
) -> Result<Claim, DeriveError> {
    if options.method == Method::Tour {
        let transitions =
            message_format::pluralize(machine.transitions().count(), "reachable transition");
        let guarantee = format!("no shorter suite takes the machine's {transitions}");
        return Ok(Claim::proved(tour::shortest_tour(machine, task)?, guarantee));
    }
    let minimal = machine.minimized();
    let [written, needed] = state_counts(machine, &minimal);
    // The methods count only the states that can be left, so a dead end is like an extra one.
    let dead_ends = needed - minimal.states().filter(|&state| minimal.can_leave(state)).count();
    let widened =
        Options { extra_states: options.extra_states.saturating_add(dead_ends), ..options };
    let bound = needed.saturating_add(options.extra_states);
    let separators =
        Separators::new(&minimal, task).map_err(|stop| refusal(&stop, None, options))?;
    let mut tests = complete(&separators, widened, task)
        .map_err(|stop| refusal(&stop, Some(&separators), options))?;
    if minimal.states().len() < machine.states().len() {
        let label = |state, input| Some(machine.cell(state, input));
        sequences::take_every_label(machine, &mut tests, machine.cell_count(), label, task)?;
    }

    let guarantee = format!(
        "fails every implementation of at most {} that differs on a specified input sequence",
        message_format::pluralize(bound, "state"),
    );
    let remark = (bound < written).then(|| {
        format!(
            "the {written} reachable states merge into {needed}; `--extra-states {}` would cover an \
             implementation of the written size",
            written - needed,
        )
    });
    Ok(Claim { remarks: Vec::from_iter(remark), ..Claim::proved(tests, guarantee) })
}

/// As written, and after merging. An unspecified target is no state.
pub(super) fn state_counts(machine: &Machine, minimal: &Machine) -> [usize; 2] {
    let real = || machine.states().filter(|&state| !machine.is_nowhere(state));
    let leavable = minimal.states().filter(|&state| minimal.can_leave(state)).count();
    [real().count(), leavable + usize::from(real().any(|state| !machine.can_leave(state)))]
}

fn complete(separators: &Separators<'_>, options: Options, task: &Task) -> Result<Vec<Test>, Stop> {
    // Each method holds the way to every state.
    if separators.machine.access_tree().total_length() > MAX_STEPS {
        return Err(Stop::TooLong);
    }
    let traverse = |how| traversal::suite(separators, how, options.extra_states, task);
    match options.method {
        Method::W => traverse(Identification::Whole),
        Method::Wp => traverse(Identification::Partial),
        Method::Complete
            if separators.is_total() && options.extra_states <= convergence::MAX_EXTRA_STATES =>
        {
            convergence::shortest_suite(separators, options.extra_states, options.seed, task)
        }
        _ => traverse(Identification::Harmonized),
    }
}

fn refusal(stop: &Stop, separators: Option<&Separators<'_>>, options: Options) -> DeriveError {
    let (method, millions) = (options.method, MAX_STEPS / 1_000_000);
    let is_total = separators.is_some_and(Separators::is_total);
    let other = if is_total && method != Method::Complete {
        "`complete` may, and `tour`"
    } else {
        "`tour`"
    };
    let reason = match stop {
        Stop::Cancelled => return Cancelled.into(),
        Stop::TooManyStates if is_total => format!("takes at most {MAX_PAIRED_STATES} states"),
        Stop::TooManyStates => {
            format!(
                "takes at most {MAX_PAIRED_STATES} states where some input or output is unspecified"
            )
        }
        Stop::TooLong if is_total => {
            format!(
                "would need over {millions} million steps with {}",
                message_format::pluralize(options.extra_states, "extra state")
            )
        }
        Stop::TooLong => format!(
            "would need over {millions} million steps, because unspecified inputs or outputs leave some \
             states impossible to tell apart"
        ),
    };
    DeriveError::Refused(format!("the method `{method}` {reason}; {other} can take this machine"))
}
