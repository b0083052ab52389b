//! Fault matrices, which say which test finds which fault, and the universes that list the tests.

mod file;
pub mod filter;
mod labelled;
pub mod layout;
pub mod minimize;
mod options;
pub mod prioritize;
pub mod report;
pub mod results;
pub mod rules;
pub mod saved;
pub mod shard;
pub mod suite;
mod table;
pub mod universe;

pub use file::{Label, MatrixFile};
pub use labelled::{Labelled, Unmapped, column_ids};
pub use options::Options;
pub use table::{Exposure, Matrix, Percent, Verdict};
