//! Which fault each column is. Where that is not certain, no column is named.

use std::collections::BTreeSet;

use super::saved::{Run, Saved};
use super::{Exposure, Matrix, MatrixFile};
use crate::faults::overlay::Overlays;
use crate::faults::{FaultId, Version};
use crate::text::{file_name, message_format};

pub struct Labelled<'a> {
    pub file: &'a MatrixFile,
    pub version: Option<&'a Version>,
    pub ids: Result<Vec<FaultId>, Unmapped>,
    saved: Option<&'a Saved>,
    /// What the run that wrote these very cells found out.
    pub run: Option<&'a Run>,
    /// The faults whose blocks have changed since that run.
    pub outdated: BTreeSet<&'a FaultId>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unmapped {
    #[error("no column is named, since the matrix belongs to no seeded version")]
    NoVersion,
    #[error("no column is named, since {0}")]
    Mismatch(String),
}

/// The faults that the columns of a version's matrices follow.
pub fn column_ids(version: &Version) -> Vec<FaultId> {
    match Overlays::of(version) {
        Some(overlays) => overlays.by_number.into_values().map(|overlay| overlay.id).collect(),
        None => version.columns(),
    }
}

impl<'a> Labelled<'a> {
    pub fn new(
        file: &'a MatrixFile,
        saved: Option<&'a Result<Saved, String>>,
        version: Option<&'a Version>,
    ) -> Self {
        let readable = saved.and_then(|saved| saved.as_ref().ok());
        let any_run = readable.and_then(|saved| saved.run.as_ref());
        let run = any_run.filter(|run| run.checksum == file.matrix.checksum());
        let ids = ids(file, saved, version, any_run.is_some() && run.is_none());
        let outdated = run.zip(version).map_or_default(|(run, version)| outdated(run, version));
        Self { file, version, ids, saved: readable, run, outdated }
    }

    pub fn matrix(&self) -> &'a Matrix {
        &self.file.matrix
    }

    pub fn id(&self, column: usize) -> Option<&FaultId> {
        self.ids.as_ref().ok()?.get(column)
    }

    /// `v3 F_HD_1`, or just `v3`.
    pub fn column_name(&self, column: usize) -> String {
        match self.id(column) {
            Some(id) if *id != format!("v{}", column + 1) => format!("v{} {id}", column + 1),
            _ => format!("v{}", column + 1),
        }
    }

    /// Among the tests that count.
    pub fn exposure(&self, column: usize) -> Exposure {
        let ignored = self.run.map_or(0, |run| run.ignored_tests.len());
        let tests = self.matrix().test_count().saturating_sub(ignored);
        Exposure { found_by: self.matrix().columns()[column].count_ones(..), tests }
    }

    pub fn exposure_of(&self, id: &str) -> Option<Exposure> {
        let (column, id) = self.ids.as_ref().ok()?.iter().enumerate().find(|own| own.1 == id)?;
        let is_sound = self.file.problems.is_empty() && !self.outdated.contains(id);
        is_sound.then(|| self.exposure(column))
    }

    /// Why its columns may not be taken for the version's faults as they are now.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        let changed =
            message_format::join_code_list(self.outdated.iter().map(|id| id.as_str()), "and");
        let outdated = (!changed.is_empty()).then(|| {
            format!("the code of {changed} has changed since the run, so run the matrix again")
        });
        self.ids.as_ref().err().map(ToString::to_string).into_iter().chain(outdated)
    }

    pub fn comes_from_a_run(&self) -> bool {
        self.saved.is_some_and(|saved| saved.run.is_some())
    }
}

fn outdated<'a>(run: &'a Run, version: &Version) -> BTreeSet<&'a FaultId> {
    let faults = version.faults();
    let now = |id: &str| faults.get(id)?.code_checksum();
    let changed = run.code.iter().filter(|&(id, &then)| now(id).is_some_and(|now| now != then));
    changed.map(|(id, _)| id).collect()
}

fn ids(
    file: &MatrixFile,
    saved: Option<&Result<Saved, String>>,
    version: Option<&Version>,
    is_rewritten: bool,
) -> Result<Vec<FaultId>, Unmapped> {
    let saved_path = Saved::path_beside(&file.file.path);
    let (name, mismatch) = (file_name(&saved_path), |reason| Err(Unmapped::Mismatch(reason)));
    let (ids, source) = match saved.map(|saved| saved.as_ref().map(|saved| &saved.columns)) {
        None => (column_ids(version.ok_or(Unmapped::NoVersion)?), "its version"),
        Some(Ok(Some(ids))) => (ids.clone(), name),
        Some(Ok(None)) => return mismatch(format!("{name} says that they did not fit the header")),
        Some(Err(error)) => return mismatch(format!("{name} cannot be read: {error}")),
    };
    // The matrix may have been written anew, by a run that saved no columns or by another tool.
    if is_rewritten && version.is_some_and(|version| column_ids(version) != ids) {
        return mismatch(format!("{name} is of other cells, and its faults are not the version's"));
    }
    let count = file.matrix.columns().len();
    if ids.len() == count {
        return Ok(ids);
    }
    let (columns, faults) =
        (message_format::pluralize(count, "column"), message_format::pluralize(ids.len(), "fault"));
    mismatch(format!("the matrix has {columns}, and {source} lists {faults}"))
}
