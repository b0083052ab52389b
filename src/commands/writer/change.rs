//! Applies a change to the user's own files: on disk, in an editor's buffers, or partly in each.

use std::path::PathBuf;

use anyhow::ensure;

use super::transaction::{Transaction, write_files};
use crate::commands::environment::{Editor, Environment, Target};
use crate::commands::outcome::Report;
use crate::text::{
    Change, FileChange, FilePath, PieceTable, TextFile, diff, disk, file_name, message_format,
};

/// The parts of one change.
#[derive(Default)]
struct SplitChange {
    disk: Change,
    buffers: Change,
}

pub fn apply(
    change: Change,
    target: Target,
    environment: &Environment<'_>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let Some(editor) = environment.editor else {
        Transaction::from_change(&change)?.commit()?;
        report.written_paths.extend(change.files.into_keys());
        return Ok(());
    };
    let SplitChange { disk, buffers } = SplitChange::new(change, target, editor)?;
    let created_paths: Vec<_> = disk.files.keys().filter(|path| !path.exists()).cloned().collect();

    // The disk comes first, because the editor may have to edit a file that is created here.
    let undo = if buffers.is_empty() { Vec::new() } else { read_current_bytes(&disk) };
    Transaction::from_change(&disk)?.commit()?;
    if !buffers.is_empty()
        && let Err(error) = editor.edit_buffers(&buffers)
    {
        write_files(undo)?;
        return Err(error);
    }

    match target {
        _ if buffers.is_empty() => {}
        Target::Buffers => {
            report.created_files =
                created_paths.iter().filter_map(|path| disk::read(path).ok()).collect();
        }
        Target::Disk => {
            let names = join_file_names(buffers.files.keys());
            report.append_summary(&format!("Save {names} for a build to see this."));
        }
    }
    report.written_paths.extend(disk.files.into_keys());
    Ok(())
}

impl SplitChange {
    fn new(change: Change, target: Target, editor: &dyn Editor) -> anyhow::Result<Self> {
        let prefers_buffers = target == Target::Buffers && editor.can_edit_buffers();
        let mut split = Self::default();
        let mut blocked_paths = Vec::new();
        for (path, file_change) in change.files {
            let is_unsaved = editor.is_unsaved(&path);
            let part = match &file_change {
                FileChange::Edit { .. } if prefers_buffers => &mut split.buffers,
                FileChange::Edit { .. } if is_unsaved && editor.can_edit_buffers() => {
                    &mut split.buffers
                }
                _ if is_unsaved => {
                    blocked_paths.push(path);
                    continue;
                }
                FileChange::Write(pieces) if prefers_buffers && !path.exists() => {
                    split.create_file(path, pieces, editor)?;
                    continue;
                }
                _ => &mut split.disk,
            };
            part.files.insert(path, file_change);
        }
        ensure!(blocked_paths.is_empty(), "save {} first", join_file_names(&blocked_paths));
        Ok(split)
    }

    /// Creates `path` on disk, where a build and a toggle need it. If `pieces` are an edited copy of
    /// another file, the disk gets the plain copy and the editor the edits, which the user can undo.
    fn create_file(
        &mut self,
        path: FilePath,
        pieces: &PieceTable,
        editor: &dyn Editor,
    ) -> anyhow::Result<()> {
        let Some(original) = pieces.find_quoted_file() else {
            self.disk.write(path, pieces.clone());
            return Ok(());
        };
        let edits = diff::edits(&original.text, &pieces.text().as_str().into());
        self.buffers.edit_all(&TextFile { path: path.clone(), text: original.text.clone() }, edits);
        // The saved file has the original's bytes, which its buffer may have re-encoded.
        let copied = if editor.is_unsaved(&original.path) {
            original.clone()
        } else {
            disk::read(&original.path)?
        };
        self.disk.write(path, PieceTable::from_file(&copied));
        Ok(())
    }
}

/// Returns the bytes of each file of `change`, or `None` for one that does not exist.
fn read_current_bytes(change: &Change) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    change.files.keys().map(|path| (path.to_path_buf(), disk::read_bytes(path).ok())).collect()
}

fn join_file_names<'a>(paths: impl IntoIterator<Item = &'a FilePath>) -> String {
    message_format::join_list(paths.into_iter().map(|path| file_name(path)), "and")
}
