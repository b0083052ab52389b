use std::fmt::Debug;

use super::context::Context;
use super::outcome::Outcome;

/// The parsed arguments of one command. The type derives `clap::Args`, which declares its options
/// and its help for both front ends.
pub trait Request: Debug + Send + Sync {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome>;

    /// Returns the title of the progress display, or `None` for a short edit to the user's files.
    /// The server runs such edits one at a time, so that each sees the result of the previous one.
    fn progress_title(&self) -> Option<&'static str> {
        None
    }

    /// Returns whether the command may run for hours, so that a log file should show its progress.
    fn logs_progress(&self) -> bool {
        false
    }

    /// Returns whether Ctrl-C should end the search and keep its best result.
    fn is_interruptible(&self) -> bool {
        false
    }
}
