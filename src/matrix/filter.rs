//! The handbook's exposure filter: keep the faults that some test finds, but not too many.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{Labelled, Percent, Verdict};
use crate::faults::list::Note;
use crate::faults::{Fault, FaultId, Refusal, Role, Version, edit};
use crate::text::{Change, diff, message_format};

/// How many faults the handbook wants in a version.
pub const WANTED: RangeInclusive<usize> = 3..=8;

impl Verdict {
    pub fn mark(self) -> Option<Note> {
        match self {
            Self::Kept => None,
            Self::Easy => Some(Note::Easy),
            Self::Unexposed => Some(Note::NotExposed),
        }
    }
}

pub fn summary(kept: usize, all: usize, limit: Percent) -> String {
    let judgement = match kept {
        _ if WANTED.contains(&kept) => "within",
        _ if kept < *WANTED.start() => "fewer than",
        _ => "more than",
    };
    format!(
        "The filter at {limit} keeps {kept} of {}, which is {judgement} the handbook's {} to {}",
        message_format::pluralize(all, "fault"),
        WANTED.start(),
        WANTED.end()
    )
}

/// Marks the faults that the filter drops, and takes them out of the header.
pub fn apply(labelled: &Labelled<'_>, limit: Percent) -> Result<Change, Refusal> {
    if let Some(caveat) = labelled.caveats().next() {
        return Err(Refusal(caveat));
    }
    let version = labelled.version.filter(|version| version.header().is_some());
    let version = version.ok_or_else(|| {
        Refusal(format!("this matrix belongs to no version with a {}", Role::HEADER_NAME))
    })?;
    let faults = version.faults();
    let dropped = labelled.ids.iter().flatten().enumerate().filter_map(|(column, id)| {
        let mark = labelled.exposure(column).verdict(limit).mark()?;
        faults.get(id.as_str()).is_some_and(Fault::is_kept).then(|| (id.clone(), mark))
    });
    let dropped: Vec<_> = dropped.collect();
    let mut steps = Steps::marking(version, &dropped)?;
    let ids: Vec<_> = dropped.into_iter().map(|(id, _)| id).collect();
    steps.take(&edit::retire(&steps.version, &ids)?);
    Ok(steps.since(version))
}

/// Gives one fault a mark, and a line in the record if it has none.
pub fn mark(version: &Version, id: &FaultId, mark: Note) -> Result<Change, Refusal> {
    Ok(Steps::marking(version, &[(id.clone(), mark)])?.since(version))
}

/// Changes to the lists, each made to the result of the one before.
struct Steps {
    version: Version,
    touched: BTreeSet<crate::text::FilePath>,
}

impl Steps {
    fn marking(version: &Version, marks: &[(FaultId, Note)]) -> Result<Self, Refusal> {
        let mut steps = Self { version: version.clone(), touched: BTreeSet::new() };
        for (id, mark) in marks {
            if steps.version.fault(id)?.entry_in(Role::Record).is_none() {
                steps.take(&edit::sync(&steps.version)?);
            }
            let marked = edit::add_note(&steps.version.fault(id)?, *mark)?;
            steps.take(&marked);
        }
        Ok(steps)
    }

    fn take(&mut self, change: &Change) {
        self.touched.extend(change.files.keys().cloned());
        self.version = self.version.after(change);
    }

    fn since(self, start: &Version) -> Change {
        let mut change = Change::default();
        let files = self.version.all_lists().map(|list| &list.file);
        for new in files.filter(|file| self.touched.contains(&file.path)) {
            match start.all_lists().find(|old| old.file.path == new.path) {
                Some(old) => change.edit_all(&old.file, diff::edits(&old.file.text, &new.text)),
                None => change.write(new.path.clone(), new.text.to_string().as_str()),
            }
        }
        change
    }
}
