//! The W, Wp and HSI methods, with Petrenko and Yevtushenko's state counting so that they are sound
//! for partial machines and `-` outputs.
//!
//! The suite fails every implementation of at most m states that differs on a specified sequence.
//! From each state it follows every input sequence until, for some set R of states that can all be
//! told apart, it has entered states of R more than m − |R| times. After every step it applies an
//! identifier. With the access sequences of R, that makes m + 1 sequences, so two of them reach one
//! state of the implementation; if the tests pass, they also reach one state of the machine, and a
//! shortest failing sequence has no such repeat. Where all n states can be told apart, this is the
//! classic depth of m − n + 1.

use super::identifiers::{self, Identifier};
use super::separators::Separators;
use super::{MAX_STEPS, Stop};
use crate::fsm::sequences::{Test, without_prefixes};
use crate::fsm::{Input, Machine, State};
use crate::task::Task;

#[derive(Clone, Copy, Debug)]
pub enum Identification {
    /// Vasilevskii's and Chow's: one characterizing set everywhere.
    Whole,
    /// That of Fujiwara and others: after the last step, only the part that the state needs.
    Partial,
    /// Luo, Petrenko and Bochmann's: harmonized identifiers everywhere.
    Harmonized,
}

pub fn suite(
    separators: &Separators<'_>,
    how: Identification,
    extra_states: usize,
    task: &Task,
) -> Result<Vec<Test>, Stop> {
    let machine = separators.machine;
    let traversal = Traversal::new(separators, extra_states);
    let access = machine.access_sequences();
    let count_steps = |each: &dyn Fn(Reached, usize) -> usize| {
        let mut steps = 0;
        traversal.visit(task, |reached, path| {
            steps += each(reached, 1 + access[reached.from.index()].len() + path.len());
            if steps > MAX_STEPS { Err(Stop::TooLong) } else { Ok(()) }
        })
    };
    // Choosing the identifiers may take long, so the least that they can need is tried first.
    let longest = separators.longest();
    count_steps(&|reached, before| before + longest[reached.state.index()] as usize)?;
    let [inner, last] = identifiers_for(separators, how, task)?;
    let identifier =
        |reached: Reached| &(if reached.is_last { &last } else { &inner })[reached.state.index()];
    count_steps(&|reached, before| {
        identifier(reached).iter().map(|inputs| before + inputs.len()).sum()
    })?;

    let mut tests = Vec::new();
    traversal.visit(task, |reached, path| {
        let start = [&access[reached.from.index()], path].concat();
        tests.extend(identifier(reached).iter().map(|inputs| [&start[..], inputs].concat()));
        tests.extend(identifier(reached).is_empty().then_some(start));
        Ok(())
    })?;
    Ok(without_prefixes(tests))
}

/// Each state's identifier on the way, and after the last step.
fn identifiers_for(
    separators: &Separators<'_>,
    how: Identification,
    task: &Task,
) -> Result<[Vec<Identifier>; 2], Stop> {
    let machine = separators.machine;
    if let Identification::Harmonized = how {
        let harmonized =
            identifiers::harmonized(separators, &vec![0.0; machine.inputs().len()], task)?;
        return Ok([harmonized.clone(), harmonized]);
    }
    let set = identifiers::characterizing_set(separators, task)?;
    if set.iter().map(Vec::len).sum::<usize>() * machine.states().len() > MAX_STEPS {
        return Err(Stop::TooLong);
    }
    let each = |part: fn(&Machine, &[Test], State) -> Identifier| {
        let parts = machine.states().map(|state| task.check().map(|()| part(machine, &set, state)));
        parts.collect::<Result<Vec<_>, _>>()
    };
    let last = if let Identification::Whole = how {
        identifiers::whole_set
    } else {
        identifiers::needed_part
    };
    Ok([each(identifiers::whole_set)?, each(last)?])
}

struct Traversal<'a> {
    machine: &'a Machine,
    /// For each set R, how many entries into it end a sequence.
    limits: Vec<usize>,
    /// The sets that each state is in.
    sets_of: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
struct Reached {
    from: State,
    state: State,
    is_last: bool,
}

impl<'a> Traversal<'a> {
    /// Grows a maximal set from each state. More sets end more sequences early.
    fn new(separators: &Separators<'a>, extra_states: usize) -> Self {
        const MAX_SETS: usize = 64;
        let (machine, count) = (separators.machine, separators.machine.states().len());
        if separators.is_total() {
            return Self { machine, limits: vec![extra_states], sets_of: vec![vec![0]; count] };
        }
        let (mut sets, mut sets_of) = (Vec::new(), vec![Vec::new(); count]);
        for seed in separators.leavable() {
            if sets.len() >= MAX_SETS && !sets_of[seed.index()].is_empty() {
                continue;
            }
            let mut set = vec![seed];
            for state in machine.states().cycle().skip(seed.index()).take(count) {
                if set.iter().all(|&member| separators.length(member, state).is_some()) {
                    set.push(state);
                }
            }
            set.sort_unstable();
            if !sets.contains(&set) {
                set.iter().for_each(|member| sets_of[member.index()].push(sets.len()));
                sets.push(set);
            }
        }
        let leavable = separators.leavable().count();
        let limits = sets.iter().map(|set| extra_states.saturating_add(leavable - set.len()));
        Self { machine, limits: limits.collect(), sets_of }
    }

    /// Visits each sequence from each state, before its extensions.
    fn visit(
        &self,
        task: &Task,
        mut visit: impl FnMut(Reached, &[Input]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut entries, mut path) = (vec![0; self.limits.len()], Vec::new());
        for from in self.machine.states() {
            task.advance("Building the tests", from.index(), self.sets_of.len())?;
            visit(Reached { from, state: from, is_last: false }, &[])?;
            let mut stack = vec![(from, self.machine.transitions_from(from))];
            while let Some((state, untried)) = stack.last_mut() {
                let Some((input, transition)) = untried.next() else {
                    if path.pop().is_some() {
                        self.sets_of[state.index()].iter().for_each(|&set| entries[set] -= 1);
                    }
                    stack.pop();
                    task.check()?;
                    continue;
                };
                let (state, sets) = (transition.target, &self.sets_of[transition.target.index()]);
                let is_last = sets.iter().any(|&set| entries[set] == self.limits[set]);
                path.push(input);
                visit(Reached { from, state, is_last }, &path)?;
                if is_last {
                    path.pop();
                } else {
                    sets.iter().for_each(|&set| entries[set] += 1);
                    stack.push((state, self.machine.transitions_from(state)));
                }
            }
        }
        Ok(())
    }
}
