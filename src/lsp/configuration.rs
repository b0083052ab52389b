//! The editor's settings, which apply where no `faultsmith.toml` overrides them.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::gen_lsp_types as lsp;

use super::connection::Connection;
use super::store::Store;
use crate::workspace::settings::Settings;

const SECTION: &str = "faultsmith";

pub struct Configuration {
    connection: Arc<Connection>,
    store: Arc<Store>,
    /// The settings, or the message that says why they are invalid.
    current: Mutex<Result<Settings, String>>,
    /// Counts the notifications, so that a late response does not undo a newer one.
    notification_count: AtomicU32,
}

impl Configuration {
    pub fn new(connection: Arc<Connection>, store: Arc<Store>) -> Self {
        Self {
            connection,
            store,
            current: Mutex::new(Ok(Settings::default())),
            notification_count: AtomicU32::new(0),
        }
    }

    pub fn get_settings(&self) -> Result<Settings, String> {
        self.current.lock().clone()
    }

    /// Handles `workspace/didChangeConfiguration`. A null `value` means that the server should ask.
    pub fn handle_change(self: &Arc<Self>, value: &Value) {
        let notification = self.notification_count.fetch_add(1, Ordering::SeqCst) + 1;
        if !get_section(value).is_null() || !self.connection.features.configuration {
            return self.apply(value);
        }
        let configuration = self.clone();
        self.connection.send(async move |client| {
            let item = lsp::ConfigurationItem { scope_uri: None, section: Some(SECTION.into()) };
            match client.configuration(vec![item]).await {
                Ok(values)
                    if configuration.notification_count.load(Ordering::SeqCst) == notification =>
                {
                    configuration.apply(values.first().unwrap_or(&Value::Null));
                }
                Ok(_) => {}
                Err(error) => tracing::warn!(%error, "cannot read the editor's settings"),
            }
        });
    }

    /// Replaces the settings with `value`. Null and an empty object reset them.
    pub fn apply(&self, value: &Value) {
        let settings = match Option::<Settings>::deserialize(get_section(value)) {
            Ok(settings) => {
                let root = self.store.read(|state| state.roots.first().cloned());
                Ok(settings
                    .unwrap_or_default()
                    .relative_to(root.as_deref().unwrap_or(Path::new("."))))
            }
            Err(error) => {
                let message = format!("the editor's settings for Faultsmith are invalid: {error}");
                self.connection.show_message(
                    lsp::MessageType::Warning,
                    format!("Commands are refused, since {message}"),
                );
                Err(message)
            }
        };
        let defaults = settings.clone().unwrap_or_default();
        *self.current.lock() = settings;
        self.store.update(|state| state.workspace.set_default_settings(defaults));
    }
}

/// Editors send the settings either bare or under the server's name.
fn get_section(value: &Value) -> &Value {
    value.get(SECTION).unwrap_or(value)
}
