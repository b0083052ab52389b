//! Converts the JSON argument of a command to a command line, which the registry parses.
//!
//! Each key is the name of an argument in camel case, and a path may be a URI. `uri` is the document
//! that the command is about: it fills the first path argument, or else `-C`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Arg;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tower_lsp_server::{gen_lsp_types as lsp, jsonrpc};

use super::names;
use crate::commands::Invocation;
use crate::commands::registry::{COMMANDS, Definition, is_path_argument};
use crate::ide::{self, MatrixUse};
use crate::lsp::connection::create_request_error;
use crate::lsp::store::Cursors;
use crate::lsp::view::View;
use crate::text::{FilePath, Location, disk, message_format};
use crate::workspace::Content;

type Object = Map<String, Value>;

/// One parsed call of a command.
pub struct Call {
    pub invocation: Invocation,
    /// The document that the command is about.
    pub document: Option<(FilePath, lsp::Uri)>,
    pub working_directory: PathBuf,
    /// Whether the call only follows an edit, so that its summary would surprise the user.
    pub is_silent: bool,
}

/// Parses `argument` for the command `name`. What it lacks comes from `cursors`.
pub fn parse(
    name: &str,
    argument: Value,
    view: View<'_>,
    cursors: &Cursors,
) -> jsonrpc::Result<Call> {
    let invalid_params =
        |error: anyhow::Error| jsonrpc::Error::invalid_params(format!("{error:#}"));
    let (definition, mut object, uri) = split_argument(name, argument).map_err(invalid_params)?;
    let path = uri.as_ref().map(|uri| view.to_path(uri)).or_else(|| cursors.latest_path());
    let is_silent = definition.server_name == "saveColumns" && object.contains_key("columns");
    let mut command = definition.create_command().no_binary_name(true);
    command.build();

    if let Some(path) = &path {
        fill_from_document(definition, &command, &mut object, &cursors.get(path), view)
            .map_err(|error| create_request_error(&error))?;
    }
    let argv = create_argv(&command, &object, view).map_err(invalid_params)?;
    let invocation = command
        .try_get_matches_from(argv)
        .and_then(|matches| definition.parse(&matches))
        .map_err(|error| jsonrpc::Error::invalid_params(describe_parse_error(&error)))?;
    Ok(Call {
        invocation,
        working_directory: choose_working_directory(path.as_deref(), view),
        document: path.zip(uri),
        is_silent,
    })
}

/// Returns the command of `name`, the options in `argument` under their own names, and its `uri`.
fn split_argument(
    name: &str,
    argument: Value,
) -> anyhow::Result<(&'static Definition, Object, Option<lsp::Uri>)> {
    let mut object = Option::<Object>::deserialize(argument)?.unwrap_or_default();
    object.retain(|_, value| !value.is_null());
    let uri = object.remove("uri").map(lsp::Uri::deserialize).transpose()?;

    let mut server_name = name.strip_prefix(names::PREFIX).unwrap_or_default();
    if name == names::USE_MATRIX {
        let make = object.remove("make").map(MatrixUse::deserialize).transpose()?;
        let (command, defaults) = names::describe_matrix_use(make.unwrap_or_default());
        server_name = command;
        add_defaults(&mut object, defaults);
    }
    let definition = COMMANDS.iter().find(|definition| definition.server_name == server_name);
    let definition = definition.with_context(|| format!("there is no command `{name}`"))?;

    // In an editor, a command takes one fault, and a result is to be looked at.
    match server_name {
        "applyFault" => {
            rename_key(&mut object, "id", "ids");
            add_defaults(&mut object, json!({ "equalize": true }));
        }
        "runMatrix" => rename_key(&mut object, "id", "fault"),
        "joinFaults" => rename_key(&mut object, "with", "second"),
        "mergeMatrix" if !object.contains_key("shards") => {
            add_defaults(&mut object, json!({ "siblings": true }));
        }
        "drawMachine" if !object.contains_key("output") => {
            add_defaults(&mut object, json!({ "format": "svg" }));
        }
        _ => {}
    }
    Ok((definition, object, uri))
}

/// Adds to `object` what the document and the `cursor` in it give for `command`.
fn fill_from_document(
    definition: &Definition,
    command: &clap::Command,
    object: &mut Object,
    cursor: &Location,
    view: View<'_>,
) -> anyhow::Result<()> {
    let name = definition.server_name;
    let path = &*cursor.path;
    if name == "seedFault" {
        return fill_seeded_lines(object, cursor);
    }
    let directory = command.get_arguments().find(|argument| argument.get_short() == Some('C'));
    let Some(target) =
        command.get_positionals().find(|argument| is_path_argument(argument)).or(directory)
    else {
        return Ok(());
    };
    let key = get_key(target);
    if object.contains_key(&key) {
        return Ok(());
    }
    ensure!(path.is_absolute() || name == "rewrite", "save this file first");
    // A matrix or a universe may be outside the version that it belongs to.
    let is_version = key == "directory" || name == "joinFaults";
    let version = view.workspace.find_related_version(path).filter(|_| is_version);
    object.insert(key, view.to_uri(version.map_or(path, |version| &version.root)).as_str().into());

    let is_universe = view
        .workspace
        .document(path)
        .is_some_and(|document| matches!(document.content(), Content::Universe(_)));
    if name == "runMatrix" && is_universe {
        add_defaults(object, json!({ "universe": view.to_uri(path) }));
    }
    let takes_id = command.get_positionals().any(|argument| argument.get_id() == "id");
    let id_key = if name == "applyFault" { Some("ids") } else { takes_id.then_some("id") };
    if let Some(key) = id_key.filter(|&key| !object.contains_key(key)) {
        let id = ide::fault_at(view.workspace, cursor);
        let id = id.context("put the cursor on a fault's block or on its line in a list")?;
        object.insert(key.into(), id.as_str().into());
    }
    Ok(())
}

/// Replaces the `range` of `object`, which by default is the `cursor`, with `FILE:LINES`.
fn fill_seeded_lines(object: &mut Object, cursor: &Location) -> anyhow::Result<()> {
    if object.contains_key("location") {
        return Ok(());
    }
    ensure!(cursor.path.is_absolute(), "save this file first");
    let (start_line, end_line) =
        match object.remove("range").map(lsp::Range::deserialize).transpose()? {
            Some(lsp::Range { start, end }) => {
                let (start, end) = (start.min(end), start.max(end));
                (start.line, end.line.saturating_add(u32::from(end.character > 0 || start == end)))
            }
            None => (cursor.span.start.line, cursor.span.start.line + 1),
        };
    let location = format!("{}:{}-{end_line}", cursor.path.display(), start_line.saturating_add(1));
    object.insert("location".into(), location.into());
    Ok(())
}

fn create_argv(
    command: &clap::Command,
    object: &Object,
    view: View<'_>,
) -> anyhow::Result<Vec<OsString>> {
    let arguments = || command.get_arguments().filter(|argument| argument.get_id() != "help");
    let keys: Vec<_> = arguments().map(get_key).collect();
    if let Some(key) = object.keys().find(|key| !keys.contains(key)) {
        let hint = message_format::suggest_similar_names(key, keys.iter().map(String::as_str));
        bail!("`{}` has no option `{key}`{hint}", command.get_name());
    }

    let mut options = Vec::new();
    let mut positionals = vec![OsString::from("--")];
    for argument in arguments() {
        let Some(value) = object.get(&get_key(argument)) else { continue };
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let values = values.iter().map(|value| convert_value(argument, value, view));
        let flag = match (argument.get_long(), argument.get_short()) {
            (Some(long), _) => format!("--{long}"),
            (None, Some(short)) => format!("-{short}"),
            (None, None) => {
                positionals.extend(values.collect::<anyhow::Result<Vec<_>>>()?);
                continue;
            }
        };
        let value_count = argument.get_num_args().unwrap_or_default();
        if !value_count.takes_values() {
            let is_set = value
                .as_bool()
                .with_context(|| format!("`{}` must be true or false", get_key(argument)))?;
            options.extend(is_set.then(|| flag.into()));
        } else if values.len() == 0 && value_count.min_values() == 0 {
            options.push(flag.into());
        } else {
            for value in values {
                options.push(OsString::from_iter([format!("{flag}=").into(), value?]));
            }
        }
    }
    Ok([options, positionals].concat())
}

fn convert_value(argument: &Arg, value: &Value, view: View<'_>) -> anyhow::Result<OsString> {
    match value {
        Value::String(text) => {
            // A Windows drive letter also parses as a scheme.
            let uri = lsp::Uri::parse(text)
                .ok()
                .filter(|uri| is_path_argument(argument) && uri.scheme().len() > 1);
            Ok(uri.map_or_else(|| text.into(), |uri| view.to_path(&uri).as_os_str().into()))
        }
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string().into()),
        Value::Null | Value::Array(_) | Value::Object(_) => {
            bail!("`{}` cannot be {value}", get_key(argument))
        }
    }
}

/// Returns the id of `argument` in camel case.
fn get_key(argument: &Arg) -> String {
    let mut words = argument.get_id().as_str().split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |key, word| key + &word[..1].to_uppercase() + &word[1..])
}

/// Returns the first paragraph of `error`. The rest is the command line's usage.
fn describe_parse_error(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let paragraph = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns the workspace folder that holds `path`, or else the directory of `path`.
fn choose_working_directory(path: Option<&Path>, view: View<'_>) -> PathBuf {
    let path = path.filter(|path| path.is_absolute());
    let root = view.roots.iter().find(|root| path.is_none_or(|path| path.starts_with(root)));
    let directory = root.map(AsRef::as_ref).or_else(|| path?.parent());
    directory.map_or_else(|| disk::canonical_path(Path::new(".")), Path::to_owned)
}

fn rename_key(object: &mut Object, old_key: &str, new_key: &str) {
    if let Some(value) = object.remove(old_key) {
        object.insert(new_key.into(), value);
    }
}

fn add_defaults(object: &mut Object, defaults: Value) {
    let Value::Object(defaults) = defaults else { unreachable!("defaults are an object") };
    for (key, value) in defaults {
        object.entry(key).or_insert(value);
    }
}
