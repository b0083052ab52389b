//! Writes a variant or a join to a directory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::bail;

use super::digest::Digest;
use super::journal;
use super::manifest::Manifest;
use super::transaction::{FileContent, Transaction};
use crate::commands::environment::Environment;
use crate::commands::outcome::Report;
use crate::faults::list::List;
use crate::faults::tree::Tree;
use crate::faults::{Role, overlay};
use crate::text::disk::{self, FileError};
use crate::text::message_format;
use crate::workspace::trees::{self, LayerFiles};

/// The files and directories to write, by their relative paths.
#[derive(Default)]
struct Contents {
    files: BTreeMap<PathBuf, FileContent>,
    directories: BTreeSet<PathBuf>,
}

/// The update of one output directory.
struct Update<'a> {
    output_directory: &'a Path,
    environment: &'a Environment<'a>,
    force: bool,
    old_manifest: Manifest,
    new_manifest: Manifest,
    transaction: Transaction,
    /// The relative paths of the files that only `force` may replace or delete.
    conflicts: Vec<PathBuf>,
}

/// Writes `tree` to `named_path`, or else to a new directory at or after `default_path`.
pub fn write(
    tree: &Tree,
    named_path: Option<&Path>,
    default_path: &Path,
    force: bool,
    environment: &Environment<'_>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let output_directory = match named_path {
        Some(path) => environment.resolve_path(path),
        None => disk::find_numbered_path(default_path, |path| !path.exists()),
    };
    report.warnings.extend(journal::recover(&output_directory)?);
    let old_manifest = Manifest::read(&output_directory);
    if let Some(reason) = find_protected_content(tree, &output_directory, &old_manifest) {
        return Err(FileError::writing(&output_directory, io::Error::other(reason)).into());
    }

    let layer_files = trees::list_layer_files(tree, &output_directory)?;
    let contents = Contents::new(tree, &layer_files)?;
    let file_count = message_format::pluralize(contents.files.len(), "file");
    let update = Update {
        output_directory: &output_directory,
        environment,
        force,
        old_manifest,
        new_manifest: Manifest::default(),
        transaction: Transaction::default(),
        conflicts: Vec::new(),
    };
    update.apply(contents)?;

    let name = environment.format_path(&output_directory);
    report.append_summary(&format!("Wrote {file_count} to {name}."));
    report.warnings.extend(layer_files.conflicts.iter().map(|path| {
        format!("The copies differ in {}; the first one's file was used.", path.display())
    }));
    report.output_path = Some(output_directory);
    Ok(())
}

impl Contents {
    fn new(tree: &Tree, layer_files: &LayerFiles) -> Result<Self, FileError> {
        let mut contents = Self::default();
        for (relative_path, source) in &layer_files.sources {
            if tree.files.contains_key(relative_path) {
                continue;
            }
            match Digest::from_file(source).map_err(|cause| FileError::reading(source, cause))? {
                Some(digest) => {
                    let copy = FileContent::Copy(source.clone(), digest);
                    contents.files.insert(relative_path.clone(), copy);
                }
                None => drop(contents.directories.insert(relative_path.clone())),
            }
        }
        for (relative_path, pieces) in &tree.files {
            if let Some(pieces) = pieces {
                let bytes = FileContent::Bytes(disk::assemble(pieces));
                contents.files.insert(relative_path.clone(), bytes);
            }
        }
        Ok(contents)
    }
}

impl Update<'_> {
    fn apply(mut self, contents: Contents) -> anyhow::Result<()> {
        let old_files = self.old_manifest.files.keys().map(PathBuf::from);
        let removed_files: Vec<_> =
            old_files.filter(|path| !contents.files.contains_key(path)).collect();
        for relative_path in removed_files {
            self.add_file(relative_path, None)?;
        }
        for (relative_path, content) in contents.files {
            self.add_file(relative_path, Some(content))?;
        }
        self.require_no_conflicts()?;

        for relative_path in &contents.directories {
            let key = relative_path.to_string_lossy();
            if self.old_manifest.directories.remove(&*key) || !self.resolve(relative_path)?.exists()
            {
                self.new_manifest.directories.insert(key.into_owned());
            }
        }
        self.new_manifest.results = self.old_manifest.results;
        self.new_manifest.write(self.output_directory, &mut self.transaction)?;
        self.transaction.commit_with_progress(&self.environment.task)?;

        for path in contents.directories.iter().map(|path| self.output_directory.join(path)) {
            fs::create_dir_all(&path).map_err(|cause| FileError::writing(&path, cause))?;
        }
        for relative_path in self.old_manifest.directories.iter().rev() {
            // This fails for a directory that holds other files, which then stays.
            let _ = fs::remove_dir(self.output_directory.join(relative_path));
        }
        Ok(())
    }

    /// Plans to write `content` to `relative_path`, or with `None` to delete that file.
    fn add_file(
        &mut self,
        relative_path: PathBuf,
        content: Option<FileContent>,
    ) -> Result<(), FileError> {
        let path = self.resolve(&relative_path)?;
        let key = relative_path.to_string_lossy().into_owned();
        let old_digest =
            Digest::from_file(&path).map_err(|cause| FileError::reading(&path, cause))?;
        let new_digest = content.as_ref().map(FileContent::digest);
        if old_digest.is_none() && new_digest.is_none() {
            return Ok(());
        }
        let is_unedited =
            old_digest.is_some() && old_digest.as_ref() == self.old_manifest.files.get(&key);
        let is_replaceable = is_unedited || path.symlink_metadata().is_err();
        if !self.force && (!is_replaceable || self.environment.is_unsaved(&path)) {
            // A file of the user's that already has the new content stays the user's.
            if old_digest != new_digest {
                self.conflicts.push(relative_path);
            }
            return Ok(());
        }
        self.new_manifest.files.extend(new_digest.map(|digest| (key, digest)));
        self.transaction.replace(path, old_digest, content);
        Ok(())
    }

    /// Returns the absolute form of `relative_path`, unless a link leads it out of the directory.
    fn resolve(&self, relative_path: &Path) -> Result<PathBuf, FileError> {
        let path = self.output_directory.join(relative_path);
        if !disk::canonical_path(&path).starts_with(self.output_directory) {
            let cause = io::Error::other("a link in it leads to another directory");
            return Err(FileError::writing(self.output_directory, cause));
        }
        Ok(path)
    }

    fn require_no_conflicts(&self) -> anyhow::Result<()> {
        if !self.conflicts.is_empty() {
            bail!(
                "{} holds {}, which Faultsmith did not write or which changed since; \
                 choose another directory, or pass --force to overwrite",
                self.environment.format_path(self.output_directory),
                message_format::join_list(self.conflicts.iter().map(|path| path.display()), "and"),
            );
        }
        Ok(())
    }
}

/// Returns why not even `--force` may write `tree` to `output_directory`.
fn find_protected_content(
    tree: &Tree,
    output_directory: &Path,
    manifest: &Manifest,
) -> Option<&'static str> {
    if output_directory.exists() && !output_directory.is_dir() {
        return Some("it is not a directory");
    }
    if tree.layers.iter().any(|layer| layer.starts_with(output_directory)) {
        return Some("it holds the files that would be copied");
    }
    let is_users_fault_list = |name: &str| {
        let path = output_directory.join(name);
        let digest = Digest::from_file(&path).ok().flatten();
        digest.as_ref() != manifest.files.get(name)
            && disk::read(&path).is_ok_and(|file| !List::new(file, Role::Header).entries.is_empty())
    };
    if Role::version_markers().any(is_users_fault_list)
        || overlay::is_in_layout(output_directory) && output_directory.exists()
    {
        return Some(
            "it is a seeded version, and its faults would be lost; choose another directory, or delete it first",
        );
    }
    let is_source_directory = tree.layers.iter().any(|layer| output_directory.starts_with(layer))
        && !output_directory.join(Role::HEADER_NAME).exists()
        && disk::list_directory(output_directory).next().is_some();
    is_source_directory.then_some("it is a part of what would be copied")
}
