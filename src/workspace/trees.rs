//! Lists the files on disk that a variant or a join copies.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::discovery;
use crate::faults::Role;
use crate::faults::list::List;
use crate::faults::tree::Tree;
use crate::text::disk::{self, FileError};
use crate::text::file_name;

/// The file that records what Faultsmith wrote in its directory.
pub const MANIFEST_NAME: &str = ".faultsmith-outputs.json";
/// The file that records a change to several files while it is in progress.
pub const JOURNAL_NAME: &str = ".faultsmith-journal";
pub const TEMPORARY_PREFIX: &str = ".tmp-faultsmith-";

#[derive(Default)]
pub struct LayerFiles {
    /// The file or directory that each relative path is copied from.
    pub sources: BTreeMap<PathBuf, PathBuf>,
    /// The relative paths at which two layers have different files, of which the later one is used.
    pub conflicts: Vec<PathBuf>,
}

/// Returns whether `path` is one of the writer's own files, which are no part of a program.
pub fn is_bookkeeping_file(path: &Path) -> bool {
    let name = file_name(path);
    name == MANIFEST_NAME || name == JOURNAL_NAME || name.starts_with(TEMPORARY_PREFIX)
}

/// Returns whether `directory` is the output of `fault apply`: Faultsmith wrote to it, its header
/// lists no fault, and it has no record.
pub fn is_variant_directory(directory: &Path) -> bool {
    let header = directory.join(Role::HEADER_NAME);
    directory.join(MANIFEST_NAME).is_file()
        && !directory.join(Role::RECORD_NAME).exists()
        && disk::read(&header).is_ok_and(|file| List::new(file, Role::Header).entries.is_empty())
}

/// Lists the files of the layers of `tree`, except those under `excluded_directory`.
pub fn list_layer_files(tree: &Tree, excluded_directory: &Path) -> Result<LayerFiles, FileError> {
    let mut files = LayerFiles::default();
    for (index, layer) in tree.layers.iter().enumerate() {
        for (relative_path, path) in list_entries(layer, excluded_directory)? {
            // An unchanged copy must not undo what an intermediate layer has changed.
            let base_path = tree.layers[0].join(&relative_path);
            let differs_from_base = index == 0
                || !base_path.exists()
                || fs::read(&path).is_ok_and(|bytes| fs::read(&base_path).ok() != Some(bytes));
            if differs_from_base
                && files.sources.insert(relative_path.clone(), path).is_some()
                && !tree.files.contains_key(&relative_path)
            {
                files.conflicts.push(relative_path);
            }
        }
    }
    Ok(files)
}

/// Returns the relative and the absolute path of each file and directory under `root`, except
/// version control data, earlier variants and `excluded_directory`.
fn list_entries(
    root: &Path,
    excluded_directory: &Path,
) -> Result<Vec<(PathBuf, PathBuf)>, FileError> {
    let excluded_directory = excluded_directory.to_owned();
    let mut walker = ignore::WalkBuilder::new(root);
    walker.standard_filters(false).follow_links(true).filter_entry(move |entry| {
        let path = entry.path();
        path != excluded_directory
            && !is_variant_directory(path)
            && !is_bookkeeping_file(path)
            && !matches!(file_name(path), ".git" | ".svn" | ".hg")
    });
    let mut entries = Vec::new();
    for entry in walker.build() {
        let Some(path) = discovery::walked(entry, root)?.map(ignore::DirEntry::into_path) else {
            continue;
        };
        if let Ok(relative_path) = path.strip_prefix(root)
            && path != root
            && (path.is_file() || path.is_dir())
        {
            entries.push((relative_path.to_owned(), path.clone()));
        }
    }
    Ok(entries)
}
