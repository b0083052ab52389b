//! Operations on a version's faults. Each returns one change, which leaves the lists in step.

mod notes;
mod record;
mod remove;
mod rename;
mod seed;
#[cfg(test)]
mod tests;

pub use notes::{add_note, remove_note, retire};
pub use record::{record_line, restore_header, sync};
pub use remove::{can_remove, remove};
pub use rename::rename;
pub use seed::{Seed, Seeded, seed};

use super::list::{Entry, List, Placement};
use super::{Fault, Version};
use crate::text::TextEdit;

/// The corrections to the order numbers of a list, where `is_concerned` by their file.
pub fn renumberings(
    version: &Version,
    list: &List,
    is_concerned: impl Fn(&Placement) -> bool,
) -> Vec<TextEdit> {
    let faults = version.faults();
    let concerned =
        list.entries.iter().filter(|entry| entry.placement().is_some_and(&is_concerned));
    concerned.filter_map(|entry| renumbering(entry, faults.get(&*entry.id)?)).collect()
}

fn renumbering(entry: &Entry, fault: &Fault<'_>) -> Option<TextEdit> {
    let placement = entry.placement()?;
    let order = fault.misnumbered_block(placement)?.block.order;
    Some(TextEdit::replace(placement.order_columns.on(entry.line), order.to_string()))
}
