//! One attempt at a suite: it proves every transition, adding the tests that each proof lacks.

use super::draft::{Draft, Place};
use super::evidence::Node;
use super::identify::Identifiers;
use super::strategy::Strategy;
use crate::fsm::derive::separators::Separators;
use crate::fsm::derive::{Stop, identifiers};
use crate::fsm::sequences::Test;
use crate::fsm::{Input, Machine, State};
use crate::task::{Cancelled, Task};

pub struct Proof<'a> {
    pub draft: Draft<'a>,
    identifiers: Identifiers<'a>,
    separators: &'a Separators<'a>,
    strategy: &'a Strategy,
}

impl<'a> Proof<'a> {
    /// Tells the states' access sequences from each other, so that they reach n different states.
    pub fn new(
        separators: &'a Separators<'a>,
        access: &'a [Test],
        worth: &'a [f32],
        strategy: &'a Strategy,
        extra_states: usize,
        task: &Task,
    ) -> Result<Self, Stop> {
        let machine = separators.machine;
        let harmonized = identifiers::harmonized(separators, &strategy.tolls(), task)?;
        let mut draft = Draft::new(machine, access, worth, extra_states);
        // No identifier would take the last step to a state that cannot be left.
        let ways = separators.leavable().map(|state| &access[state.index()]);
        for (&input, before) in ways.filter_map(|inputs| inputs.split_last()) {
            draft.prove(machine.after(Machine::INITIAL, before), input);
        }
        for (state, identifier) in machine.states().zip(&harmonized) {
            identifier.iter().for_each(|inputs| draft.add((state, &[]), inputs));
            // Choosing them tried every input at every step.
            draft.work +=
                4 * machine.inputs().len() * identifier.iter().map(Vec::len).sum::<usize>();
        }
        draft.recent_ends.clear();
        let identifiers = Identifiers::new(separators, harmonized, strategy.search);
        Ok(Self { draft, identifiers, separators, strategy })
    }

    /// In the strategy's order, but first wherever a test has just ended.
    pub fn prove_all(&mut self, task: &Task) -> Result<(), Cancelled> {
        let transitions = self.strategy.transitions(self.draft.machine);
        for (done, &(source, input)) in transitions.iter().enumerate() {
            if self.draft.is_proved(source, input) {
                continue;
            }
            self.prove(source, input, task)?;
            let is_free = done as f32 >= self.strategy.free_after * transitions.len() as f32;
            let allowed = if is_free { &self.strategy.inputs[..] } else { &[input] };
            while let Some((state, inputs)) = self.draft.recent_ends.pop() {
                if let Some((source, input)) = self.draft.unproved_near((state, &inputs), allowed) {
                    self.prove(source, input, task)?;
                }
            }
        }
        Ok(())
    }

    fn prove(&mut self, source: State, input: Input, task: &Task) -> Result<(), Cancelled> {
        task.advance("Proving transitions", self.draft.proved, self.draft.machine.cell_count())?;
        self.visit(source, &mut vec![input], task, &|proof, place, passed| {
            proof.identifiers.identify(&mut proof.draft, place, passed);
        })?;
        // Identifying has told most of these apart by the way.
        self.visit(source, &mut vec![input], task, &|proof, place, passed| {
            passed.iter().for_each(|&other| proof.separate(place, other));
        })?;
        self.draft.prove(source, input);
        Ok(())
    }

    /// Visits the nodes that each continuation reaches after a transition and after its target, the
    /// deepest first, since their tests serve the others too. `path` is the transition's input and
    /// the continuation. Each node comes with the open nodes of other states on the way to either.
    fn visit(
        &mut self,
        source: State,
        path: &mut Test,
        task: &Task,
        visit: &impl Fn(&mut Self, Place<'_>, &[Place<'_>]),
    ) -> Result<(), Cancelled> {
        let machine = self.draft.machine;
        let state = machine.after(source, path);
        if path.len() <= self.draft.extra_states {
            task.check()?;
            for (input, _) in machine.transitions_from(state) {
                path.push(input);
                self.visit(source, path, task, visit)?;
                path.pop();
            }
        }
        if !machine.can_leave(state) {
            self.draft.add((source, path), &[]);
            self.draft.add((machine.after(source, &path[..1]), &path[1..]), &[]);
            return Ok(());
        }
        let sides = [(source, &path[..]), (machine.after(source, &path[..1]), &path[1..])];
        let mut passed: Vec<_> = sides
            .into_iter()
            .flat_map(|(from, inputs)| {
                (1..inputs.len()).map(move |length| (from, &inputs[..length]))
            })
            .collect();
        passed.retain(|&(from, inputs)| {
            machine.after(from, inputs) != state && self.is_open((from, inputs))
        });
        for side in sides {
            if self.is_open(side) {
                visit(self, side, &passed);
            }
        }
        Ok(())
    }

    fn is_open(&self, place: Place<'_>) -> bool {
        self.draft.node(place).is_none_or(|node| !self.draft.evidence.is_proved(node))
    }

    /// Tells two open nodes of different states from each other, as cheaply as it can.
    fn separate(&mut self, a: Place<'_>, b: Place<'_>) {
        let (draft, evidence) = (&self.draft, &self.draft.evidence);
        let nodes: [Node; 2] = [a, b].map(|place| draft.node(place).expect("it is identified"));
        if evidence.are_apart(nodes[0], nodes[1]) {
            return;
        }
        let [first, second] = nodes.map(|node| evidence.state(node));
        let begun = nodes.into_iter().flat_map(|node| evidence.ends_after(node));
        let starts = begun.chain(draft.machine.inputs().map(|input| vec![input]));
        let priced = starts
            .filter_map(|start| self.separators.completed(start, first, second))
            .map(|inputs| (draft.cost(a, &inputs) + draft.cost(b, &inputs), inputs));
        let (_, cheapest) =
            priced.min_by(|x, y| x.0.total_cmp(&y.0)).expect("all can be told apart");
        self.draft.work += 64 * self.draft.machine.inputs().len();
        self.draft.add(a, &cheapest);
        self.draft.add(b, &cheapest);
    }
}
