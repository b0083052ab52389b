//! The commands that edit a version's existing faults and its lists.

use super::version::VersionOption;
use crate::commands::context::Context;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::faults::list::Note;
use crate::faults::{FaultId, Version, edit};
use crate::text::Change;
use crate::workspace::columns;

/// Replace a fault's blocks with the original code, and remove it from the lists
#[derive(Debug, clap::Args)]
pub struct Remove {
    /// The fault's id
    id: FaultId,
    #[command(flatten)]
    version: VersionOption,
}

/// Change a fault's id everywhere
#[derive(Debug, clap::Args)]
pub struct Rename {
    /// The fault's id
    id: FaultId,
    /// The id that the fault gets
    new_id: FaultId,
    #[command(flatten)]
    version: VersionOption,
}

/// Make the record agree with the code
#[derive(Debug, clap::Args)]
pub struct SyncRecord {
    #[command(flatten)]
    version: VersionOption,
}

/// Give a fault a mark or a kind in the record
#[derive(Debug, clap::Args)]
pub struct Mark {
    /// The fault's id
    id: FaultId,
    #[arg(value_enum, ignore_case = true)]
    note: Note,
    /// Remove the mark or the kind instead
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    version: VersionOption,
}

/// Remove marked faults from the header; without an id, all of them
#[derive(Debug, clap::Args)]
pub struct Retire {
    /// The faults' ids
    #[arg(value_name = "ID")]
    ids: Vec<FaultId>,
    #[command(flatten)]
    version: VersionOption,
}

/// Restore a header that the SIR handbook's loop has truncated to one line
#[derive(Debug, clap::Args)]
pub struct Restore {
    #[command(flatten)]
    version: VersionOption,
}

impl Request for Remove {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let version = load_for_editing(&self.version, context)?;
        Ok(create_outcome(&version, edit::remove(&version, &self.id)?))
    }
}

impl Request for Rename {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let version = load_for_editing(&self.version, context)?;
        let change = columns::rename_fault(&version, &self.id, &self.new_id)?;
        Ok(Outcome::from_edits(change, |path| version.relative(path)))
    }
}

impl Request for SyncRecord {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let version = load_for_editing(&self.version, context)?;
        Ok(create_outcome(&version, edit::sync(&version)?))
    }
}

impl Request for Mark {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let version = load_for_editing(&self.version, context)?;
        let edit_note = if self.remove { edit::remove_note } else { edit::add_note };
        let change = edit_note(&version.fault(&self.id)?, self.note)?;
        Ok(create_outcome(&version, change))
    }
}

impl Request for Retire {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let version = load_for_editing(&self.version, context)?;
        let mut ids = self.ids.clone();
        if ids.is_empty() {
            let faults = version.faults().into_values();
            let marked = faults.filter(|fault| fault.is_kept() && fault.marks().next().is_some());
            ids.extend(marked.map(|fault| fault.id.clone()));
        }
        Ok(create_outcome(&version, edit::retire(&version, &ids)?))
    }
}

impl Request for Restore {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let version = load_for_editing(&self.version, context)?;
        let is_truncated = version.saved_header().is_some();
        let change = if is_truncated { edit::restore_header(&version)? } else { Change::default() };
        Ok(create_outcome(&version, change))
    }
}

fn load_for_editing(option: &VersionOption, context: &mut Context<'_>) -> anyhow::Result<Version> {
    context.target_buffers();
    Ok(option.load(context)?.version)
}

/// Creates the outcome of `change`, which also saves the matrices' column ids if it moves them.
pub fn create_outcome(version: &Version, change: Change) -> Outcome {
    let mut outcome = Outcome::from_edits(change, |path| version.relative(path));
    columns::save_if_reordered(version, &mut outcome.change);
    outcome
}
