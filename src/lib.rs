//! Faultsmith checks ACTS models, seeded faults and state machines, and derives tests.
//!
//! A module imports only those declared above it; `docs/architecture.md` says why. This library
//! exists for the `faultsmith` binary, and its interface is not stable.

pub mod logging;
pub mod task;
pub mod text;

pub mod diagnostic;
pub mod sat;
mod setting;

pub mod acts;
pub mod faults;
pub mod fsm;
pub mod matrix;

pub mod workspace;

pub mod runner;

pub mod ide;

pub mod commands;

pub mod lsp;

pub mod cli;

#[cfg(test)]
mod fixture;
