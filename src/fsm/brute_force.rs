//! Exhaustive searches that check the methods' guarantees. They share no logic with the methods.

use std::collections::{HashSet, VecDeque};

use proptest::prelude::*;

use super::cube::Cube;
use super::machine::Alphabets;
use super::sequences::Test;
use super::{Machine, MachineFile, Output, Subject};
use crate::task::Task;
use crate::text::TextFile;

const OUTPUTS: [&str; 3] = ["0", "1", "-"];

/// Of KISS2 tables.
pub fn subject(head: &str, tail: Option<&str>) -> Subject {
    let file = |name: &str, text| MachineFile::new(TextFile::new(name, text));
    let tail = tail.map(|text| file("tail.kiss2", text));
    Subject::load(&file("m.kiss2", head), tail.as_ref(), &[], &Task::default()).unwrap()
}

/// Each cell holds a target and an output, and each state has `inputs` cells.
pub fn machine_of(inputs: usize, cells: &[Option<(usize, &str)>]) -> Machine {
    let alphabets = Alphabets {
        inputs: (0..inputs).map(|input| input.to_string().into()).collect(),
        outputs: OUTPUTS.map(|text| (text.into(), Cube::parse(text).unwrap())).into(),
    };
    let output = |text| Output::new(OUTPUTS.iter().position(|&output| output == text).unwrap());
    let is_nowhere = |state: usize| {
        state % 2 == 1 && cells[state * inputs..][..inputs].iter().all(Option::is_none)
    };
    let name =
        |state| if is_nowhere(state) { Machine::NOWHERE.into() } else { state.to_string().into() };
    Machine::explore(0, alphabets, name, |state, input| {
        cells[state * inputs + input.index()].map(|(target, text)| (target, output(text)))
    })
}

/// Random machines with at least one transition. Some are partial, and some have `-` outputs.
pub fn machines(states: usize, inputs: usize) -> impl Strategy<Value = Machine> {
    let output = prop_oneof![4 => Just("0"), 4 => Just("1"), 1 => Just("-")];
    prop::collection::vec(prop::option::weighted(0.85, (0..states, output)), states * inputs)
        .prop_map(move |cells| machine_of(inputs, &cells))
        .prop_filter("has a transition", |machine| machine.transitions().next().is_some())
}

/// Random machines that specify everything but some targets.
pub fn open_ended_machines(states: usize, inputs: usize) -> impl Strategy<Value = Machine> {
    let cell = (0..=states, prop::sample::select(&OUTPUTS[..2])).prop_map(Some);
    prop::collection::vec(cell, states * inputs)
        .prop_map(move |cells| machine_of(inputs, &[cells, vec![None; inputs]].concat()))
}

/// Random machines that specify everything.
pub fn full_machines(states: usize, inputs: usize) -> impl Strategy<Value = Machine> {
    let cell = (0..states, prop::sample::select(&OUTPUTS[..2])).prop_map(Some);
    prop::collection::vec(cell, states * inputs).prop_map(move |cells| machine_of(inputs, &cells))
}

pub fn takes_every_transition(machine: &Machine, tests: &[Test]) -> bool {
    let mut taken = HashSet::new();
    for test in tests {
        test.iter().fold(Machine::INITIAL, |state, &input| {
            taken.insert((state, input));
            machine.step(state, input).unwrap().target
        });
    }
    taken.len() == machine.transitions().count()
}

/// A breadth-first search over the state and the set of transitions taken.
pub fn shortest_tour_length(machine: &Machine) -> usize {
    let transitions: Vec<_> = machine.transitions().collect();
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(Machine::INITIAL, 0_u32, 1)]);
    loop {
        let (state, taken, length) = queue.pop_front().unwrap();
        if taken.count_ones() as usize == transitions.len() {
            return length;
        }
        let steps = transitions.iter().enumerate().filter(|(_, step)| step.0 == state);
        let moves = steps.map(|(index, step)| (step.2.target, taken | 1 << index));
        for next in moves.chain([(Machine::INITIAL, taken)]).filter(|&next| seen.insert(next)) {
            queue.push_back((next.0, next.1, length + 1));
        }
    }
}

/// A target and an output for each cell, as far as they matter.
type Implementation = Vec<Option<(usize, usize)>>;

/// An implementation of at most `states` states that passes the tests and still differs. It tries every
/// value for one cell after another, and gives up on an implementation once a test fails.
pub fn surviving_mutant(
    machine: &Machine,
    tests: &[Test],
    states: usize,
) -> Option<Implementation> {
    let inputs = machine.inputs().len();
    let mut untried = vec![vec![None; states * inputs]];
    while let Some(cells) = untried.pop() {
        let Ok(open) = first_open_cell(machine, tests, &cells) else { continue };
        let open = match open.map_or_else(|| compare(machine, &cells), |cell| Ok(Some(cell))) {
            Err(Differs) => return Some(cells),
            Ok(None) => continue,
            Ok(Some(cell)) => cell,
        };
        // Of the states that nothing leads to yet, one stands for all.
        let used = cells.iter().flatten().map(|&(target, _)| target + 1).max().unwrap_or(1);
        for value in (0..states.min(used + 1)).flat_map(|target| [(target, 0), (target, 1)]) {
            untried.push(cells.clone());
            untried.last_mut().unwrap()[open] = Some(value);
        }
    }
    None
}

struct Differs;

fn require_match(machine: &Machine, expected: Output, actual: usize) -> Result<(), Differs> {
    ["-", OUTPUTS[actual]].contains(&machine.output_name(expected)).ok_or(Differs)
}

/// The cell without a value that the tests reach soonest.
fn first_open_cell(
    machine: &Machine,
    tests: &[Test],
    cells: &Implementation,
) -> Result<Option<usize>, Differs> {
    let mut open = Vec::new();
    for test in tests {
        let (mut specified, mut actual) = (Machine::INITIAL, 0);
        for (depth, &input) in test.iter().enumerate() {
            let (expected, cell) = (
                machine.step(specified, input).unwrap(),
                actual * machine.inputs().len() + input.index(),
            );
            let Some((target, output)) = cells[cell] else {
                open.push((depth, cell));
                break;
            };
            require_match(machine, expected.output, output)?;
            (specified, actual) = (expected.target, target);
        }
    }
    Ok(open.into_iter().min().map(|(_, cell)| cell))
}

/// A cell without a value that some specified sequence reaches.
fn compare(machine: &Machine, cells: &Implementation) -> Result<Option<usize>, Differs> {
    let (mut seen, mut stack, mut open) = (HashSet::new(), vec![(Machine::INITIAL, 0)], None);
    while let Some((specified, actual)) = stack.pop() {
        for (input, expected) in machine.transitions_from(specified) {
            let cell = actual * machine.inputs().len() + input.index();
            let Some((target, output)) = cells[cell] else {
                open = Some(cell);
                continue;
            };
            require_match(machine, expected.output, output)?;
            stack.extend(Some((expected.target, target)).filter(|&pair| seen.insert(pair)));
        }
    }
    Ok(open)
}
