//! This module stores the loaded documents, and tracks the dependencies between them.

mod analysis;
pub mod columns;
mod diagnostics;
pub mod discovery;
mod document;
mod fixing;
mod matrices;
pub mod rules;
pub mod screening;
pub mod seeding;
pub mod settings;
pub mod trees;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;

pub use document::{Content, Document, Language};
pub use matrices::VersionMatrices;
use settings::Settings;
use versions::Versions;

use crate::diagnostic::Diagnostic;
use crate::faults::{Part, Role, Version, overlay};
use crate::matrix::saved::Saved;
use crate::text::{FilePath, TextEdit, TextFile};

/// A `Workspace` holds the loaded documents. A clone is a snapshot, which shares each document
/// until it is edited.
///
/// After a change, call [`Workspace::propagate_changes`] before any query.
#[derive(Clone, Default)]
pub struct Workspace {
    documents: BTreeMap<FilePath, Arc<Document>>,
    versions: Versions,
    matrices: BTreeSet<FilePath>,
    /// These are the editor's settings, which a `faultsmith.toml` overrides.
    defaults: Settings,
    /// These are the command line's flags, which override a `faultsmith.toml`.
    overrides: Settings,
    pending_changes: Changes,
}

/// `Changes` describe what has changed since the last call of [`Workspace::propagate_changes`].
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// The diagnostics of these files may have changed. Removed files are included.
    pub files: BTreeSet<FilePath>,
    /// This is true if a fault's state, which other files display, may have changed.
    pub fault_lists: bool,
    /// This is true if a matrix or its column metadata, which other files display, may have
    /// changed.
    pub matrices: bool,
    settings: bool,
}

impl Workspace {
    pub fn with_overrides(overrides: Settings) -> Self {
        Self { overrides, ..Self::default() }
    }

    pub fn set_default_settings(&mut self, defaults: Settings) {
        self.pending_changes.settings |= self.defaults != defaults;
        self.defaults = defaults;
    }

    pub fn insert(&mut self, document: Document) {
        let path = document.file().path.clone();
        if self
            .document(&path)
            .is_some_and(|old| old.has_source(document.file(), document.language()))
        {
            return;
        }
        let old = self.documents.insert(path.clone(), Arc::new(document));
        if old.is_none() {
            self.versions.record_addition_or_removal(&path);
        }
        self.record_change(path);
    }

    /// Applies `edit` to the document at `path`, if there is one.
    pub fn edit(&mut self, path: &Path, edit: &TextEdit) {
        if let Some(document) = self.documents.get_mut(path) {
            Arc::make_mut(document).edit(edit);
            let path = document.file().path.clone();
            self.record_change(path);
        }
    }

    /// Makes the next [`Workspace::propagate_changes`] report `path`, whether or not it has
    /// changed.
    pub fn touch(&mut self, path: &FilePath) {
        self.pending_changes.files.insert(path.clone());
    }

    pub fn remove(&mut self, path: &Path) {
        if let Some((path, _)) = self.documents.remove_entry(path) {
            self.versions.record_addition_or_removal(&path);
            self.record_change(path);
        }
    }

    /// Updates everything that depends on the pending changes, and returns those changes.
    pub fn propagate_changes(&mut self) -> Changes {
        let mut changes = std::mem::take(&mut self.pending_changes);
        if changes.settings {
            changes.files.extend(self.documents.keys().cloned());
        }
        if changes.fault_lists {
            // The background analysis of a source depends on which macros are faults.
            let seeded =
                self.versions.iter().flat_map(Version::seeded_files).map(|file| &file.file().path);
            changes.files.extend(
                seeded
                    .filter(|path| {
                        self.documents.get(*path).is_some_and(|document| document.is_analysed())
                    })
                    .cloned(),
            );
        }
        for path in &changes.files {
            self.apply_settings(path, changes.settings || changes.fault_lists);
        }
        self.versions.propagate_changes(&self.documents, &mut changes.files);
        let may_have_changed_columns = || changes.files.iter().any(|path| affects_columns(path));
        if changes.matrices || !self.matrices.is_empty() && may_have_changed_columns() {
            self.add_matrix_dependents(&mut changes.files);
        }
        changes
    }

    pub fn document(&self, path: &Path) -> Option<&Arc<Document>> {
        self.documents.get(path)
    }

    pub fn file(&self, path: &Path) -> Option<&TextFile> {
        self.document(path).map(|document| document.file())
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.documents.values()
    }

    /// Returns the documents at or under `path`, in path order.
    pub fn documents_under(&self, path: &Path) -> impl Iterator<Item = &Arc<Document>> {
        get_values_under(&self.documents, path)
    }

    /// Returns the innermost seeded version that contains `path`.
    pub fn find_enclosing_version(&self, path: &Path) -> Option<&Version> {
        self.versions.find_enclosing(path).map(|checked| &checked.version)
    }

    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.versions.iter()
    }

    /// Returns the settings for the file or directory at `path`, using the nearest
    /// `faultsmith.toml` at or above it.
    pub fn settings(&self, path: &Path) -> Settings {
        let nearest = path
            .ancestors()
            .find_map(|directory| self.document(&directory.join(Settings::FILE_NAME)));
        let mut settings = self.defaults.clone();
        if let Some(Content::Settings(Ok(file_settings))) =
            nearest.map(|document| document.content())
        {
            settings.override_with(file_settings);
        }
        settings.override_with(&self.overrides);
        settings
    }

    /// Returns the error of the first invalid `faultsmith.toml`, in path order.
    pub fn find_settings_error(&self) -> Option<&Diagnostic> {
        self.documents().find_map(|document| {
            let Content::Settings(settings) = document.content() else { return None };
            settings.as_ref().err()
        })
    }

    fn apply_settings(&mut self, path: &Path, has_context_changed: bool) {
        let Some(document) = self.document(path) else { return };
        match document.content() {
            Content::Model(model) => {
                let dialect = self.settings(path).dialect;
                if model.dialect_setting() != dialect {
                    self.update_document(path, |document| document.set_dialect(dialect));
                }
            }
            Content::Faults(_) if has_context_changed => {
                self.update_document(path, Document::invalidate);
            }
            Content::XmlModel(_)
            | Content::Machine(_)
            | Content::Faults(_)
            | Content::Matrix(_)
            | Content::SavedColumns(_)
            | Content::Universe(_)
            | Content::Shard
            | Content::Settings(_)
            | Content::Unrelated => {}
        }
    }

    fn update_document(&mut self, path: &Path, update: impl FnOnce(&mut Document)) {
        if let Some(document) = self.documents.get_mut(path) {
            update(Arc::make_mut(document));
        }
    }

    fn record_change(&mut self, path: FilePath) {
        let part = self.documents.get(&path).and_then(|document| document.part());
        if let Some(part) = part {
            self.versions.update(&path, part);
        }
        self.pending_changes.fault_lists |= match part {
            Some(Part::List(_) | Part::Kept(_) | Part::Sibling(_)) => true,
            Some(Part::Source(_)) | None => false,
        };
        let content = self.documents.get(&path).map(|document| document.content());
        self.pending_changes.matrices |= self.matrices.remove(&path) || Saved::is_path(&path);
        if let Some(Content::Matrix(_)) = content {
            self.matrices.insert(path.clone());
            self.pending_changes.matrices = true;
        }
        self.pending_changes.settings |= Settings::is_file(&path);
        self.pending_changes.files.insert(path);
    }
}

/// Returns whether creating or deleting `path` can change which faults a version has.
fn affects_columns(path: &Path) -> bool {
    Role::of(path).is_some_and(|role| !role.is_code() || overlay::is_in_layout(path))
}

fn get_values_under<'a, T>(
    map: &'a BTreeMap<FilePath, T>,
    path: &Path,
) -> impl Iterator<Item = &'a T> {
    let entries = map.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
    entries.take_while(move |(key, _)| key.starts_with(path)).map(|(_, value)| value)
}

#[cfg(test)]
mod tests;
