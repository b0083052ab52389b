use std::path::{Path, PathBuf};

use super::version::{FeatureOption, VersionOption};
use crate::commands::context::Context;
use crate::commands::outcome::{Content, Outcome, Output};
use crate::commands::request::Request;
use crate::faults::FaultId;
use crate::faults::seeded::{Choice, Held};
use crate::faults::sibling::Sibling;
use crate::faults::tree::{self, Tree};

/// Write a copy of the program with these faults on; without an id, with none
#[derive(Debug, clap::Args)]
pub struct Apply {
    /// The faults' ids
    #[arg(value_name = "ID")]
    ids: Vec<FaultId>,
    #[command(flatten)]
    output: DirectoryOptions,
    /// Pad with empty lines, so that all variants have the same line numbers
    #[arg(long)]
    equalize: bool,
    #[command(flatten)]
    features: FeatureOption,
    #[command(flatten)]
    version: VersionOption,
}

#[derive(Debug, clap::Args)]
pub struct DirectoryOptions {
    /// The output directory [default: a new one next to the version]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also replace output files that Faultsmith did not write, or that were edited since; an output directory with your own fault lists is still refused
    #[arg(long)]
    force: bool,
}

impl Request for Apply {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let loaded = self.version.load(context)?;
        let choice = Choice {
            faults: self.ids.iter().cloned().collect(),
            features: self.features.resolve(&loaded)?,
            equalize: self.equalize,
        };
        let tree = tree::variant(&loaded.version, &choice)?;
        let suffix = if self.ids.is_empty() { "original".into() } else { self.ids.join("+") };
        let edited_sources =
            loaded.version.seeded_files().filter(|file| file.sibling == Held::OwnEdits);
        let warnings = edited_sources.map(|file| {
            let source = &file.file().path;
            let [java, source] =
                [&*Sibling::path_beside(source), source].map(|path| loaded.version.relative(path));
            format!("{java} has edits that {source} lacks, so the variant lacks them too.")
        });
        Ok(self.output.create_outcome(tree, &loaded.version.root, &suffix).with_warnings(warnings))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Writing a variant")
    }
}

impl DirectoryOptions {
    /// Creates the outcome that writes `tree`, by default to `root` with the extension `suffix`.
    pub fn create_outcome(&self, tree: Tree, root: &Path, suffix: &str) -> Outcome {
        Outcome::from_output(Output {
            content: Content::Directory { tree, force: self.force },
            path: self.out.clone(),
            default_path: root.with_added_extension(suffix),
        })
    }
}
