//! The commands that select or order the tests of a matrix.

use std::path::PathBuf;

use super::input::protect_universe;
use crate::commands::context::Context;
use crate::commands::options::FormatOptions;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::matrix::suite::{Format, Suite};
use crate::matrix::{Matrix, MatrixFile};
use crate::task::{Cancelled, Task};

/// Find a smallest suite that detects the same faults
#[derive(Debug, clap::Args)]
pub struct Minimize {
    #[command(flatten)]
    options: SuiteOptions,
}

/// Order the tests so that faults are detected early
#[derive(Debug, clap::Args)]
pub struct Prioritize {
    #[command(flatten)]
    options: SuiteOptions,
}

#[derive(Debug, clap::Args)]
struct SuiteOptions {
    /// The fault matrix
    matrix: PathBuf,
    #[command(flatten)]
    output: FormatOptions<Format>,
}

impl Request for Minimize {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        self.options.compute("smallest", context, Suite::smallest)
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Minimizing the suite")
    }
}

impl Request for Prioritize {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        self.options.compute("order", context, Suite::prioritized)
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Prioritizing the tests")
    }
}

impl SuiteOptions {
    /// Writes what `compute_suite` returns, by default to the matrix's name with `suffix`.
    fn compute(
        &self,
        suffix: &str,
        context: &mut Context<'_>,
        compute_suite: fn(&Matrix, &Task) -> Result<Suite, Cancelled>,
    ) -> anyhow::Result<Outcome> {
        let file = MatrixFile::new(context.read_file(&self.matrix)?);
        file.require_sound()?;
        let suite = compute_suite(&file.matrix, context.task())?;
        let text = suite.render(&file, self.output.format())?;
        protect_universe(&file, &text, context)?;
        let output = self.output.create_output(text, &file.file.path.with_added_extension(suffix));
        Ok(Outcome::from_output(output).with_summary(format!("{}.", suite.summary)))
    }
}
