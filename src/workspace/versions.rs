//! This module groups the documents into seeded versions, and stores each version's diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::{Document, get_values_under};
use crate::diagnostic::{Diagnostic, DiagnosticSink};
use crate::faults::overlay::Overlays;
use crate::faults::{self, Part, Role, Version, version_started_by};
use crate::text::FilePath;

#[derive(Clone, Default)]
pub(super) struct Versions {
    by_root: BTreeMap<FilePath, Arc<CheckedVersion>>,
    /// The versions at these roots may have been created or deleted, or gained or lost a file.
    roots_to_rebuild: BTreeSet<FilePath>,
    roots_to_check: BTreeSet<FilePath>,
}

#[derive(Clone)]
pub(super) struct CheckedVersion {
    pub version: Version,
    pub diagnostics: BTreeMap<FilePath, Vec<Diagnostic>>,
}

type Documents = BTreeMap<FilePath, Arc<Document>>;

impl Versions {
    pub fn find_enclosing(&self, path: &Path) -> Option<&CheckedVersion> {
        path.ancestors().find_map(|directory| self.by_root.get(directory)).map(Arc::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Version> {
        self.by_root.values().map(|checked| &checked.version)
    }

    pub fn record_addition_or_removal(&mut self, path: &Path) {
        let Some(directory) = path.parent().filter(|_| Role::of(path).is_some()) else { return };
        // Creating or deleting a version moves files from or to the enclosing version.
        let started_root = version_started_by(path);
        let directories =
            [Some(directory), started_root.and_then(Path::parent)].into_iter().flatten();
        let enclosing_roots: Vec<_> = directories
            .filter_map(|directory| Some(self.find_enclosing(directory)?.version.root.clone()))
            .collect();
        self.roots_to_rebuild
            .extend(enclosing_roots.into_iter().chain(started_root.map(FilePath::from)));
    }

    pub fn update(&mut self, path: &Path, part: &Part) {
        let Some(root) = self.find_enclosing(path).map(|checked| checked.version.root.clone())
        else {
            return;
        };
        if let Some(checked) =
            self.by_root.get_mut(&root).filter(|_| !self.roots_to_rebuild.contains(&root))
        {
            Arc::make_mut(checked).version.update(part);
            self.roots_to_check.insert(root);
        }
    }

    /// Rebuilds and checks the outdated versions from `documents`, and adds the files whose
    /// diagnostics differ to `changed`.
    pub fn propagate_changes(&mut self, documents: &Documents, changed: &mut BTreeSet<FilePath>) {
        // Inner versions are built first, so that an outer one can exclude their files.
        for root in std::mem::take(&mut self.roots_to_rebuild).into_iter().rev() {
            let old = self.by_root.remove(&root);
            changed.extend(old.iter().flat_map(|old| old.diagnostics.keys().cloned()));
            if let Some(version) = self.build_version(&root, documents) {
                self.by_root.insert(
                    root.clone(),
                    Arc::new(CheckedVersion { version, diagnostics: BTreeMap::new() }),
                );
                self.roots_to_check.insert(root);
            }
        }
        for root in std::mem::take(&mut self.roots_to_check) {
            if let Some(checked) = self.by_root.get_mut(&root) {
                Arc::make_mut(checked).check(changed);
            }
        }
    }

    fn build_version(&self, root: &FilePath, documents: &Documents) -> Option<Version> {
        let inner_roots: Vec<_> =
            get_values_under(&self.by_root, root).map(|inner| &inner.version.root).collect();
        let own_documents = get_values_under(documents, root).filter(|document| {
            !inner_roots.iter().any(|inner| document.file().path.starts_with(inner))
        });
        let version =
            Version::new(root.clone(), own_documents.filter_map(|document| document.part()));
        let exists = version.lists().next().is_some() || Overlays::of(&version).is_some();
        exists.then_some(version)
    }
}

impl CheckedVersion {
    fn check(&mut self, changed: &mut BTreeSet<FilePath>) {
        let mut sink = DiagnosticSink::default();
        faults::check(&self.version, &mut sink);
        let mut new: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for diagnostic in sink.finish() {
            new.entry(diagnostic.location.path.clone()).or_default().push(diagnostic);
        }
        let paths = self.diagnostics.keys().chain(new.keys());
        changed.extend(paths.filter(|&path| self.diagnostics.get(path) != new.get(path)).cloned());
        self.diagnostics = new;
    }
}
