//! Writes a result that is one file.

use std::path::{Path, PathBuf};

use super::digest::Digest;
use super::guard::OverwriteGuard;
use super::manifest::{Manifest, ResultRecord};
use super::transaction::{Transaction, write_files};
use crate::commands::environment::Environment;
use crate::commands::outcome::{Focus, Report};
use crate::text::disk::FileError;
use crate::text::file_name;

/// Writes `bytes` to `named_path`. Without one, the command line prints them, and an editor gets a
/// file at or after `default_path`.
pub fn write(
    bytes: Vec<u8>,
    named_path: Option<&Path>,
    default_path: &Path,
    options: &str,
    environment: &Environment<'_>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let path = match named_path {
        Some(path) => write_named_file(bytes, path, environment)?,
        // An editor has no use for an empty file, and the summary says why there is no result.
        None if environment.editor.is_none() || bytes.is_empty() => {
            report.text = bytes;
            return Ok(());
        }
        None => {
            let path = write_default_file(bytes, default_path, options, environment)?;
            report.append_summary(&format!("Wrote {}.", file_name(&path)));
            path
        }
    };
    report.written_paths.push(path.as_path().into());
    report.focus.get_or_insert(Focus::File(path.clone()));
    report.output_path = Some(path);
    Ok(())
}

/// Returns whether `path` is a device or a pipe, which cannot be replaced by renaming.
pub fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

/// Writes `bytes` to the file that the user named, and returns its resolved path.
pub fn write_named_file(
    bytes: Vec<u8>,
    path: &Path,
    environment: &Environment<'_>,
) -> anyhow::Result<PathBuf> {
    let path = OverwriteGuard::new(path, environment)?.path().to_owned();
    if is_stream(&path) {
        std::fs::write(&path, bytes).map_err(|cause| FileError::writing(&path, cause))?;
    } else {
        write_files([(path.clone(), Some(bytes))])?;
    }
    Ok(path)
}

/// Writes to the first of `lion.tests.txt`, `lion.tests.2.txt` and so on that is unused, or that
/// holds an unedited result that was made with the same `options`.
fn write_default_file(
    bytes: Vec<u8>,
    default_path: &Path,
    options: &str,
    environment: &Environment<'_>,
) -> anyhow::Result<PathBuf> {
    let directory = default_path.parent().expect("a file has a directory");
    let mut manifest = Manifest::read(directory);
    let extension = default_path.extension().unwrap_or_default().display();
    let numbered = (2..).map(|number| default_path.with_extension(format!("{number}.{extension}")));
    let candidates = std::iter::once(default_path.to_owned()).chain(numbered);
    let mut candidates = candidates.filter(|path| !environment.is_unsaved(path));

    let is_replaceable = |path: &PathBuf| {
        manifest.results.get(file_name(path)).is_some_and(|record| {
            record.options == options
                && Digest::from_file(path)
                    .is_ok_and(|digest| digest.as_ref() == Some(&record.digest))
        })
    };
    let path = candidates
        .find(|path| path.symlink_metadata().is_err() || is_replaceable(path))
        .expect("the candidates are endless");

    let record = ResultRecord { digest: Digest::from_bytes(&bytes), options: options.to_owned() };
    manifest.results.retain(|name, _| directory.join(name).exists());
    manifest.results.insert(file_name(&path).to_owned(), record);
    let mut transaction = Transaction::default();
    transaction.write(&path, bytes)?;
    manifest.write(directory, &mut transaction)?;
    transaction.commit()?;
    Ok(path)
}
