//! The commands on a seeded version.

pub mod apply;
pub mod changes;
pub mod diff;
pub mod edit;
pub mod join;
pub mod list;
pub mod save_columns;
pub mod seed;
pub mod switch;
pub mod version;
