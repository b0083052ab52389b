//! What the end-to-end tests and the benchmarks share.
#![allow(dead_code, reason = "each test program uses its own part")]

pub mod client;
pub mod machines;
pub mod project;
pub mod reference;

use std::time::{Duration, Instant};

/// Polls until `condition` holds, and fails after a minute.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start_time = Instant::now();
    while !condition() {
        assert!(start_time.elapsed() < Duration::from_mins(1), "the condition never held");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub const FAULTSMITH: &str = env!("CARGO_BIN_EXE_faultsmith");
