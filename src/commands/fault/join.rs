use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::apply::DirectoryOptions;
use crate::commands::context::Context;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::faults::{Role, Version, join};
use crate::workspace::discovery;

/// Merge two seeders' copies of one program into one version
#[derive(Debug, clap::Args)]
pub struct Join {
    /// The first copy, whose file is used where the two differ outside the sources
    #[arg(value_name = "DIR")]
    first: PathBuf,
    /// The second copy
    #[arg(value_name = "DIR")]
    second: PathBuf,
    #[command(flatten)]
    output: DirectoryOptions,
}

impl Request for Join {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let first = load_copy(&self.first, context)?;
        let second = load_copy(&self.second, context)?;
        Ok(self.output.create_outcome(join::join(&first, &second)?, &first.root, "joined"))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Joining faults")
    }
}

/// Loads the directory `path`, or the version that holds the file `path`.
fn load_copy(path: &Path, context: &mut Context<'_>) -> anyhow::Result<Version> {
    let resolved = context.resolve_existing_path(path)?;
    let root = discovery::find_version_root(&resolved).filter(|_| !resolved.is_dir());
    let version = context.load_program(root.unwrap_or(&resolved))?;
    ensure!(version.lists().next().is_some(), "{} has no {}", path.display(), Role::HEADER_NAME);
    Ok(version)
}
