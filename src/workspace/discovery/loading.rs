//! This module identifies files on disk, and parses those that Faultsmith understands.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::faults::Role;
use crate::matrix::layout;
use crate::matrix::universe::Universe;
use crate::text::disk::{self, FileError};
use crate::text::file_name;
use crate::workspace::document::{Document, FileKind};

/// Reads and parses those of `paths` that Faultsmith understands, on all cores.
pub fn load(paths: &[PathBuf]) -> Vec<Result<Document, FileError>> {
    paths.par_iter().filter_map(|path| load_document(path).transpose()).collect()
}

/// Returns whether `path` is a matrix, its sidecar file, a universe, a shard or a settings file.
pub fn is_matrix_related(path: &Path) -> bool {
    if !path.is_file() || Role::of(path).is_some() {
        return false;
    }
    if file_name(path).starts_with(layout::MATRIX_NAME) || Universe::is_path(path) {
        return true;
    }
    let Ok(Some(kind)) = detect_file_kind(path) else { return false };
    match kind {
        FileKind::Matrix
        | FileKind::SavedColumns
        | FileKind::Universe
        | FileKind::Shard
        | FileKind::Settings => true,
        FileKind::Model | FileKind::XmlModel | FileKind::Machine(_) | FileKind::Faults(_) => false,
    }
}

fn load_document(path: &Path) -> Result<Option<Document>, FileError> {
    if detect_file_kind(path)?.is_none() {
        return Ok(None);
    }
    let document = Document::new(disk::read(path)?);
    Ok(Some(document).filter(|document| !document.is_unrelated()))
}

/// Detects the kind of the file at `path`, and reads its first lines only if its name is ambiguous.
fn detect_file_kind(path: &Path) -> Result<Option<FileKind>, FileError> {
    let mut first_lines = None;
    let kind = FileKind::detect(path, || {
        let lines = first_lines.get_or_insert_with(|| read_first_lines(path));
        lines.as_ref().cloned().unwrap_or_default().into_iter()
    });
    first_lines.transpose()?;
    Ok(kind)
}

fn read_first_lines(path: &Path) -> Result<Vec<String>, FileError> {
    const MAX_BYTES: u64 = 32 << 10;
    const MAX_LINES: usize = 400;
    // Opening a named pipe would block.
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let bytes = disk::read_prefix(path, MAX_BYTES)?;
    let text = disk::decode(&bytes);
    let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
    Ok(lines.take(MAX_LINES).map(String::from).collect())
}
