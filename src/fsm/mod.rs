//! Mealy machines: reading them, checking them, and deriving tests from them.

#[cfg(test)]
mod brute_force;
pub mod context;
pub mod coverage;
mod cube;
pub mod derive;
pub mod dot;
mod drawing;
mod file;
pub mod kiss2;
mod machine;
mod minimize;
mod names;
mod partition;
mod rules;
mod sequences;
mod state_graph;
mod subject;
mod suite;
mod svg;

pub use drawing::{Drawing, Edge, MachineFormat, NotATable};
pub use file::{LoadError, Loaded, MachineFile};
pub use machine::{Input, Machine, Output, State, Transition};
pub use minimize::Minimized;
pub use rules::RULES;
pub use state_graph::{Mention, StateGraph};
pub use subject::Subject;
pub use suite::{Suite, SuiteFormat, WrittenSuite};
