//! This module finds and reads the files on disk that Faultsmith understands.

mod ignore_rules;
mod loading;
mod repository;
mod search;
mod version_roots;
mod walk;

pub use ignore_rules::IgnoreRules;
pub use loading::{is_matrix_related, load};
pub use search::{FileSearch, load_program};
pub use version_roots::{find_related_version_roots, find_version_root};
pub(super) use walk::walked;

#[cfg(test)]
mod tests;
