use std::path::PathBuf;

use super::context::Context;
use super::outcome::Outcome;
use super::request::Request;
use crate::ide;
use crate::text::{Change, message_format};
use crate::workspace::settings::Settings;

/// Format models and KISS2 files
#[derive(Debug, clap::Args)]
pub struct Format {
    /// Files or directories; a directory is searched, except for what git ignores
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Request for Format {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        context.target_buffers();
        let paths = self.paths.iter().map(|path| context.resolve_existing_path(path));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;
        let mut search = context.search(|search| {
            for path in &paths {
                search.add_settings(path);
                search.add_tree(path);
            }
        })?;
        search.dependencies.retain(|path| Settings::is_file(path));
        let workspace = context.load_workspace(search)?;

        let mut change = Change::default();
        for file in workspace.documents().map(|document| document.file()) {
            change
                .edit_all(file, ide::features(&workspace, &file.path).format().unwrap_or_default());
        }
        let file_count = message_format::pluralize(change.files.len(), "file");
        if !self.check {
            return Ok(
                Outcome::from_change(change).with_summary(format!("Formatted {file_count}."))
            );
        }
        let lines = change.files.keys().map(|path| context.environment.format_path(path) + "\n");
        Ok(Outcome::from_text(lines.collect())
            .with_summary(format!("{file_count} would change."))
            .with_success(change.is_empty()))
    }
}
