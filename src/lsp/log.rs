//! Sends log events and panics to the editor's log.

use std::panic::{self, AssertUnwindSafe};

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp_server::Client;
use tower_lsp_server::gen_lsp_types::MessageType;
use tracing::Level;

use crate::logging;

/// The events that the editor has not received yet.
pub struct LogQueue(UnboundedReceiver<LogEvent>);

enum LogEvent {
    Message(Level, String),
    Panic(String),
}

/// Installs the subscriber and the panic hook of this process. The hook sees every panic, whichever
/// thread catches it and whatever the log filter is.
pub fn install(verbosity: u8) -> anyhow::Result<LogQueue> {
    let (sender, receiver) = unbounded_channel();
    let panic_sender = sender.clone();
    // A send fails only once the server has ended.
    let editor_log = move |level, text| drop(sender.send(LogEvent::Message(level, text)));
    logging::initialize(verbosity, Some(Box::new(editor_log)))?;

    let print_panic = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        drop(panic_sender.send(LogEvent::Panic(info.to_string())));
        print_panic(info);
    }));
    Ok(LogQueue(receiver))
}

/// Runs `work`, and returns `None` if it panics. The panic hook has then reported it.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

impl LogQueue {
    /// Sends each event to `client`, and shows a message for the first panic.
    pub async fn forward(mut self, client: Client) {
        let mut has_shown_panic = false;
        while let Some(event) = self.0.recv().await {
            match event {
                LogEvent::Message(level, text) => {
                    client.log_message(get_message_type(level), text).await;
                }
                LogEvent::Panic(text) => {
                    if !std::mem::replace(&mut has_shown_panic, true) {
                        let message = "Faultsmith had an internal error, so some results may be missing. \
                                       The editor's log has the details; please report them.";
                        client.show_message(MessageType::Error, message).await;
                    }
                    client.log_message(MessageType::Error, text).await;
                }
            }
        }
    }
}

fn get_message_type(level: Level) -> MessageType {
    match level {
        Level::ERROR => MessageType::Error,
        Level::WARN => MessageType::Warning,
        Level::INFO => MessageType::Info,
        _ => MessageType::Log,
    }
}
