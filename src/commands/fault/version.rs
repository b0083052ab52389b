//! The options that select a seeded version and its features.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use crate::commands::context::{Context, LoadedVersion};
use crate::faults::tree;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct VersionOption {
    /// The seeded version, or a path in it [default: found from the working directory]
    #[arg(short = 'C', value_name = "DIR")]
    pub directory: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct FeatureOption {
    /// A feature macro that is defined in Java; repeatable [default: the setting `define`]
    #[arg(long, short = 'D', value_name = "FEATURE")]
    define: Vec<SmolStr>,
}

impl VersionOption {
    pub fn path(&self) -> &Path {
        self.directory.as_deref().unwrap_or(Path::new("."))
    }

    pub fn load(&self, context: &mut Context<'_>) -> anyhow::Result<LoadedVersion> {
        context.load_version(self.path())
    }
}

impl FeatureOption {
    /// Returns the given features, which `loaded` must test, or else those of its settings.
    pub fn resolve(&self, loaded: &LoadedVersion) -> anyhow::Result<BTreeSet<SmolStr>> {
        if self.define.is_empty() {
            return Ok(loaded.settings.features());
        }
        tree::require_features(&loaded.version, self.define.iter().map(SmolStr::as_str))?;
        Ok(self.define.iter().cloned().collect())
    }
}
