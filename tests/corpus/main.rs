//! Runs on public files that are not in this repository, and compares with known answers.
//!
//! `FAULTSMITH_CORPUS` names a folder that holds `corpus`, `reference` and `spec`.

mod faults;
mod machines;
mod matrices;
mod models;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use support::reference::{self, Row};

fn shared(name: &str) -> PathBuf {
    reference::get_directory("FAULTSMITH_CORPUS").join(name)
}

fn table(name: &str) -> Vec<Row> {
    reference::read_table(&shared("reference").join(name))
}
