//! Handles the notifications about buffers. Nothing here awaits, so edits cannot be reordered.

use std::sync::Arc;

use tower_lsp_server::gen_lsp_types::{
    self as lsp, TextDocumentContentChangeEvent as ContentChange,
};

use super::analysis::Analyzer;
use super::buffers::{self, Buffer, BufferState};
use super::connection::Connection;
use super::first_seed::FirstSeeds;
use super::index::Indexer;
use super::log::catch_panic;
use super::store::{State, Store};
use crate::text::{FilePath, Position, Text, TextEdit, TextFile, disk};
use crate::workspace::Language;
use crate::workspace::settings::Settings;

pub struct BufferSync {
    pub connection: Arc<Connection>,
    pub store: Arc<Store>,
    pub analyzer: Arc<Analyzer>,
    pub indexer: Arc<Indexer>,
    pub first_seeds: Arc<FirstSeeds>,
}

impl BufferSync {
    pub fn open(&self, document: lsp::TextDocumentItem) {
        let path = self.connection.uris.add_document(&document.uri);
        let file = TextFile { path: path.clone(), text: Text::from(document.text.as_str()) };
        if disk::is_too_large(&file.text) {
            self.connection
                .show_message(lsp::MessageType::Warning, disk::FileError::too_large(&path));
        }
        let buffer = Buffer {
            uri: document.uri,
            language: Language::from_id(&document.language_id.to_string()),
            version: document.version,
            state: BufferState::detect(&file),
            file,
        };
        self.store.cursors.set(&path, Position::default());

        // Without its sources, a header would seem to list faults that have no blocks.
        let dependencies = self.indexer.load_dependencies(&path);
        let is_indexed = self.store.read(|state| {
            state
                .workspace
                .document(&path)
                .is_some_and(|document| document.has_source(&buffer.file, buffer.language))
        });
        let document = if is_indexed { None } else { catch_panic(|| buffer.parse()) };
        let is_current = self.store.update(|state| {
            for document in dependencies {
                state.insert_from_disk(document);
            }
            state.buffers.insert(buffer.clone());
            if let Some(document) = document {
                state.workspace.insert(document);
            }
            state.workspace.touch(&path);
            state.workspace.file(&path) == Some(&buffer.file)
        });
        // The indexer may have replaced the document meanwhile.
        if is_current == Some(false) {
            self.reparse(&buffer);
        }
        self.indexer.index_sibling_machines(&path);
        self.first_seeds.handle_buffer_event(&path);
    }

    pub fn change(&self, params: &lsp::DidChangeTextDocumentParams) {
        let uri = &params.text_document.text_document_identifier.uri;
        let path = self.connection.uris.get_path(uri);
        self.analyzer.cancel(&path);
        let version = params.text_document.version;
        let changes = &params.content_changes;

        // Parsing settings reads the disk, and so cannot happen under the lock.
        if Settings::is_file(&path) || !self.edit_document(&path, uri, version, changes) {
            let buffer = self.store.read(|state| state.buffers.find(&path, uri).cloned());
            let Some(mut buffer) = buffer else { return };
            for change in changes {
                let edit = self.convert_change(&buffer.file, change);
                buffer.file.text.apply(&edit);
            }
            self.reparse(&Buffer { version, state: BufferState::Edited, ..buffer });
        }
        if buffers::is_rewritten_by_commands(&path) {
            self.detect_reload(&path);
        }
        self.first_seeds.handle_buffer_event(&path);
    }

    pub fn save(&self, uri: &lsp::Uri) {
        let path = self.connection.uris.get_path(uri);
        let buffer_state = BufferState::after_save(&path);
        self.store.update(|state| {
            if let Some(saved_uri) = state.buffers.find(&path, uri).map(|buffer| buffer.uri.clone())
            {
                state.buffers.set_state(&path, buffer_state, |buffer| buffer.uri == saved_uri);
            }
        });
        self.first_seeds.handle_buffer_event(&path);
    }

    pub fn close(&self, uri: &lsp::Uri) {
        let path = self.connection.uris.get_path(uri);
        self.analyzer.cancel(&path);
        let remaining = self.store.update(|state| {
            let closed_uri = state.buffers.find(&path, uri)?.uri.clone();
            state.buffers.remove(&path, &closed_uri);
            state.workspace.touch(&path);
            state.buffers.get_active(&path).cloned()
        });
        match remaining.flatten() {
            Some(buffer) if buffer.state != BufferState::FollowsDisk => self.reparse(&buffer),
            _ => self.indexer.reload(&[path.to_path_buf()]),
        }
        self.indexer.remove_unneeded_documents();
        self.first_seeds.handle_buffer_event(&path);
    }

    /// Applies `changes` to the workspace's document, whose text the buffer of `uri` then shares.
    /// Returns false, with the buffer unchanged, if the document has another text or after a panic.
    fn edit_document(
        &self,
        path: &FilePath,
        uri: &lsp::Uri,
        version: i32,
        changes: &[ContentChange],
    ) -> bool {
        let is_edited = self.store.update(|State { workspace, buffers, .. }| {
            let buffer = buffers.get_active_mut(path).filter(|buffer| buffer.uri == *uri)?;
            let mut file = workspace.file(path)?;
            if buffer.state == BufferState::FollowsDisk && *file != buffer.file {
                return None;
            }
            for change in changes {
                let edit = self.convert_change(file, change);
                workspace.edit(path, &edit);
                file = workspace.file(path)?;
            }
            buffer.file = file.clone();
            workspace.touch(path);
            buffer.version = version;
            buffer.state = BufferState::Edited;
            Some(())
        });
        if is_edited.is_none() {
            // The panic may have left the document half updated.
            self.store.update(|state| state.workspace.remove(path));
        }
        is_edited.flatten().is_some()
    }

    /// An editor that reloads `path` sends an edit, after which the buffer holds no unsaved edits.
    fn detect_reload(&self, path: &FilePath) {
        let buffer = self.store.read(|state| state.buffers.get_active(path).cloned());
        if let Some(buffer) = buffer
            && BufferState::detect(&buffer.file) == BufferState::FollowsDisk
        {
            self.store.update(|state| {
                state
                    .buffers
                    .set_state(path, BufferState::FollowsDisk, |other| other.uri == buffer.uri);
            });
        }
    }

    /// Makes `buffer` the active one of its file, and parses all of it.
    fn reparse(&self, buffer: &Buffer) {
        let document = buffer.parse();
        self.store.update(|state| {
            state.buffers.insert(buffer.clone());
            state.workspace.insert(document);
            state.workspace.touch(&buffer.file.path);
        });
    }

    /// Converts `change` to an edit of `file`, and records it as the cursor's position.
    fn convert_change(&self, file: &TextFile, change: &ContentChange) -> TextEdit {
        let edit = match change {
            ContentChange::TextDocumentContentChangePartial(change) => TextEdit::replace(
                self.connection.features.to_span(&file.text, change.range),
                &change.text,
            ),
            ContentChange::TextDocumentContentChangeWholeDocument(change) => {
                TextEdit::replace(file.text.span(), &change.text)
            }
        };
        self.store.cursors.set(&file.path, edit.span.start);
        edit
    }
}
