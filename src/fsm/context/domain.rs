//! The mutants that a suite in context must fail, and how one of them runs beside the composition.
//!
//! A mutant's head takes the right transitions but may give the tail any input on each. So all that
//! can differ from the composition is its tail's state, here called its *shadow*.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::System;
use crate::fsm::machine::index_type;
use crate::fsm::sequences::{Effect, Search};
use crate::fsm::{Input, Machine, Output, State};
use crate::task::{Cancelled, Task};

index_type!(Site, Value, Shadow);

/// What a wrong output of the head may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sites {
    /// The head's transition. These are the output mutants of the head.
    OfHead,
    /// That and the tail's state. These are the submachines of the composition's mutation machine.
    OfComposition,
}

/// Where the composition and a mutant are.
pub type Pair = (State, Shadow);
pub type Fault = (Site, Value);
/// Its faults, in order.
pub type Mutant = SmallVec<Fault, 3>;

pub struct Domain<'a> {
    pub system: &'a System,
    sites: Sites,
    /// One of each set of the tail's inputs that it treats alike.
    signals: Vec<Input>,
    /// For each input of the tail.
    values: Vec<Value>,
    /// For each cell of the head.
    right: Vec<Option<Value>>,
    /// For each state of the composition, the shadow of a mutant that has not strayed.
    own_shadows: Vec<Shadow>,
    /// For each shadow and value, where the tail goes and what it outputs.
    reactions: Vec<Option<(Shadow, Output)>>,
    /// For each cell of the composition.
    steps: Vec<Option<Step>>,
    /// Whether the tail specifies every input.
    pub is_never_lost: bool,
}

/// A step of the composition.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub target: State,
    /// The shadow before it of a mutant that has not strayed.
    pub own: Shadow,
    pub right: Value,
    head_cell: u32,
    output: Output,
}

impl<'a> Domain<'a> {
    pub fn new(system: &'a System, sites: Sites) -> Self {
        let System { head, tail, composition, .. } = system;
        // Equivalent states of the tail are one shadow, unless a fault may depend on which it is in.
        let shadows: Vec<_> = match sites {
            Sites::OfHead => {
                tail.first_equivalents().into_iter().map(State::index).map(Shadow::new).collect()
            }
            Sites::OfComposition => (0..tail.states().len()).map(Shadow::new).collect(),
        };
        let reaction =
            |state, input| tail.step(state, input).map(|t| (shadows[t.target.index()], t.output));
        let mut alike = IndexMap::<Vec<_>, _, FxBuildHasher>::default();
        let values: Vec<_> = tail
            .inputs()
            .map(|input| {
                let entry =
                    alike.entry(tail.states().map(|state| reaction(state, input)).collect());
                let value = Value::new(entry.index());
                entry.or_insert(input);
                value
            })
            .collect();
        let signals: Vec<_> = alike.into_values().collect();

        let right: Vec<_> =
            head.cells().map(|(s, i)| Some(values[system.signal(s, i)?.index()])).collect();
        let own_shadows: Vec<_> =
            composition.states().map(|q| shadows[system.tail_state(q).index()]).collect();
        let reactions: Vec<_> = tail
            .states()
            .flat_map(|t| signals.iter().map(move |&signal| reaction(t, signal)))
            .collect();
        let steps = composition
            .cells()
            .map(|(state, input)| {
                let (step, cell) =
                    (composition.step(state, input)?, head.cell(system.head_state(state), input));
                let (own, head_cell) = (own_shadows[state.index()], cell as u32);
                Some(Step {
                    target: step.target,
                    own,
                    right: right[cell]?,
                    head_cell,
                    output: step.output,
                })
            })
            .collect();
        let is_never_lost = reactions.iter().all(Option::is_some);
        Self { system, sites, signals, values, right, own_shadows, reactions, steps, is_never_lost }
    }

    pub fn site_count(&self) -> usize {
        self.right.len() * if self.sites == Sites::OfHead { 1 } else { self.shadow_count() }
    }

    pub fn shadow_count(&self) -> usize {
        self.system.tail.states().len()
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + Clone + use<> {
        (0..self.signals.len()).map(Value::new)
    }

    /// Each with its right value.
    pub fn specified_sites(&self) -> impl Iterator<Item = (Site, Value)> {
        (0..self.site_count())
            .map(Site::new)
            .filter_map(|site| Some((site, self.right_value(site)?)))
    }

    /// The faults that some test finds when they stand alone, in order.
    pub fn unmasked_faults(&self, task: &Task) -> Result<Vec<Fault>, Cancelled> {
        let composition = &self.system.composition;
        let mut first_uses = vec![None; self.site_count()];
        for state in composition.states().rev() {
            for (input, step) in self.steps_from(state) {
                first_uses[self.site(step, step.own).index()] = Some((state, input));
            }
        }
        let (access, mut unmasked) = (composition.access_tree(), Vec::new());
        for (site, first_use) in first_uses.into_iter().enumerate() {
            task.advance("Finding masked faults", site, self.site_count())?;
            let Some((state, input)) = first_use else { continue };
            let hint = [access.sequence(state), vec![input]].concat();
            let is_unmasked =
                |&fault: &Fault| self.beside(&Mutant::from([fault])).is_possible(&hint);
            unmasked.extend(self.faults_at(Site::new(site)).filter(is_unmasked));
        }
        Ok(unmasked)
    }

    pub fn faults_at(&self, site: Site) -> impl Iterator<Item = Fault> + use<> {
        let right = self.right_value(site);
        self.values()
            .filter(move |&value| right.is_some_and(|right| right != value))
            .map(move |value| (site, value))
    }

    pub fn right_value(&self, site: Site) -> Option<Value> {
        self.right[site.index() % self.right.len()]
    }

    /// That the head gives the tail `signal` on one of its transitions.
    pub fn fault(&self, state: State, input: Input, signal: Input) -> Fault {
        (Site::new(self.system.head.cell(state, input)), self.values[signal.index()])
    }

    /// The head's state and input, and what it then gives the tail.
    pub fn meaning(&self, (site, value): Fault) -> (State, Input, Input) {
        let (state, input) = self.system.head.of_cell(site.index() % self.right.len());
        (state, input, self.signals[value.index()])
    }

    #[inline]
    pub fn step(&self, state: State, input: Input) -> Option<Step> {
        self.steps[self.system.composition.cell(state, input)]
    }

    pub fn steps_from(&self, state: State) -> impl Iterator<Item = (Input, Step)> {
        self.system
            .composition
            .inputs()
            .filter_map(move |input| Some((input, self.step(state, input)?)))
    }

    #[inline]
    pub fn own_shadow(&self, state: State) -> Shadow {
        self.own_shadows[state.index()]
    }

    #[inline]
    pub fn site(&self, step: Step, shadow: Shadow) -> Site {
        let layer = if self.sites == Sites::OfHead { 0 } else { shadow.index() };
        Site::new(layer * self.right.len() + step.head_cell as usize)
    }

    #[inline]
    pub fn effect(&self, step: Step, shadow: Shadow, value: Value) -> Effect<Shadow> {
        match self.reactions[shadow.index() * self.signals.len() + value.index()] {
            None => Effect::Lost,
            Some((_, output)) if self.system.tail.outputs_differ(output, step.output) => {
                Effect::Seen
            }
            Some((next, _)) => Effect::Goes(next),
        }
    }

    #[inline]
    pub fn effect_on(&self, mutant: &Mutant, step: Step, shadow: Shadow) -> Effect<Shadow> {
        let site = self.site(step, shadow);
        self.effect(step, shadow, mutant.iter().find(|f| f.0 == site).map_or(step.right, |f| f.1))
    }

    pub fn start(&self) -> Pair {
        (Machine::INITIAL, self.own_shadow(Machine::INITIAL))
    }

    /// Runs a mutant beside the composition.
    pub fn beside(&self, mutant: &Mutant) -> Search<Pair, impl FnMut(Pair, Input) -> Effect<Pair>> {
        let step = |(state, shadow), input| match self.step(state, input) {
            Some(step) => self
                .effect_on(mutant, step, shadow)
                .and_then(|next| Effect::Goes((step.target, next))),
            None => Effect::Lost,
        };
        Search { inputs: self.system.head.inputs().len(), start: self.start(), step }
    }
}
