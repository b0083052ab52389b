use std::collections::{BTreeMap, BTreeSet};

use batsat::Lit;

use crate::derived;
use crate::formula::{Choice, Formula, pairs};
use crate::support::machines::Cells;

/// For each state and input, its target and its output.
struct Implementation {
    targets: Vec<Vec<Choice>>,
    outputs: Vec<Vec<Choice>>,
}

/// Whether an implementation of this many states passes the tests, and differs.
fn has_survivor(machine: &Cells, tests: &[Vec<usize>], states: usize) -> bool {
    let mut formula = Formula::default();
    let mut table = |values| {
        (0..states).map(|_| (0..machine.inputs).map(|_| formula.choice(values)).collect()).collect()
    };
    let implementation = Implementation { targets: table(states), outputs: table(machine.outputs) };

    // Each prefix of a test, with the machine's state and the implementation's after it.
    let mut tree = BTreeMap::from([(&[][..], (0, formula.choice(states)))]);
    for prefix in tests.iter().flat_map(|test| (1..=test.len()).map(|length| &test[..length])) {
        if tree.contains_key(prefix) {
            continue;
        }
        let (&input, before) = prefix.split_last().unwrap();
        let ((right, from), to) = (&tree[before], formula.choice(states));
        let (target, output) = machine.step(*right, input);
        for (a, b) in pairs(states, states) {
            formula.require(&[!from[a], !implementation.targets[a][input][b], to[b]]);
            formula.require(&[!from[a], !to[b], implementation.targets[a][input][b]]);
            formula.require(&[!from[a], implementation.outputs[a][input][output]]);
        }
        tree.insert(prefix, (target, to));
    }

    // Prefixes that the tests tell apart reach different states, which may as well be the first ones.
    let mut prefixes: Vec<_> = tree.keys().copied().collect();
    prefixes.sort_by_key(|prefix| prefix.len());
    let are_apart = |a: &[usize], b: &[usize]| {
        let rests = tree.range(a..).map_while(|(longer, _)| longer.strip_prefix(a));
        let mut shared = rests.filter(|rest| tree.contains_key(&[b, rest].concat()[..]));
        shared.any(|rest| {
            machine.outputs_from(tree[a].0, rest) != machine.outputs_from(tree[b].0, rest)
        })
    };
    let mut distinct = Vec::new();
    for prefix in prefixes {
        if distinct.iter().all(|&other| are_apart(prefix, other)) {
            formula.require(&[tree[prefix].1[distinct.len()]]);
            distinct.push(prefix);
        }
    }

    while formula.is_satisfiable() {
        let Some(part) = conforming_part(&formula, machine, &implementation) else { return true };
        formula.require(&part.into_iter().map(|literal| !literal).collect::<Vec<_>>());
    }
    false
}

/// The reachable transitions of the solution, with their outputs, unless it differs from the machine.
fn conforming_part(
    formula: &Formula,
    machine: &Cells,
    implementation: &Implementation,
) -> Option<Vec<Lit>> {
    let (mut seen, mut stack, mut used) = (BTreeSet::from([(0, 0)]), vec![(0, 0)], Vec::new());
    while let Some((right, actual)) = stack.pop() {
        for input in 0..machine.inputs {
            let (targets, outputs) =
                (&implementation.targets[actual][input], &implementation.outputs[actual][input]);
            let ((target, output), actual_target) =
                (machine.step(right, input), formula.chosen(targets));
            if formula.chosen(outputs) != output {
                return None;
            }
            used.extend([targets[actual_target], outputs[output]]);
            stack.extend(Some((target, actual_target)).filter(|&pair| seen.insert(pair)));
        }
    }
    Some(used)
}

#[test]
fn no_implementation_survives() {
    for (seed, states, inputs, extra) in
        [(1, 40, 3, 0), (2, 25, 4, 0), (3, 20, 2, 0), (4, 18, 3, 1), (5, 16, 2, 1), (6, 8, 2, 2)]
    {
        let machine = Cells::random_minimal(seed, states, inputs, 2);
        for method in ["complete", "w", "wp", "hsi"] {
            let tests = derived(
                &[("m.dot", &machine)],
                &format!("m.dot --method {method} --extra-states {extra}"),
            );
            assert!(!has_survivor(&machine, &tests, states + extra), "{method}, seed {seed}");
        }
    }
}

#[test]
fn weaker_suites_have_survivors() {
    let machine = Cells::random_minimal(4, 9, 3, 2);
    assert!(has_survivor(&machine, &derived(&[("m.dot", &machine)], "m.dot --method tour"), 9));
    assert!(has_survivor(&machine, &derived(&[("m.dot", &machine)], "m.dot"), 10));
}
