//! Runs `fsm` commands on public and on random machines.

use std::process::Command;

use serde_json::Value;

use super::project::{ProcessOutput, Project};
use super::{Cells, FAULTSMITH, milliseconds, reference};

/// A copy of the public machines of one format.
pub fn corpus(format: &str) -> Project {
    Project::from_directory(
        &reference::get_directory("FAULTSMITH_CORPUS").join("corpus/machines").join(format),
    )
}

/// The length of the suite, which is left in `suite.txt`, and the milliseconds that the command took.
/// Nothing if the method refuses, or does not prove its suite.
pub fn derive(project: &Project, arguments: &str) -> Option<(f64, f64)> {
    derive_by(Command::new(FAULTSMITH), project, arguments)
}

/// As [`derive`], and nothing after 15 s.
pub fn derive_in_time(project: &Project, arguments: &str) -> Option<(f64, f64)> {
    let mut command = Command::new("timeout");
    command.args(["15", FAULTSMITH]);
    derive_by(command, project, arguments)
}

fn derive_by(mut command: Command, project: &Project, arguments: &str) -> Option<(f64, f64)> {
    command.current_dir(project.root()).args(["fsm", "derive", "-o", "suite.txt"]);
    command.args(arguments.split_whitespace());
    let mut outcome = None;
    let time = milliseconds(|| outcome = Some(ProcessOutput::from(command.output().unwrap())));
    let outcome = outcome.filter(|outcome| outcome.status == 0)?;
    let length = outcome.stderr.split("length ").nth(1)?.split(' ').next()?.parse().ok()?;
    Some((length, time))
}

/// Of `suite.txt`.
pub fn coverage(project: &Project, machine: &str, arguments: &str) -> Value {
    project.run(&format!("fsm coverage {machine} suite.txt {arguments} --format json")).json()
}

/// The arguments for the pair that [`write_pair`] writes.
pub const PAIR: &str = "head.dot --context tail.dot";

pub fn write_pair(
    project: &Project,
    seed: u64,
    [states, inputs, tail_states, signals, outputs]: [usize; 5],
) {
    project.write("head.dot", Cells::random(2 * seed, states, inputs, signals).dot());
    project.write("tail.dot", Cells::random(2 * seed + 1, tail_states, signals, outputs).dot());
}

/// Those of a row of `context-random.tsv`.
pub fn sizes(row: &reference::Row) -> [usize; 5] {
    let size = |column: &str| row[column].parse().unwrap();
    [size("head_states"), size("head_inputs"), size("tail_states"), size("tail_inputs"), 2]
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    mean(values.iter().map(|value| value.ln())).exp()
}
