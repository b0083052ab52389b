//! Runs one fault beside the machine, and through the tail if there is one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::{Defect, Simulation};
use super::{CoverageError, FaultModel, MAX_CIRCUIT_STATES, MAX_FAULTS, transfer_fault_count};
use crate::fsm::cube::Cube;
use crate::fsm::machine::AccessTree;
use crate::fsm::sequences::{Effect, Search, Test};
use crate::fsm::{Input, Machine, State, Subject, suite};

#[derive(Clone, Debug)]
pub enum Fault {
    /// A transition of the machine or the head, and what is wrong with it.
    Head(State, Input, Wrong),
    /// A transition of the tail whose output is wrong.
    Tail(State, Input),
    Circuit(Defect),
}

#[derive(Clone, Copy, Debug)]
pub enum Wrong {
    /// Any other: where outputs are observed, they all show alike.
    Output,
    /// The tail gets this input.
    Signal(Input),
    Target(State),
}

/// What all the mutants of a subject share.
pub struct Rig<'a> {
    subject: &'a Subject,
    model: &'a FaultModel,
    /// The bits of each input, for a circuit.
    vectors: Vec<Cube>,
    /// The tail's input for the bits that a circuit outputs.
    signals: FxHashMap<Cube, Input>,
    access: AccessTree,
    /// For each transition that can be faulty, the first step of the observed machine that takes it.
    first_uses: FxHashMap<Place, (State, Input)>,
    has_too_many_states: AtomicBool,
}

/// Whether it is of the tail, and a transition.
type Place = (bool, State, Input);

/// Where the tests take each transition: the test, the position and the observed state.
pub type Uses = FxHashMap<Place, Vec<(usize, usize, State)>>;

/// The observed machine's state, the mutant's own, and its tail's.
type Node = (State, u64, State);

pub struct Mutant<'a> {
    rig: &'a Rig<'a>,
    fault: &'a Fault,
    simulation: Option<Simulation<'a>>,
    circuit_states: FxHashSet<u64>,
}

impl<'a> Rig<'a> {
    pub fn new(subject: &'a Subject, model: &'a FaultModel) -> Result<Self, CoverageError> {
        let tail = subject.system().map(|system| &system.tail);
        let signals = tail.iter().flat_map(|tail| {
            tail.inputs().filter_map(|i| Some((Cube::parse(tail.input_name(i))?, i)))
        });
        let mut rig = Self {
            subject,
            model,
            vectors: Vec::new(),
            signals: signals.collect(),
            access: subject.observed().access_tree(),
            first_uses: FxHashMap::default(),
            has_too_many_states: false.into(),
        };
        for (state, input, _) in subject.observed().transitions() {
            for place in rig.places(state, input) {
                rig.first_uses.entry(place).or_insert((state, input));
            }
        }
        if let Some(circuit) = model.circuit() {
            rig.vectors = circuit.vectors_of(subject.head()).map_err(CoverageError::Misfit)?;
            let differing = Mutant::new(&rig, &Fault::Circuit(Defect::None)).search().shortest();
            rig.require_every_state_followed()?;
            if let Some(test) = differing {
                let test = suite::lines(subject.observed(), &[test]);
                return Err(CoverageError::Misfit(format!(
                    "it fails the test `{}`",
                    test.trim_end()
                )));
            }
        }
        Ok(rig)
    }

    /// If this fails, some search has been cut short, and its result is void.
    pub fn require_every_state_followed(&self) -> Result<(), CoverageError> {
        if self.has_too_many_states.load(Relaxed) {
            Err(CoverageError::TooManyStates)
        } else {
            Ok(())
        }
    }

    /// Whether a fault that no test can fail is masked. A faulty circuit may tell apart the vectors
    /// that a wide table treats alike.
    pub fn has_every_input(&self) -> bool {
        self.model
            .circuit()
            .is_none_or(|circuit| circuit.vector_count() == Some(self.vectors.len()))
    }

    /// Each stands for [`Self::faults_in`] it, which are too many to keep all at once.
    pub fn fault_groups(&self) -> Result<Vec<Fault>, CoverageError> {
        let (head, system) = (self.subject.head(), self.subject.system());
        let of_head = |wrong| {
            head.transitions().map(move |(state, input, _)| Fault::Head(state, input, wrong))
        };
        Ok(match (self.model, system) {
            (FaultModel::Output(_), None) => head
                .checked_transitions()
                .map(|(state, input)| Fault::Head(state, input, Wrong::Output))
                .collect(),
            (FaultModel::Output(faulty), Some(system)) => {
                let of_tail = system.tail.checked_transitions().filter(|_| faulty.includes_tail());
                let of_head =
                    of_head(Wrong::Signal(Input::new(0))).filter(|_| faulty.includes_head());
                of_head.chain(of_tail.map(|(state, input)| Fault::Tail(state, input))).collect()
            }
            (FaultModel::Transfer, _) if transfer_fault_count(head) > MAX_FAULTS => {
                return Err(CoverageError::TooMany);
            }
            (FaultModel::Transfer, _) => of_head(Wrong::Target(Machine::INITIAL)).collect(),
            (FaultModel::StuckAt(circuit), _) => {
                circuit.stuck_wires().map(Fault::Circuit).collect()
            }
            (FaultModel::InputPermutation(circuit), _) => {
                circuit.permutations().into_iter().map(Fault::Circuit).collect()
            }
        })
    }

    pub fn faults_in(&self, group: &Fault) -> Vec<Fault> {
        let head = self.subject.head();
        match (group, self.subject.system()) {
            (&Fault::Head(state, input, Wrong::Signal(_)), Some(system)) => system
                .wrong_signals(state, input)
                .map(|signal| Fault::Head(state, input, Wrong::Signal(signal)))
                .collect(),
            (&Fault::Head(state, input, Wrong::Target(_)), _) => {
                // `*` is an unspecified target, which can be neither wrong nor a wrong one.
                let (right, is_real) =
                    (head.after(state, &[input]), |state| !head.is_nowhere(state));
                let wrong = head
                    .states()
                    .filter(|&wrong| wrong != right && is_real(wrong) && is_real(right));
                wrong.map(|target| Fault::Head(state, input, Wrong::Target(target))).collect()
            }
            _ => vec![group.clone()],
        }
    }

    pub fn describe(&self, fault: &Fault) -> String {
        let head = self.subject.head();
        match (fault, self.subject.system(), self.model.circuit()) {
            (&Fault::Head(state, input, Wrong::Signal(signal)), Some(system), _) => {
                system.describe_head_fault(state, input, signal)
            }
            (&Fault::Head(state, input, Wrong::Target(wrong)), ..) => {
                let [wrong, right] =
                    [wrong, head.after(state, &[input])].map(|target| head.state_name(target));
                format!("{} it goes to `{wrong}`, not `{right}`", head.describe(state, input))
            }
            (&Fault::Head(state, input, _), ..) => {
                format!("{} the output is wrong", head.describe(state, input))
            }
            (&Fault::Tail(state, input), Some(system), _) => {
                system.describe_tail_fault(state, input)
            }
            (Fault::Circuit(defect), _, Some(circuit)) => circuit.describe(defect),
            _ => unreachable!("a fault is of the subject and the model that gave it"),
        }
    }

    pub fn uses(&self, tests: &[Test]) -> Uses {
        let mut uses = Uses::default();
        for (number, test) in tests.iter().enumerate() {
            let mut state = Machine::INITIAL;
            for (position, &input) in test.iter().enumerate() {
                self.places(state, input).for_each(|place| {
                    uses.entry(place).or_default().push((number, position, state));
                });
                state = self.subject.observed().after(state, &[input]);
            }
        }
        uses
    }

    /// The transitions that a step of the observed machine takes.
    fn places(&self, state: State, input: Input) -> impl Iterator<Item = Place> + use<> {
        let (_, head, tail) = self.in_step_with(state);
        let head = State::new(head as usize);
        let signal = self.subject.system().and_then(|system| system.signal(head, input));
        [(false, head, input)].into_iter().chain(signal.map(|signal| (true, tail, signal)))
    }

    /// Where a mutant of the table is while it has not strayed.
    fn in_step_with(&self, state: State) -> Node {
        let (head, tail) = self
            .subject
            .system()
            .map_or((state, Machine::INITIAL), |s| (s.head_state(state), s.tail_state(state)));
        (state, head.index() as u64, tail)
    }
}

impl<'a> Mutant<'a> {
    pub fn new(rig: &'a Rig<'a>, fault: &'a Fault) -> Self {
        let simulation = match (fault, rig.model.circuit()) {
            (Fault::Circuit(defect), Some(circuit)) => {
                Some(Simulation::new(circuit, defect, &rig.vectors))
            }
            _ => None,
        };
        Self { rig, fault, simulation, circuit_states: FxHashSet::default() }
    }

    pub fn search(&mut self) -> Search<Node, impl FnMut(Node, Input) -> Effect<Node>> {
        let own = self.simulation.as_ref().map_or(0, Simulation::reset_state);
        let (inputs, start) =
            (self.rig.subject.head().inputs().len(), (Machine::INITIAL, own, Machine::INITIAL));
        let step = |node: Node, input| {
            let is_new = self.simulation.is_some() && self.circuit_states.insert(node.1);
            if is_new && self.circuit_states.len() > MAX_CIRCUIT_STATES {
                self.rig.has_too_many_states.store(true, Relaxed);
            }
            let is_void = self.rig.has_too_many_states.load(Relaxed);
            if is_void { Effect::Lost } else { self.step(node, input) }
        };
        Search { inputs, start, step }
    }

    /// A fault of the table is run only from where it comes into play, until it is back in step.
    pub fn fails(&mut self, tests: &[Test], uses: &Uses) -> bool {
        let Some(place) = self.place() else {
            return tests.iter().any(|test| self.search().run(test) == Effect::Seen);
        };
        let mut done = (0, 0);
        for &(number, start, state) in uses.get(&place).into_iter().flatten() {
            if (number, start) < done {
                continue;
            }
            let mut node = self.rig.in_step_with(state);
            done = (number + 1, 0);
            for (position, &input) in tests[number].iter().enumerate().skip(start) {
                match self.step(node, input) {
                    Effect::Seen => return true,
                    Effect::Lost => break,
                    Effect::Goes(next) if next == self.rig.in_step_with(next.0) => {
                        done = (number, position + 1);
                        break;
                    }
                    Effect::Goes(next) => node = next,
                }
            }
        }
        false
    }

    /// Whether any test fails it.
    pub fn can_fail(&mut self) -> bool {
        let hint = match self.place().map(|place| self.rig.first_uses.get(&place)) {
            None => return self.search().shortest().is_some(),
            Some(None) => return false,
            Some(Some(&(state, input))) => [self.rig.access.sequence(state), vec![input]].concat(),
        };
        self.search().is_possible(&hint)
    }

    fn place(&self) -> Option<Place> {
        match *self.fault {
            Fault::Head(state, input, _) => Some((false, state, input)),
            Fault::Tail(state, input) => Some((true, state, input)),
            Fault::Circuit(_) => None,
        }
    }

    fn step(&mut self, node: Node, input: Input) -> Effect<Node> {
        let Some(right) = self.rig.subject.observed().step(node.0, input) else {
            return Effect::Lost;
        };
        let expected = self.rig.subject.observed().output_bits(right.output);
        match self.react(node, input) {
            None => Effect::Lost,
            Some((.., output)) if !output.overlaps(expected) => Effect::Seen,
            Some((own, tail, _)) => Effect::Goes((right.target, own, tail)),
        }
    }

    /// Its own next state, its tail's, and what is observed. Nothing where that is unspecified.
    fn react(&mut self, (_, own, tail_state): Node, input: Input) -> Option<(u64, State, Cube)> {
        let (head, system) = (self.rig.subject.head(), self.rig.subject.system());
        let (next, bits, signal) = if let Some(simulation) = &mut self.simulation {
            let (next, bits) = simulation.step(own, input);
            (next, bits, self.rig.signals.get(&bits).copied())
        } else {
            let state = State::new(own as usize);
            let step = head.step(state, input)?;
            let (mut next, mut bits) = (step.target, head.output_bits(step.output));
            let mut signal = system.and_then(|system| system.signal(state, input));
            match *self.fault {
                Fault::Head(at, on, wrong) if (at, on) == (state, input) => match wrong {
                    Wrong::Output => bits = bits.opposite(),
                    Wrong::Signal(wrong) => signal = Some(wrong),
                    Wrong::Target(wrong) => next = wrong,
                },
                _ => {}
            }
            (next.index() as u64, bits, signal)
        };
        let Some(system) = system else { return Some((next, tail_state, bits)) };
        let step = system.tail.step(tail_state, signal?)?;
        let bits = system.tail.output_bits(step.output);
        let is_wrong = self.place() == Some((true, tail_state, signal?));
        Some((next, step.target, if is_wrong { bits.opposite() } else { bits }))
    }
}
