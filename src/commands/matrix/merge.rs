use std::path::PathBuf;

use crate::commands::context::Context;
use crate::commands::options::OutputOption;
use crate::commands::outcome::{Content, Outcome, Output};
use crate::commands::request::Request;
use crate::matrix::layout::MATRIX_NAME;
use crate::matrix::results::Results;
use crate::matrix::shard::{self, Shard};
use crate::text::{TextFile, disk};

/// Merge the shards of a run into one matrix
#[derive(Debug, clap::Args)]
pub struct Merge {
    /// The files that `matrix run --shard` wrote
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// Also merge the other shards of the same run in the first shard's directory
    #[arg(long)]
    siblings: bool,
    #[command(flatten)]
    output: OutputOption,
}

impl Request for Merge {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let files = self.shards.iter().map(|path| context.read_file(path));
        let mut files = files.collect::<anyhow::Result<Vec<_>>>()?;
        if self.siblings {
            for sibling in find_siblings(&files)? {
                context.protect_input(&sibling.path)?;
                files.push(sibling);
            }
        }
        let default_path = files[0].path.with_file_name(MATRIX_NAME);
        Ok(create_outcome(shard::merge(&files)?, self.output.output.clone(), default_path))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Merging shards")
    }
}

/// Creates the outcome that writes `results` as a matrix. A fault that does not build is a failure.
pub fn create_outcome(results: Results, path: Option<PathBuf>, default_path: PathBuf) -> Outcome {
    let warnings = results.warnings();
    let is_success = results.failed_builds().next().is_none();
    Outcome::from_output(Output { content: Content::Matrix(results), path, default_path })
        .with_warnings(warnings)
        .with_success(is_success)
}

/// Returns the shards that have the run and the directory of the first of `files`, and are not in it.
fn find_siblings(files: &[TextFile]) -> anyhow::Result<Vec<TextFile>> {
    let fingerprint = Shard::parse(&files[0])?.fingerprint;
    let paths = files[0].path.parent().into_iter().flat_map(disk::list_directory);
    let siblings = paths
        .filter(|path| path.is_file() && files.iter().all(|file| *file.path != **path))
        .filter_map(|path| disk::read(&path).ok())
        .filter(|file| Shard::parse(file).is_ok_and(|shard| shard.fingerprint == fingerprint));
    Ok(siblings.collect())
}
