use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context as _;

use crate::acts::covering::{self, Options, Strength, SuiteFormat};
use crate::commands::context::Context;
use crate::commands::options::FormatOptions;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;

/// Generate a small suite that covers every valid combination of T values
#[derive(Debug, clap::Args)]
pub struct Generate {
    /// An ACTS model, as text or XML
    model: PathBuf,
    /// The number of parameters in a combination, from 1 to 6
    #[arg(long, value_name = "T", default_value = "2")]
    strength: Strength,
    /// Search this long on all cores, instead of a fixed amount of work; Ctrl-C keeps the best suite so far
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// The random seed; another one gives another suite of about the same size
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Vary one value at a time from the base choices
    #[arg(long, conflicts_with_all = ["strength", "time_limit"])]
    base_choice: bool,
    /// Ignore the model's `[Test Set]`
    #[arg(long)]
    from_scratch: bool,
    #[command(flatten)]
    output: FormatOptions<SuiteFormat>,
}

impl Request for Generate {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let options = Options {
            strength: self.strength,
            seed: self.seed,
            time_limit: self.time_limit,
            is_base_choice: self.base_choice,
            extends_test_set: !self.from_scratch,
        };
        let document = context.load_document(&self.model)?;
        let suite = document
            .model()
            .and_then(|model| covering::generate(model, options, context.task()))
            .with_context(|| context.environment.format_path(&self.model))?;
        let default_stem = document.file().path.with_extension("tests");
        let output = self.output.create_output(suite.render(self.output.format()), &default_stem);
        Ok(Outcome::from_output(output).with_summary(format!("Generated {}.", suite.summary())))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Generating tests")
    }

    fn is_interruptible(&self) -> bool {
        true
    }
}

fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
