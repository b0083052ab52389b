//! Checks the methods against every mutant of small pairs. A mutant is a table here, and runs by
//! the definitions alone.

use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::fixture::seeded_config;
use crate::fsm::brute_force::subject;
use crate::fsm::derive::{self, Method, Options};
use crate::fsm::{Drawing, Input, Machine, State, Subject};

/// For each cell of the head, what it gives the tail.
type Outputs = Vec<Option<Input>>;
/// The states of the head, the right tail and the mutant's tail.
type Triple = [State; 3];

/// A head of one input bit and `bits` output bits, and a tail that may be partial and have `-` outputs.
fn pairs(head_states: usize, bits: usize) -> impl Strategy<Value = Subject> {
    let table = |states: usize, bits: usize, outputs: Vec<String>| {
        let cell = prop::option::weighted(0.93, (0..states, prop::sample::select(outputs)));
        prop::collection::vec(cell, states << bits).prop_filter_map("starts", move |cells| {
            let rows = cells.iter().enumerate().filter_map(|(cell, step)| {
                let (target, output) = step.as_ref()?;
                Some(format!(
                    "{:0bits$b} s{} s{target} {output}\n",
                    cell % (1 << bits),
                    cell >> bits
                ))
            });
            cells[..1 << bits].iter().all(Option::is_some).then(|| rows.collect::<String>())
        })
    };
    let signals = (0..1 << bits).map(|signal| format!("{signal:0bits$b}")).collect();
    let outputs = ["0", "0", "0", "0", "0", "1", "1", "1", "-"].map(String::from).into();
    (table(head_states, 1, signals), table(3, bits, outputs))
        .prop_map(|(head, tail)| subject(&head, Some(&tail)))
}

fn small_pairs() -> impl Strategy<Value = Subject> {
    prop_oneof![pairs(4, 1), pairs(2, 2)]
}

fn mutants(system: &System) -> Vec<Outputs> {
    system.head.cells().fold(vec![Vec::new()], |starts, (state, input)| {
        let choices: Vec<_> = match system.head.step(state, input) {
            Some(_) => system.tail.inputs().map(Some).collect(),
            None => vec![None],
        };
        let longer = |start: &Outputs| {
            choices.iter().map(|&last| [&start[..], &[last]].concat()).collect::<Vec<_>>()
        };
        starts.iter().flat_map(longer).collect()
    })
}

/// An error where the outputs differ, and nothing where something is unspecified.
fn step(
    system: &System,
    mutant: &Outputs,
    [head, right, wrong]: Triple,
    input: Input,
) -> Option<Result<Triple, ()>> {
    let right = system.tail.step(right, system.signal(head, input)?)?;
    let wrong = system.tail.step(wrong, mutant[system.head.cell(head, input)]?)?;
    let mut outputs = [right, wrong].map(|step| system.tail.output_name(step.output));
    outputs.sort_unstable();
    Some(if outputs == ["0", "1"] {
        Err(())
    } else {
        Ok([system.head.after(head, &[input]), right.target, wrong.target])
    })
}

fn changes_the_composition(system: &System, mutant: &Outputs) -> bool {
    let (mut seen, mut stack) = (HashSet::new(), vec![[Machine::INITIAL; 3]]);
    while let Some(triple) = stack.pop() {
        for next in system.head.inputs().filter_map(|input| step(system, mutant, triple, input)) {
            let Ok(next) = next else { return true };
            stack.extend(seen.insert(next).then_some(next));
        }
    }
    false
}

fn fails(system: &System, mutant: &Outputs, test: &Test) -> bool {
    let end = test.iter().try_fold([Machine::INITIAL; 3], |triple, &input| {
        match step(system, mutant, triple, input) {
            Some(Ok(next)) => Ok(next),
            outcome => Err(outcome.is_some()),
        }
    });
    end == Err(true)
}

fn is_complete(system: &System, tests: &[Test]) -> bool {
    let survives = |mutant: &Outputs| {
        !tests.iter().any(|test| fails(system, mutant, test))
            && changes_the_composition(system, mutant)
    };
    !mutants(system).iter().any(survives)
}

/// The cells of the tail that the tests take.
fn tail_cells(system: &System, tests: &[Test]) -> HashSet<usize> {
    let mut cells = HashSet::new();
    for test in tests {
        test.iter().fold(Machine::INITIAL, |state, &input| {
            cells.extend(system.tail_cell(state, input));
            system.composition.step(state, input).unwrap().target
        });
    }
    cells
}

/// Whether every trace of a mutant that the composition specifies is one of the drawing's.
fn is_reduction(system: &System, mutant: &Outputs, drawing: &Drawing) -> bool {
    let (mut seen, mut stack) = (HashSet::new(), vec![(Machine::INITIAL, drawing.initial)]);
    while let Some((state, node)) = stack.pop() {
        for (input, step) in system.composition.transitions_from(state) {
            let signal = mutant[system.head.cell(system.head_state(state), input)].unwrap();
            let label = (node, system.head.input_name(input), system.tail.input_name(signal));
            let Some(edge) =
                drawing.edges.iter().find(|edge| (edge.from, &*edge.input, &*edge.output) == label)
            else {
                return false;
            };
            stack.extend(Some((step.target, edge.to)).filter(|&next| seen.insert(next)));
        }
    }
    true
}

fn tests_for(subject: &Subject, method: Method, faulty: Faulty) -> Vec<Test> {
    let suite =
        derive::derive(subject, Options { method, faulty, ..Options::default() }, &Task::default())
            .unwrap();
    assert!(suite.is_proved);
    suite.tests
}

proptest! {
    #![proptest_config(seeded_config(100))]

    #[test]
    fn no_mutant_of_the_head_survives(subject in small_pairs()) {
        for method in [Method::Complete, Method::Enumeration, Method::MutationMachine, Method::EmbeddedEquivalent] {
            prop_assert!(is_complete(subject.system().unwrap(), &tests_for(&subject, method, Faulty::Head)), "{method}");
        }
    }

    #[test]
    fn every_transition_of_the_tail_that_can_be_taken_is(subject in small_pairs()) {
        let system = subject.system().unwrap();
        let all: HashSet<_> = system.composition.transitions().filter_map(|(q, i, _)| system.tail_cell(q, i)).collect();
        for method in [Method::Complete, Method::EmbeddedEquivalent] {
            let either = tests_for(&subject, method, Faulty::Either);
            prop_assert!(is_complete(system, &either));
            prop_assert_eq!(&tail_cells(system, &either), &all);
            prop_assert_eq!(&tail_cells(system, &tests_for(&subject, method, Faulty::Tail)), &all);
        }
    }

    #[test]
    fn completeness_is_decided_as_enumeration_decides_it(subject in small_pairs(), cut in 0..4_usize) {
        let (system, mut tests) = (subject.system().unwrap(), tests_for(&subject, Method::Complete, Faulty::Head));
        tests.last_mut().into_iter().for_each(|last| last.truncate(last.len().saturating_sub(cut)));
        let found = survivor(system, &tests, Budget::default(), &Task::default()).unwrap();
        prop_assert_eq!(found.is_none(), is_complete(system, &tests));
    }

    #[test]
    fn the_reductions_of_the_embedded_equivalent_are_the_masked_mutants(subject in small_pairs(), is_reduced: bool) {
        let system = subject.system().unwrap();
        let embedded = |depth| embedded_equivalent(system, Embedding { is_reduced, depth }, &Task::default()).unwrap();
        let (whole, start) = (embedded(None), embedded(Some(2)));
        let pairs: Vec<_> = system.head.inputs().flat_map(|a| system.head.inputs().map(move |b| vec![a, b])).collect();
        for mutant in mutants(system) {
            prop_assert_eq!(is_reduction(system, &mutant, &whole), !changes_the_composition(system, &mutant));
            prop_assert_eq!(is_reduction(system, &mutant, &start), !pairs.iter().any(|test| fails(system, &mutant, test)));
        }
    }
}

/// The tail shows each input a step late.
const DELAY: &str = "0 zero zero 0\n1 zero one 0\n0 one zero 1\n1 one one 1\n";

#[test]
fn a_tour_of_the_head_misses_what_the_tail_holds_back() {
    let subject = subject("0 a a 0\n1 a a 1\n", Some(DELAY));
    let (system, tour) =
        (subject.system().unwrap(), tests_for(&subject, Method::Tour, Faulty::Head));
    assert!(!is_complete(system, &tour));
    let found = survivor(system, &tour, Budget::default(), &Task::default()).unwrap().unwrap();
    assert_eq!(found.faults, ["in `a` on `1`, the head outputs `0`, not `1`"]);
}

#[test]
fn the_reduced_form_drops_a_choice_that_is_bound_to_show() {
    let subject = subject("- a a 0\n", Some(DELAY));
    let states = |is_reduced| {
        let embedding = Embedding { is_reduced, depth: None };
        embedded_equivalent(subject.system().unwrap(), embedding, &Task::default()).unwrap().states
    };
    assert_eq!(states(false), ["a.zero.zero", "a.zero.one"]);
    assert_eq!(states(true), ["a.zero.zero"]);
}

#[test]
fn masked_faults_are_named() {
    let subject = subject("0 a a 00\n1 a a 10\n", Some("0- t t 0\n1- t t 1\n"));
    assert_eq!(
        masked_faults(subject.system().unwrap(), Faulty::Either, &Task::default()).unwrap(),
        [
            "in `a` on `0`, the head outputs `01`, not `00`",
            "in `a` on `1`, the head outputs `11`, not `10`",
            "in `t` on `01`, the tail's output is wrong",
            "in `t` on `11`, the tail's output is wrong",
        ]
    );
}
