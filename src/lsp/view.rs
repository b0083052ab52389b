//! Converts between the library's types and the protocol's.

use std::collections::HashMap;
use std::path::Path;

use tower_lsp_server::gen_lsp_types as lsp;

use super::buffers::{BufferState, Buffers};
use super::connection::Connection;
use super::features::Features;
use super::store::State;
use crate::diagnostic::{Diagnostic, Severity};
use crate::text::{
    Change, FileChange, FilePath, Location, Position, Span, Text, TextEdit, merge_adjacent_edits,
};
use crate::workspace::Workspace;

const DIAGNOSTIC_SOURCE: &str = "faultsmith";

/// One state of the server, with the editor's URIs and its unit of columns.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub connection: &'a Connection,
    pub features: Features,
    pub workspace: &'a Workspace,
    pub buffers: &'a Buffers,
    pub roots: &'a [FilePath],
}

impl<'a> View<'a> {
    pub fn new(connection: &'a Connection, state: &'a State) -> Self {
        let State { workspace, buffers, roots, .. } = state;
        Self { connection, features: connection.features, workspace, buffers, roots }
    }

    pub fn to_path(self, uri: &lsp::Uri) -> FilePath {
        self.connection.uris.get_path(uri)
    }

    pub fn to_uri(self, path: &Path) -> lsp::Uri {
        match self.buffers.get_active(path) {
            Some(buffer) => buffer.uri.clone(),
            None => self.connection.uris.get_uri(path),
        }
    }

    /// Returns `None` if the workspace has no document for `uri`.
    pub fn to_location(self, uri: &lsp::Uri, range: lsp::Range) -> Option<Location> {
        let file = self.workspace.file(&self.to_path(uri))?;
        Some(file.at(self.features.to_span(&file.text, range)))
    }

    pub fn to_range(self, path: &Path, span: Span) -> lsp::Range {
        let empty = Text::default();
        self.features.to_range(self.workspace.file(path).map_or(&empty, |file| &file.text), span)
    }

    pub fn to_lsp_location(self, location: &Location) -> lsp::Location {
        lsp::Location::new(
            self.to_uri(&location.path),
            self.to_range(&location.path, location.span),
        )
    }

    pub fn to_lsp_diagnostic(self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let related = diagnostic.related.iter().map(|related| {
            let location = self.to_lsp_location(&related.location);
            lsp::DiagnosticRelatedInformation::new(location, related.message.clone())
        });
        let has_related = self.features.related_information && related.len() > 0;
        lsp::Diagnostic {
            range: self.to_range(&diagnostic.location.path, diagnostic.location.span),
            severity: Some(match diagnostic.severity {
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
                Severity::Info => lsp::DiagnosticSeverity::Information,
                Severity::Hint => lsp::DiagnosticSeverity::Hint,
            }),
            code: Some(diagnostic.rule.code.to_owned().into()),
            code_description: None,
            source: Some(DIAGNOSTIC_SOURCE.into()),
            message: diagnostic.message.clone().into(),
            tags: None,
            related_information: has_related.then(|| related.collect()),
            data: None,
        }
    }

    /// Creates a hint whose only purpose is to dim `lines`, which a build skips.
    pub fn create_inactive_hint(self, path: &Path, lines: std::ops::Range<u32>) -> lsp::Diagnostic {
        let end = self.workspace.file(path).map(|file| file.text.content_span(lines.end - 1).end);
        lsp::Diagnostic {
            range: self
                .to_range(path, Span::new(Position::new(lines.start, 0), end.unwrap_or_default())),
            severity: Some(lsp::DiagnosticSeverity::Hint),
            code: None,
            code_description: None,
            source: Some(DIAGNOSTIC_SOURCE.into()),
            message: "not compiled with the faults that are on".to_owned().into(),
            tags: Some(vec![lsp::DiagnosticTag::Unnecessary]),
            related_information: None,
            data: None,
        }
    }

    /// Returns `None` if the editor cannot apply `change`. A file is created only where there is none.
    pub fn to_workspace_edit(self, change: &Change) -> Option<lsp::WorkspaceEdit> {
        let mut operations = Vec::new();
        let mut edits_by_uri = HashMap::new();
        for (path, file_change) in &change.files {
            let uri = self.to_uri(path);
            let (version, edits) = match file_change {
                FileChange::Edit { base, edits } => self.to_text_edits(path, base, edits),
                FileChange::Write(pieces) if self.features.creates_files && !path.exists() => {
                    operations.push(lsp::CreateFile::new(uri.clone(), None, None).into());
                    (None, vec![lsp::TextEdit::new(lsp::Range::default(), pieces.text())])
                }
                FileChange::Write(_) | FileChange::Delete => return None,
            };
            edits_by_uri.insert(uri.clone(), edits.clone());
            let document = lsp::OptionalVersionedTextDocumentIdentifier::new(
                version,
                lsp::TextDocumentIdentifier::new(uri),
            );
            let edits = edits.into_iter().map(Into::into).collect();
            operations.push(lsp::TextDocumentEdit::new(document, edits).into());
        }
        let creates_file = operations.len() > edits_by_uri.len();
        Some(if self.features.versioned_edits || creates_file {
            lsp::WorkspaceEdit { document_changes: Some(operations), ..Default::default() }
        } else {
            lsp::WorkspaceEdit { changes: Some(edits_by_uri), ..Default::default() }
        })
    }

    /// Converts `edits` of the text `base`, and returns the version of the buffer that they are for.
    fn to_text_edits(
        self,
        path: &Path,
        base: &Text,
        edits: &[TextEdit],
    ) -> (Option<i32>, Vec<lsp::TextEdit>) {
        let convert = |text: &Text, edit: &TextEdit| {
            lsp::TextEdit::new(self.features.to_range(text, edit.span), edit.replacement.clone())
        };
        let buffer = self.buffers.get_active(path);
        if let Some(buffer) = buffer
            && buffer.state == BufferState::FollowsDisk
            && buffer.file.text != *base
        {
            // The editor has not reloaded a file that changed on disk.
            let text = &buffer.file.text;
            let replacement = TextEdit::replace(text.span(), base.edited(edits).to_string());
            return (Some(buffer.version), vec![convert(text, &replacement)]);
        }
        let edits = merge_adjacent_edits(edits).iter().map(|edit| convert(base, edit)).collect();
        (buffer.map(|buffer| buffer.version), edits)
    }
}
