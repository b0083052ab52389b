//! Builds a fault matrix. This is the only module that runs the user's programs.
//!
//! The original is built and run before the faults and again after them. A test whose two runs
//! differ counts for nothing, so output that follows the clock or a path is never a detection.

mod execute;
mod files;
mod invocation;
mod journal;
mod keys;
mod plan;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod process;
mod sandbox;
mod schedule;
mod stages;

use std::io;

pub use plan::{Plan, Selection};
pub use stages::{Finished, run};

use crate::faults::Refusal;
use crate::task::Cancelled;
use crate::text::disk::FileError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot work in the scratch folder: {0}")]
    Scratch(io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

type Result<T> = std::result::Result<T, Error>;

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Scratch(cause)
    }
}

fn refusal(reason: impl Into<String>) -> Error {
    Refusal(reason.into()).into()
}

/// Wide enough that two different things never share one.
type Digest = u128;

fn digest(value: impl std::hash::Hash) -> Digest {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
