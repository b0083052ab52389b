use super::version::VersionOption;
use crate::commands::context::Context;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::faults::FaultId;
use crate::text::Change;
use crate::workspace::columns;

/// Save the fault id of each matrix column, before you add or delete header lines by hand
#[derive(Debug, clap::Args)]
pub struct SaveColumns {
    /// The ids, in the order of the columns [default: those of the header]
    #[arg(long, value_name = "ID", num_args = 0..)]
    columns: Option<Vec<FaultId>>,
    #[command(flatten)]
    version: VersionOption,
}

impl Request for SaveColumns {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let root = context.require_version_root(self.version.path())?;
        let ids = match &self.columns {
            Some(ids) => ids.clone(),
            None => context.load_version(&root)?.version.columns(),
        };
        let mut change = Change::default();
        columns::save(&root, &ids, &mut change);
        Ok(Outcome::from_edits(change, |path| context.environment.format_path(path)))
    }
}
