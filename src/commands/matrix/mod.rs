//! The commands that build or use a fault matrix.

pub mod filter;
mod input;
pub mod merge;
pub mod report;
pub mod run;
pub mod suite;
