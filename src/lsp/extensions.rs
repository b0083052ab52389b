//! The requests that the editor plugins send beyond the protocol. `docs/editors.md` has their formats.

use std::path::Path;
use std::sync::Arc;

use anyhow::bail;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::gen_lsp_types as lsp;

use super::view::View;
use crate::faults::Version;
use crate::ide;
use crate::text::disk::{self, FileError};
use crate::text::file_name;
use crate::workspace::{Content, Document};

#[derive(Deserialize)]
pub struct DocumentParams {
    pub uri: lsp::Uri,
}

pub fn detect_language(view: View<'_>, uri: &lsp::Uri) -> Option<&'static str> {
    ide::language(view.workspace, &*load_document(view, &view.to_path(uri)).ok()?)
}

/// Returns the machine of `uri` as SVG, with its unsaved edits.
pub fn draw_machine(view: View<'_>, uri: &lsp::Uri) -> anyhow::Result<String> {
    let path = view.to_path(uri);
    let document = load_document(view, &path)?;
    let Content::Machine(machine) = document.content() else {
        bail!("{} is not a state machine", file_name(&path));
    };
    Ok(machine.drawing()?.to_svg()?)
}

pub fn list_faults(view: View<'_>) -> Vec<Value> {
    view.workspace.versions().map(|version| describe_version(view, version)).collect()
}

pub fn list_derivations(view: View<'_>, uri: &lsp::Uri) -> Vec<Value> {
    let Ok(document) = load_document(view, &view.to_path(uri)) else { return Vec::new() };
    let Content::Machine(machine) = document.content() else { return Vec::new() };
    if !machine.is_mealy() {
        return Vec::new();
    }
    let derivations = ide::derivations(view.workspace, machine).into_iter().map(|derivation| {
        let methods = derivation
            .methods
            .iter()
            .map(|(method, title)| json!({ "method": method, "title": title }));
        json!({
            "context": derivation.tail.map(|tail| view.to_uri(&tail)),
            "title": derivation.title,
            "methods": methods.collect::<Vec<_>>(),
        })
    });
    derivations.collect()
}

/// Returns the buffer of `path`, or else reads its file.
fn load_document(view: View<'_>, path: &Path) -> Result<Arc<Document>, FileError> {
    match view.workspace.document(path).filter(|_| view.buffers.overrides_disk(path)) {
        Some(document) => Ok(document.clone()),
        None => Ok(Document::new(disk::read(path)?).into()),
    }
}

fn describe_version(view: View<'_>, version: &Version) -> Value {
    let relative_path = view.roots.iter().find_map(|root| version.root.strip_prefix(root).ok());
    let name = match relative_path.filter(|path| !path.is_empty()) {
        Some(path) => path.display().to_string(),
        None => file_name(&version.root).to_owned(),
    };
    let faults = ide::fault_summaries(version).into_iter().map(|fault| {
        json!({
            "id": fault.id,
            "on": fault.is_on,
            "state": fault.state,
            "toggle": fault.toggle,
            "location": fault.location.map(|location| view.to_lsp_location(&location)),
        })
    });
    json!({ "uri": view.to_uri(&version.root), "name": name, "faults": faults.collect::<Vec<_>>() })
}
