//! Writes a fault matrix together with its column metadata, whose checksum of the cells shows
//! whether the matrix is unedited.

use std::path::{Path, PathBuf};

use super::file;
use super::guard::OverwriteGuard;
use super::transaction::Transaction;
use crate::commands::environment::Environment;
use crate::commands::outcome::{Focus, Report};
use crate::matrix::results::Results;
use crate::matrix::saved::Saved;
use crate::matrix::{MatrixFile, layout};
use crate::text::{Change, disk};

/// Writes `results` to `named_path`. Without one, the command line prints the matrix, and an editor
/// gets a file at or after `default_path`. A partial matrix never replaces a complete one.
pub fn write(
    results: &Results,
    named_path: Option<&Path>,
    default_path: &Path,
    environment: &Environment<'_>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let (matrix, metadata) = results.render();
    let complete_path = match named_path {
        Some(path) => Some(OverwriteGuard::new(path, environment)?.path().to_owned()),
        None => environment.editor.map(|_| find_available_path(default_path, environment)),
    };
    let Some(complete_path) = complete_path.filter(|path| !file::is_stream(path)) else {
        match named_path {
            Some(path) => drop(file::write_named_file(matrix.into(), path, environment)?),
            None => report.text = matrix.into(),
        }
        let ids = metadata.columns.unwrap_or_default().join(", ");
        report.append_summary(&format!("The columns are {ids}. With -o, they are saved too."));
        return Ok(());
    };

    let partial_path = layout::partial_path(&complete_path);
    let mut change = Change::default();
    let path = if results.is_partial() {
        find_available_path(&partial_path, environment)
    } else {
        if is_replaceable(&partial_path, environment) {
            change.delete(Saved::path_beside(&partial_path));
            change.delete(partial_path);
        }
        complete_path
    };
    change.write(&*path, matrix.as_str());
    change.write(Saved::path_beside(&path), metadata.to_json().as_str());
    Transaction::from_change(&change)?.commit()?;

    report.append_summary(&format!("Wrote {}.", environment.format_path(&path)));
    report.written_paths.extend(change.files.into_keys());
    report.focus.get_or_insert(Focus::File(path.clone()));
    report.output_path = Some(path);
    Ok(())
}

/// Returns `path`, with a number after it while it holds a matrix that no run wrote.
fn find_available_path(path: &Path, environment: &Environment<'_>) -> PathBuf {
    disk::find_numbered_path(path, |path| {
        !path.exists() && !environment.is_unsaved(path) || is_replaceable(path, environment)
    })
}

/// Returns whether a run wrote the matrix at `path`, and its cells are unedited.
fn is_replaceable(path: &Path, environment: &Environment<'_>) -> bool {
    let read_checksum = || {
        let file = disk::read(&Saved::path_beside(path)).ok()?;
        Some(Saved::parse(&file.text.to_string()).ok()?.run?.checksum)
    };
    let is_unedited = |file: MatrixFile| {
        file.problems.is_empty() && Some(file.matrix.checksum()) == read_checksum()
    };
    !environment.is_unsaved(path) && disk::read(path).map(MatrixFile::new).is_ok_and(is_unedited)
}
