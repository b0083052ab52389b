use std::path::PathBuf;

use anyhow::Context as _;

use super::subject::SubjectOptions;
use crate::commands::context::Context;
use crate::commands::options::{FormatOptions, PlainFormat};
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::fsm::WrittenSuite;
use crate::fsm::coverage::{self, FaultKind};

/// Measure a suite against faults, and list those that it does not detect
#[derive(Debug, clap::Args)]
pub struct Coverage {
    #[command(flatten)]
    subject: SubjectOptions,
    /// The suite, as text, JSON or CSV; its outputs may be omitted
    suite: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    faults: FaultKind,
    #[command(flatten)]
    output: FormatOptions<PlainFormat>,
}

impl Request for Coverage {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let suite_file = context.read_file(&self.suite)?;
        let suite_name = context.environment.format_path(&self.suite);
        let suite =
            WrittenSuite::parse(&suite_file.text.to_string()).context(suite_name.clone())?;
        let (subject, head) = self.subject.load(&suite.inputs(), context)?;
        let tests = suite.tests(subject.observed()).context(suite_name)?;
        let fault_model = self.subject.load_fault_model(self.faults, &head, context)?;
        let coverage = coverage::measure(
            &subject,
            &fault_model,
            &tests,
            self.subject.budget(),
            context.task(),
        )?;

        let text = self.output.format().render(&coverage, coverage::Coverage::text)?;
        let output = self.output.create_output(text, &suite_file.path.with_extension("coverage"));
        Ok(Outcome::from_output(output).with_success(coverage.is_complete == Some(true)))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Measuring coverage")
    }
}
