//! Combinatorial test models in ACTS and Extended ACTS text, and in XML.

pub mod convert;
pub mod covering;
mod dialect;
mod format;
pub mod logic;
pub mod meaning;
mod model;
mod recognise;
mod rules;
pub mod solver;
mod strength;
pub mod syntax;
pub mod test_set;
pub mod xml;

pub use convert::is_cnf;
pub use dialect::Dialect;
pub use format::format;
pub use model::{Declaration, Model};
pub use recognise::looks_like_model;
pub use rules::{RULES, check_meaning, find_background_fix};
