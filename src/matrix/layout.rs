//! Where SIR's layout keeps what belongs to a version.

use std::path::{Path, PathBuf};

use crate::text::file_name;

/// How the name of a matrix starts.
pub const MATRIX_NAME: &str = "fault-matrix";
pub const INFO: &str = "info";
pub const VERSIONS: &str = "versions.alt";
pub const PLANS: &str = "testplans.alt";

/// A version's place in a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub subject: &'a Path,
    /// Such as `v1`. Empty where the subject itself is the version, as with overlays.
    pub version: &'a str,
}

impl<'a> Place<'a> {
    /// For a root at or under `versions.alt/*/vN`. Any other is its own subject.
    pub fn of_version(root: &'a Path) -> Self {
        let placed = root.ancestors().find_map(|folder| {
            let versions = folder.ancestors().nth(2).filter(|above| above.ends_with(VERSIONS))?;
            Some(Self { subject: versions.parent()?, version: file_name(folder) })
        });
        placed.unwrap_or(Self { subject: root, version: "" })
    }

    /// For a matrix in `info`, `info/vN` or `info/*/vN`.
    pub fn of_matrix(matrix: &'a Path) -> Option<Self> {
        Self::inside(INFO, matrix).filter(|_| file_name(matrix).starts_with(MATRIX_NAME))
    }

    pub fn of_universe(universe: &'a Path) -> Option<Self> {
        Self::inside(PLANS, universe)
    }

    /// The version's own part of one of the subject's folders.
    pub fn folder(self, name: &str) -> PathBuf {
        self.subject.join(name).join(self.version).components().collect()
    }

    fn inside(name: &str, file: &'a Path) -> Option<Self> {
        let folder = file.parent()?;
        let top = folder.ancestors().take(3).find(|above| above.ends_with(name))?;
        Some(Self {
            subject: top.parent()?,
            version: if top == folder { "" } else { file_name(folder) },
        })
    }
}

/// Whether a matrix is one of the version's at `root`.
pub fn belongs_to(matrix: &Path, root: &Path) -> bool {
    matrix.parent() == Some(root) || Place::of_matrix(matrix) == Some(Place::of_version(root))
}

/// Where a run of one fault puts the columns that are current, while others are not.
pub fn partial_path(matrix: &Path) -> PathBuf {
    matrix.with_added_extension(PARTIAL)
}

pub fn is_partial(matrix: &Path) -> bool {
    crate::text::has_extension(matrix, &[PARTIAL])
}

const PARTIAL: &str = "partial";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_belongs_to_the_version_of_its_number() {
        let seeded = "/s/versions.alt/versions.seeded/v1/src";
        for (matrix, root, expected) in [
            ("/s/info/v1/fault-matrix.all", seeded, true),
            ("/s/info/matrices.orig/v1/fault-matrix", seeded, true),
            ("/s/info/v10/fault-matrix", seeded, false),
            ("/s/info/fault-matrix", seeded, false),
            ("/s/info/fault-matrix", "/s", true),
            ("/s/info/sensitivity", "/s", false),
            ("/s/results.txt", "/s", true),
        ] {
            assert_eq!(belongs_to(Path::new(matrix), Path::new(root)), expected, "{matrix}");
        }
    }
}
