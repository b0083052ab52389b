//! Loads a matrix together with the version that names its columns.

use std::path::PathBuf;

use anyhow::Context as _;

use crate::commands::context::Context;
use crate::matrix::{Labelled, MatrixFile, Percent};
use crate::workspace::Workspace;

#[derive(Debug, clap::Args)]
pub struct MatrixOptions {
    /// The fault matrix
    matrix: PathBuf,
    /// The seeded version [default: the one that the matrix belongs to]
    #[arg(short = 'C', value_name = "DIR")]
    directory: Option<PathBuf>,
    /// A fault that a larger percentage of the tests detects is too easy [default: 20]
    #[arg(long, value_name = "PERCENT")]
    max_exposure: Option<Percent>,
}

pub struct LoadedMatrix {
    pub path: PathBuf,
    workspace: Workspace,
    /// The root of the version that `-C` names.
    version_root: Option<PathBuf>,
}

impl MatrixOptions {
    pub fn load(&self, context: &mut Context<'_>) -> anyhow::Result<LoadedMatrix> {
        context.overrides.matrix.max_exposure = self.max_exposure;
        let path = context.resolve_existing_path(&self.matrix)?;
        context.protect_input(&path)?;
        let version_root =
            self.directory.as_deref().map(|path| context.require_version_root(path)).transpose()?;
        let workspace = context.load_file_with(&path, |search| {
            search.add_settings(&path);
            search.add_related_versions(&path);
            if let Some(root) = &version_root {
                search.add_version(root);
            }
            search.keep_only_matrix(&path);
        })?;
        Ok(LoadedMatrix { path, workspace, version_root })
    }
}

impl LoadedMatrix {
    /// Returns the matrix with its column ids, or an error if the file is not a valid matrix.
    pub fn get_labelled(&self, context: &Context<'_>) -> anyhow::Result<Labelled<'_>> {
        let version = match &self.version_root {
            Some(root) => self.workspace.find_enclosing_version(root),
            None => self.workspace.find_related_version(&self.path),
        };
        let labelled = self.workspace.matrix_in(&self.path, version).with_context(|| {
            let name = context.environment.format_path(&self.path);
            format!(
                "{name} is not a fault matrix, which starts with a line such as `3 listversions`"
            )
        })?;
        labelled.file.require_sound()?;
        Ok(labelled)
    }

    pub fn exposure_limit(&self) -> Percent {
        self.workspace.settings(&self.path).matrix.exposure_limit()
    }
}

/// Returns an error if writing `output_text` to the output would change the universe of `matrix`.
pub fn protect_universe(
    matrix: &MatrixFile,
    output_text: &str,
    context: &Context<'_>,
) -> anyhow::Result<()> {
    context.output_guard().map_or(Ok(()), |guard| guard.protect_universe(matrix, output_text))
}
