//! Spreads builds and tests over the jobs.
//!
//! A job takes a variant, builds it in a sandbox of its own, and runs its tests. When no variant is
//! left, it builds one that is still being tested, and shares the rest of that one's tests. Builds
//! are never copied, since they may hold their own paths.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::files::Files;
use super::process::Scratch;
use super::sandbox::Sandbox;
use super::{Plan, Result, refusal};
use crate::task::{Cancelled, Task};

/// A variant, and the tests to run on it.
pub struct Unit<'a> {
    files: &'a Files,
    tests: Vec<usize>,
    next: AtomicUsize,
    workers: AtomicUsize,
    built_at: OnceLock<Instant>,
    pub build_failure: OnceLock<String>,
    /// Its first sandbox, if that is to stay.
    kept: Option<Mutex<Option<Sandbox<'a>>>>,
}

pub struct Scheduler<'a> {
    plan: &'a Plan,
    scratch: Scratch,
    task: &'a Task,
    sandboxes: AtomicUsize,
    has_failed: AtomicBool,
    /// The first build's, which is the original's.
    build_time: OnceLock<Duration>,
}

/// Runs a unit's test, given the indices of both.
pub trait RunTest<'a>: Fn(usize, usize, &mut Sandbox<'a>) -> Result<()> + Sync {}

impl<'a, F: Fn(usize, usize, &mut Sandbox<'a>) -> Result<()> + Sync> RunTest<'a> for F {}

impl<'a> Unit<'a> {
    pub fn new(files: &'a Files, tests: Vec<usize>) -> Self {
        let (next, workers) = Default::default();
        Self {
            files,
            tests,
            next,
            workers,
            built_at: OnceLock::new(),
            build_failure: OnceLock::new(),
            kept: None,
        }
    }

    pub fn keeping_a_sandbox(self) -> Self {
        Self { kept: Some(Mutex::default()), ..self }
    }

    pub fn into_sandbox(self) -> Option<Sandbox<'a>> {
        self.kept?.into_inner()
    }

    fn left(&self) -> usize {
        let is_failed = self.build_failure.get().is_some();
        if is_failed { 0 } else { self.tests.len().saturating_sub(self.next.load(Relaxed)) }
    }

    /// Whether its tests are many or slow enough to be worth another build.
    fn wants_help(&self) -> bool {
        const MANY: usize = 100;
        const LONG: Duration = Duration::from_secs(2);
        let share = self.left() / self.workers.load(Relaxed).max(1);
        let pace =
            self.built_at.get().map(|at| at.elapsed() / self.next.load(Relaxed).max(1) as u32);
        share >= MANY || pace.is_some_and(|pace| pace * share as u32 > LONG)
    }
}

impl<'a> Scheduler<'a> {
    pub fn new(plan: &'a Plan, task: &'a Task) -> Result<Self> {
        Ok(Self {
            plan,
            scratch: Scratch::new()?,
            task,
            sandboxes: 0.into(),
            has_failed: false.into(),
            build_time: OnceLock::new(),
        })
    }

    /// Fails once the task is cancelled, or another job has failed.
    pub fn check(&self) -> Result<()> {
        self.task.check()?;
        if self.has_failed.load(Relaxed) { Err(Cancelled.into()) } else { Ok(()) }
    }

    pub fn run(
        &self,
        stage: &'static str,
        units: &[Unit<'a>],
        run_test: &impl RunTest<'a>,
    ) -> Result<()> {
        let (next, first_error) = (AtomicUsize::new(0), OnceLock::new());
        let total: usize = units.iter().map(|unit| unit.tests.len()).sum();
        let work = || {
            while let Some(index) = self.next_unit(units, &next)? {
                self.work_on(&units[index], |test, sandbox| run_test(index, test, sandbox))?;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let job = || {
                if let Err(error) = work() {
                    first_error.get_or_init(|| error);
                    self.has_failed.store(true, Relaxed);
                }
            };
            let main = std::thread::current();
            let start = |_| {
                let main = main.clone();
                scope.spawn(move || (job(), main.unpark()))
            };
            let jobs: Vec<_> = (0..self.plan.jobs.min(total + units.len())).map(start).collect();
            while !jobs.iter().all(std::thread::ScopedJoinHandle::is_finished) {
                let left: usize = units.iter().map(Unit::left).sum();
                // The jobs see a cancellation by themselves.
                let _ = self.task.advance(stage, total - left, total);
                std::thread::park_timeout(Duration::from_millis(50));
            }
        });
        first_error.into_inner().map_or(Ok(()), Err)
    }

    fn next_unit(&self, units: &[Unit<'_>], next: &AtomicUsize) -> Result<Option<usize>> {
        let index = next.fetch_add(1, Relaxed);
        if index < units.len() {
            return Ok(Some(index));
        }
        while units.iter().any(|unit| unit.left() > 0) {
            self.check()?;
            let needy = (0..units.len()).filter(|&index| units[index].wants_help());
            if let Some(index) = needy.max_by_key(|&index| units[index].left()) {
                return Ok(Some(index));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(None)
    }

    fn work_on(
        &self,
        unit: &Unit<'a>,
        run_test: impl Fn(usize, &mut Sandbox<'a>) -> Result<()>,
    ) -> Result<()> {
        self.check()?;
        unit.workers.fetch_add(1, Relaxed);
        let mut sandbox = Sandbox::new(
            self.plan,
            &self.scratch,
            self.sandboxes.fetch_add(1, Relaxed),
            unit.files,
        )?;
        let is_needless = || unit.built_at.get().is_some() && unit.left() == 0;
        // A fault may hang a tool that its own build runs.
        let is_late = |time| {
            self.build_time.get().is_some_and(|&first| time > self.plan.timeout + 10 * first)
        };
        let started = Instant::now();
        match sandbox.build(|time| self.check().map(|()| !is_needless() && !is_late(time)))? {
            Err(_) if is_needless() => return Ok(()),
            Err(log) if unit.built_at.get().is_some() => {
                return Err(refusal(format!(
                    "a build that worked in one folder failed in another: {log}"
                )));
            }
            Err(log) => {
                unit.build_failure.get_or_init(|| log);
                return Ok(());
            }
            Ok(()) => {
                self.build_time.get_or_init(|| started.elapsed());
                unit.built_at.get_or_init(Instant::now);
            }
        }
        while let Some(&test) = unit.tests.get(unit.next.fetch_add(1, Relaxed)) {
            self.check()?;
            run_test(test, &mut sandbox)?;
        }
        if let Some(kept) = &unit.kept {
            kept.lock().get_or_insert(sandbox);
        }
        Ok(())
    }
}
