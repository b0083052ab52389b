//! The steps of some tests, indexed so that a mutant runs only where its faults come into play.

use super::domain::{Domain, Mutant, Step};
use crate::fsm::Machine;
use crate::fsm::sequences::{Effect, Test};

pub struct Trace<'a> {
    domain: &'a Domain<'a>,
    /// Nothing ends a test.
    steps: Vec<Option<Step>>,
    /// Where each site is taken.
    uses: Vec<Vec<usize>>,
}

impl<'a> Trace<'a> {
    pub fn new(domain: &'a Domain<'a>, tests: &[Test]) -> Self {
        let (mut steps, mut uses) = (Vec::new(), vec![Vec::new(); domain.site_count()]);
        for test in tests {
            test.iter().fold(Machine::INITIAL, |state, &input| {
                let step = domain.step(state, input).expect("tests are specified");
                uses[domain.site(step, step.own).index()].push(steps.len());
                steps.push(Some(step));
                step.target
            });
            steps.push(None);
        }
        Self { domain, steps, uses }
    }

    pub fn fails(&self, mutant: &Mutant) -> bool {
        let next_use = |from: usize| {
            let uses = mutant.iter().map(|(site, _)| &self.uses[site.index()]);
            uses.filter_map(|uses| uses.get(uses.partition_point(|&at| at < from))).min().copied()
        };
        let mut position = 0;
        while let Some(start) = next_use(position) {
            position = start;
            let mut shadow = self.steps[start].map(|step| step.own);
            while let Some(step) = self.steps[position] {
                position += 1;
                match shadow
                    .map_or(Effect::Lost, |shadow| self.domain.effect_on(mutant, step, shadow))
                {
                    Effect::Seen => return true,
                    Effect::Goes(next) if next == self.domain.own_shadow(step.target) => break,
                    Effect::Goes(next) => shadow = Some(next),
                    Effect::Lost => shadow = None,
                }
            }
        }
        false
    }
}
