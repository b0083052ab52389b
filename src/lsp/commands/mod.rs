//! Handles `workspace/executeCommand`: parses the argument, runs the command of the registry, and
//! presents its report.

mod arguments;
mod editor;
pub mod names;

use std::sync::Arc;

use editor::BufferEditor;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::{gen_lsp_types as lsp, jsonrpc};

use super::configuration::Configuration;
use super::connection::{Connection, create_request_error, run_blocking};
use super::first_seed::FirstSeeds;
use super::index::Indexer;
use super::progress::{Jobs, run_at_low_priority};
use super::store::{State, Store};
use super::view::View;
use crate::commands::{self, Environment, Focus, Report};
use crate::task::Task;
use crate::text::{file_name, message_format};

pub struct CommandHandler {
    pub connection: Arc<Connection>,
    pub store: Arc<Store>,
    pub indexer: Arc<Indexer>,
    pub configuration: Arc<Configuration>,
    pub first_seeds: Arc<FirstSeeds>,
    pub jobs: Arc<Jobs>,
    /// A short edit holds this from reading files to writing them.
    pub edit_lock: Arc<tokio::sync::Mutex<()>>,
}

/// The argument of `faultsmith.applyEdit`.
#[derive(Deserialize)]
struct EditArgument {
    edit: lsp::WorkspaceEdit,
    then: Option<lsp::Command>,
}

impl CommandHandler {
    pub async fn execute(
        self: &Arc<Self>,
        params: lsp::ExecuteCommandParams,
    ) -> jsonrpc::Result<Value> {
        let argument = params.arguments.into_iter().flatten().next().unwrap_or_default();
        if params.command == names::APPLY_EDIT {
            return self.apply_edit(argument).await;
        }
        let handler = self.clone();
        let call = run_blocking(move || {
            let state = handler.store.snapshot();
            let view = View::new(&handler.connection, &state);
            arguments::parse(&params.command, argument, view, &handler.store.cursors)
        });
        let call = call.await??;
        let is_silent = call.is_silent;

        let handler = self.clone();
        let report = if let Some(title) = call.invocation.request.progress_title() {
            let title = match &call.document {
                Some((path, _)) => format!("{title} ({})", file_name(path)),
                None => title.to_owned(),
            };
            let token = match params.work_done_progress_params.work_done_token {
                None if self.connection.features.progress => self.jobs.create_token().await,
                token => token,
            };
            let job = self.jobs.start(&title, token).await;
            let task = job.task();
            let work = run_blocking(move || {
                let result = run_at_low_priority(|| handler.run(&call, task.clone())).flatten();
                result.map_err(|error| match task.check() {
                    Ok(()) => create_request_error(&error),
                    Err(_) => jsonrpc::Error::request_cancelled(),
                })
            });
            job.run(work).await??
        } else {
            let edit_lock = self.edit_lock.clone().lock_owned().await;
            let work = run_blocking(move || {
                let _edit_lock = edit_lock;
                handler.run(&call, Task::default())
            });
            work.await?.map_err(|error| create_request_error(&error))?
        };
        Ok(self.present(report, is_silent))
    }

    /// Runs `call` on the current state, and updates the workspace with what it wrote.
    fn run(&self, call: &arguments::Call, task: Task) -> anyhow::Result<Report> {
        let mut state = self.store.snapshot();
        if let Some((path, uri)) = &call.document {
            state.activate_buffer(path, uri);
        }
        let settings = self.configuration.get_settings().map_err(anyhow::Error::msg)?;
        let editor = BufferEditor { view: View::new(&self.connection, &state), settings };
        let working_directory = call.working_directory.clone();
        let environment =
            Environment { task, working_directory, editor: Some(&editor), use_color: false };
        let result = commands::execute(&call.invocation, &environment);
        let mut report = result
            .inspect_err(|error| tracing::info!("`{}` failed: {error:#}", call.invocation.name))?;

        self.indexer.reload_written(&report.written_paths, &state);
        if let Some(Value::String(id)) = report.data.get("id")
            && let Some(Focus::Selection(source, _)) = &report.focus
        {
            self.first_seeds.add(id, &source.path, &report.created_files, &state);
        }
        mention_rewritten_buffers(&mut report, &state);
        Ok(report)
    }

    /// Shows the messages and the result of `report`, and returns the response.
    fn present(&self, report: Report, is_silent: bool) -> Value {
        let Report {
            status, summary, warnings, errors, text, mut data, focus, output_path, ..
        } = report;
        let get_uri = |path: &std::path::Path| {
            self.store.read(|state| View::new(&self.connection, state).to_uri(path))
        };
        // Helix shows documents without announcing that it can, so this is always tried.
        if let Some(focus) = focus {
            let (uri, selection) = match focus {
                Focus::File(path) => (get_uri(&path), None),
                Focus::Selection(file, span) => {
                    (get_uri(&file.path), Some(self.connection.features.to_range(&file.text, span)))
                }
            };
            let params =
                lsp::ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
            self.connection.send(async move |client| client.show_document(params).await);
        }

        // These come last, since in Neovim a long message waits for a key and hides the document.
        let summary = if is_silent { String::new() } else { summary };
        for (kind, message) in [
            (lsp::MessageType::Info, summary),
            (lsp::MessageType::Warning, warnings.join("\n")),
            (lsp::MessageType::Error, errors.join("\n")),
        ] {
            if !message.is_empty() {
                self.connection.show_message(kind, message);
            }
        }

        data.insert("status".into(), serde_json::json!(status));
        if let Some(path) = output_path {
            data.insert("uri".into(), get_uri(&path).as_str().into());
        }
        if !text.is_empty() {
            data.insert("text".into(), String::from_utf8_lossy(&text).into());
        }
        data.into()
    }

    async fn apply_edit(self: &Arc<Self>, argument: Value) -> jsonrpc::Result<Value> {
        let EditArgument { edit, then } = serde_json::from_value(argument)
            .map_err(|error| jsonrpc::Error::invalid_params(error.to_string()))?;
        editor::apply_edit(&self.connection, edit)
            .await
            .map_err(|error| create_request_error(&error))?;
        let Some(lsp::Command { command, arguments, .. }) = then else { return Ok(Value::Null) };
        let work_done_progress_params = lsp::WorkDoneProgressParams::default();
        Box::pin(self.execute(lsp::ExecuteCommandParams {
            command,
            arguments,
            work_done_progress_params,
        }))
        .await
    }
}

/// Names the open files that changed on disk, since not every editor reloads them.
fn mention_rewritten_buffers(report: &mut Report, state: &State) {
    let is_output = |path: &std::path::Path| report.output_path.as_deref() == Some(path);
    let paths =
        report.written_paths.iter().filter(|path| state.buffers.contains(path) && !is_output(path));
    let names = message_format::join_list(paths.map(|path| file_name(path)), "and");
    if !names.is_empty() {
        report.append_summary(&format!("That changed {names} on disk."));
    }
}
