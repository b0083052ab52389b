use std::collections::BTreeSet;

use crate::faults::FaultId;

/// `Held` describes the content of a source's `.java` sibling, with the faults that are on in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Held {
    #[default]
    NoSibling,
    /// A toggle wrote the sibling.
    Toggled(BTreeSet<FaultId>),
    /// A toggle wrote the sibling, and the source has changed since.
    Stale(BTreeSet<FaultId>),
    /// The sibling equals a variant of the source, except for whitespace.
    Variant(BTreeSet<FaultId>),
    /// The sibling has edits that are in no variant.
    OwnEdits,
}

impl Held {
    pub fn faults(&self) -> Option<&BTreeSet<FaultId>> {
        match self {
            Self::Toggled(faults) | Self::Stale(faults) | Self::Variant(faults) => Some(faults),
            Self::NoSibling | Self::OwnEdits => None,
        }
    }
}
