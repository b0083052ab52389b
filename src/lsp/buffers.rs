//! The editor's open buffers.

use std::collections::BTreeMap;
use std::path::Path;

use tower_lsp_server::gen_lsp_types::Uri;

use crate::faults::Role;
use crate::faults::sibling::Sibling;
use crate::matrix::layout::MATRIX_NAME;
use crate::text::{FilePath, TextFile, disk, file_name};
use crate::workspace::{Document, Language};

#[derive(Clone)]
pub struct Buffer {
    pub uri: Uri,
    pub file: TextFile,
    pub language: Option<Language>,
    pub version: i32,
    pub state: BufferState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferState {
    /// The buffer may hold edits that its file lacks.
    Edited,
    /// The buffer holds no edits. It may still be older than its file, since not every editor reloads.
    Saved,
    /// The buffer holds no edits, and commands rewrite its file, so the workspace has the file's
    /// text. The disk decides which fault a build has.
    FollowsDisk,
}

/// The buffers of each file. There are several if the editor opened it under several URIs, as through
/// a link. The last one is the active one: it was opened or edited last, and the workspace has its text.
#[derive(Clone, Default)]
pub struct Buffers(BTreeMap<FilePath, Vec<Buffer>>);

impl Buffers {
    pub fn get_all(&self, path: &Path) -> &[Buffer] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn get_active(&self, path: &Path) -> Option<&Buffer> {
        self.get_all(path).last()
    }

    pub fn get_active_mut(&mut self, path: &Path) -> Option<&mut Buffer> {
        self.0.get_mut(path)?.last_mut()
    }

    /// Returns the buffer of `uri`, which is a URI of `path` and may be escaped in another way.
    pub fn find(&self, path: &Path, uri: &Uri) -> Option<&Buffer> {
        let buffers = self.get_all(path);
        let is_equivalent = |buffer: &&Buffer| buffer.uri.to_file_path() == uri.to_file_path();
        buffers
            .iter()
            .find(|buffer| buffer.uri == *uri)
            .or_else(|| buffers.iter().find(is_equivalent))
    }

    pub fn paths(&self) -> impl Iterator<Item = &FilePath> {
        self.0.keys()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// Returns whether the workspace takes the text of `path` from a buffer instead of the disk.
    pub fn overrides_disk(&self, path: &Path) -> bool {
        self.get_active(path).is_some_and(|buffer| buffer.state != BufferState::FollowsDisk)
    }

    /// Returns whether a buffer of `path` holds edits that the file lacks. This reads the disk.
    pub fn is_unsaved(&self, path: &Path) -> bool {
        let mut buffers = self.get_all(path).iter();
        buffers.any(|buffer| buffer.state == BufferState::Edited && !equals_disk(&buffer.file))
    }

    /// Adds or replaces `buffer`, and makes it the active one.
    pub fn insert(&mut self, buffer: Buffer) {
        let buffers = self.0.entry(buffer.file.path.clone()).or_default();
        buffers.retain(|other| other.uri != buffer.uri);
        buffers.push(buffer);
    }

    pub fn remove(&mut self, path: &Path, uri: &Uri) {
        if let Some(buffers) = self.0.get_mut(path) {
            buffers.retain(|buffer| buffer.uri != *uri);
            if buffers.is_empty() {
                self.0.remove(path);
            }
        }
    }

    /// Gives `state` to the buffers of `path` that `is_affected` selects.
    pub fn set_state(
        &mut self,
        path: &Path,
        state: BufferState,
        is_affected: impl Fn(&Buffer) -> bool,
    ) {
        for buffer in
            self.0.get_mut(path).into_iter().flatten().filter(|buffer| is_affected(buffer))
        {
            buffer.state = state;
        }
    }
}

impl Buffer {
    pub fn parse(&self) -> Document {
        Document::with_language(self.file.clone(), self.language)
    }
}

impl BufferState {
    /// Returns the state of a buffer that now holds `file`. This reads the disk only for the few
    /// files that commands rewrite, so that other keystrokes do not.
    pub fn detect(file: &TextFile) -> Self {
        if is_rewritten_by_commands(&file.path) && equals_disk(file) {
            Self::FollowsDisk
        } else {
            Self::Edited
        }
    }

    /// Returns the state of a buffer of `path` that is known to hold no edits. This reads the disk.
    pub fn after_save(path: &Path) -> Self {
        if is_rewritten_by_commands(path) { Self::FollowsDisk } else { Self::Saved }
    }
}

/// Returns whether a toggle or a matrix run writes `path`.
pub fn is_rewritten_by_commands(path: &Path) -> bool {
    path.is_absolute()
        && match Role::of(path) {
            Some(Role::Header) => true,
            Some(Role::Java) => Sibling::source_path(path).exists(),
            Some(Role::Record | Role::SavedHeader | Role::OffLines | Role::Source | Role::Kept) => {
                false
            }
            None => file_name(path).starts_with(MATRIX_NAME),
        }
}

/// Compares `file` with the disk. Editors add a final newline to the text that they send, and have
/// their own decoding of bytes that are not UTF-8, so those differences do not count.
fn equals_disk(file: &TextFile) -> bool {
    let Ok(bytes) = disk::read_bytes(&file.path) else { return false };
    let disk_text = disk::decode(&bytes);
    let has_invalid_bytes = disk_text.contains(char::REPLACEMENT_CHARACTER);
    let is_ignored = |c: char| matches!(c, '\r' | '\u{feff}') || has_invalid_bytes && !c.is_ascii();
    // A large matrix is compared at each keystroke, so ASCII gets the faster replacement.
    let normalize = |text: &str| {
        if text.is_ascii() { text.replace('\r', "") } else { text.replace(is_ignored, "") }
    };
    normalize(&disk_text).trim_end_matches('\n')
        == normalize(&file.text.to_string()).trim_end_matches('\n')
}
