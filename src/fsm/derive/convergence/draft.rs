//! The tests so far, and the cheapest way to add a sequence to them: by continuing a test that ends
//! on the sequence or near its start, along proved transitions, or else after a reset.

use super::evidence::{Evidence, Node, TestId};
use crate::fsm::sequences::Test;
use crate::fsm::{Input, Machine, State};

/// A node, which may not exist yet: the one that these inputs reach from a proved state.
pub type Place<'a> = (State, &'a [Input]);

pub struct Draft<'a> {
    pub machine: &'a Machine,
    pub extra_states: usize,
    pub evidence: Evidence<'a>,
    /// How many transitions are proved.
    pub proved: usize,
    /// Where tests have ended lately, from the last proved state on their way.
    pub recent_ends: Vec<(State, Test)>,
    pub work: usize,
    tests: Vec<Test>,
    access: &'a [Test],
    /// The steps that a test which ends in each state is expected to save later.
    worth: &'a [f32],
    /// For each state, its transitions that are not proved yet.
    unproved: Vec<usize>,
    /// One proved transition from each other state that has one into this state.
    arrivals: Vec<Vec<(State, Input)>>,
    /// For each state, how many tests were continued from it and how many steps that saved.
    savings: Vec<(u32, u32)>,
    /// The search in which each state was last seen.
    seen_in: Vec<u32>,
    searches: u32,
}

/// How much of a sequence the tests have, in inputs.
struct Known {
    length: usize,
    /// The last proved state on it.
    proved: (State, usize),
    /// The last open node on it at which a test ends.
    end: Option<(Node, usize)>,
}

impl<'a> Draft<'a> {
    pub fn new(
        machine: &'a Machine,
        access: &'a [Test],
        worth: &'a [f32],
        extra_states: usize,
    ) -> Self {
        let count = machine.states().len();
        Self {
            machine,
            extra_states,
            evidence: Evidence::new(machine),
            proved: 0,
            recent_ends: Vec::new(),
            work: 0,
            tests: Vec::new(),
            access,
            worth,
            unproved: machine.states().map(|s| machine.transitions_from(s).count()).collect(),
            arrivals: vec![Vec::new(); count],
            savings: vec![(0, 0); count],
            seen_in: vec![0; count],
            searches: 0,
        }
    }

    pub fn node(&self, (from, inputs): Place<'_>) -> Option<Node> {
        inputs.iter().try_fold(Node::proved(from), |node, &input| self.evidence.child(node, input))
    }

    pub fn is_proved(&self, source: State, input: Input) -> bool {
        self.node((source, &[input])).is_some_and(|node| self.evidence.is_proved(node))
    }

    pub fn prove(&mut self, source: State, input: Input) {
        let target = self.machine.after(source, &[input]);
        self.evidence.prove(source, input, target);
        self.proved += 1;
        self.unproved[source.index()] -= 1;
        let arrivals = &mut self.arrivals[target.index()];
        if source != target && arrivals.iter().all(|&(other, _)| other != source) {
            arrivals.push((source, input));
        }
    }

    /// A transition whose proof can go on with a test that has ended at this place.
    pub fn unproved_near(&self, place: Place<'_>, allowed: &[Input]) -> Option<(State, Input)> {
        let (state, done) = self.known(place, &[]).proved;
        let begun = place.1.get(done).filter(|input| allowed.contains(input));
        let can_begin =
            self.unproved[state.index()] > 0 && self.evidence.has_end(Node::proved(state));
        let mut unproved = allowed.iter().take_while(|_| can_begin).filter(|&&input| {
            self.machine.step(state, input).is_some() && !self.is_proved(state, input)
        });
        begun.or_else(|| unproved.next()).map(|&input| (state, input))
    }

    /// The steps from a reset to a state, the reset included.
    pub fn price(&self, state: State) -> f32 {
        self.access[state.index()].len() as f32 + 1.0
    }

    pub fn worth(&self, state: State) -> f32 {
        self.worth[state.index()]
    }

    /// The steps that a test is expected to save later by ending here. That is more where it has
    /// begun what a later proof needs, or is the only one in a state that has work left.
    pub fn worth_of_end(&self, place @ (from, inputs): Place<'_>) -> f32 {
        let Known { length, proved: (proved, done), .. } = self.known(place, &[]);
        if length < inputs.len() && length - done <= self.extra_states {
            let needed = (inputs.len() - done).min(self.extra_states + 1);
            let maybe_useful = (inputs.len() - done - needed).min(2);
            return self.worth(proved) + (1 + needed) as f32 + maybe_useful as f32 / 2.0;
        }
        let end = self.machine.after(from, inputs);
        let is_wanted = self.unproved[end.index()] > 0 && !self.evidence.has_end(Node::proved(end));
        self.worth(end) + f32::from(is_wanted)
    }

    /// What [`Self::add`] would cost, less the worth of where it ends.
    pub fn cost(&self, place: Place<'_>, inputs: &[Input]) -> f32 {
        let whole = place.1.len() + inputs.len();
        let (start, done) = match self.known(place, inputs) {
            Known { length, .. } if length == whole => return 0.0,
            Known { end: Some((node, done)), .. } => (self.worth(self.evidence.state(node)), done),
            Known { proved: (state, done), .. } => (self.price(state), done),
        };
        let state = self.machine.after(place.0, place.1);
        start + (whole - done) as f32 - self.worth_of_end((state, inputs))
    }

    /// Makes sure that some test gives these inputs at a place.
    pub fn add(&mut self, place: Place<'_>, inputs: &[Input]) {
        let known = self.known(place, inputs);
        if known.length == place.1.len() + inputs.len() {
            return;
        }
        let (test, node, done) = match known {
            Known { end: Some((node, done)), .. } => {
                (self.evidence.take_end(node).expect("a test ends here"), node, done)
            }
            Known { proved: (state, done), .. } => (self.reach(state), Node::proved(state), done),
        };
        let mut whole = [place.1, inputs].concat();
        self.work += 100 + 16 * whole.len();
        self.tests[test.index()].extend(&whole[done..]);
        self.evidence.record(test, node, &whole[done..]);
        whole.drain(..known.proved.1);
        self.recent_ends.push((known.proved.0, whole));
    }

    /// The tests, what one that ended in each state has saved on average, and the work done.
    pub fn finish(mut self) -> (Vec<Test>, Vec<Option<f32>>, usize) {
        let realised = self.machine.states().zip(self.savings).map(|(state, (used, saved))| {
            let unused = std::iter::from_fn(|| self.evidence.take_end(Node::proved(state))).count();
            let ends = used + unused as u32;
            (ends > 0).then(|| saved as f32 / ends as f32)
        });
        (self.tests, realised.collect(), self.work)
    }

    fn known(&self, (from, before): Place<'_>, inputs: &[Input]) -> Known {
        let mut node = Node::proved(from);
        let mut known = Known { length: 0, proved: (from, 0), end: None };
        for &input in before.iter().chain(inputs) {
            let Some(child) = self.evidence.child(node, input) else { break };
            (node, known.length) = (child, known.length + 1);
            if self.evidence.is_proved(node) {
                known.proved = (State::new(node.index()), known.length);
            } else if self.evidence.has_end(node) {
                known.end = Some((node, known.length));
            }
        }
        known
    }

    /// A test that ends in a proved state, and is noted as ending nowhere.
    fn reach(&mut self, state: State) -> TestId {
        let access = &self.access[state.index()];
        let Some((start, way)) = self.nearest_end(state, access.len()) else {
            self.tests.push(access.clone());
            return TestId::new(self.tests.len() - 1);
        };
        let (used, saved) = &mut self.savings[start.index()];
        (*used, *saved) = (*used + 1, *saved + (access.len() + 1 - way.len()) as u32);
        let test = self.evidence.take_end(Node::proved(start)).expect("a test ends here");
        self.tests[test.index()].extend(way);
        test
    }

    /// A breadth-first search backwards along proved transitions.
    fn nearest_end(&mut self, goal: State, max_steps: usize) -> Option<(State, Test)> {
        /// Further away, a reset is nearly as good, and the search would take the most time.
        const MAX_SEEN: usize = 400;
        self.searches += 1;
        self.seen_in[goal.index()] = self.searches;
        // Each state with its distance, and the input and the entry that lead on from it.
        let mut seen = vec![(goal, 0, None)];
        let has_end = |state| self.evidence.has_end(Node::proved(state));
        let (mut next, mut found) = (0, has_end(goal));
        while !found {
            let &(state, steps, _) =
                seen.get(next).filter(|entry| entry.1 < max_steps && seen.len() < MAX_SEEN)?;
            for &(source, input) in &self.arrivals[state.index()] {
                self.work += 1;
                let last_seen = std::mem::replace(&mut self.seen_in[source.index()], self.searches);
                if !found && last_seen != self.searches {
                    seen.push((source, steps + 1, Some((input, next))));
                    found = has_end(source);
                }
            }
            next += 1;
        }
        let &(start, _, first) = seen.last()?;
        let way = std::iter::successors(first, |&(_, entry)| seen[entry].2);
        Some((start, way.map(|(input, _)| input).collect()))
    }
}
