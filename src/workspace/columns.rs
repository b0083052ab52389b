//! A matrix's columns follow the lines of the header. Before those change, the ids are saved next
//! to each matrix, so that no later edit can relabel a column.

use std::path::{Path, PathBuf};

use crate::faults::list::List;
use crate::faults::{FaultId, Refusal, Role, Version, edit};
use crate::matrix::MatrixFile;
use crate::matrix::layout::{self, INFO, Place};
use crate::matrix::saved::Saved;
use crate::text::disk::list_directory;
use crate::text::{Change, Span, TextEdit, TextFile, disk};

/// Returns whether `change` adds, deletes or moves a line of the header of `version`.
pub fn changes_column_order(version: &Version, change: &Change) -> bool {
    let Some(header) = version.saved_header().or(version.header()) else { return false };
    change.files.get(&header.file.path).is_some_and(|change| {
        let file = TextFile { text: change.result().unwrap_or_default(), ..header.file.clone() };
        !List::new(file, header.role).entries.iter().map(|entry| &entry.id).eq(&version.columns())
    })
}

/// Adds to `change` a file with `ids` for each matrix of the version at `root` that has none. If the
/// counts differ, the ids are saved as unknown, since a later edit could make them agree by chance.
pub fn save(root: &Path, ids: &[FaultId], change: &mut Change) {
    list_matrices(root).iter().for_each(|matrix| save_for_matrix(matrix, ids, change));
}

/// Does what [`save`] does, for the one file `matrix`.
pub fn save_for_matrix(matrix: &Path, ids: &[FaultId], change: &mut Change) {
    let path = Saved::path_beside(matrix);
    if let Some(count) = read_column_count(matrix).filter(|_| !path.exists()) {
        let saved = Saved::new((count == ids.len()).then(|| ids.to_vec()), None);
        change.write(path, saved.to_json().as_str());
    }
}

/// Adds the saved ids to `change` if it reorders the columns, and returns whether it does.
pub fn save_if_reordered(version: &Version, change: &mut Change) -> bool {
    let is_moved = changes_column_order(version, change);
    if is_moved {
        save(&version.root, &version.columns(), change);
    }
    is_moved
}

/// Renames the fault `id` to `new`, also in the saved ids, so that it keeps its column.
pub fn rename_fault(version: &Version, id: &str, new: &str) -> Result<Change, Refusal> {
    let (mut change, root) = (edit::rename(version, id, new)?, &version.root);
    for file in
        list_matrices(root).iter().filter_map(|matrix| disk::read(&Saved::path_beside(matrix)).ok())
    {
        for (at, quoted) in file.text.to_string().match_indices(&format!("\"{id}\"")) {
            let span =
                Span::new(file.text.position(at + 1), file.text.position(at + quoted.len() - 1));
            change.edit(&file, TextEdit::replace(span, new));
        }
    }
    Ok(change)
}

/// Returns the matrices on disk of the version at `root`.
pub(super) fn list_matrices(root: &Path) -> Vec<PathBuf> {
    let location = Place::of_version(root);
    let info = location.subject.join(INFO);
    let in_info = list_directory(&info)
        .chain([info.clone()])
        .map(|directory| directory.join(location.version));
    let files = in_info.chain([root.to_owned()]).flat_map(|directory| list_directory(&directory));
    files
        .filter(|path| layout::belongs_to(path, root) && read_column_count(path).is_some())
        .collect()
}

fn read_column_count(path: &Path) -> Option<usize> {
    let is_candidate = Role::of(path).is_none() && path.is_file();
    let start = is_candidate.then(|| disk::read_prefix(path, 4096).ok())??;
    MatrixFile::declared_columns(disk::decode(&start).split(['\n', '\r']))
}
