//! The editor as a command sees it.

use std::path::Path;

use anyhow::{Context, ensure};
use tower_lsp_server::gen_lsp_types::WorkspaceEdit;

use crate::commands::Editor;
use crate::lsp::connection::Connection;
use crate::lsp::view::View;
use crate::text::Change;
use crate::workspace::Document;
use crate::workspace::settings::Settings;

pub struct BufferEditor<'a> {
    pub view: View<'a>,
    pub settings: Settings,
}

impl Editor for BufferEditor<'_> {
    fn get_default_settings(&self) -> Settings {
        self.settings.clone()
    }

    fn list_buffers(&self) -> Vec<&Document> {
        let View { buffers, workspace, .. } = self.view;
        let paths = buffers.paths().filter(|path| buffers.overrides_disk(path));
        paths.filter_map(|path| workspace.document(path).map(AsRef::as_ref)).collect()
    }

    fn get_parsed_document(&self, path: &Path) -> Option<&Document> {
        self.view.workspace.document(path).map(AsRef::as_ref)
    }

    fn is_unsaved(&self, path: &Path) -> bool {
        self.view.buffers.is_unsaved(path)
    }

    fn can_edit_buffers(&self) -> bool {
        self.view.features.apply_edit
    }

    fn edit_buffers(&self, change: &Change) -> anyhow::Result<()> {
        let edit =
            self.view.to_workspace_edit(change).context("this editor cannot apply the edit")?;
        let connection = self.view.connection;
        connection.runtime.block_on(apply_edit(connection, edit))
    }
}

pub async fn apply_edit(connection: &Connection, edit: WorkspaceEdit) -> anyhow::Result<()> {
    ensure!(connection.features.apply_edit, "this editor cannot apply edits");
    let response = connection.client.apply_edit(edit).await?;
    let reason = response.failure_reason.as_deref().unwrap_or("no reason given");
    ensure!(response.applied, "the editor rejected the edit: {reason}");
    Ok(())
}
