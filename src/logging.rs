//! Sets up `tracing`, for standard error and for an editor's log.

use std::fmt::{self, Write};

use anyhow::Context;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, layer};

const FILTER_VARIABLE: &str = "FAULTSMITH_LOG";

/// A function that sends the text of an event to the editor.
pub type EditorLog = Box<dyn Fn(Level, String) + Send + Sync>;

/// Installs the subscriber of this process. `verbosity` counts the `-v` flags, which
/// `FAULTSMITH_LOG` overrides. Without either, standard error gets nothing, and `editor_log` gets
/// the events at level info and above.
pub fn initialize(verbosity: u8, editor_log: Option<EditorLog>) -> anyhow::Result<()> {
    let filter = match std::env::var(FILTER_VARIABLE).ok().filter(|text| !text.is_empty()) {
        Some(text) => Some(text.parse().ok().with_context(|| {
            format!("{FILTER_VARIABLE} is `{text}`, but must be a filter such as `debug` or `faultsmith::lsp=trace`")
        })?),
        None => match verbosity {
            0 => None,
            1 => Some(create_filter(LevelFilter::INFO)),
            2 => Some(create_filter(LevelFilter::DEBUG)),
            _ => Some(create_filter(LevelFilter::TRACE)),
        },
    };
    let editor_filter = filter.clone().unwrap_or_else(|| create_filter(LevelFilter::INFO));
    let editor_layer = editor_log.map(|log| EditorLayer(log).with_filter(editor_filter));
    let stderr_layer = filter.map(|filter| {
        let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
        layer.log_internal_errors(false).with_filter(filter)
    });
    let subscriber = tracing_subscriber::registry().with(stderr_layer).with(editor_layer);
    Ok(tracing::subscriber::set_global_default(subscriber)?)
}

fn create_filter(level: LevelFilter) -> Targets {
    Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)
}

struct EditorLayer(EditorLog);

impl<S: Subscriber> Layer<S> for EditorLayer {
    fn on_event(&self, event: &Event<'_>, _: layer::Context<'_, S>) {
        // The protocol library logs each message that it sends, so its events would never end.
        if !event.metadata().target().starts_with(env!("CARGO_CRATE_NAME")) {
            return;
        }
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let result = match field.name() {
                "message" => write!(text, "{value:?}"),
                name => write!(text, " {name}={value:?}"),
            };
            result.expect("writing to a string succeeds");
        });
        (self.0)(*event.metadata().level(), text);
    }
}
