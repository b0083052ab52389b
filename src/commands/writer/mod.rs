//! The one writer. It applies the outcome of every command, and alone decides what may be replaced.
//!
//! - A file that the user named is replaced unless the [`OverwriteGuard`] objects.
//! - Any other existing file is replaced only if Faultsmith wrote it and it is unedited, which a
//!   manifest records. Otherwise a default name gets a number, and `--out` is refused.
//! - All files of one write change together or not at all.

mod change;
mod digest;
mod directory;
mod file;
mod guard;
mod journal;
mod manifest;
mod matrix;
mod signals;
mod transaction;

pub use guard::OverwriteGuard;
pub use journal::recover;
pub use signals::wait_for_writes;
pub use transaction::write_files;

use super::environment::{Environment, Target};
use super::outcome::{Content, Outcome, Output, Report};

/// Applies `outcome`. `options` identifies what its output was made with.
pub(super) fn write_outcome(
    outcome: Outcome,
    target: Target,
    options: &str,
    environment: &Environment<'_>,
) -> anyhow::Result<Report> {
    let Outcome { change, output, mut report } = outcome;
    // An editor has already been told that a cancelled command has no result.
    if environment.editor.is_some() {
        environment.task.check()?;
    }
    change::apply(change, target, environment, &mut report)?;

    let Some(Output { content, path, default_path }) = output else { return Ok(report) };
    let _manifest_lock = manifest::lock();
    let path = path.as_deref();
    match content {
        Content::File(bytes) => {
            file::write(bytes, path, &default_path, options, environment, &mut report)?;
        }
        Content::Matrix(results) => {
            matrix::write(&results, path, &default_path, environment, &mut report)?;
        }
        Content::Directory { tree, force } => {
            directory::write(&tree, path, &default_path, force, environment, &mut report)?;
        }
    }
    Ok(report)
}
