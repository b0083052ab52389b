//! The capabilities of the editor and of the server.

use tower_lsp_server::gen_lsp_types as lsp;

use crate::text::{ColumnUnit, Position, Span, Text};

#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent capabilities")]
pub struct Features {
    pub column_unit: ColumnUnit,
    pub related_information: bool,
    pub versioned_edits: bool,
    pub apply_edit: bool,
    pub progress: bool,
    pub creates_files: bool,
    pub nested_symbols: bool,
    pub prepare_rename: bool,
    /// `None` if the editor names no format, and so takes only a bare string of Markdown.
    pub hover_is_markdown: Option<bool>,
    /// Whether a code action may be more than a command.
    pub action_literals: bool,
    pub preferred_actions: bool,
    /// Whether the editor responds to `workspace/configuration`.
    pub configuration: bool,
    /// Whether the editor accepts kinds that the first version of the protocol lacked.
    pub any_completion_kind: bool,
    pub any_symbol_kind: bool,
    /// Whether inactive code is dimmed by a diagnostic that is tagged as unnecessary. Helix has no
    /// semantic tokens, and in VS Code the server's would displace clangd's.
    pub fades_by_diagnostics: bool,
    pub faults_changed: bool,
    pub lens_refresh: bool,
    pub hint_refresh: bool,
    pub token_refresh: bool,
}

impl Features {
    pub fn from_capabilities(client: &lsp::ClientCapabilities) -> Self {
        let client = serde_json::to_value(client).unwrap_or_default();
        let is_enabled = |pointer| client.pointer(pointer).is_some_and(|value| value == true);
        let contains = |pointer, item: serde_json::Value| {
            client
                .pointer(pointer)
                .and_then(|list| list.as_array())
                .is_some_and(|list| list.contains(&item))
        };
        let is_present = |pointer| client.pointer(pointer).is_some_and(|value| !value.is_null());
        let has_utf8 = contains("/general/positionEncodings", "utf-8".into());
        let action_literals = is_present("/textDocument/codeAction/codeActionLiteralSupport");
        let has_unnecessary_tag =
            contains("/textDocument/publishDiagnostics/tagSupport/valueSet", 1.into());
        Self {
            column_unit: if has_utf8 { ColumnUnit::Byte } else { ColumnUnit::Utf16 },
            related_information: is_enabled("/textDocument/publishDiagnostics/relatedInformation"),
            versioned_edits: is_enabled("/workspace/workspaceEdit/documentChanges"),
            apply_edit: is_enabled("/workspace/applyEdit"),
            progress: is_enabled("/window/workDoneProgress"),
            creates_files: contains("/workspace/workspaceEdit/resourceOperations", "create".into()),
            nested_symbols: is_enabled(
                "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport",
            ),
            prepare_rename: is_enabled("/textDocument/rename/prepareSupport"),
            hover_is_markdown: is_present("/textDocument/hover/contentFormat")
                .then(|| contains("/textDocument/hover/contentFormat", "markdown".into())),
            action_literals,
            preferred_actions: is_enabled("/textDocument/codeAction/isPreferredSupport"),
            configuration: is_enabled("/workspace/configuration"),
            any_completion_kind: is_present("/textDocument/completion/completionItemKind/valueSet"),
            any_symbol_kind: is_present("/textDocument/documentSymbol/symbolKind/valueSet")
                && is_present("/workspace/symbol/symbolKind/valueSet"),
            fades_by_diagnostics: has_unnecessary_tag
                && (!is_present("/textDocument/semanticTokens")
                    || is_enabled("/experimental/fadesByDiagnostics")),
            faults_changed: is_enabled("/experimental/faultsChanged"),
            hint_refresh: is_enabled("/workspace/inlayHint/refreshSupport"),
            token_refresh: is_enabled("/workspace/semanticTokens/refreshSupport"),
            lens_refresh: is_enabled("/workspace/codeLens/refreshSupport"),
        }
    }

    /// Converts `range`, whose columns are in the editor's unit, to a span of `text`.
    pub fn to_span(self, text: &Text, range: lsp::Range) -> Span {
        let [start, end] = [range.start, range.end].map(|position| {
            text.position_from(position.line, position.character, self.column_unit)
        });
        Span::new(start.min(end), start.max(end))
    }

    pub fn to_range(self, text: &Text, span: Span) -> lsp::Range {
        let convert = |position: Position| {
            lsp::Position::new(position.line, text.column_in(position, self.column_unit))
        };
        lsp::Range::new(convert(span.start), convert(span.end))
    }

    pub fn create_server_capabilities(
        self,
        commands: Vec<String>,
        legend: lsp::SemanticTokensLegend,
    ) -> lsp::ServerCapabilities {
        let sync = lsp::TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(lsp::TextDocumentSyncKind::Incremental),
            save: Some(true.into()),
            ..Default::default()
        };
        let workspace_folders =
            lsp::WorkspaceFoldersServerCapabilities::new(Some(true), Some(true.into()));
        let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
        let tokens =
            lsp::SemanticTokensOptions { legend, full: Some(true.into()), ..Default::default() };
        lsp::ServerCapabilities {
            position_encoding: Some(match self.column_unit {
                ColumnUnit::Byte => lsp::PositionEncodingKind::UTF8,
                _ => lsp::PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(sync.into()),
            completion_provider: Some(lsp::CompletionOptions {
                trigger_characters: Some(["[", "(", "\""].map(String::from).into()),
                ..Default::default()
            }),
            document_formatting_provider: Some(true.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            references_provider: Some(true.into()),
            document_highlight_provider: Some(true.into()),
            document_symbol_provider: Some(true.into()),
            workspace_symbol_provider: Some(true.into()),
            folding_range_provider: Some(true.into()),
            inlay_hint_provider: Some(true.into()),
            rename_provider: Some(if self.prepare_rename { rename.into() } else { true.into() }),
            semantic_tokens_provider: Some(tokens.into()),
            code_action_provider: Some(true.into()),
            code_lens_provider: Some(lsp::CodeLensOptions::default()),
            execute_command_provider: Some(lsp::ExecuteCommandOptions {
                commands,
                work_done_progress_options: lsp::WorkDoneProgressOptions::new(Some(true)),
            }),
            workspace: Some(lsp::WorkspaceOptions {
                workspace_folders: Some(workspace_folders),
                ..Default::default()
            }),
            ..Default::default()
        }
    }
}
