//! This module summarizes every fault of a version, for a list view in the editor.

use super::display;
use crate::faults::overlay::Overlays;
use crate::faults::{FaultId, Version};
use crate::text::Location;

#[derive(Debug)]
pub struct FaultSummary {
    pub id: FaultId,
    pub is_on: bool,
    pub state: &'static str,
    /// This verb describes a toggle of the fault. It is `None` if the fault cannot be toggled.
    pub toggle: Option<&'static str>,
    /// This is the fault's first block, or else its first entry in a list.
    pub location: Option<Location>,
}

pub fn fault_summaries(version: &Version) -> Vec<FaultSummary> {
    let seeded = version.faults().into_values().map(|fault| {
        let find_entry_location =
            || fault.entries.first().map(|(list, entry)| list.id_location(entry));
        FaultSummary {
            id: fault.id.clone(),
            is_on: fault.is_on(),
            state: fault.state(),
            toggle: display::toggle_verb(version, &fault),
            location: fault
                .blocks
                .first()
                .map(|block| block.id_location())
                .or_else(find_entry_location),
        }
    });
    let overlays =
        Overlays::of(version).into_iter().flat_map(|overlays| overlays.by_number.into_values());
    let overlaid = overlays.map(|overlay| FaultSummary {
        location: overlay.changes().next(),
        id: overlay.id.clone(),
        is_on: false,
        state: "overlay",
        toggle: None,
    });
    seeded.chain(overlaid).collect()
}
