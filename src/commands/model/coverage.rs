use std::path::PathBuf;

use anyhow::Context as _;

use crate::acts::covering::{self, Strength};
use crate::commands::context::Context;
use crate::commands::options::{FormatOptions, PlainFormat};
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;

/// Measure which combinations a suite covers, and find its rows that violate a constraint
#[derive(Debug, clap::Args)]
pub struct Coverage {
    /// An ACTS model, as text or XML
    model: PathBuf,
    /// A table with a header of parameter names
    suite: PathBuf,
    /// The number of parameters in a combination, from 1 to 6
    #[arg(long, value_name = "T", default_value = "2")]
    strength: Strength,
    #[command(flatten)]
    output: FormatOptions<PlainFormat>,
}

impl Request for Coverage {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let suite = context.read_file(&self.suite)?;
        let document = context.load_document(&self.model)?;
        let table = suite.text.to_string();
        let coverage = document
            .model()
            .and_then(|model| covering::measure(model, &table, self.strength, context.task()))
            .with_context(|| context.environment.format_path(&self.model))?;
        let suite_name = context.environment.format_path(&self.suite);
        let text = self.output.format().render(&coverage, |coverage| coverage.text(&suite_name))?;
        let output = self.output.create_output(text, &suite.path.with_extension("coverage"));
        Ok(Outcome::from_output(output).with_success(coverage.is_complete()))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Measuring coverage")
    }
}
