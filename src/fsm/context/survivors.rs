//! Asks a SAT solver for mutants that pass some tests.
//!
//! One variable says that the head gives a value at a site, and another that a mutant has a shadow
//! after a step of a test.

use super::Budget;
use super::domain::{Domain, Fault, Mutant, Shadow, Site, Value};
use super::exposure::{Exposure, possible_steps};
use crate::fsm::sequences::{Effect, Test};
use crate::fsm::{Input, State};
use crate::sat::{Cnf, Lit, Solver, StopReason};
use crate::task::Task;

pub struct Survivors<'a> {
    domain: &'a Domain<'a>,
    solver: Solver,
    budget: Budget,
    /// For each site that has been met, a literal for each value.
    choices: Vec<Vec<Lit>>,
    met: Vec<Site>,
    /// Where the current test is, and the shadows that a mutant may have there.
    state: State,
    shadows: Vec<(Shadow, Lit)>,
    always: Lit,
    /// The faults that [`Self::any`] has yet to try, the last first.
    untried: Vec<Fault>,
    exposure: Option<Exposure>,
    work: usize,
}

impl<'a> Survivors<'a> {
    pub fn new(domain: &'a Domain<'a>, budget: Budget, task: &Task) -> Self {
        let mut solver = Solver::new(&Cnf::default(), task);
        let always = solver.new_literal();
        let mut untried: Vec<_> =
            domain.specified_sites().flat_map(|(site, _)| domain.faults_at(site)).collect();
        untried.reverse();
        solver.add([always]);
        let (state, own) = domain.start();
        Self {
            domain,
            solver,
            budget,
            choices: vec![Vec::new(); domain.site_count()],
            met: Vec::new(),
            state,
            shadows: vec![(own, always)],
            always,
            untried,
            exposure: None,
            work: 0,
        }
    }

    pub fn add_test(&mut self, test: &[Input]) {
        self.reset();
        test.iter().for_each(|&input| self.give(input));
    }

    pub fn reset(&mut self) {
        let (state, own) = self.domain.start();
        (self.state, self.shadows) = (state, vec![(own, self.always)]);
    }

    /// Adds a step to the current test.
    pub fn give(&mut self, input: Input) {
        let step = self.domain.step(self.state, input).expect("tests are specified");
        let mut moves = Vec::new();
        for (shadow, is_here) in std::mem::take(&mut self.shadows) {
            for value in self.domain.values() {
                let chosen = self.choice(self.domain.site(step, shadow), value);
                if self.solver.has_proved(!is_here) || self.solver.has_proved(!chosen) {
                    continue;
                }
                self.work += 8;
                match self.domain.effect(step, shadow, value) {
                    Effect::Seen => self.solver.add([!is_here, !chosen]),
                    Effect::Goes(next) => moves.push((next, is_here, chosen)),
                    Effect::Lost => {}
                }
            }
        }
        moves.sort_by_key(|&(next, ..)| next);
        let ways_in: Vec<_> = moves.chunk_by(|a, b| a.0 == b.0).collect();
        let is_certain = ways_in.len() == 1 && self.domain.is_never_lost;
        for ways in &ways_in {
            let arrives = if is_certain { self.always } else { self.solver.new_unlikely_literal() };
            ways.iter()
                .for_each(|&(_, is_here, chosen)| self.solver.add([!is_here, !chosen, arrives]));
            self.shadows.push((ways[0].0, arrives));
        }
        self.state = step.target;
    }

    /// A mutant with this fault that passes the tests. It may be masked.
    pub fn with_fault(&mut self, (site, value): Fault) -> Result<Option<Mutant>, StopReason> {
        let chosen = self.choice(site, value);
        if self.solver.has_proved(!chosen) {
            return Ok(None);
        }
        self.solver.allow_conflicts(self.budget.0);
        let found = self.solve(&[chosen])?;
        if found.is_none() {
            self.solver.add([!chosen]);
        }
        Ok(found)
    }

    /// A mutant that passes the tests, and a shortest test that it fails.
    ///
    /// It first asks for each fault in turn, which is quick and rules most of them out. Only what is
    /// left then needs the clauses for not being masked.
    pub fn any(&mut self) -> Result<Option<(Mutant, Test)>, StopReason> {
        // Excluding a loop takes about as long as this many conflicts.
        const LOOP: u32 = 10;
        while let Some(&fault) = self.untried.last() {
            if let Some(found) =
                self.with_fault(fault)?.and_then(|mutant| self.unless_masked(mutant))
            {
                return Ok(Some(found));
            }
            self.untried.pop();
        }
        let exposure = self.exposure.take().unwrap_or_else(|| self.encode_exposure());
        self.solver.allow_conflicts(self.budget.0);
        for _ in 0..=self.budget.0 / LOOP {
            let Some(mutant) = self.solve(&[exposure.goal()])? else { return Ok(None) };
            if let Some(found) = self.unless_masked(mutant) {
                self.exposure = Some(exposure);
                return Ok(Some(found));
            }
            exposure.exclude_loop(&mut self.solver);
        }
        Err(StopReason::OutOfBudget)
    }

    /// Ends a derivation whose questions are each easy, but go on and on: behind a tail that hides
    /// much, a test may fail only a few of exponentially many mutants.
    pub fn check_total_work(&self) -> Result<(), StopReason> {
        let propagations_per_conflict = (20 * self.domain.site_count() as u64).max(2_000);
        let allowed = u64::from(self.budget.0).saturating_mul(propagations_per_conflict);
        if self.solver.work() > allowed { Err(StopReason::OutOfBudget) } else { Ok(()) }
    }

    pub fn work(&self) -> usize {
        self.work + 4 * self.solver.work() as usize
    }

    fn unless_masked(&mut self, mutant: Mutant) -> Option<(Mutant, Test)> {
        self.work += 4 * self.domain.system.composition.cell_count();
        let test = self.domain.beside(&mutant).shortest()?;
        Some((mutant, test))
    }

    fn encode_exposure(&mut self) -> Exposure {
        let steps = possible_steps(self.domain, |(site, value)| {
            let chosen = self.choice(site, value);
            self.work += 8;
            (!self.solver.has_proved(!chosen)).then_some(chosen)
        });
        Exposure::new(&steps, &mut self.solver)
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Mutant>, StopReason> {
        self.work += 4 * self.met.len();
        if !self.solver.solve(assumptions)? {
            return Ok(None);
        }
        let faults = self.met.iter().flat_map(|&site| self.domain.faults_at(site));
        let mut mutant: Mutant = faults
            .filter(|(site, value)| self.solver.holds(self.choices[site.index()][value.index()]))
            .collect();
        mutant.sort_unstable();
        Ok(Some(mutant))
    }

    /// The solver prefers right values, so that a solution has few faults.
    fn choice(&mut self, site: Site, value: Value) -> Lit {
        if self.choices[site.index()].is_empty() {
            let right = self.domain.right_value(site);
            let literals = self.domain.values().map(|value| {
                let literal = self.solver.new_unlikely_literal();
                if Some(value) == right { !literal } else { literal }
            });
            let literals: Vec<_> = literals.collect();
            self.solver.exactly_one(&literals);
            self.choices[site.index()] = literals;
            self.met.push(site);
        }
        self.choices[site.index()][value.index()]
    }
}
