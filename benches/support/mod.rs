#![allow(dead_code, unused_imports, reason = "each benchmark uses its own part")]

#[path = "../../tests/support/mod.rs"]
mod driving;
pub mod inputs;
pub mod machines;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use driving::machines::Cells;
pub use driving::*;

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

pub fn percentile(mut times: Vec<f64>, percent: usize) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) * percent / 100]
}

pub fn median(times: Vec<f64>) -> f64 {
    percentile(times, 50)
}

/// A line of the kernel's status of a process. Nothing once that has ended.
pub fn megabytes(process: u32, key: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.split(&format!("{key}:")).nth(1)?.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

/// A table of other tools' results.
pub fn known(table: &str) -> Vec<reference::Row> {
    reference::read_table(
        &reference::get_directory("FAULTSMITH_CORPUS").join("reference").join(table),
    )
}

/// Runs a command, and returns its seconds and peak megabytes too.
pub fn observe(project: &project::Project, arguments: &str) -> (project::ProcessOutput, f64, f64) {
    let (mut command, started) = (Command::new(FAULTSMITH), Instant::now());
    command.current_dir(project.root()).args(arguments.split_whitespace());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let id = child.id();
    let peak = std::thread::spawn(move || {
        let samples = std::iter::from_fn(|| megabytes(id, "VmHWM"));
        samples.inspect(|_| std::thread::sleep(Duration::from_millis(2))).fold(0.0, f64::max)
    });
    (
        child.wait_with_output().unwrap().into(),
        started.elapsed().as_secs_f64(),
        peak.join().unwrap(),
    )
}
