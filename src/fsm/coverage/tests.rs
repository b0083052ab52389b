//! Each fault is written into a copy of the source here, and that copy is run by itself.

use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::fixture::seeded_config;
use crate::fsm::brute_force::subject;
use crate::fsm::kiss2::Kiss2;
use crate::fsm::{Input, WrittenSuite};
use crate::text::TextFile;

const STATES: usize = 4;

/// A target and an output for each state and input bit.
type Cells = Vec<(usize, usize)>;

fn cells() -> impl Strategy<Value = Cells> {
    prop::collection::vec((0..STATES, 0..2_usize), 2 * STATES)
}

fn table(cells: &Cells) -> String {
    cells
        .iter()
        .enumerate()
        .map(|(cell, (to, output))| format!("{} s{} s{to} {output}\n", cell % 2, cell / 2))
        .collect()
}

/// The next states and the last output of machines in series.
fn step(machines: &[Cells], states: &[usize], input: usize) -> (Vec<usize>, usize) {
    let mut signal = input;
    let next = machines.iter().zip(states).map(|(cells, state)| {
        let next;
        (next, signal) = cells[2 * state + signal];
        next
    });
    (next.collect(), signal)
}

/// Whether a test tells two systems apart, or else whether any could.
fn compare(systems: [&[Cells]; 2], tests: &[Vec<usize>]) -> Result<(), bool> {
    let start = [(); 2].map(|()| vec![0; systems[0].len()]);
    let both = |states: [Vec<usize>; 2], input: &usize| {
        let [a, b] = [0, 1].map(|side| step(systems[side], &states[side], *input));
        (a.1 == b.1).then_some([a.0, b.0])
    };
    if tests.iter().any(|test| test.iter().try_fold(start.clone(), both).is_none()) {
        return Ok(());
    }
    let (mut seen, mut stack) = (HashSet::new(), vec![start]);
    while let Some(states) = stack.pop() {
        for input in [0, 1] {
            let next = both(states.clone(), &input).ok_or(true)?;
            stack.extend(seen.insert(next.clone()).then_some(next));
        }
    }
    Err(false)
}

fn measured(subject: &Subject, model: &FaultModel, tests: &[Test]) -> Coverage {
    measure(subject, model, tests, Budget::default(), &Task::default()).unwrap()
}

fn two_level(text: &str) -> Circuit {
    Circuit::of_table(&Kiss2::new(TextFile::new("m.kiss2", text)).table())
}

proptest! {
    #![proptest_config(seeded_config(200))]

    #[test]
    fn faults_of_the_table_are_judged_as_their_copies_are(
        machines in prop::collection::vec(cells(), 1..=2),
        tests in prop::collection::vec(prop::collection::vec(0..2_usize, 0..12), 0..4),
    ) {
        let subject = subject(&table(&machines[0]), machines.get(1).map(table).as_deref());
        let inputs: Vec<Test> = tests.iter().map(|test| test.iter().copied().map(Input::new).collect()).collect();
        let reachable = |machine: &Machine| -> Vec<usize> {
            machine.states().map(|state| machine.state_name(state)[1..].parse().unwrap()).collect()
        };
        let parts = [Some(subject.head()), subject.system().map(|system| &system.tail)];
        let (mut outputs, mut transfers) = (Vec::new(), Vec::new());
        for (part, states) in parts.into_iter().flatten().map(reachable).enumerate() {
            for cell in states.iter().flat_map(|state| [2 * state, 2 * state + 1]) {
                let (target, output) = machines[part][cell];
                let judge = |wrong| {
                    let mut copy = machines.clone();
                    copy[part][cell] = wrong;
                    compare([&machines, &copy], &tests)
                };
                outputs.push(judge((target, 1 - output)));
                let wrong_targets = states.iter().filter(|&&wrong| part == 0 && wrong != target);
                transfers.extend(wrong_targets.map(|&wrong| judge((wrong, output))));
            }
        }
        for (model, expected) in [(FaultModel::Output(Faulty::Either), outputs), (FaultModel::Transfer, transfers)] {
            let Coverage { found, survivors, masked, .. } = measured(&subject, &model, &inputs);
            let count = |outcome| expected.iter().filter(|&&other| other == outcome).count();
            prop_assert_eq!([found, survivors.len(), masked.len()], [Ok(()), Err(true), Err(false)].map(count));
        }
    }

    #[test]
    fn a_suite_for_the_faults_of_a_circuit_leaves_no_survivor(cells in cells()) {
        let (text, task) = (table(&cells), Task::default());
        let subject = subject(&text, None);
        for model in [FaultModel::StuckAt(two_level(&text)), FaultModel::InputPermutation(two_level(&text))] {
            let (mut tests, Left::Masked(masked)) = tests_for(&subject, &model, &task).unwrap() else { panic!() };
            let coverage = measured(&subject, &model, &tests);
            prop_assert_eq!((coverage.survivors.len(), coverage.masked.len()), (0, masked.len()));
            // The last step was added for a fault that nothing else finds.
            if tests.last_mut().and_then(Vec::pop).is_some() {
                prop_assert!(!measured(&subject, &model, &tests).survivors.is_empty());
            }
        }
    }
}

/// It outputs whether this input and the one before are both 1.
const PAIR_TABLE: &str = "0 no no 0\n1 no yes 0\n0 yes no 0\n1 yes yes 1\n";
const PAIR_NETLIST: &str =
    ".inputs x\n.outputs y\n.latch x before 0\n.names x before y\n11 1\n.end\n";

fn on_pair(model: &FaultModel, suite: &str) -> Coverage {
    let subject = subject(PAIR_TABLE, None);
    measured(&subject, model, &WrittenSuite::parse(suite).unwrap().tests(subject.head()).unwrap())
}

#[test]
fn stuck_wires_are_named() {
    let model = FaultModel::StuckAt(Circuit::of_blif(PAIR_NETLIST).unwrap());
    let coverage = on_pair(&model, "1 1");
    assert_eq!(coverage.found, 6);
    assert_eq!(coverage.survivors, ["`x` is stuck at 1", "`x` is stuck at 1 where `y` reads it"]);
    assert_eq!(on_pair(&model, "1 1 0").is_complete, Some(true));
}

#[test]
fn a_permutation_takes_in_the_state_variables() {
    let model = FaultModel::InputPermutation(Circuit::of_blif(PAIR_NETLIST).unwrap());
    assert_eq!(on_pair(&model, "1 0").survivors, ["`x` gets `before` and `before` gets `x`"]);
    assert_eq!(on_pair(&model, "1 1").found, 1);
}

#[test]
fn a_circuit_that_does_something_else_is_refused() {
    let model = FaultModel::StuckAt(
        Circuit::of_blif(&PAIR_NETLIST.replace("before 0", "before 1")).unwrap(),
    );
    let refusal = tests_for(&subject(PAIR_TABLE, None), &model, &Task::default()).err().unwrap();
    assert_eq!(
        refusal.to_string(),
        "the circuit does not fit the machine: it fails the test `1/0`"
    );
}

#[test]
fn no_fault_of_a_wide_circuit_is_called_masked() {
    let text = format!("{} a a 1\n0{} a a 0\n", "1".repeat(13), "-".repeat(12));
    let (subject, model) = (subject(&text, None), FaultModel::StuckAt(two_level(&text)));
    let (tests, left) = tests_for(&subject, &model, &Task::default()).unwrap();
    assert!(matches!(left, Left::Undecided(_)));
    assert!(
        measured(&subject, &model, &tests).survivors.contains(&"`input 1` is stuck at 1".into())
    );
}
