//! The commands on a combinatorial model.

pub mod convert;
pub mod coverage;
pub mod generate;
