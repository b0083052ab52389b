//! The commands as the protocol names them, for capabilities, lenses and code actions.

use serde_json::{Value, json};
use tower_lsp_server::gen_lsp_types as lsp;

use crate::commands::registry::COMMANDS;
use crate::faults::FaultId;
use crate::ide::{Command, MatrixUse};
use crate::lsp::view::View;

pub const PREFIX: &str = "faultsmith.";
/// Stands for a code action with an edit, in an editor whose code actions are only commands.
pub const APPLY_EDIT: &str = "faultsmith.applyEdit";
/// Selects one of the commands on a matrix by its key `make`.
pub const USE_MATRIX: &str = "faultsmith.useMatrix";

pub fn list_all() -> Vec<String> {
    let registered =
        COMMANDS.iter().map(|definition| format!("{PREFIX}{}", definition.server_name));
    registered.chain([APPLY_EDIT, USE_MATRIX].map(String::from)).collect()
}

/// Converts `command`, which the document `uri` offers.
pub fn to_lsp_command(
    view: View<'_>,
    title: String,
    command: &Command,
    uri: &lsp::Uri,
) -> lsp::Command {
    let (name, mut argument) = match command {
        Command::SeedFault(span) => {
            ("seedFault", json!({ "range": view.to_range(&view.to_path(uri), *span) }))
        }
        Command::ToggleFault(id) => ("toggleFault", json!({ "id": id })),
        Command::RemoveFault(id) => ("removeFault", json!({ "id": id })),
        Command::ApplyFault(id) => ("applyFault", json!({ "id": id })),
        Command::DiffFault(id) => ("diffFault", json!({ "id": id })),
        Command::ListChanges => ("listChanges", json!({})),
        Command::JoinFaults(other) => ("joinFaults", json!({ "with": view.to_uri(other) })),
        Command::RunMatrix(id) => ("runMatrix", json!({ "id": id })),
        Command::UseMatrix(make) => describe_matrix_use(*make),
        Command::FilterMatrix => ("filterMatrix", json!({ "apply": true })),
        Command::MergeMatrix => ("mergeMatrix", json!({})),
        Command::GenerateTests(Some(strength)) => {
            ("generateTests", json!({ "strength": strength }))
        }
        Command::GenerateTests(None) => ("generateTests", json!({ "baseChoice": true })),
        Command::DeriveTests(method, tail) => {
            let context = tail.as_ref().map(|tail| view.to_uri(tail));
            ("deriveTests", json!({ "method": method, "context": context }))
        }
        Command::DrawMachine => ("drawMachine", json!({})),
        Command::MinimizeMachine => ("minimizeMachine", json!({})),
        Command::Rewrite(rewrite) => ("rewrite", json!({ "to": rewrite })),
    };
    argument["uri"] = json!(uri);
    create_command(title, format!("{PREFIX}{name}"), argument)
}

/// Returns the name and the options of the command that `make` stands for.
pub fn describe_matrix_use(make: MatrixUse) -> (&'static str, Value) {
    match make {
        MatrixUse::Report => ("reportMatrix", json!({})),
        MatrixUse::Html => ("reportMatrix", json!({ "format": "html" })),
        MatrixUse::Minimize => ("minimizeSuite", json!({})),
        MatrixUse::Prioritize => ("prioritizeSuite", json!({})),
    }
}

/// Creates the command that follows an edit of the header's lines. `columns` are the ids before it.
pub fn create_save_columns(columns: &[FaultId], uri: &lsp::Uri) -> lsp::Command {
    let title = "Save the columns of this version's matrices".into();
    create_command(title, format!("{PREFIX}saveColumns"), json!({ "uri": uri, "columns": columns }))
}

pub fn create_apply_edit(
    title: String,
    edit: &lsp::WorkspaceEdit,
    then: Option<&lsp::Command>,
) -> lsp::Command {
    create_command(title, APPLY_EDIT.into(), json!({ "edit": edit, "then": then }))
}

fn create_command(title: String, command: String, mut argument: Value) -> lsp::Command {
    argument.as_object_mut().expect("an argument is an object").retain(|_, value| !value.is_null());
    lsp::Command { title, tooltip: None, command, arguments: Some(vec![argument]) }
}
