use std::collections::{BTreeMap, BTreeSet};

use crate::derived;
use crate::formula::{Choice, Formula, pairs};
use crate::support::machines::Cells;

/// Whether some outputs of the head pass the tests, and change the composition.
fn has_survivor(head: &Cells, tail: &Cells, tests: &[Vec<usize>]) -> bool {
    let mut formula = Formula::default();
    let outputs: Vec<Vec<Choice>> = (0..head.states())
        .map(|_| (0..head.inputs).map(|_| formula.choice(tail.inputs)).collect())
        .collect();
    let step = |(s, t): (usize, usize), input| {
        let (next_s, signal) = head.step(s, input);
        let (next_t, output) = tail.step(t, signal);
        ((next_s, next_t), output)
    };

    for test in tests {
        let (mut right, mut actual) = ((0, 0), formula.fixed(tail.states(), 0));
        for &input in test {
            let ((next_right, expected), next) =
                (step(right, input), formula.choice(tail.states()));
            for (state, signal) in pairs(tail.states(), tail.inputs) {
                let (target, output) = tail.step(state, signal);
                let mut clause = vec![!actual[state], !outputs[right.0][input][signal]];
                clause.extend((output == expected).then_some(next[target]));
                formula.require(&clause);
            }
            (right, actual) = (next_right, next);
        }
    }

    // Each step of any mutant: from which states, on which choice, and where to unless it differs.
    let (mut steps, mut triples, mut stack) =
        (Vec::new(), BTreeSet::from([((0, 0), 0)]), vec![((0, 0), 0)]);
    while let Some(from @ (right, actual)) = stack.pop() {
        for (input, signal) in pairs(head.inputs, tail.inputs) {
            let ((next_right, expected), (next, output)) =
                (step(right, input), tail.step(actual, signal));
            let to = (output == expected).then_some((next_right, next));
            stack.extend(to.filter(|&to| triples.insert(to)));
            steps.push((from, outputs[right.0][input][signal], to));
        }
    }
    // For each length, whether a difference can be reached from each triple in so many steps. A
    // shortest way meets no triple twice.
    let mut is_near: BTreeMap<_, _> = BTreeMap::new();
    for _ in 0..triples.len() {
        let mut nearer = BTreeMap::new();
        for ways in steps.chunk_by(|a, b| a.0 == b.0) {
            let mut any = vec![!*nearer.entry(ways[0].0).or_insert(formula.flag())];
            for &(_, chosen, to) in ways {
                match to.map(|to| is_near.get(&to)) {
                    None => any.push(chosen),
                    Some(None) => {}
                    Some(Some(&rest)) => {
                        let way = formula.flag();
                        formula.require(&[!way, chosen]);
                        formula.require(&[!way, rest]);
                        any.push(way);
                    }
                }
            }
            formula.require(&any);
        }
        is_near = nearer;
    }
    formula.require(&[is_near[&((0, 0), 0)]]);
    formula.is_satisfiable()
}

#[test]
fn no_mutant_survives_a_complete_suite_and_some_survive_a_tour() {
    let mut incomplete_tours = 0;
    for (seed, states, inputs, tail_states, signals) in
        [(1, 8, 4, 3, 2), (2, 6, 4, 4, 3), (3, 5, 6, 4, 4), (4, 10, 3, 3, 4)]
    {
        let (head, tail) = (
            Cells::random(seed, states, inputs, signals),
            Cells::random(seed + 100, tail_states, signals, 2),
        );
        let survives = |method: &str| {
            let arguments = format!("h.dot --context t.dot --method {method}");
            has_survivor(&head, &tail, &derived(&[("h.dot", &head), ("t.dot", &tail)], &arguments))
        };
        for method in ["complete", "mutation-machine", "embedded-equivalent"] {
            assert!(!survives(method), "{method}, seed {seed}");
        }
        incomplete_tours += usize::from(survives("tour"));
    }
    assert!(incomplete_tours > 0);
}
