//! Sets of input sequences that tell a state from every state that it can be told from.

use rustc_hash::FxHashSet;

use super::Stop;
use super::separators::{Separators, separating_length};
use crate::fsm::sequences::Test;
use crate::fsm::{Input, Machine, State};
use crate::task::Task;

/// The sequences for one state. Each is specified there.
pub type Identifier = Vec<Test>;

/// Sequences that between them tell apart every pair that can be. Long ones are tried first, since
/// they tend to serve other pairs too.
pub fn characterizing_set(separators: &Separators<'_>, task: &Task) -> Result<Vec<Test>, Stop> {
    let mut set: Vec<Test> = Vec::new();
    for (a, b) in separators.pairs()? {
        task.check()?;
        if !set.iter().any(|inputs| separating_length(separators.machine, inputs, a, b).is_some()) {
            set.push(separators.sequence(a, b));
        }
    }
    Ok(set)
}

/// As much of each sequence as is specified in the state.
pub fn whole_set(machine: &Machine, set: &[Test], state: State) -> Identifier {
    set.iter().map(|inputs| inputs[..machine.run(state, inputs).count()].to_vec()).collect()
}

/// The prefixes that it takes to tell the state from the others.
pub fn needed_part(machine: &Machine, set: &[Test], state: State) -> Identifier {
    let mut others: Vec<_> = machine.states().collect();
    let prefixes = set.iter().map(|inputs| {
        let mut needed = 0;
        others.retain(|&other| {
            let length = separating_length(machine, inputs, state, other);
            length.inspect(|&length| needed = needed.max(length)).is_none()
        });
        inputs[..needed].to_vec()
    });
    prefixes.filter(|prefix| !prefix.is_empty()).collect()
}

/// Identifiers of which any two share a prefix that tells their states apart. The machine is minimal.
/// Where it is fully specified, they avoid each input by its toll, in steps.
pub fn harmonized(
    separators: &Separators<'_>,
    tolls: &[f64],
    task: &Task,
) -> Result<Vec<Identifier>, Stop> {
    if separators.machine.is_fully_specified() {
        by_splitting(separators, tolls, task)
    } else {
        by_pairs(separators, task)
    }
}

fn by_pairs(separators: &Separators<'_>, task: &Task) -> Result<Vec<Identifier>, Stop> {
    let machine = separators.machine;
    let mut identifiers = vec![Identifier::new(); machine.states().len()];
    let missing = |identifier: &Identifier, inputs: &[Input]| match identifier
        .iter()
        .find(|own| own.starts_with(inputs) || inputs.starts_with(own))
    {
        Some(own) => inputs.len().saturating_sub(own.len()),
        None => inputs.len() + RESTART as usize,
    };
    for (a, b) in separators.pairs()? {
        task.check()?;
        let (both, shortest) = ([a, b].map(|s| &identifiers[s.index()]), separators.sequence(a, b));
        let candidates = both.into_iter().flatten().chain([&shortest]);
        let separating = candidates
            .filter_map(|inputs| Some(&inputs[..separating_length(machine, inputs, a, b)?]));
        let cost = |inputs: &&[Input]| missing(both[0], inputs) + missing(both[1], inputs);
        let cheapest = separating.min_by_key(cost).expect("the shortest separates").to_vec();
        for state in [a, b] {
            let identifier = &mut identifiers[state.index()];
            if missing(identifier, &cheapest) > 0 {
                identifier.retain(|own| !cheapest.starts_with(own));
                identifier.push(cheapest.clone());
            }
        }
    }
    Ok(identifiers)
}

/// About what one more sequence costs, in steps.
const RESTART: f64 = 5.0;

/// States that have answered `inputs` alike, each with where that has led it.
struct Group {
    members: Vec<(State, State)>,
    inputs: Test,
}

/// An adaptive experiment, after Lee and Yannakakis. States that run into each other before they
/// have been told apart start another sequence.
fn by_splitting(
    separators: &Separators<'_>,
    tolls: &[f64],
    task: &Task,
) -> Result<Vec<Identifier>, Stop> {
    let machine = separators.machine;
    let mut identifiers = vec![Identifier::new(); machine.states().len()];
    let members = machine.states().map(|state| (state, state)).collect();
    let (mut groups, mut done) = (vec![Group { members, inputs: Vec::new() }], 0);
    while let Some(Group { members, inputs }) = groups.pop() {
        task.advance("Choosing identifiers", done, identifiers.len())?;
        if let Some(splitter) = best_splitter(separators, tolls, &members) {
            let inputs = [inputs, splitter.clone()].concat();
            let answers = answers(machine, &members, &splitter);
            groups.extend(answers.chunk_by(|a, b| a.0 == b.0).map(|alike| Group {
                members: alike.iter().map(|&(_, now, origin)| (origin, now)).collect(),
                inputs: inputs.clone(),
            }));
            continue;
        }
        for (origin, _) in members.iter().filter(|_| !inputs.is_empty()) {
            identifiers[origin.index()].push(inputs.clone());
        }
        if members.len() > 1 {
            let members = members.iter().map(|&(origin, _)| (origin, origin)).collect();
            groups.push(Group { members, inputs: Vec::new() });
        } else {
            done += 1;
        }
    }
    Ok(identifiers)
}

/// A sequence whose last output, and no earlier one, splits the group. Nothing if all are in one state.
fn best_splitter(
    separators: &Separators<'_>,
    tolls: &[f64],
    members: &[(State, State)],
) -> Option<Test> {
    let machine = separators.machine;
    let mut effects = FxHashSet::default();
    let candidates = machine.inputs().filter_map(|input| {
        let steps: Vec<_> = members.iter().filter_map(|m| machine.step(m.1, input)).collect();
        let (first, mut inputs) = (steps[0], vec![input]);
        if !effects.insert(steps.clone()) {
            return None;
        }
        if steps.iter().all(|step| step.output == first.output) {
            // If some pair can be told apart in n steps, then so can a pair with the first member.
            let length = |to: State| Some((separators.length(first.target, to)?, to));
            let (_, nearest) = steps.iter().filter_map(|step| length(step.target)).min()?;
            inputs.extend(separators.sequence(first.target, nearest));
        }
        let steps = inputs.iter().map(|input| 1.0 + tolls[input.index()]).sum();
        Some((work_left(&answers(machine, members, &inputs), steps), inputs))
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, inputs)| inputs)
}

/// The last output, the state reached and the origin of each member, in order.
fn answers(
    machine: &Machine,
    members: &[(State, State)],
    inputs: &[Input],
) -> Vec<(usize, State, State)> {
    let last_steps = members.iter().filter_map(|&(origin, now)| {
        machine.run(now, inputs).last().map(|last| (last.output.index(), last.target, origin))
    });
    let mut answers: Vec<_> = last_steps.collect();
    answers.sort_unstable();
    answers
}

/// An estimate of the steps that the group's identifiers take from here, at one bit for each step.
fn work_left(answers: &[(usize, State, State)], steps: f64) -> f64 {
    let weighted = |size: usize, each: f64| size as f64 * (each + f64::from(rough_log2(size)));
    let alike = answers.chunk_by(|a, b| a.0 == b.0).map(|alike| weighted(alike.len(), steps));
    let merged = answers.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter(|same| same.len() > 1);
    alike.chain(merged.map(|same| same.len() as f64 * RESTART)).sum()
}

/// Linear between the powers of two. Unlike the library's, it is the same on every platform.
pub fn rough_log2(count: usize) -> f32 {
    let whole = count.max(1).ilog2();
    whole as f32 + count.max(1) as f32 / (1_usize << whole) as f32 - 1.0
}
