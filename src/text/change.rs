use std::collections::BTreeMap;

use super::{FilePath, PieceTable, Text, TextEdit, TextFile};

/// A `Change` groups changes to several files that must be applied together. An operation returns
/// one, and a front end applies it to buffers or to the disk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub files: BTreeMap<FilePath, FileChange>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileChange {
    /// The positions in all `edits` refer to `base`.
    Edit {
        base: Text,
        edits: Vec<TextEdit>,
    },
    /// This creates the file, or replaces its whole content.
    Write(PieceTable),
    Delete,
}

impl Change {
    pub fn from_edit(file: &TextFile, edit: TextEdit) -> Self {
        Self::from_edits(file, [edit])
    }

    pub fn from_edits(file: &TextFile, edits: impl IntoIterator<Item = TextEdit>) -> Self {
        let mut change = Self::default();
        change.edit_all(file, edits);
        change
    }

    pub fn edit(&mut self, file: &TextFile, edit: TextEdit) {
        let create_entry = || FileChange::Edit { base: file.text.clone(), edits: Vec::new() };
        match self.files.entry(file.path.clone()).or_insert_with(create_entry) {
            FileChange::Edit { edits, .. } => edits.push(edit),
            _ => unreachable!("an operation either edits a file or replaces it"),
        }
    }

    pub fn edit_all(&mut self, file: &TextFile, edits: impl IntoIterator<Item = TextEdit>) {
        for edit in edits {
            self.edit(file, edit);
        }
    }

    pub fn write(&mut self, path: impl Into<FilePath>, content: impl Into<PieceTable>) {
        self.files.insert(path.into(), FileChange::Write(content.into()));
    }

    pub fn delete(&mut self, path: impl Into<FilePath>) {
        self.files.insert(path.into(), FileChange::Delete);
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }
}

impl FileChange {
    /// Returns the file's text after this change, or `None` if the change deletes it.
    pub fn result(&self) -> Option<Text> {
        match self {
            Self::Edit { base, edits } => Some(base.edited(edits)),
            Self::Write(pieces) => Some(pieces.text().as_str().into()),
            Self::Delete => None,
        }
    }
}
