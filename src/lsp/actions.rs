//! Code actions, in the form that the editor takes.

use tower_lsp_server::gen_lsp_types as lsp;

use super::commands::names;
use super::view::View;
use crate::ide::{self, Action, Effect, Rewrite};
use crate::text::Location;
use crate::workspace::columns;

/// Returns the actions at `selection`, which is the range of `params`.
pub fn list_actions(
    view: View<'_>,
    selection: &Location,
    params: &lsp::CodeActionParams,
) -> Vec<lsp::CodeActionResponse> {
    let uri = &params.text_document.uri;
    let requested_kinds = params.context.only.as_deref().unwrap_or_default();
    let is_requested = |action: &lsp::CodeAction| {
        requested_kinds.is_empty()
            || requested_kinds.contains(&lsp::CodeActionKind::Empty)
            || action.kind.as_ref().is_some_and(|kind| requested_kinds.contains(kind))
    };
    let actions = if params.context.trigger_kind == Some(lsp::CodeActionTriggerKind::Automatic) {
        ide::actions(view.workspace, selection)
    } else {
        ide::list_invoked_actions(view.workspace, selection)
    };
    let actions = actions.into_iter().filter_map(|action| to_code_action(view, uri, action));
    let mut actions: Vec<_> = actions.filter(is_requested).collect();
    if requested_kinds
        .iter()
        .any(|kind| matches!(kind, lsp::CodeActionKind::SourceFixAll | lsp::CodeActionKind::Source))
    {
        actions.extend(create_fix_all(view, selection));
    }
    actions.into_iter().filter_map(|action| to_supported_form(view, action)).collect()
}

fn create_fix_all(view: View<'_>, selection: &Location) -> Option<lsp::CodeAction> {
    let change = Rewrite::FixAll.compute_change(view.workspace, &selection.path).ok()?;
    if change.is_empty() {
        return None;
    }
    Some(lsp::CodeAction {
        title: "Apply all safe fixes".into(),
        kind: Some(lsp::CodeActionKind::SourceFixAll),
        edit: Some(view.to_workspace_edit(&change)?),
        ..Default::default()
    })
}

/// Only a fix gets a kind, because VS Code leaves other kinds out of its menu or hides them.
fn to_code_action(view: View<'_>, uri: &lsp::Uri, action: Action) -> Option<lsp::CodeAction> {
    let (edit, command) = match action.effect {
        Effect::Command(command) => {
            (None, Some(names::to_lsp_command(view, action.title.clone(), &command, uri)))
        }
        Effect::Change(change) => {
            let version = view.workspace.find_related_version(&view.to_path(uri));
            let reordered =
                version.filter(|version| columns::changes_column_order(version, &change));
            let command =
                reordered.map(|version| names::create_save_columns(&version.columns(), uri));
            (Some(view.to_workspace_edit(&change)?), command)
        }
    };
    Some(lsp::CodeAction {
        title: action.title,
        kind: action.diagnostic.as_ref().map(|_| lsp::CodeActionKind::QuickFix),
        diagnostics: action.diagnostic.map(|diagnostic| vec![view.to_lsp_diagnostic(&diagnostic)]),
        is_preferred: (action.is_preferred && view.features.preferred_actions).then_some(true),
        edit,
        command,
        ..Default::default()
    })
}

/// Converts `action` to a command for an editor that takes no code action literals.
fn to_supported_form(view: View<'_>, action: lsp::CodeAction) -> Option<lsp::CodeActionResponse> {
    if view.features.action_literals {
        return Some(action.into());
    }
    match &action.edit {
        Some(_) if !view.features.apply_edit => None,
        Some(edit) => {
            Some(names::create_apply_edit(action.title, edit, action.command.as_ref()).into())
        }
        None => action.command.map(Into::into),
    }
}
