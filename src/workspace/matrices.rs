//! This module associates matrices with their versions and column metadata.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Content, Workspace};
use crate::diagnostic::DiagnosticSink;
use crate::faults::overlay::Overlays;
use crate::faults::{FaultId, Version};
use crate::matrix::layout::{self, Place};
use crate::matrix::rules::{self, Measured};
use crate::matrix::saved::Saved;
use crate::matrix::{Exposure, Labelled};
use crate::text::{FilePath, Location};

/// `VersionMatrices` are one version's matrices, in order of precedence.
pub struct VersionMatrices<'a>(Vec<Labelled<'a>>);

impl Workspace {
    pub fn matrix(&self, path: &Path) -> Option<Labelled<'_>> {
        self.matrix_in(path, self.find_related_version(path))
    }

    /// Returns the matrix at `path`, with its columns labelled by the faults of `version`.
    pub fn matrix_in<'a>(
        &'a self,
        path: &Path,
        version: Option<&'a Version>,
    ) -> Option<Labelled<'a>> {
        let Content::Matrix(file) = self.document(path)?.content() else { return None };
        let metadata = self.document(&Saved::path_beside(path)).and_then(|document| {
            let Content::SavedColumns(metadata) = document.content() else { return None };
            Some(&**metadata)
        });
        Some(Labelled::new(file, metadata, version))
    }

    /// Returns the version that contains `path`, or that the matrix or universe at `path` belongs
    /// to.
    pub fn find_related_version(&self, path: &Path) -> Option<&Version> {
        let find_unique_version = |belongs: &dyn Fn(&Version) -> bool| {
            let mut matches = self.versions().filter(|version| belongs(version));
            matches.next().filter(|_| matches.next().is_none())
        };
        match self.document(path).map(|document| document.content()) {
            Some(Content::Matrix(_)) => {
                find_unique_version(&|version| layout::belongs_to(path, &version.root))
            }
            Some(Content::Universe(_)) => find_unique_version(&|version| {
                self.settings(&version.root).matrix.universe.as_deref() == Some(path)
            })
            .or_else(|| {
                find_unique_version(&|version| {
                    Place::of_universe(path) == Some(Place::of_version(&version.root))
                })
            })
            .or_else(|| self.find_enclosing_version(path)),
            Some(
                Content::Model(_)
                | Content::XmlModel(_)
                | Content::Machine(_)
                | Content::Faults(_)
                | Content::SavedColumns(_)
                | Content::Shard
                | Content::Settings(_)
                | Content::Unrelated,
            )
            | None => self.find_enclosing_version(path),
        }
    }

    /// Returns the matrices of `version`. A rerun of single faults comes first, then a matrix that
    /// a run wrote, then the one with the most tests.
    pub fn get_version_matrices<'a>(&'a self, version: &'a Version) -> VersionMatrices<'a> {
        let paths = self.matrices.iter().filter(|path| layout::belongs_to(path, &version.root));
        let mut matrices: Vec<_> = paths.filter_map(|path| self.matrix(path)).collect();
        matrices.sort_by_key(|labelled| {
            let is_rerun = layout::is_partial(&labelled.file.file.path);
            std::cmp::Reverse((
                is_rerun,
                labelled.comes_from_a_run(),
                labelled.matrix().test_count(),
            ))
        });
        VersionMatrices(matrices)
    }

    /// Reports the exposure diagnostics of the faults that start in `path` to `sink`.
    pub(super) fn check_exposure(&self, path: &Path, sink: &mut DiagnosticSink) {
        let Some(version) = self.find_enclosing_version(path) else { return };
        let matrices = self.get_version_matrices(version);
        if matrices.0.is_empty() {
            return;
        }
        let limit = self.settings(path).matrix.exposure_limit();
        for (id, location) in find_unmarked_faults(version, path) {
            if let Some((matrix, exposure)) = matrices.of(&id) {
                rules::check_fault(
                    &Measured { version, id: &id, location, exposure, matrix },
                    limit,
                    sink,
                );
            }
        }
    }

    /// Adds the matrices, and the files that display their results, to `files`.
    pub(super) fn add_matrix_dependents(&self, files: &mut BTreeSet<FilePath>) {
        files.extend(self.matrices.iter().cloned());
        for version in self.versions() {
            let seeded = version.seeded_files().map(crate::faults::seeded::SeededFile::file);
            let overlays = Overlays::of(version)
                .into_iter()
                .flat_map(|overlays| overlays.by_number.into_values());
            let copies = overlays.flat_map(|overlay| overlay.files).map(|file| file.copy.file());
            files.extend(seeded.chain(copies).map(|file| file.path.clone()));
        }
    }
}

impl<'a> VersionMatrices<'a> {
    pub fn of(&self, id: &str) -> Option<(&Labelled<'a>, Exposure)> {
        self.0.iter().find_map(|matrix| Some((matrix, matrix.exposure_of(id)?)))
    }
}

fn find_unmarked_faults(version: &Version, path: &Path) -> Vec<(FaultId, Location)> {
    let overlays = Overlays::of(version);
    let overlay = overlays.as_ref().and_then(|overlays| overlays.holding(path));
    let overlaid =
        overlay.and_then(|overlay| Some((overlay.id.clone(), overlay.changes().next()?)));
    let faults = version.faults().into_values();
    let unmarked = faults.filter(|fault| fault.is_kept() && fault.marks().next().is_none());
    let seeded =
        unmarked.filter_map(|fault| Some((fault.id.clone(), fault.blocks.first()?.id_location())));
    seeded.chain(overlaid).filter(|(_, location)| *location.path == *path).collect()
}
