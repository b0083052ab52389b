//! The options that several commands share.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;

use super::outcome::{Content, Output};

#[derive(Debug, clap::Args)]
pub struct OutputOption {
    /// Write the result to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct FormatOptions<F: ValueEnum + Send + Sync + 'static> {
    /// Output format [default: inferred from --output, otherwise the first value]
    #[arg(long, value_enum)]
    format: Option<F>,
    #[command(flatten)]
    pub file: OutputOption,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum PlainFormat {
    #[default]
    Human,
    Json,
}

impl OutputOption {
    pub fn create_output(&self, content: impl Into<Vec<u8>>, default_path: PathBuf) -> Output {
        Output { content: Content::File(content.into()), path: self.output.clone(), default_path }
    }
}

impl<F: ValueEnum + Default + Copy + Send + Sync> FormatOptions<F> {
    /// Returns the requested format, or else the one that the extension of `--output` names.
    pub fn format(&self) -> F {
        let infer = || F::from_str(self.file.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(infer).unwrap_or_default()
    }

    /// Creates the output, whose default path is `default_stem` with the format's extension.
    pub fn create_output(&self, content: impl Into<Vec<u8>>, default_stem: &Path) -> Output {
        let format = self.format().to_possible_value().expect("no format is hidden");
        let extension = match format.get_name() {
            "human" | "short" | "text" => "txt",
            name => name,
        };
        self.file.create_output(content, default_stem.with_added_extension(extension))
    }
}

impl PlainFormat {
    /// Renders `value` as JSON, or as the text that `render_text` returns.
    pub fn render<T: Serialize>(
        self,
        value: &T,
        render_text: impl FnOnce(&T) -> String,
    ) -> serde_json::Result<String> {
        match self {
            Self::Human => Ok(render_text(value)),
            Self::Json => Ok(serde_json::to_string_pretty(value)? + "\n"),
        }
    }
}
