use proptest::prelude::*;

use super::*;
use crate::fixture::seeded_config;
use crate::fsm::brute_force::{
    full_machines, machine_of, machines, open_ended_machines, subject, surviving_mutant,
    takes_every_transition,
};
use crate::fsm::{Machine, SuiteFormat};

const COMPLETE: [Method; 4] = [Method::Complete, Method::W, Method::Wp, Method::Hsi];

fn tests_for(machine: &Machine, method: Method, extra_states: usize) -> Vec<Test> {
    alone::derive(machine, Options { method, extra_states, ..Options::default() }, &Task::default())
        .unwrap()
        .tests
}

fn check_complete(machine: &Machine, max_states: usize) -> Result<(), TestCaseError> {
    let needed = alone::state_counts(machine, &machine.minimized())[1];
    for (method, bound) in COMPLETE
        .into_iter()
        .flat_map(|m| (needed..=max_states.min(needed + 2)).map(move |b| (m, b)))
    {
        let tests = tests_for(machine, method, bound - needed);
        prop_assert!(takes_every_transition(machine, &tests), "{method}");
        prop_assert_eq!(
            surviving_mutant(machine, &tests, bound),
            None,
            "{} for {} states",
            method,
            bound
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded_config(60))]

    #[test]
    fn no_implementation_of_a_full_machine_survives(narrow in full_machines(4, 2), wide in full_machines(3, 3)) {
        check_complete(&narrow, 5)?;
        check_complete(&wide, 4)?;
    }

    #[test]
    fn no_implementation_with_any_targets_survives(machine in open_ended_machines(3, 2)) {
        check_complete(&machine, 4)?;
    }

    #[test]
    fn no_implementation_of_a_partial_machine_survives(narrow in machines(4, 2), wide in machines(3, 3)) {
        check_complete(&narrow, 4)?;
        check_complete(&wide, 3)?;
    }
}

#[test]
fn the_search_finds_survivors_of_weaker_suites() {
    let toggle = machine_of(2, &[Some((0, "0")), Some((1, "0")), Some((1, "1")), Some((0, "0"))]);
    assert_ne!(surviving_mutant(&toggle, &tests_for(&toggle, Method::Tour, 0), 2), None);
    for method in COMPLETE {
        assert_ne!(surviving_mutant(&toggle, &tests_for(&toggle, method, 0), 3), None);
    }
    let mut cut = tests_for(&toggle, Method::Complete, 1);
    cut.pop();
    assert_ne!(surviving_mutant(&toggle, &cut, 3), None);
}

fn derived(table: &str, method: Method, extra_states: usize) -> String {
    let (subject, options) =
        (subject(table, None), Options { method, extra_states, ..Options::default() });
    match derive(&subject, options, &Task::default()) {
        Ok(suite) => suite.render(SuiteFormat::Text),
        Err(error) => error.to_string(),
    }
}

#[test]
fn overlapping_rows_merge_and_an_unspecified_target_ends_a_test() {
    let suite = derived("- a b 1-\n0 a * -0\n1 b * 00\n", Method::Tour, 0);
    let mut tests: Vec<_> = suite.lines().filter(|line| !line.starts_with('#')).collect();
    tests.sort_unstable();
    assert!(tests == ["0/10", "1/1- 1/00"] || tests == ["0/10 1/00", "1/1-"], "{suite}");
}

#[test]
fn merged_states_keep_their_transitions_and_are_mentioned() {
    let suite = derived("- a b 0\n- b a 0\n", Method::Complete, 0);
    assert!(suite.contains("at most 1 state that"), "{suite}");
    assert!(suite.contains("the 2 reachable states merge into 1; `--extra-states 1`"), "{suite}");
    assert!(
        suite.contains("length 5 with resets") || suite.contains("length 6 with resets"),
        "{suite}"
    );
}

#[test]
fn an_unspecified_target_is_no_state_but_a_dead_end_is() {
    assert!(derived("0 a * 1\n1 a a 0\n", Method::Complete, 0).contains("at most 1 state that"));
    assert!(derived("0 a z 1\n1 a a 0\n", Method::Complete, 0).contains("at most 2 states that"));
}

#[test]
fn wide_inputs_take_one_vector_per_class() {
    let rest = "-".repeat(19);
    let suite = derived(&format!("0{rest} a a 0\n1{rest} a a 1\n"), Method::Tour, 0);
    assert!(suite.contains("2 input vectors: at least one for each class"), "{suite}");
}

#[test]
fn a_suite_too_large_to_write_is_refused() {
    for (method, extra_states) in COMPLETE.into_iter().flat_map(|m| [(m, 30), (m, usize::MAX)]) {
        let refusal = derived("0 a a 0\n1 a a 1\n", method, extra_states);
        assert!(refusal.contains("would need over 100 million steps"), "{refusal}");
        assert!(refusal.ends_with("`tour` can take this machine"), "{refusal}");
    }
}

#[test]
fn a_method_that_does_not_fit_names_one_that_does() {
    assert!(derived("- a a 0", Method::Enumeration, 0).ends_with("`--context`, or use `complete`"));
    assert!(
        derived("- a a 0", Method::Tour, 1).ends_with("`--method complete` with `--extra-states`")
    );
}
