//! The commands on a state machine.

pub mod compose;
pub mod coverage;
pub mod derive;
pub mod draw;
mod files;
pub mod minimize;
mod subject;
