use std::path::PathBuf;

use super::context::Context;
use super::outcome::Outcome;
use super::request::Request;
use crate::ide::Rewrite;
use crate::text::FilePath;

/// Rewrite a file in place: apply its safe fixes, or convert a text model
#[derive(Debug, clap::Args)]
pub struct RewriteFile {
    /// The file to rewrite
    file: PathBuf,
    #[arg(long, value_enum, default_value = "fix-all")]
    to: Rewrite,
}

impl Request for RewriteFile {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        context.target_buffers();
        let path = FilePath::from(context.resolve_existing_path(&self.file)?);
        let mut workspace =
            context.load_file_with(&path, |search| search.add_dependencies(&path))?;
        // Some safe fixes belong to the solver's diagnostics.
        if self.to == Rewrite::FixAll {
            workspace.analyse_all(context.task())?;
        }
        let change = self.to.compute_change(&workspace, &path).map_err(|reason| {
            anyhow::anyhow!("{}: {reason}", context.environment.format_path(&path))
        })?;
        Ok(Outcome::from_edits(change, |path| context.environment.format_path(path)))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Rewriting the file")
    }
}
