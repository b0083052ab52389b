//! Builds a complete suite a few steps at a time, chosen to fail many of the mutants that still pass.
//!
//! Each fault that is still possible has one *suspect*: a mutant with that fault that passes so far.
//! When a suspect fails, the solver finds the next or proves that there is none. Only so many sites
//! are left in doubt at a time. Otherwise each step could hide a wrong value behind the next one, and
//! the solver's task would grow exponentially.

use smallvec::SmallVec;

use super::Budget;
use super::domain::{Domain, Fault, Mutant, Shadow};
use super::survivors::Survivors;
use crate::fsm::sequences::{self, Effect, Test};
use crate::fsm::{Input, State};
use crate::sat::StopReason;
use crate::task::Task;

const MAX_SITES_IN_DOUBT: usize = 12;
const LOOKAHEAD: usize = 4;
const BEAM_WIDTH: usize = 8;
/// What a failure is worth if it comes a step later.
const DISCOUNT: f32 = 0.85;
/// What a suspect is worth that has strayed and not failed yet.
const HOPE: f32 = 0.6;

/// An input, or nothing for a reset.
type Move = Option<Input>;

pub struct Builder<'a> {
    pub tests: Vec<Test>,
    domain: &'a Domain<'a>,
    survivors: Survivors<'a>,
    /// Every suspect so far, and the fault that it stands for.
    suspects: Vec<(Mutant, Option<Fault>)>,
    sites: Vec<SiteRecord>,
    /// Those that a test has taken, and that still have doubts.
    sites_in_doubt: usize,
    end: End,
    rng: fastrand::Rng,
    task: &'a Task,
    work: usize,
}

#[derive(Clone, Default)]
struct SiteRecord {
    /// The passing suspects with a fault here.
    suspects: Vec<u32>,
    /// How many of its faults have a suspect.
    doubts: usize,
    is_taken: bool,
}

/// Where some moves lead from the end of the tests.
#[derive(Clone)]
struct End {
    state: State,
    /// The suspects with another shadow than the composition's. One that has none is lost.
    strayed: SmallVec<(u32, Option<Shadow>), 8>,
    moves: SmallVec<Move, LOOKAHEAD>,
    failed: SmallVec<u32, 16>,
    /// The moves up to the first that fails a suspect.
    useful_moves: usize,
    new_sites: usize,
    score: f32,
}

impl<'a> Builder<'a> {
    pub fn new(
        domain: &'a Domain<'a>,
        faults: &[Fault],
        seed: u64,
        budget: Budget,
        task: &'a Task,
    ) -> Self {
        let mut builder = Self {
            tests: Vec::new(),
            domain,
            survivors: Survivors::new(domain, budget, task),
            suspects: Vec::new(),
            sites: vec![SiteRecord::default(); domain.site_count()],
            sites_in_doubt: 0,
            end: End::new(domain.start().0, SmallVec::new()),
            rng: fastrand::Rng::with_seed(seed),
            task,
            work: 2_000,
        };
        for &fault in faults {
            builder.sites[fault.0.index()].doubts += 1;
            builder.suspect(Mutant::from([fault]), Some(fault));
        }
        builder
    }

    pub fn work(&self) -> usize {
        self.work + self.survivors.work()
    }

    pub fn complete(&mut self, start: &[Move]) -> Result<(), StopReason> {
        self.commit(start)?;
        loop {
            let settled = self.sites.iter().filter(|site| site.doubts == 0).count();
            self.task.advance("Failing mutants", settled, self.sites.len())?;
            self.survivors.check_total_work()?;
            if let Some(best) = self.best_moves() {
                self.commit(&best.moves[..best.useful_moves])?;
            } else if let Some(suspect) = self.most_pressing() {
                match self.extension_for(suspect) {
                    Some(moves) => self.commit(&moves)?,
                    // It is not replaced, since very many more may be masked.
                    None => self.dismiss(suspect).into_iter().for_each(|fault| self.settle(fault)),
                }
            } else if let Some((mutant, _)) = self.survivors.any()? {
                self.suspect(mutant, None);
            } else {
                return Ok(());
            }
        }
    }

    /// A beam search.
    fn best_moves(&mut self) -> Option<End> {
        let (mut beam, mut discount) = (vec![self.end.clone()], 1.0);
        for steps_left in (0..LOOKAHEAD).rev() {
            let mut next = Vec::new();
            for end in &beam {
                for input in
                    self.domain.steps_from(end.state).map(|step| Some(step.0)).chain([None])
                {
                    let mut after = self.after(end, input);
                    self.work += 20 + 4 * after.strayed.len();
                    let tie_breaker = self.rng.f32() / 16.0;
                    after.score +=
                        discount * ((after.failed.len() - end.failed.len()) as f32 + tie_breaker);
                    if after.new_sites == 0
                        || self.sites_in_doubt + after.new_sites <= MAX_SITES_IN_DOUBT
                    {
                        next.push(after);
                    }
                }
            }
            let hope = if steps_left > 0 { HOPE * discount } else { 0.0 };
            let promise =
                |index: usize| next[index].score + hope * next[index].strayed.len() as f32;
            let mut ranked: Vec<_> = (0..next.len()).map(|index| (promise(index), index)).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            beam = ranked.iter().take(BEAM_WIDTH).map(|&(_, index)| next[index].clone()).collect();
            discount *= DISCOUNT;
        }
        beam.into_iter().find(|end| !end.failed.is_empty())
    }

    fn most_pressing(&self) -> Option<u32> {
        let suspected = self.sites.iter().filter(|site| !site.suspects.is_empty());
        suspected.min_by_key(|site| !site.is_taken).map(|site| site.suspects[0])
    }

    fn extension_for(&mut self, suspect: u32) -> Option<Vec<Move>> {
        self.work += 4 * self.domain.system.composition.cell_count();
        let strayed = self.end.strayed.iter().find(|strayed| strayed.0 == suspect);
        let shadow =
            strayed.map_or(Some(self.domain.own_shadow(self.end.state)), |strayed| strayed.1);
        let mut search = self.domain.beside(&self.suspects[suspect as usize].0);
        search.extension(shadow.map(|shadow| (self.end.state, shadow)))
    }

    fn after(&self, end: &End, input: Move) -> End {
        let (domain, mut after) = (self.domain, end.clone());
        after.strayed.clear();
        after.moves.push(input);
        after.useful_moves += usize::from(end.failed.is_empty());
        let Some(step) = input.and_then(|input| domain.step(end.state, input)) else {
            return End { state: domain.start().0, ..after };
        };
        let site = &self.sites[domain.site(step, step.own).index()];
        let is_waiting = |suspect: &&u32| {
            !end.failed.contains(suspect)
                && end.strayed.iter().all(|strayed| strayed.0 != **suspect)
        };
        let triggered =
            site.suspects.iter().filter(is_waiting).map(|&suspect| (suspect, Some(step.own)));
        for (suspect, shadow) in end.strayed.iter().copied().chain(triggered) {
            let mutant = &self.suspects[suspect as usize].0;
            match shadow.map_or(Effect::Lost, |shadow| domain.effect_on(mutant, step, shadow)) {
                Effect::Seen => after.failed.push(suspect),
                Effect::Goes(next) if next == domain.own_shadow(step.target) => {}
                Effect::Goes(next) => after.strayed.push((suspect, Some(next))),
                Effect::Lost => after.strayed.push((suspect, None)),
            }
        }
        after.new_sites += usize::from(site.doubts > 0 && !site.is_taken);
        End { state: step.target, ..after }
    }

    fn commit(&mut self, moves: &[Move]) -> Result<(), StopReason> {
        sequences::append(&mut self.tests, moves);
        let mut failed_faults = Vec::new();
        for &input in moves {
            if let Some(step) = input.and_then(|input| self.domain.step(self.end.state, input)) {
                let site = &mut self.sites[self.domain.site(step, step.own).index()];
                self.sites_in_doubt += usize::from(site.doubts > 0 && !site.is_taken);
                site.is_taken = true;
            }
            let End { state, strayed, failed, .. } = self.after(&self.end, input);
            self.end = End::new(state, strayed);
            failed_faults.extend(failed.into_iter().filter_map(|suspect| self.dismiss(suspect)));
            match input {
                Some(input) => self.survivors.give(input),
                None => self.survivors.reset(),
            }
        }
        for fault in failed_faults {
            match self.survivors.with_fault(fault)? {
                Some(next) => self.suspect(next, Some(fault)),
                None => self.settle(fault),
            }
        }
        Ok(())
    }

    fn suspect(&mut self, mutant: Mutant, fault: Option<Fault>) {
        let suspect = self.suspects.len() as u32;
        mutant.iter().for_each(|(site, _)| self.sites[site.index()].suspects.push(suspect));
        let test = self.tests.last().map_or(&[][..], Vec::as_slice);
        self.work += test.len();
        match self.domain.beside(&mutant).run(test) {
            Effect::Goes((state, shadow)) if shadow == self.domain.own_shadow(state) => {}
            Effect::Goes((_, shadow)) => self.end.strayed.push((suspect, Some(shadow))),
            Effect::Seen | Effect::Lost => self.end.strayed.push((suspect, None)),
        }
        self.suspects.push((mutant, fault));
    }

    /// Returns the fault that it stood for.
    fn dismiss(&mut self, suspect: u32) -> Option<Fault> {
        let (mutant, fault) = std::mem::take(&mut self.suspects[suspect as usize]);
        for (site, _) in mutant {
            self.sites[site.index()].suspects.retain(|&other| other != suspect);
        }
        self.end.strayed.retain(|strayed| strayed.0 != suspect);
        fault
    }

    fn settle(&mut self, (site, _): Fault) {
        let site = &mut self.sites[site.index()];
        site.doubts -= 1;
        self.sites_in_doubt -= usize::from(site.doubts == 0 && site.is_taken);
    }
}

impl End {
    fn new(state: State, strayed: SmallVec<(u32, Option<Shadow>), 8>) -> Self {
        let (moves, failed) = (SmallVec::new(), SmallVec::new());
        Self { state, strayed, moves, failed, useful_moves: 0, new_sites: 0, score: 0.0 }
    }
}
