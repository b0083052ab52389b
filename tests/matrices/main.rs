//! Builds matrices of small programs. Needs `cc`.
#![cfg(target_os = "linux")]

mod detecting;
mod resuming;
mod sharding;
mod subject;
#[path = "../support/mod.rs"]
mod support;
mod universes;
mod using;
