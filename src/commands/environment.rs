//! What a front end provides to a command.

use std::path::{Path, PathBuf};

use crate::task::Task;
use crate::text::{Change, disk};
use crate::workspace::Document;
use crate::workspace::settings::Settings;

pub struct Environment<'a> {
    pub task: Task,
    /// The canonical directory that relative paths start from.
    pub working_directory: PathBuf,
    /// The editor, or `None` on the command line.
    pub editor: Option<&'a dyn Editor>,
    /// Whether standard output accepts terminal colors.
    pub use_color: bool,
}

/// What a command works on when there is an editor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// The command is about what a build sees. It uses a buffer only while that has unsaved edits,
    /// since an editor may have re-encoded a file's bytes, or may not have reloaded it.
    Disk,
    /// The command reads every buffer, and the editor applies its change, so the user can undo it.
    Buffers,
}

/// The state of an editor at the start of a command.
pub trait Editor: Sync {
    /// Returns the editor's settings, which a `faultsmith.toml` overrides.
    fn get_default_settings(&self) -> Settings;

    /// Returns the documents whose text comes from a buffer.
    fn list_buffers(&self) -> Vec<&Document>;

    /// Returns the document that the server has parsed for `path`, which may be outdated.
    fn get_parsed_document(&self, path: &Path) -> Option<&Document>;

    /// Returns whether the buffer of `path` holds edits that its file lacks.
    fn is_unsaved(&self, path: &Path) -> bool;

    /// Returns whether [`Self::edit_buffers`] is available.
    fn can_edit_buffers(&self) -> bool;

    /// Applies `change`, which has only text edits, as one undoable edit.
    fn edit_buffers(&self, change: &Change) -> anyhow::Result<()>;
}

impl Environment<'_> {
    /// Returns the canonical form of `path`, which need not exist.
    pub fn resolve_path(&self, path: &Path) -> PathBuf {
        disk::canonical_path(&self.working_directory.join(path))
    }

    /// Formats `path` for a message: relative to the working directory if it is inside it.
    pub fn format_path(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.working_directory).ok();
        relative.filter(|relative| !relative.is_empty()).unwrap_or(path).display().to_string()
    }

    /// Returns the server's document for `path` if the file still has its text, which saves parsing.
    pub fn find_current_document(&self, path: &Path) -> Option<Document> {
        let document = self.editor?.get_parsed_document(path)?;
        let is_current = document.has_source(&disk::read(path).ok()?, None);
        (is_current && !document.is_unrelated()).then(|| document.clone())
    }

    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.editor.is_some_and(|editor| editor.is_unsaved(path))
    }
}
