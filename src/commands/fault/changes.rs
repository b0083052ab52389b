use std::path::PathBuf;

use anyhow::Context as _;

use super::version::VersionOption;
use crate::commands::context::Context;
use crate::commands::options::{FormatOptions, PlainFormat};
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::faults::changes::{self, Report};
use crate::workspace::seeding;

/// List the code that changed since the previous version, and how many faults to seed
#[derive(Debug, clap::Args)]
pub struct Changes {
    /// The previous version [default: the setting `since`]
    #[arg(long, value_name = "OLD_DIR")]
    since: Option<PathBuf>,
    #[command(flatten)]
    output: FormatOptions<PlainFormat>,
    #[command(flatten)]
    version: VersionOption,
}

impl Request for Changes {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        // The changes are needed before the first fault is seeded, so there need not be any lists.
        let mut directory = context.resolve_existing_path(self.version.path())?;
        if !directory.is_dir() {
            directory.pop();
        }
        let root = context.find_version_root(&directory)?.unwrap_or(directory);
        let since = self.since.clone().or(context.load_settings(&root)?.since);
        let since =
            since.context("name the previous version with --since, or in the setting `since`")?;
        let since = context.resolve_existing_path(&since)?;
        let previous_root = seeding::list_previous_roots(&root, &since).find(|path| path.is_dir());

        let version = context.load_program(&root)?;
        let previous_version = context.load_program(&previous_root.unwrap_or(since))?;
        let report = changes::compare(&version, &previous_version, context.task())?;
        let text = self.output.format().render(&report, Report::text)?;
        Ok(Outcome::from_output(self.output.create_output(text, &root.join("changes"))))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Comparing versions")
    }
}
