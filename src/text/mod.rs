//! This module provides positions in text, edits to it, and reading and atomic writing of files.

mod buffer;
mod change;
pub mod diff;
pub mod disk;
pub mod grammar;
pub mod message_format;
mod piece_table;
mod span;
pub mod table;
pub mod uri;

use std::path::Path;
use std::sync::Arc;

pub use buffer::{ColumnUnit, LineChange, Text, TextEdit, merge_adjacent_edits};
pub use change::{Change, FileChange};
pub use piece_table::PieceTable;
pub use span::{Columns, Location, Position, Span};

/// A `FilePath` is an absolute path that is cheap to clone.
pub type FilePath = Arc<Path>;

/// A `TextFile` is a text with its path. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct TextFile {
    pub path: FilePath,
    pub text: Text,
}

impl TextFile {
    pub fn new(path: impl AsRef<Path>, text: &str) -> Self {
        Self { path: path.as_ref().into(), text: text.into() }
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    pub fn at(&self, span: Span) -> Location {
        Location { path: self.path.clone(), span }
    }
}

/// Returns the last component of `path`, or an empty string if that is not Unicode.
pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Returns whether `path` ends in one of `extensions`, ignoring case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| {
        extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension))
    })
}

/// Returns whether `character` is whitespace, or the byte order mark that some editors leave in a
/// buffer.
pub fn is_whitespace(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// Splits `text` at LF, CRLF or CR. The text after the last line end is also a line.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.trim_suffix('\r').split('\r'))
}
