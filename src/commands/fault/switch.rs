//! The commands that switch faults on and off in place.

use super::version::VersionOption;
use crate::commands::context::{Context, LoadedVersion};
use crate::commands::outcome::{NOTHING_TO_CHANGE, Outcome};
use crate::commands::request::Request;
use crate::faults::FaultId;
use crate::faults::toggle::{self, Request as Switch};

/// Switch faults on, and every other fault off
#[derive(Debug, clap::Args)]
pub struct On {
    /// The faults' ids
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<FaultId>,
    /// Switch on every fault of the header
    #[arg(long, conflicts_with_all = ["ids", "add"])]
    all: bool,
    /// Keep the other faults as they are
    #[arg(long)]
    add: bool,
    #[command(flatten)]
    version: VersionOption,
}

/// Switch faults off; without an id, all of them
#[derive(Debug, clap::Args)]
pub struct Off {
    /// The faults' ids
    #[arg(value_name = "ID")]
    ids: Vec<FaultId>,
    #[command(flatten)]
    version: VersionOption,
}

/// Switch a fault off if it is on; otherwise switch it on and every other fault off
#[derive(Debug, clap::Args)]
pub struct Toggle {
    /// The fault's id
    id: FaultId,
    #[command(flatten)]
    version: VersionOption,
}

impl Request for On {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let switch = if self.all {
            Switch::All
        } else if self.add {
            Switch::Add(self.ids.clone())
        } else {
            Switch::Only(self.ids.clone())
        };
        switch_faults(&self.version.load(context)?, &switch)
    }
}

impl Request for Off {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let ids = self.ids.clone();
        let switch = if ids.is_empty() { Switch::Only(ids) } else { Switch::Off(ids) };
        switch_faults(&self.version.load(context)?, &switch)
    }
}

impl Request for Toggle {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        switch_faults(&self.version.load(context)?, &Switch::Toggle(self.id.clone()))
    }
}

fn switch_faults(loaded: &LoadedVersion, switch: &Switch) -> anyhow::Result<Outcome> {
    let switched = toggle::switch(&loaded.version, switch, &loaded.settings.features())?;
    let mut outcome = Outcome::default().with_summary(switched.summary());
    if switched.change.is_empty() {
        outcome.report.append_summary(NOTHING_TO_CHANGE);
    }
    outcome.report.data.insert("on".into(), serde_json::json!(switched.on));
    Ok(Outcome { change: switched.change, ..outcome })
}
