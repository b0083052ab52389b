//! The stages of a run: the original, the faults, and the original again.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::execute::{Case, Ending, Observation};
use super::journal::Journal;
use super::keys::Keys;
use super::plan::{SOURCE, scripts_among};
use super::sandbox::Sandbox;
use super::schedule::{Scheduler, Unit};
use super::{Digest, Plan, Result, Selection, digest, refusal};
use crate::matrix::results::{Detection, Detections, Ignored, Outcome, Results};
use crate::matrix::universe::{Test, shell};
use crate::task::Task;
use crate::text::message_format;

pub struct Finished {
    pub results: Results,
    pub fingerprint: Digest,
    /// What the user should know, apart from the results' own warnings.
    pub notes: Vec<String>,
    cells: CellCounts,
}

#[derive(Clone, Copy, Default)]
struct CellCounts {
    ran: usize,
    /// Those that have the key of one that was run.
    equal: usize,
    /// Those that an earlier run has left.
    reused: usize,
}

struct Run<'a> {
    plan: &'a Plan,
    keys: &'a Keys<'a>,
    journal: Journal,
    scheduler: Scheduler<'a>,
    ignored: BTreeMap<usize, Ignored>,
    notes: Vec<String>,
}

/// The original, as the faults are compared with it.
struct Baseline<'a> {
    observations: BTreeMap<usize, Observation>,
    sandbox: Mutex<Sandbox<'a>>,
    /// Of all that its results depend on, but the test.
    key: Digest,
}

/// With `is_fresh`, no earlier result is used.
pub fn run(plan: &Plan, selection: &Selection, is_fresh: bool, task: &Task) -> Result<Finished> {
    selection.require_known(plan)?;
    let (keys, mut journal) = (Keys::new(plan), Journal::open(&plan.journal)?);
    is_fresh.then(|| journal.forget_all());
    let scheduler = Scheduler::new(plan, task)?;
    let mut run =
        Run { plan, keys: &keys, journal, scheduler, ignored: BTreeMap::new(), notes: Vec::new() };
    let baseline = run.baseline()?;
    let baseline_ended = SystemTime::now();
    let (outcomes, cells) = run.faults(&baseline, selection)?;
    await_another_second(baseline_ended);
    run.confirm(&baseline)?;
    (*selection == Selection::All).then(|| run.journal.compact()).transpose()?;

    let faults = plan.faults.iter().map(|fault| fault.id.clone()).zip(outcomes).collect();
    let (listing, tests) = (plan.universe.listing(), plan.universe.tests.len());
    let results = Results { listing, tests, faults, ignored: run.ignored, code: plan.code.clone() };
    Ok(Finished { results, fingerprint: keys.fingerprint, notes: run.notes, cells })
}

impl<'a> Run<'a> {
    fn baseline(&mut self) -> Result<Baseline<'a>> {
        let mut runnable = Vec::new();
        for (index, test) in self.plan.universe.tests.iter().enumerate() {
            if let Some(reason) = obstacle(self.plan, test) {
                self.notes.push(cannot_run(self.plan, index, &reason));
                self.ignored.insert(index, Ignored::Invalid);
            } else if self.journal.get(self.instability_key(index)).is_some() {
                self.ignored.insert(index, Ignored::Unstable);
            } else {
                runnable.push(index);
            }
        }
        if self.notes.len() == self.plan.universe.tests.len() {
            return Err(refusal(format!("no test can be run; {}", self.notes[0])));
        }

        let (mut observations, sandbox) = self.original("Running the original", runnable)?;
        observations.retain(|&test, observed| {
            let reason = match observed.ending {
                Ending::Exit(1 | 2) if sandbox.is_unreadable(&self.case(test)) => {
                    self.notes.push(cannot_run(self.plan, test, "`sh` cannot read it"));
                    Ignored::Invalid
                }
                Ending::Hang => Ignored::Hang,
                Ending::Flood => Ignored::Flood,
                Ending::Exit(_) | Ending::Signal(_) => return true,
            };
            self.ignored.insert(test, reason);
            false
        });
        if observations.is_empty() {
            return Err(refusal(
                "no test counts: each is unstable, cannot be run, or hangs or floods on the original; `--fresh` tries the unstable ones again",
            ));
        }
        let cannot_start =
            |observed: &Observation| matches!(observed.ending, Ending::Exit(126 | 127));
        if observations.values().all(cannot_start) {
            let command = self.plan.launch.text(SOURCE, None);
            return Err(refusal(format!(
                "`{}` does not start; tests run in a folder beside `source`",
                command.trim()
            )));
        }
        if observations.len() > 1 && observations.values().is_sorted_by(|a, b| a.digest == b.digest)
        {
            self.notes.push("Every test has the same output on the original. Do they find their files in `../inputs`?".into());
        }
        let key = digest((self.keys.setting, self.toolchain(&sandbox)?));
        Ok(Baseline { observations, sandbox: sandbox.into(), key })
    }

    /// Builds the original anew, and runs some tests on it.
    fn original(
        &self,
        stage: &'static str,
        tests: Vec<usize>,
    ) -> Result<(BTreeMap<usize, Observation>, Sandbox<'a>)> {
        let (units, observations) = (
            [Unit::new(&self.plan.original, tests).keeping_a_sandbox()],
            Mutex::new(BTreeMap::new()),
        );
        self.scheduler.run(stage, &units, &|_, test, sandbox: &mut Sandbox<'a>| {
            let observed = self.observe_original(test, sandbox)?;
            observations.lock().insert(test, observed);
            Ok(())
        })?;
        let [unit] = units;
        if let Some(log) = unit.build_failure.get() {
            return Err(refusal(format!("the original does not build: {log}")));
        }
        Ok((observations.into_inner(), unit.into_sandbox().expect("a built unit keeps a sandbox")))
    }

    fn observe_original(&self, test: usize, sandbox: &mut Sandbox<'_>) -> Result<Observation> {
        sandbox.observe(&self.case(test), |time| {
            self.scheduler.check().map(|()| time < self.plan.timeout)
        })
    }

    /// Changes when the same sources build to another program, as with a new compiler or library.
    /// It stays if no two builds are the same anyway.
    fn toolchain(&self, sandbox: &Sandbox<'_>) -> Result<u64> {
        let (key, built) = (digest(("toolchain", self.keys.setting)), sandbox.built_digest());
        if let Some(recorded) = self.journal.get(key) {
            let is_repeatable = || {
                await_another_second(SystemTime::now());
                self.original("Building the original again", Vec::new())
                    .map(|again| again.1.built_digest() == built)
            };
            if recorded == built || !is_repeatable()? {
                return Ok(recorded);
            }
        }
        self.journal.put(key, built).map(|()| built)
    }

    fn faults(
        &self,
        baseline: &Baseline<'a>,
        selection: &Selection,
    ) -> Result<(Vec<Outcome>, CellCounts)> {
        let (faults, sources) = (&self.plan.faults, &self.keys.sources);
        let key = |column: usize, test: usize| {
            let Observation { digest: output, ending, .. } = baseline.observations[&test];
            digest((baseline.key, sources[column], self.keys.tests[test].digest, output, ending))
        };
        let tests = || baseline.observations.keys().copied();

        // Equal variants and equal tests have the same keys, and so are run once.
        let mut cells = FxHashMap::<Digest, OnceLock<Option<Detection>>>::default();
        let (mut columns, mut units) = (Vec::new(), Vec::new());
        let is_selected = |column: usize| selection.holds(column, &faults[column].id);
        for (column, fault) in faults.iter().enumerate() {
            let (Ok(files), true) = (&fault.files, is_selected(column)) else { continue };
            let mut due = Vec::new();
            for test in tests() {
                if let Entry::Vacant(cell) = cells.entry(key(column, test))
                    && self.journal.get(*cell.key()).is_none()
                {
                    cell.insert(OnceLock::new());
                    due.push(test);
                }
            }
            if !due.is_empty() {
                columns.push(column);
                units.push(Unit::new(files, due));
            }
        }
        self.scheduler.run(
            "Running the faults",
            &units,
            &|unit, test, sandbox: &mut Sandbox<'a>| {
                let (key, detection) =
                    (key(columns[unit], test), self.try_fault(test, sandbox, baseline)?);
                cells[&key].get_or_init(|| detection);
                self.journal.put(key, encode(detection))
            },
        )?;

        let failed = columns.iter().zip(&units);
        let failures: FxHashMap<_, _> = failed
            .filter_map(|(&column, unit)| Some((sources[column], unit.build_failure.get()?)))
            .collect();
        let (mut outcomes, mut counts) = (Vec::new(), CellCounts::default());
        for (column, fault) in faults.iter().enumerate() {
            let failure = failures.get(&sources[column]).copied().filter(|_| is_selected(column));
            let mut cell = |key| {
                let fresh = cells.get(&key).and_then(OnceLock::get).copied();
                let count = if fresh.is_some() { &mut counts.equal } else { &mut counts.reused };
                *count += usize::from(is_selected(column));
                fresh.or_else(|| self.journal.get(key).map(decode))
            };
            outcomes.push(match fault.files.as_ref().err().or(failure) {
                Some(reason) => Outcome::NotBuilt(reason.clone()),
                None => outcome(tests().map(|test| (test, cell(key(column, test))))),
            });
        }
        counts.ran = cells.values().filter_map(OnceLock::get).count();
        counts.equal = counts.equal.saturating_sub(counts.ran);
        Ok((outcomes, counts))
    }

    /// Before a test is taken to hang, the original runs it again under the load that there is now.
    fn try_fault(
        &self,
        test: usize,
        sandbox: &mut Sandbox<'_>,
        baseline: &Baseline<'_>,
    ) -> Result<Option<Detection>> {
        let original = &baseline.observations[&test];
        let mut limit = time_limit(original.time);
        let observed = sandbox.observe(&self.case(test), |time| {
            self.scheduler.check()?;
            if time >= limit {
                limit = time_limit(self.observe_original(test, &mut baseline.sandbox.lock())?.time);
            }
            Ok(time < limit)
        })?;
        Ok(observed.against(original, self.plan.compares_status))
    }

    /// An unstable test is remembered, since its next two runs may agree by chance.
    fn confirm(&mut self, baseline: &Baseline<'_>) -> Result<()> {
        let tests = baseline.observations.keys().rev().copied().collect();
        for (test, again) in self.original("Running the original again", tests)?.0 {
            if again.against(&baseline.observations[&test], self.plan.compares_status).is_some() {
                self.journal.put(self.instability_key(test), 0)?;
                self.ignored.insert(test, Ignored::Unstable);
            }
        }
        Ok(())
    }

    fn instability_key(&self, test: usize) -> Digest {
        digest(("unstable", self.keys.setting, self.keys.tests[test].digest))
    }

    fn case(&self, index: usize) -> Case<'a> {
        let test = &self.plan.universe.tests[index];
        let recipe = test.recipe.as_ref().expect("an invalid test is ignored");
        Case { index, test, recipe, inputs: self.keys.tests[index].inputs.as_deref() }
    }
}

impl Finished {
    pub fn summary(&self) -> String {
        let CellCounts { ran, equal, reused } = self.cells;
        let equal = if equal > 0 { format!(", {equal} equal to those") } else { String::new() };
        format!("{} run{equal}, {reused} reused", message_format::pluralize(ran, "cell"))
    }
}

fn cannot_run(plan: &Plan, test: usize, reason: &str) -> String {
    let (name, line) = (plan.universe.file.name(), plan.universe.tests[test].line + 1);
    format!("{name}:{line}: this test cannot be run: {reason}")
}

/// Why a test cannot be run. It would fail alike on every variant, and so pass unnoticed.
fn obstacle(plan: &Plan, test: &Test) -> Option<String> {
    let recipe = match &test.recipe {
        Ok(recipe) => recipe,
        Err(reason) => return Some(reason.clone()),
    };
    let scripts = scripts_among(&plan.beside);
    let mut names = recipe.scripts().filter_map(|script| script.call.split_whitespace().next());
    let is_plain = |name: &str| !shell::is_expanded(name) && !name.starts_with(['/', '.']);
    if let Some(name) =
        names.find(|&name| is_plain(name) && scripts.is_none_or(|files| !files.has(name)))
    {
        return Some(format!("there is no script `{name}`"));
    }
    let input = recipe.input.as_deref().filter(|&name| recipe.before.is_empty() && is_plain(name));
    input
        .filter(|name| !plan.inputs.has(name))
        .map(|name| format!("there is no `{name}` in `inputs`"))
}

fn time_limit(original: Duration) -> Duration {
    Duration::from_secs(1) + 10 * original
}

/// So that output which holds the time differs between the two runs of the original.
fn await_another_second(since: SystemTime) {
    // `time()` reads a clock that lags by up to a tick of the kernel.
    const MARGIN: Duration = Duration::from_millis(20);
    let into_second =
        since.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().subsec_nanos();
    let wanted =
        (Duration::from_secs(1) + MARGIN).saturating_sub(Duration::from_nanos(into_second.into()));
    std::thread::sleep(wanted.saturating_sub(since.elapsed().unwrap_or_default()));
}

/// A cell that has been run holds how its test finds the fault, if it does.
fn outcome(cells: impl Iterator<Item = (usize, Option<Option<Detection>>)>) -> Outcome {
    let mut detections = Detections::new();
    for (test, cell) in cells {
        match cell {
            None => return Outcome::NotRun,
            Some(None) => {}
            Some(Some(kind)) => detections.entry(kind).or_default().push(test),
        }
    }
    Outcome::Ran(detections)
}

fn encode(detection: Option<Detection>) -> u64 {
    detection.map_or(u64::MAX, |kind| kind as u64)
}

fn decode(value: u64) -> Option<Detection> {
    Detection::ALL.into_iter().find(|&kind| kind as u64 == value)
}
