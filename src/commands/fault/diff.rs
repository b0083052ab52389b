use super::version::{FeatureOption, VersionOption};
use crate::commands::context::Context;
use crate::commands::options::OutputOption;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::faults::{FaultId, tree};
use crate::text::disk;

/// Print the patch that adds a fault to the program without faults
#[derive(Debug, clap::Args)]
pub struct Diff {
    /// The fault's id
    id: FaultId,
    #[command(flatten)]
    features: FeatureOption,
    #[command(flatten)]
    output: OutputOption,
    #[command(flatten)]
    version: VersionOption,
}

impl Request for Diff {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let id = &self.id;
        let loaded = self.version.load(context)?;
        let patch =
            tree::patch(&loaded.version, id, &self.features.resolve(&loaded)?, disk::assemble)?;
        let summary =
            if patch.is_empty() { format!("`{id}` changes nothing.") } else { String::new() };
        let default_path = loaded.version.root.join(format!("{id}.patch"));
        Ok(Outcome::from_output(self.output.create_output(patch, default_path))
            .with_summary(summary))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Writing a patch")
    }
}
